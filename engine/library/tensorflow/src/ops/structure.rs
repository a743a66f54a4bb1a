//! `tf.nest`.

use tpulab_python::{Args, ModuleDef, Value, composed, value_error};

use crate::{Nest, Out, Tf, lacks, lost, tf};

pub(crate) static NEST: ModuleDef = ModuleDef {
    name: "tensorflow.nest",
    members: &[&[
        tf!("flatten(structure, expand_composites=False)", |tf, args| {
            Ok(Value::list(sorted(parse(tf, &args[0])?)?.leaves().into_iter().cloned()))
        }),
        tf!("map_structure(func, *structures, expand_composites=False)", async map_structure),
        composed!(crate::composed::STRUCTURES, "_Nest"),
    ]],
};

/// `None` is a leaf here.
fn parse(tf: &Tf, value: &Value) -> Out<Nest<Value>> {
    let nest = Nest::until(&tf.vm, value, &Value::is_none)?;
    if nest.unknown_part().is_some() { Err(lost()) } else { Ok(nest) }
}

/// With each dict in the order of its keys, as TensorFlow visits it.
pub(crate) fn sorted(nest: Nest<Value>) -> Out<Nest<Value>> {
    let all = |items: Vec<_>| items.into_iter().map(sorted).collect::<Out<Vec<_>>>();
    Ok(Nest::List(match nest {
        Nest::Tuple(items, _) | Nest::List(items) => all(items)?,
        Nest::Dict(mut entries) => {
            if entries.iter().any(|(key, _)| key.as_str().is_none()) {
                return Err(lacks("flattening a dict whose keys are not strings"));
            }
            entries.sort_by(|(a, _), (b, _)| a.as_str().cmp(&b.as_str()));
            all(entries.into_iter().map(|(_, item)| item).collect())?
        }
        leaf => return Ok(leaf),
    }))
}

async fn map_structure(tf: &Tf, args: &Args) -> Out<Value> {
    let nests =
        args.rest()?.iter().map(|structure| parse(tf, structure)).collect::<Out<Vec<_>>>()?;
    let first = nests.first().ok_or_else(|| value_error("Must provide at least one structure"))?;
    if !nests.iter().all(|nest| first.matches(nest, &|_, _| true)) {
        return Err(lacks("mapping over structures that differ in form or order"));
    }
    let (leaves, mut results) = (Vec::from_iter(nests.iter().map(Nest::leaves)), Vec::new());
    for at in 0..leaves[0].len() {
        results.push(
            tf.vm
                .call(&args["func"], Vec::from_iter(leaves.iter().map(|each| each[at].clone())))
                .await?,
        );
    }
    first.pack(results)?.into_value(&tf.vm)
}
