//! The one path that every op takes: infer, then trace, compute or stay abstract.

use std::rc::Rc;

use crate::array::{element_count, stored_size};
use crate::op::{Call, Effect, Inputs, Op};
use crate::tensor::Contents;
use crate::{Array, Dim, Error, Mode, Result, Runtime, Spec, Tensor, budget::check_nominal_size};

/// A check computes, and a trace folds, results of up to this many elements.
pub const SMALL_ELEMENTS: u64 = 1024;

/// Nor do they read inputs larger than this.
const LARGEST_FOLDED_INPUT: u64 = 1 << 20;

/// The fuel that any kernel costs, so that a loop of tiny ops runs out too.
pub(crate) const FUEL_PER_OP: u64 = 256;

impl Runtime {
    /// Applies an op. Each built-in op also has a method of its own.
    pub fn apply(&self, op: Rc<dyn Op>, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
        self.apply_owned(&op, inputs.iter().map(|&tensor| tensor.clone()).collect())
    }

    /// Applies an op that has one output.
    pub(crate) fn apply_one(&self, op: Rc<dyn Op>, inputs: &[&Tensor]) -> Result<Tensor> {
        Ok(self.apply(op, inputs)?.swap_remove(0))
    }

    pub(crate) fn apply_owned(&self, op: &Rc<dyn Op>, tensors: Vec<Tensor>) -> Result<Vec<Tensor>> {
        self.check_scope(&tensors)?;
        let trace = self.current_trace();
        let inputs = Inputs { op: op.name(), tensors: &tensors, tracing: trace.is_some() };
        let specs = op.infer(&inputs)?;
        let output = |spec: Spec, contents| {
            let source = tensors.iter().find(|input| input.dtype() == spec.dtype);
            let inherited = source
                .map(Tensor::dtype_origin)
                .or_else(|| op.variable().map(|variable| variable.dtype_origin()));
            Tensor::new(spec, contents, trace, inherited.unwrap_or(self.site()))
        };
        let outputs: Vec<Tensor> = match self.compute(op.as_ref(), &inputs, &specs)? {
            Some(arrays) => arrays
                .into_iter()
                .map(|array| output(array.spec(), Contents::Data(array)))
                .collect(),
            None => specs
                .into_iter()
                .map(|spec| {
                    let contents = contents_without_data(op.as_ref(), &inputs, &spec);
                    output(spec, contents)
                })
                .collect(),
        };
        self.record(op, &tensors, &outputs);
        self.add_node(op, tensors, &outputs)?;
        Ok(outputs)
    }

    /// The outputs' data, if the op is to be computed now.
    fn compute(&self, op: &dyn Op, inputs: &Inputs, specs: &[Spec]) -> Result<Option<Vec<Array>>> {
        let arrays: Option<Vec<Array>> =
            inputs.tensors.iter().map(|tensor| tensor.known_value().cloned()).collect();
        let Some(arrays) = arrays else { return Ok(None) };
        if self.mode() == Mode::Cpu && !inputs.tracing {
            return self.run_kernel(op, &arrays, specs).map(Some);
        }
        let is_small = |spec: &Spec| spec.shape.element_count().unwrap_or(0) <= SMALL_ELEMENTS;
        let is_cheap = op.is_free(&arrays)
            || arrays.iter().all(|array| array.element_count() <= LARGEST_FOLDED_INPUT);
        let folds_shape = !inputs.tracing || specs.iter().all(|spec| spec.shape.is_fully_known());
        if op.effect() != Effect::Pure || !is_cheap || !folds_shape || !specs.iter().all(is_small) {
            return Ok(None);
        }
        match self.run_kernel(op, &arrays, specs) {
            Ok(outputs) => Ok(Some(outputs)),
            Err(Error::Limit(_) | Error::NotEmulated(_)) => Ok(None),
            // A traced op fails when it is replayed, if it ever is.
            Err(_) if inputs.tracing => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn run_kernel(&self, op: &dyn Op, inputs: &[Array], specs: &[Spec]) -> Result<Vec<Array>> {
        let shapes = specs
            .iter()
            .map(|spec| match spec.shape.to_usizes() {
                None if spec.shape.is_fully_known() => Err(Error::Limit(format!(
                    "shape {} passes tpulab's limit on the length of an axis",
                    spec.shape
                ))),
                shape => Ok(shape.unwrap_or_default()),
            })
            .collect::<Result<Vec<_>>>()?;
        specs.iter().try_for_each(check_nominal_size)?;
        self.run_sized(op, inputs, specs, &shapes)
    }

    /// Charges for a kernel and runs it. `shapes` are those of `specs`, as [`Call`] holds them.
    pub(crate) fn run_sized(
        &self,
        op: &dyn Op,
        inputs: &[Array],
        specs: &[Spec],
        shapes: &[Vec<usize>],
    ) -> Result<Vec<Array>> {
        self.budget().spend(FUEL_PER_OP)?;
        let call = Call { rt: self, op: op.name(), inputs, shapes };
        if op.is_elementwise()
            && element_count(call.shape()) > 1
            && inputs.iter().all(Array::is_uniform)
        {
            let scalars: Vec<Array> = inputs.iter().map(|array| array.with_shape(&[])).collect();
            let results = op.run(&Call { inputs: &scalars, shapes: &[Vec::new()], ..call })?;
            return Ok(results.iter().map(|scalar| scalar.with_shape(call.shape())).collect());
        }
        if !op.is_free(inputs) {
            let (mut fuel, mut bytes) = (0u64, 0u64);
            let read = inputs
                .iter()
                .map(|array| (array.element_count(), Some(array.dtype()), array.is_uniform()));
            let written = shapes
                .iter()
                .zip(specs)
                .map(|(shape, spec)| (element_count(shape), spec.dtype, true));
            for (count, dtype, allocates) in read.chain(written) {
                fuel = fuel.saturating_add(count);
                if allocates {
                    bytes =
                        bytes.saturating_add(count.saturating_mul(dtype.map_or(8, stored_size)));
                }
            }
            self.budget().reserve(bytes, 1)?;
            self.budget().spend(fuel)?;
        }
        op.run(&call)
    }
}

fn contents_without_data(op: &dyn Op, inputs: &Inputs, spec: &Spec) -> Contents {
    let partial =
        spec.dtype.filter(|dtype| dtype.is_integer()).zip(spec.shape.to_usizes()).and_then(
            |(dtype, shape)| {
                let values = op.partial_value(inputs).filter(|values| {
                    shape.len() <= 1 && values.len() as u64 == element_count(&shape)
                })?;
                Some(match values.iter().map(|dim| dim.known()).collect() {
                    Some(known) => Contents::Data(Array::from_i64(dtype, &shape, known).ok()?),
                    None => Contents::Partial(values),
                })
            },
        );
    let opaque =
        !inputs.tracing || inputs.tensors.iter().any(|input| input.unknown_dim() == Dim::Opaque);
    partial.unwrap_or(if opaque { Contents::Opaque } else { Contents::Dynamic })
}
