//! Mutable tensors, and the ops that read and write them.

use std::cell::{Cell, RefCell};

use crate::ops::prelude::*;
use crate::{Mode, Site};

/// How the replicas' values become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aggregation {
    #[default]
    First,
    Sum,
    Mean,
}

#[derive(Debug)]
struct Slot {
    /// Stands for the variable on tapes, and holds its id and spec.
    handle: Tensor,
    site: Site,
    trainable: Cell<bool>,
    summed_across_replicas: Cell<bool>,
    value: RefCell<Option<Array>>,
    /// Each replica's own value, if they may differ. `value` is then their aggregate.
    copies: RefCell<Vec<Array>>,
    aggregation: Cell<Aggregation>,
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

    /// Gives each replica a copy that it alone reads and writes. Other code reads their aggregate,
    /// and writes to all. It must be called before the trace that needs it ends.
    pub fn set_local(&self, rt: &Runtime, replicas: usize, aggregation: Aggregation) -> Result<()> {
        let Some(value) = self.value().filter(|_| !self.is_local()) else { return Ok(()) };
        self.0.copies.replace(vec![value; replicas]);
        self.0.aggregation.set(aggregation);
        self.aggregate(rt)
    }

    pub fn is_local(&self) -> bool {
        !self.0.copies.borrow().is_empty()
    }

    /// What one replica reads.
    pub fn value_on(&self, replica: usize) -> Option<Array> {
        self.0.copies.borrow().get(replica).cloned().or_else(|| self.value())
    }

    fn aggregate(&self, rt: &Runtime) -> Result<()> {
        let _eager = rt.eagerly();
        let copies = rt.constants(&self.0.copies.borrow());
        let value = match self.0.aggregation.get() {
            Aggregation::First => copies.first().cloned(),
            Aggregation::Sum => Some(rt.add_n(&copies)?),
            Aggregation::Mean => Some(rt.mean(&rt.stack(&copies, 0)?, Some(&[0]), false)?),
        };
        self.0.value.replace(value.and_then(|value| value.data().cloned()));
        Ok(())
    }

    /// Updates the running replica's copy, or else every copy.
    fn update_copies(&self, rt: &Runtime, update: Update, given: &Array) -> Result<()> {
        let _eager = rt.eagerly();
        let (replica, mut copies) = (rt.0.replica.get(), self.0.copies.borrow().clone());
        let mut given = rt.constant(given.clone());
        if replica.is_none() && self.0.aggregation.get() == Aggregation::Sum {
            let count = rt.scalar(DType::F64, copies.len() as f64);
            given = rt.cast_like(&rt.div(&rt.cast(&given, DType::F64)?, &count)?, &given)?;
        }
        for (id, copy) in copies.iter_mut().enumerate() {
            if replica.is_none_or(|replica| replica.id == id) {
                let value = match update {
                    Update::Replace => given.clone(),
                    Update::Add => rt.add(&rt.constant(copy.clone()), &given)?,
                    Update::Subtract => rt.sub(&rt.constant(copy.clone()), &given)?,
                };
                *copy = crate::replay::data_of(&[value])?.remove(0);
            }
        }
        self.0.copies.replace(copies);
        self.aggregate(rt)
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
        if self.0.is_local() { Kind::Other } else { Kind::Read }
    }

    fn infer(&self, _: &Inputs) -> Result<Vec<Spec>> {
        Ok(vec![self.0.spec().clone()])
    }
    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let own = call.rt.0.replica.get().and_then(|replica| self.0.value_on(replica.id));
        Ok(vec![own.map_or_else(|| self.0.required_value(), Ok)?])
    }
    fn gradient(&self, _: &Runtime, backward: &Backward) -> Result<Gradients> {
        Ok(backward.gradients.to_vec())
    }
    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
    fn effect(&self) -> Effect {
        if self.0.is_local() { Effect::Varies } else { Effect::Reads }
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
        if self.0.is_local() { Kind::Other } else { Kind::Assign(self.1) }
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
        if crate::CAN_RUN && variable.is_local() {
            return variable.update_copies(rt, *update, &call.inputs[0]).map(|()| Vec::new());
        }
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
            copies: RefCell::default(),
            aggregation: Cell::default(),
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
