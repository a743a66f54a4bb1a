//! Arguments that are described by specs.

use tpulab_python::{Call, Value, type_error, value_error};
use tpulab_target::Version;
use tpulab_tensor::{Spec, Tensor};

use crate::{
    Fault, Nest, Out, Tf,
    data::leaves_like,
    distribute::{PerReplica, PerReplicaSpec},
    lacks,
    parts::covers,
};

/// Makes tensors of the first arguments, as an `input_signature` describes them, and gives the call
/// that the function is traced for.
pub(super) fn conform(tf: &Tf, signature: &Value, call: &mut Call) -> Out<Option<Call>> {
    let Some(specs) = signature.to::<Option<Vec<Value>>>()? else { return Ok(None) };
    let mut declared = call.clone();
    for ((given, described), specs) in
        call.positional.iter_mut().zip(&mut declared.positional).zip(&specs)
    {
        let structure = Nest::of(&tf.vm, specs)?;
        let mut leaves = leaves_like(&structure, given)?.into_iter();
        *given = structure
            .to_value(&tf.vm, |spec| converted(tf, &leaves.next().unwrap_or_default(), spec))?;
        *described = described_by(tf, specs)?;
    }
    Ok(Some(declared))
}

/// The value, with a tensor that has no data for each spec in it.
pub(super) fn described_by(tf: &Tf, specs: &Value) -> Out<Value> {
    Nest::of(&tf.vm, specs)?.to_value(&tf.vm, |leaf| {
        Ok(match (leaf.payload::<PerReplicaSpec>(), tf.spec(leaf)) {
            (Some(each), _) => {
                tf.per_replica(each.0.iter().map(|it| tf.abstract_tensor(it.clone())).collect())
            }
            (_, Ok(spec)) => tf.wrap(tf.abstract_tensor(spec)),
            _ => leaf.clone(),
        })
    })
}

fn converted(tf: &Tf, given: &Value, spec: &Value) -> Out<Value> {
    if let (Some(each), Some(specs)) =
        (given.payload::<PerReplica>(), spec.payload::<PerReplicaSpec>())
    {
        each.0.iter().zip(&specs.0).try_for_each(|(tensor, spec)| require(tf, tensor, spec))?;
        return Ok(given.clone());
    }
    let spec = tf.spec(spec).map_err(|_| lacks("an `input_signature` of anything but tensors"))?;
    let tensor = tf.tensor_as(given, spec.dtype)?;
    require(tf, &tensor, &spec)?;
    Ok(tf.wrap(tensor))
}

pub(super) fn require(tf: &Tf, tensor: &Tensor, spec: &Spec) -> Out<()> {
    let fits = if tf.is_check() {
        spec.shape.merge(tensor.shape()).is_some()
    } else {
        covers(&spec.shape, tensor.shape())
    };
    if fits && tensor.dtype().zip(spec.dtype).is_none_or(|(ours, theirs)| ours == theirs) {
        return Ok(());
    }
    let (given, wanted) = (spec_text(tf, tensor.spec(), None)?, spec_text(tf, spec, None)?);
    Err(Fault::from(match tf.version() < Version::v2(12) {
        true => value_error("Python inputs incompatible with input_signature"),
        false => type_error(format!(
            "Binding inputs to tf.function failed due to `Can not cast {given} to {wanted}`."
        )),
    }))
}

pub(super) fn spec_text(tf: &Tf, spec: &Spec, name: Option<&str>) -> Out<String> {
    let (shape, dtype) = (tf.shape_text(&spec.shape)?, spec.dtype.ok_or_else(crate::lost)?);
    let name = name.map_or("None".into(), tpulab_python::str_repr);
    Ok(format!("TensorSpec(shape={shape}, dtype=tf.{dtype}, name={name})"))
}
