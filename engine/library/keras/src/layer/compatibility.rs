//! Keras's errors for an input that does not suit a layer.

use std::ops::RangeInclusive;

use tpulab_python::{Args, Value, value_error};
use tpulab_tensor::{Dim, Shape};
use tpulab_tensorflow::{Fault, Out, Tf};

use super::Layer;

impl Layer {
    pub(crate) fn expect_rank(&self, shape: &Shape, ranks: RangeInclusive<usize>) -> Out<()> {
        let Some(found) = shape.rank().filter(|rank| !ranks.contains(rank)) else { return Ok(()) };
        let bound = if ranks.start() == ranks.end() { "ndim" } else { "min_ndim" };
        let (least, shape) = (ranks.start(), self.shape_text(shape)?);
        Err(self.incompatible(&format!(
            "expected {bound}={least}, found ndim={found}. Full shape received: {shape}"
        )))
    }

    /// Fails unless the input's last axis is the one that the layer was built for.
    pub(crate) fn expect_last(&self, shape: &Shape, size: Dim) -> Out<()> {
        let Some(expected) = size.known().filter(|_| shape.dim(-1).merge(size).is_none()) else {
            return Ok(());
        };
        let shape = self.shape_text(shape)?;
        Err(self.incompatible(&format!(
            "expected axis -1 of input shape to have value {expected}, but received input with \
             shape {shape}"
        )))
    }

    pub(crate) fn incompatible(&self, detail: &str) -> Fault {
        self.input_incompatible(0, "None", detail)
    }

    pub(super) fn input_incompatible(&self, index: usize, input: &str, detail: &str) -> Fault {
        let which = match self.has_keras3() {
            true => format!("with name '{input}' of layer '{}'", self.name()),
            false => format!("of layer \"{}\"", self.name()),
        };
        value_error(format!("Input {index} {which} is incompatible with the layer: {detail}"))
            .into()
    }
}

/// The same checks, for the layers that are written in Python.
pub(super) fn expect(tf: &Tf, args: &Args) -> Out<Value> {
    let (layer, shape, rank) =
        (Layer::of(tf, &args[0])?, tf.static_shape(&args["shape"])?, args.get("rank")?);
    layer.expect_rank(&shape, rank..=rank)?;
    layer
        .expect_last(&shape, args.get::<Option<i64>>("last")?.map_or(Dim::Dynamic, Dim::Known))
        .map(Value::from)
}
