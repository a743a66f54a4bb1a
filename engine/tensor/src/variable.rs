//! Mutable tensors, and the ops that read and write them.

use std::cell::{Cell, RefCell};

use crate::ops::prelude::*;
use crate::{Mode, Site};

#[derive(Debug)]
struct Slot {
    /// Stands for the variable on tapes, and holds its id and spec.
    handle: Tensor,
    site: Site,
    trainable: Cell<bool>,
    summed_across_replicas: Cell<bool>,
    value: RefCell<Option<Array>>,
}

/// Clones share the value, which is always abstract in [`Mode::Shapes`].
#[derive(Clone, Debug)]
pub struct Variable(Rc<Slot>);

impl Variable {
    pub fn id(&self) -> u64 {
        self.0.handle.id()
    }

    pub fn spec(&self) -> &Spec {
        self.0.handle.spec()
    }

    pub fn dtype(&self) -> Option<DType> {
        self.spec().dtype
    }

    pub fn shape(&self) -> &Shape {
        &self.spec().shape
    }

    /// Where it was created.
    pub fn site(&self) -> Site {
        self.0.site
    }

    pub fn dtype_origin(&self) -> Site {
        self.0.handle.dtype_origin()
    }

    pub fn trainable(&self) -> bool {
        self.0.trainable.get()
    }

    pub fn set_trainable(&self, trainable: bool) {
        self.0.trainable.set(trainable);
    }

    pub fn is_summed_across_replicas(&self) -> bool {
        self.0.summed_across_replicas.get()
    }

    /// Makes it take every replica's `assign_add` and `assign_sub`, as a metric does. Otherwise
    /// it is mirrored, and only replica 0 writes to it.
    pub fn set_summed_across_replicas(&self, summed: bool) {
        self.0.summed_across_replicas.set(summed);
    }

    /// The value now, whatever is being traced or recorded.
    pub fn value(&self) -> Option<Array> {
        self.0.value.borrow().clone()
    }

    /// Sets the value outside any trace, tape or replica. It must have the variable's spec.
    pub fn replace_value(&self, value: Option<Array>) {
        self.0.value.replace(value);
    }

    pub(crate) fn handle(&self) -> &Tensor {
        &self.0.handle
    }

    pub(crate) fn required_value(&self) -> Result<Array> {
        self.value().ok_or_else(|| Error::NotEmulated("reading a variable that has no data".into()))
    }
}

struct Read(Variable);

impl Op for Read {
    fn name(&self) -> &str {
        "ReadVariableOp"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Read
    }

    fn infer(&self, _: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![self.0.spec().clone()])
    }
    fn run(&self, _: &Call) -> Result<Vec<Array>> {
        Ok(vec![self.0.required_value()?])
    }
    fn gradient(&self, _: &Runtime, backward: &Backward) -> Result<Gradients> {
        Ok(backward.gradients.to_vec())
    }
    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
    fn effect(&self) -> Effect {
        Effect::Reads
    }
    fn variable(&self) -> Option<&Variable> {
        Some(&self.0)
    }
}

/// How an assignment changes a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Replace,
    Add,
    Subtract,
}

struct Assign(Variable, Update);

impl Op for Assign {
    fn name(&self) -> &str {
        match self.1 {
            Update::Replace => "AssignVariableOp",
            Update::Add => "AssignAddVariableOp",
            Update::Subtract => "AssignSubVariableOp",
        }
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Assign(self.1)
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.expect_dtype(0, self.0.dtype())?;
        if self.1 != Update::Replace {
            inputs.dtype_where(0, DType::is_numeric)?;
        }
        inputs.same_shape(self.0.shape(), inputs.shape(0))?;
        Ok(Vec::new())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (Assign(variable, update), rt) = (self, call.rt);
        let accumulates = *update != Update::Replace && variable.is_summed_across_replicas();
        if accumulates || rt.0.replica.get().is_none_or(|replica| replica.id == 0) {
            let _eager = rt.eagerly();
            let given = rt.constant(call.inputs[0].clone());
            let value = match update {
                Update::Replace => given,
                Update::Add => rt.add(&rt.read(variable)?, &given)?,
                Update::Subtract => rt.sub(&rt.read(variable)?, &given)?,
            };
            *variable.0.value.borrow_mut() = value.data().cloned();
        }
        Ok(Vec::new())
    }

    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
    fn effect(&self) -> Effect {
        Effect::Writes
    }
    fn variable(&self) -> Option<&Variable> {
        Some(&self.0)
    }
}

impl Runtime {
    /// A new variable. In a run, `initial` must have a value: make it under [`eagerly`](Self::eagerly).
    pub fn variable(&self, initial: &Tensor, trainable: bool) -> Result<Variable> {
        let value = initial.known_value().filter(|_| self.mode() == Mode::Cpu).cloned();
        if self.mode() == Mode::Cpu && value.is_none() && initial.is_symbolic() {
            return Err(Error::OutOfScope);
        }
        let handle = self.as_recorded(initial.dtype_origin(), false, || {
            self.abstract_tensor(initial.spec().clone())
        });
        Ok(Variable(Rc::new(Slot {
            handle,
            site: self.site(),
            trainable: trainable.into(),
            summed_across_replicas: false.into(),
            value: value.into(),
        })))
    }

    pub fn read(&self, variable: &Variable) -> Result<Tensor> {
        self.apply_one(Rc::new(Read(variable.clone())), &[])
    }

    pub fn assign(&self, variable: &Variable, value: &Tensor) -> Result<()> {
        self.update(variable, Update::Replace, value)
    }

    pub fn assign_add(&self, variable: &Variable, value: &Tensor) -> Result<()> {
        self.update(variable, Update::Add, value)
    }

    pub fn assign_sub(&self, variable: &Variable, value: &Tensor) -> Result<()> {
        self.update(variable, Update::Subtract, value)
    }

    fn update(&self, variable: &Variable, update: Update, value: &Tensor) -> Result<()> {
        self.apply(Rc::new(Assign(variable.clone(), update)), &[value]).map(drop)
    }
}
