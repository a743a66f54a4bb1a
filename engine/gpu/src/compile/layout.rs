//! Gives everything an address in the device's one buffer. Addresses count elements.
//!
//! A variable that the step changes has a place in each of two banks. A step reads one bank and
//! writes the other, so no update can overwrite what a later dispatch still needs.

use std::ops::Range;

use super::{
    fusion::Role,
    shader::{Place, Shader, Word},
};
use crate::flow::{Flow, Id, Source};

pub struct Layout {
    /// The fed values in order, from address 0.
    pub fed: usize,
    pub outputs: Range<u64>,
    /// Each holds the changed variables in the order of [`Flow::updates`].
    pub banks: [Range<u64>; 2],
    /// Each variable's address while the one bank or the other is read.
    pub variables: Vec<[u64; 2]>,
    /// The addresses of stored and given values, apart from variables.
    pub values: Vec<u64>,
    pub size: u64,
}

impl Layout {
    pub fn new(flow: &Flow, roles: &[Role], shaders: &[Shader]) -> Layout {
        let mut end = 0;
        let mut take = |count: usize| {
            end += count as u64;
            end - count as u64..end
        };
        let mut values = vec![0; flow.values.len()];
        let all = || flow.values.iter().enumerate();
        for (id, value) in all().filter(|(_, value)| matches!(value.source, Source::Fed)) {
            values[id] = take(value.count).start;
        }
        let fed = take(0).start as usize;
        let outputs = take(flow.outputs.iter().map(|&id| flow.count(id)).sum());

        let mut variables = vec![None; flow.variables.len()];
        let bank_size = flow.updates.iter().map(|&(variable, _)| flow.variables[variable]).sum();
        let (banks, mut offset) = ([take(bank_size), take(bank_size)], 0);
        for &(variable, _) in &flow.updates {
            variables[variable] = Some([0, 1].map(|bank| banks[bank].start + offset));
            offset += flow.variables[variable] as u64;
        }
        let variables = (variables.into_iter().zip(&flow.variables))
            .map(|(banked, &count)| banked.unwrap_or_else(|| [take(count).start; 2]))
            .collect();
        for (id, value) in all().filter(|(_, value)| matches!(value.source, Source::Constant(_))) {
            values[id] = take(value.count).start;
        }

        let mut layout = Layout { fed, outputs, banks, variables, values, size: end };
        layout.place_temporaries(flow, roles, shaders);
        layout
    }

    /// A stored value holds its place from the first dispatch that names it to the last.
    fn place_temporaries(&mut self, flow: &Flow, roles: &[Role], shaders: &[Shader]) {
        let named = |shader: &Shader| -> Vec<Id> {
            let temporary = |word: &Word| match *word {
                Word::Address(Place::Value(id), _) if roles[id] != Role::Given => Some(id),
                _ => None,
            };
            shader.words.iter().filter_map(temporary).collect()
        };
        let mut last_use = vec![0; flow.values.len()];
        for (index, shader) in shaders.iter().enumerate() {
            named(shader).into_iter().for_each(|id| last_use[id] = index);
        }
        // In the order of their addresses.
        let (mut held, start): (Vec<(Id, Range<u64>)>, _) = (Vec::new(), self.size);
        for (index, shader) in shaders.iter().enumerate() {
            for id in named(shader) {
                if held.iter().any(|(other, _)| *other == id) {
                    continue;
                }
                let (count, mut address, mut passed) = (flow.count(id) as u64, start, 0);
                while let Some((_, next)) = held.get(passed)
                    && next.start < address + count
                {
                    (address, passed) = (next.end, passed + 1);
                }
                held.insert(passed, (id, address..address + count));
                self.values[id] = address;
                self.size = self.size.max(address + count);
            }
            held.retain(|&(id, _)| last_use[id] > index);
        }
    }

    /// The word's value in a step that reads `bank`.
    pub fn resolve(&self, flow: &Flow, word: Word, bank: usize) -> u32 {
        let (place, offset) = match word {
            Word::Number(number) => return number,
            Word::Address(place, offset) => (place, offset as u64),
        };
        let start = match place {
            Place::Outputs => self.outputs.start,
            Place::Updated(variable) => self.variables[variable][1 - bank],
            Place::Value(id) => match flow.values[id].source {
                Source::Variable(variable) => self.variables[variable][bank],
                _ => self.values[id],
            },
        };
        (start + offset) as u32
    }
}
