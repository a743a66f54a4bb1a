//! A run of elementwise ops as one pass over memory. It takes a block of elements at a time through
//! all of its instructions, so only its inputs and results ever leave the first-level cache.

use std::ops::Range;

use crate::apply::FUEL_PER_OP;
use crate::array::{Elements, element_count};
use crate::buffers::{self, Scratch};
use crate::kernels::{elementwise, math};
use crate::{Array, Binary, Comparison, DType, Result, Runtime, Unary, Variable};

/// Long enough to hide the choice of an instruction, and short enough for the registers to fit.
const BLOCK: usize = 512;

/// One unit of fuel takes this many elements through the cheapest instruction.
const ELEMENTS_PER_FUEL: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Unary(Unary),
    Binary(Binary),
    Compare(Comparison),
    Select,
    Copy,
    ToBfloat16,
}

impl Operation {
    /// Its time for an element, where a vectorised addition takes one.
    fn cost(self) -> u64 {
        use {Binary::*, Unary::*};
        match self {
            Self::Unary(Neg | Abs | Square | Relu | Sqrt | Rsqrt | Reciprocal) => 1,
            Self::Binary(Add | Sub | Mul | Div | Maximum | Minimum | ReluGradient) => 1,
            Self::Unary(Exp | Tanh | Sigmoid) => 4,
            Self::Unary(_) | Self::Binary(_) => 24,
            _ => 1,
        }
    }
}

/// How an input is broadcast: each of its `len` elements is repeated, and then all are.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spread {
    len: usize,
    repeats: usize,
}

impl Spread {
    /// Only where the axes that `from` really has are neighbours in `to`.
    pub fn new(from: &[usize], to: &[usize]) -> Option<Spread> {
        let trailing = from.iter().rev().take_while(|&&n| n == 1).count();
        let from = &from[..from.len() - trailing];
        let from = &from[from.iter().take_while(|&&n| n == 1).count()..];
        let (outer, inner) = to.split_at(to.len().checked_sub(trailing)?);
        outer
            .ends_with(from)
            .then(|| Spread { len: from.iter().product(), repeats: inner.iter().product() })
    }

    fn fill<T: Copy + Into<f32>>(self, values: &[T], start: usize, mut block: &mut [f32]) {
        let (mut at, mut skipped) = (start / self.repeats % self.len, start % self.repeats);
        while !block.is_empty() {
            let run = if self.repeats == 1 { self.len - at } else { self.repeats - skipped };
            let (part, rest) = block.split_at_mut(run.min(block.len()));
            if self.repeats == 1 {
                part.iter_mut().zip(&values[at..]).for_each(|(out, &value)| *out = value.into());
                at = 0;
            } else {
                part.fill(values[at].into());
                (at, skipped) = (if at + 1 == self.len { 0 } else { at + 1 }, 0);
            }
            block = rest;
        }
    }
}

/// Registers are numbered with the inputs' first.
pub(super) struct Instruction {
    pub operation: Operation,
    /// An operation ignores those that it has no use for.
    pub operands: [usize; 3],
    pub result: usize,
}

/// A register that is stored.
pub(super) struct Store {
    pub register: usize,
    pub dtype: DType,
    pub variables: Vec<Variable>,
}

/// Its inputs are `float32`, `bfloat16` or `bool`. It has an output for each store.
pub(super) struct Chain {
    pub shape: Vec<usize>,
    pub spreads: Vec<Spread>,
    pub instructions: Vec<Instruction>,
    pub stores: Vec<Store>,
    pub registers: usize,
}

/// Where a register's block is found.
#[derive(Clone, Copy)]
enum Source<'a> {
    Own,
    Input(&'a [f32]),
    /// The input's buffer now belongs to this store.
    Store(usize),
}

fn load(input: &Array, spread: Spread, start: usize, block: &mut [f32]) {
    let spread = if input.is_uniform() { Spread { len: 1, repeats: usize::MAX } } else { spread };
    match input.elements() {
        Elements::F32(values) => spread.fill(values.as_slice().unwrap_or_default(), start, block),
        Elements::Octets(values) => {
            spread.fill(values.as_slice().unwrap_or_default(), start, block)
        }
        _ => {}
    }
}

impl Chain {
    pub fn run(&self, rt: &Runtime, inputs: &mut [Array]) -> Result<Vec<Array>> {
        let count = element_count(&self.shape);
        let costs = self.instructions.iter().map(|instruction| instruction.operation.cost());
        let work = costs.sum::<u64>() + self.stores.len() as u64;
        rt.budget().spend(FUEL_PER_OP + count * work / ELEMENTS_PER_FUEL)?;
        rt.budget().reserve(count * self.stores.len() as u64, 4)?;
        let count = count as usize;

        // Nothing fails from here on, so a variable may be without its value for a while.
        self.stores.iter().flat_map(|store| &store.variables).for_each(|v| v.replace_value(None));
        let (mut results, mut sources) = (Vec::new(), vec![Source::Own; self.registers]);
        for (input, source) in inputs.iter_mut().zip(&mut sources) {
            if results.len() < self.stores.len()
                && input.elements().len() == count
                && let Some(buffer) = input.take_f32s()
            {
                *source = Source::Store(results.len());
                results.push(buffer);
            }
        }
        results.resize_with(self.stores.len(), || buffers::stale(count));
        for (input, source) in inputs.iter().zip(&mut sources) {
            if let Elements::F32(values) = input.elements()
                && let Some(values) = values.as_slice().filter(|values| values.len() == count)
            {
                *source = Source::Input(values);
            }
        }
        self.pass(inputs, &sources, count, &mut results);
        Ok(self
            .stores
            .iter()
            .zip(results)
            .map(|(store, values)| self.finish(store, values))
            .collect())
    }

    fn pass(&self, inputs: &[Array], sources: &[Source], count: usize, results: &mut [Vec<f32>]) {
        let block = BLOCK.min(count);
        let mut memory = Scratch::<f32>::new(self.registers * block);
        let mut registers: Vec<&mut [f32]> = memory.chunks_mut(block).collect();
        for start in (0..count).step_by(block) {
            let range = start..count.min(start + block);
            for (index, input) in inputs.iter().enumerate() {
                if matches!(sources[index], Source::Own) && (start == 0 || !input.is_uniform()) {
                    load(input, self.spreads[index], start, &mut registers[index][..range.len()]);
                }
            }
            for instruction in &self.instructions {
                let out = std::mem::take(&mut registers[instruction.result]);
                let read = |register: usize, range: Range<usize>| match sources[register] {
                    Source::Own => &registers[register][..range.len()],
                    Source::Input(values) => &values[range],
                    Source::Store(store) => &results[store][range],
                };
                let [a, b, c] = instruction.operands;
                let (a, rest) = (read(a, range.clone()), |register| read(register, range.clone()));
                match instruction.operation {
                    Operation::Unary(op) => elementwise::unary(op, a, out),
                    Operation::Binary(op) => elementwise::binary(op, a, rest(b), out),
                    Operation::Compare(op) => elementwise::compare(op, a, rest(b), out),
                    Operation::Select => elementwise::select(a, rest(b), rest(c), out),
                    Operation::Copy => elementwise::map(a, out, |x| x),
                    Operation::ToBfloat16 => elementwise::map(a, out, math::to_bfloat16),
                }
                registers[instruction.result] = out;
            }
            // Last, since a result may take the place of any input.
            for (store, result) in self.stores.iter().zip(&mut *results) {
                let (values, out) =
                    (&registers[store.register][..range.len()], &mut result[range.clone()]);
                match store.variables.is_empty() {
                    true => out.copy_from_slice(values),
                    false => elementwise::map(values, out, math::flush),
                }
            }
        }
    }

    fn finish(&self, store: &Store, values: Vec<f32>) -> Array {
        let array = if store.dtype == DType::Bool {
            let flags = buffers::collect(Scratch(values).iter().map(|&flag| u8::from(flag != 0.0)));
            Array::new(DType::Bool, &self.shape, Elements::Octets(flags.into()))
        } else {
            Array::new(store.dtype, &self.shape, Elements::F32(values.into()))
        };
        store.variables.iter().for_each(|variable| variable.replace_value(Some(array.clone())));
        array
    }
}
