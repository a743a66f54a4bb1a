//! The losses that a layer adds to its model's: those of `add_loss` and of regularizers.

use tpulab_python::{Args, Member, Value, value_error};
use tpulab_tensor::{DType, Index, Tensor};
use tpulab_tensorflow::{Nest, Out, Tf, symbolic::history_of, tf, tf_native};

use super::{Layer, Weights};
use crate::session::session;

pub(super) static MEMBERS: &[Member] = &[
    tf!("add_loss(self, loss)", add_loss),
    Member::Computed(tf_native!("losses(self)", async losses)),
];

fn add_loss(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    for loss in Nest::of(&tf.vm, &args["loss"])?.leaves() {
        let is_callable = matches!(loss, Value::Function(_) | Value::Method(_));
        if history_of(loss).is_some() {
            crate::model::functional::add_symbolic_loss(&layer, loss)?;
        } else if tf.has_keras3() && !tf.is_tensor(loss) {
            return Err(value_error(
                "`add_loss()` can only be called from inside `build()` or `call()`, on a tensor \
                 input.",
            )
            .into());
        } else if is_callable {
            let earlier = layer.callable_losses()?;
            layer.set("_callable_losses", Value::list(earlier.into_iter().chain([loss.clone()])));
        } else {
            layer.add_loss(tf.tensor(loss)?);
        }
    }
    Ok(Value::None)
}

async fn losses(tf: &Tf, args: &Args) -> Out<Value> {
    let mut losses = Vec::new();
    for layer in Layer::of(tf, &args[0])?.family()? {
        let added = layer.state.losses.borrow().clone();
        // Those of a finished trace are gone with it.
        losses.extend(
            added.into_iter().filter(|loss| tf.is_in_scope(loss)).map(|loss| tf.wrap(loss)),
        );
        if !tf.has_keras3() {
            losses.extend(penalties(tf, layer.list("_own_weights")?.values()?).await?);
        }
        for callable in layer.callable_losses()? {
            losses.push(tf.vm.call(&callable, []).await?);
        }
    }
    if tf.has_keras3() {
        losses.extend(penalties(tf, Weights::of(tf, &args[0])?.trainable()).await?);
    }
    Ok(Value::list(losses))
}

async fn penalties(tf: &Tf, weights: Vec<Value>) -> Out<Vec<Value>> {
    let mut penalties = Vec::new();
    for weight in weights {
        let regularizer = weight.as_object().and_then(|weight| weight.attrs.get("regularizer"));
        if let Some(regularizer) = regularizer.filter(|regularizer| !regularizer.is_none()) {
            penalties.push(tf.vm.call(&regularizer, [weight]).await?);
        }
    }
    Ok(penalties)
}

impl Layer {
    pub(crate) fn add_loss(&self, loss: Tensor) {
        session(self).has_added_losses.set(true);
        self.state.losses.borrow_mut().push(loss);
    }

    fn callable_losses(&self) -> Out<Vec<Value>> {
        Ok(self.object.attrs.get("_callable_losses").map_or(Ok(Vec::new()), |all| all.to())?)
    }

    /// Each outermost call begins without the losses of the last one.
    pub(super) fn clear_losses(&self) -> Out<()> {
        if session(self).has_added_losses.get() {
            self.family()?.iter().for_each(|layer| layer.state.losses.borrow_mut().clear());
        }
        Ok(())
    }

    /// Adds the penalty on each output, for one sample.
    pub(super) async fn regularize_activity(&self, outputs: &Value) -> Out<()> {
        let regularizer = self.attr("activity_regularizer")?;
        if regularizer.is_none() {
            return Ok(());
        }
        for output in Nest::of(&self.vm, outputs)?.leaves() {
            let penalty = self.tensor(&self.vm.call(&regularizer, [output.clone()]).await?)?;
            let sizes = self.shape(&self.tensor(output)?, DType::I32)?;
            let batch = self.cast_like(&self.slice(&sizes, &[Index::at(0)])?, &penalty)?;
            self.add_loss(self.div_no_nan(&penalty, &batch)?);
        }
        Ok(())
    }
}
