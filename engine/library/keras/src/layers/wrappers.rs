//! Layers that apply another one: `Bidirectional` and `TimeDistributed`.

use std::rc::Rc;

use tpulab_python::{Args, Call, Object, Source, Value, composed};
use tpulab_tensor::{DType, Index, Spec, Tensor};
use tpulab_tensorflow::{
    Out, Tf, lacks,
    ops::{nn::scaled, recorded::spliced},
    tf,
};

use super::layers;
use crate::{
    config::cloned,
    layer::{
        Layer, configure, construct,
        masks::{self, KEEPS_MASK_IN_KERAS2},
    },
};

static PYTHON: Source = Source(include_str!("wrappers.py"));

layers! {
    BIDIRECTIONAL "Bidirectional" ("") [
        KEEPS_MASK_IN_KERAS2,
        composed!(PYTHON, "Bidirectional"),
        tf!("__init__(self, layer, merge_mode='concat', ~weights=None, backward_layer=None, \
            **kwargs)", async initialise),
        tf!("call(self, inputs, initial_state=None, mask=None, training=None)", async both_ways),
    ]
    TIME_DISTRIBUTED "TimeDistributed" ("layer") [
        KEEPS_MASK_IN_KERAS2, tf!("call(self, inputs, training=None, mask=None)", async each_step),
    ]
}

/// Keras leaves the given layer alone, and builds two copies of it.
async fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    // Weights are listed in the order of the attributes that hold them.
    args.object()?.attrs.set(&tf.vm, "forward_layer", Value::None);
    if tf.is_check() {
        return pair_up(tf, args);
    }
    for name in ["forward_layer", "_reversed"] {
        args.object()?.attrs.set(&tf.vm, name, cloned(tf, &args["layer"]).await?);
    }
    construct(tf, args).await
}

/// A check has no configs, and copies the attributes.
fn pair_up(tf: &Tf, args: &Args) -> Out<Value> {
    let original = Layer::of(tf, &args["layer"])?;
    if original.object.class.def.is_none() || !args["backward_layer"].is_none() {
        return Err(lacks("`Bidirectional` around a layer of the program's own"));
    }
    configure(tf, args)?;
    let wrapper = Layer::of(tf, &args[0])?;
    for (direction, is_flipped) in [("forward", false), ("backward", true)] {
        let options = Call::default()
            .with("name", format!("{direction}_{}", original.name()))
            .with("dtype", original.attr("dtype_policy")?);
        let copy =
            Layer::initialise(tf, &Object::new(&tf.vm, original.object.class.clone()), &options)?;
        for (name, value) in original
            .object
            .attrs
            .entries()
            .into_iter()
            .filter(|(name, _)| copy.object.attrs.get(name).is_none())
        {
            copy.set(&name, value);
        }
        copy.set("go_backwards", (original.get::<bool>("go_backwards")? != is_flipped).into());
        wrapper.set(&format!("{direction}_layer"), copy.value());
    }
    wrapper.set("layer", Value::None);
    Ok(Value::None)
}

async fn both_ways(tf: &Tf, args: &Args) -> Out<Value> {
    let wrapper = Layer::of(tf, &args[0])?;
    let forward = Layer::of(tf, &wrapper.attr("forward_layer")?)?;
    let ahead = tf.vm.call(&forward.value(), [args["inputs"].clone()]).await?;
    let behind = tf.vm.call(&wrapper.attr("backward_layer")?, [args["inputs"].clone()]).await?;
    let has_state: bool = forward.get("return_state")?;
    let [ahead, behind] =
        [ahead, behind].map(|outputs| if has_state { outputs.to() } else { Ok(vec![outputs]) });
    let (ahead, behind): (Vec<Value>, Vec<Value>) = (ahead?, behind?);
    let ([first, ahead @ ..], [second, behind @ ..]) = (&ahead[..], &behind[..]) else {
        return Err(lacks("a layer without outputs"));
    };
    let (first, mut second) = (tf.tensor(first)?, tf.tensor(second)?);
    if forward.get("return_sequences")? {
        second = wrapper.slice(&second, &[Index::all(), Index::range(None, None, Some(-1))])?;
    }
    let merged = wrapper.wrap(match wrapper.get::<Option<Rc<str>>>("merge_mode")?.as_deref() {
        Some("concat") => wrapper.concat(&[first, second], -1)?,
        Some("sum") => wrapper.add(&first, &second)?,
        Some("mul") => wrapper.mul(&first, &second)?,
        Some("ave") => scaled(&wrapper, &wrapper.add(&first, &second)?, 0.5)?,
        _ => return Err(lacks("this `merge_mode`")),
    });
    Ok(if has_state { Value::list([&[merged], ahead, behind].concat()) } else { merged })
}

/// Folds the steps into the batch, and out again.
async fn each_step(tf: &Tf, args: &Args) -> Out<Value> {
    let wrapper = Layer::of(tf, &args[0])?;
    let x = tf.tensor(&args["inputs"])?;
    let sizes = |of: &Tensor, start, stop| {
        wrapper.slice(&wrapper.shape(of, DType::I32)?, &[Index::range(start, stop, None)])
    };
    let fold = |steps: &Tensor| {
        let shape =
            wrapper.concat(&[wrapper.index_vector(&[-1])?, sizes(steps, Some(2), None)?], 0)?;
        Out::Ok(wrapper.wrap(wrapper.reshape(steps, &shape)?))
    };
    let folded = fold(&x)?;
    if let Some(mask) = masks::boolean(tf, &args["mask"])?.filter(|mask| mask.rank() > Some(2)) {
        masks::set_mask(tf, &folded, Some(fold(&mask)?));
    }
    let y = tf.tensor(&tf.vm.call(&wrapper.attr("layer")?, [folded]).await?)?;
    if x.rank().is_none() || y.rank().is_none() {
        let shape = spliced(y.shape(), 0, 1, &[x.shape().dim(0), x.shape().dim(1)]);
        return Ok(wrapper.wrap(wrapper.opaque_op(
            "Reshape",
            &[&y],
            Spec::new(y.dtype(), shape),
        )?));
    }
    let unfolded = wrapper.concat(&[sizes(&x, None, Some(2))?, sizes(&y, Some(1), None)?], 0)?;
    Ok(wrapper.wrap(wrapper.reshape(&y, &unfolded)?))
}
