//! Masks. A tensor carries its mask as the attribute `_keras_mask`, from which a layer's `call`
//! is handed it. A check follows none: they change no dtype or shape.

use tpulab_python::{Call, Member, Value};
use tpulab_tensor::{DType, Tensor};
use tpulab_tensorflow::{Nest, Out, Tf, tf};

use super::{Layer, Parameters};

const ATTRIBUTE: &str = "_keras_mask";

/// For a class whose output has the mask of its input.
pub(crate) const KEEPS_MASK: Member = Member::Constant("supports_masking", |_| Ok(true.into()));
pub(crate) const KEEPS_MASK_IN_KERAS2: Member =
    Member::Constant("supports_masking", |vm| Ok((!Tf::new(vm).has_keras3()).into()));
pub(crate) const KEEPS_MASK_IN_KERAS3: Member =
    Member::Constant("supports_masking", |vm| Ok(Tf::new(vm).has_keras3().into()));

pub(super) static MEMBERS: &[Member] = &[
    Member::Constant("supports_masking", |_| Ok(false.into())),
    tf!("compute_mask(self, inputs, mask=None)", |_, args| Ok(args["mask"].clone())),
];

pub(crate) fn mask_of(value: &Value) -> Option<Value> {
    value.as_object()?.attrs.get(ATTRIBUTE).filter(|mask| !mask.is_none())
}

pub(crate) fn set_mask(tf: &Tf, value: &Value, mask: Option<Value>) {
    if let (Some(object), Some(mask)) = (value.as_object(), mask) {
        object.attrs.set(&tf.vm, ATTRIBUTE, mask);
    }
}

/// A `mask` argument as a boolean tensor.
pub(crate) fn boolean(tf: &Tf, mask: &Value) -> Out<Option<Tensor>> {
    if mask.is_none() || tf.is_check() {
        return Ok(None);
    }
    Ok(Some(tf.cast(&tf.tensor(mask)?, DType::Bool)?))
}

/// The masks of `inputs`, in their structure. Keras 2 gives one `None` if there are none.
fn masks_of(tf: &Tf, inputs: &Value) -> Out<Value> {
    let inputs = Nest::of(&tf.vm, inputs)?;
    if !tf.has_keras3() && inputs.leaves().into_iter().all(|input| mask_of(input).is_none()) {
        return Ok(Value::None);
    }
    inputs.to_value(&tf.vm, |input| Ok(mask_of(input).into()))
}

/// The items of a structure of tensors or masks, with each `None` in its place.
fn flattened(tf: &Tf, structure: &Value) -> Out<Vec<Value>> {
    Ok(Nest::until(&tf.vm, structure, &Value::is_none)?.leaves().into_iter().cloned().collect())
}

/// Gives each tensor of `outputs` the corresponding mask, unless it has one.
pub(crate) fn attach(tf: &Tf, outputs: &Value, masks: &Value) -> Out<()> {
    for (output, mask) in flattened(tf, outputs)?.iter().zip(flattened(tf, masks)?) {
        set_mask(tf, output, mask_of(output).or((!mask.is_none()).then_some(mask)));
    }
    Ok(())
}

/// Gives symbolic tensors masks like those of the tensors that they were inferred from.
pub(super) fn carry_over(tf: &Tf, inferred: &Value, symbolic: &Value) -> Out<()> {
    for (from, to) in flattened(tf, inferred)?.iter().zip(flattened(tf, symbolic)?) {
        let spec = mask_of(from).map(|mask| tf.spec_of(&mask)).transpose()?;
        set_mask(tf, &to, spec.map(|spec| tf.wrap(tf.abstract_tensor(spec))));
    }
    Ok(())
}

impl Layer {
    /// Adds to `call` the masks that its `parameters` ask for, and gives that of the first input.
    pub(super) fn hand_masks(&self, parameters: &Parameters, call: &mut Call) -> Out<Value> {
        let is_open =
            |call: &Call, name: &str| parameters.given(call, name).is_none_or(Value::is_none);
        let mask = match parameters.given(call, "mask").filter(|mask| !mask.is_none()) {
            Some(given) => given.clone(),
            None => masks_of(self, &call.positional[0])?,
        };
        let is_own = self.object.class.overrides("call");
        let has_any = flattened(self, &mask)?.iter().any(|mask| !mask.is_none());
        let is_tensor = |value: &&Value| {
            flattened(self, value).is_ok_and(|items| items.iter().any(|item| self.is_tensor(item)))
        };
        let is_wanted = match self.has_keras3() && is_own {
            true => parameters.has("mask"),
            false => has_any && (parameters.has("mask") || parameters.takes_keywords),
        };
        // Keras 3 hands over no `mask` beside a second tensor, even an `initial_state`.
        let is_unambiguous = || !self.has_keras3() || call.values().filter(is_tensor).count() == 1;
        if is_wanted && is_unambiguous() && is_open(call, "mask") {
            parameters.give(call, "mask", mask.clone());
        }
        for name in parameters.names.iter().filter(|_| self.has_keras3() || !is_own) {
            let source =
                name.strip_suffix("_mask").and_then(|source| parameters.given(call, source));
            if let Some(mask) = source.and_then(mask_of).filter(|_| is_open(call, name)) {
                parameters.give(call, name, mask);
            }
        }
        Ok(mask)
    }

    pub(super) async fn mask_outputs(
        &self,
        inputs: Value,
        mask: Value,
        outputs: &Value,
    ) -> Out<()> {
        let supports =
            self.get::<bool>("supports_masking")? || self.object.class.overrides("compute_mask");
        if !supports || flattened(self, outputs)?.iter().all(|output| mask_of(output).is_some()) {
            return Ok(());
        }
        let call = Call::new([inputs, mask]);
        attach(self, outputs, &self.vm.call_method(&self.value(), "compute_mask", call).await?)
    }
}
