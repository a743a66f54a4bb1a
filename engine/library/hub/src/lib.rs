//! A stand-in for TensorFlow Hub. Nothing is downloaded: a text embedding module is replaced by
//! random vectors for hashed words, of the real module's size, and a run says so.

mod word_counts;

use std::rc::Rc;

use tpulab_keras::layer::{LAYER, Layer, configure};
use tpulab_python::{Args, ClassDef, Member, ModuleDef, Value};
use tpulab_tensor::{DType, Dim, Spec};
use tpulab_tensorflow::{Out, Tf, lacks, ops::nn::scaled, tf};

use word_counts::{BUCKETS, word_counts};

/// A part of each text module's address, and the size of its embeddings.
const TEXT_MODULES: &[(&str, i64)] = &[
    ("gnews-swivel-20dim", 20),
    ("-dim50", 50),
    ("-dim128", 128),
    ("universal-sentence-encoder", 512),
];
/// Makes the standard initializer's vectors about as long as real word vectors are.
const SCALE: f64 = 10.0;

pub static HUB: ModuleDef = ModuleDef {
    name: "tensorflow_hub",
    members: &[&[
        Member::Class(&KERAS_LAYER),
        tf!("load(handle, tags=None, options=None)", |tf, args| Ok(tf
            .vm
            .object_with(&LOADED, [("handle", args["handle"].clone())]))),
    ]],
};

static LOADED: ClassDef = ClassDef::new("tensorflow_hub", "_UserObject", &[]);

static KERAS_LAYER: ClassDef = ClassDef::new(
    "tensorflow_hub",
    "KerasLayer",
    &[&[
        tf!("__init__(self, handle, trainable=False, ~arguments=None, *, output_shape=None, \
            load_options=None, **kwargs)", async initialise),
        tf!("call(self, inputs, training=None)", embed),
    ]],
)
.extends(&LAYER);

/// As in the real library, the module's variables exist as soon as the layer does.
async fn initialise(tf: &Tf, args: &Args) -> Out<Value> {
    configure(tf, args)?;
    let layer = Layer::of(tf, &args[0])?;
    layer.object.attrs.remove(&tf.vm, "trainable");
    layer.object.attrs.remove(&tf.vm, "output_shape");
    let handle = if args["handle"].is_instance(&LOADED) {
        tf.vm.plain_attr(&args["handle"], "handle")?
    } else {
        args["handle"].clone()
    };
    let address = tf.vm.if_known(handle.to::<Rc<str>>())?.unwrap_or_default();
    let size = TEXT_MODULES.iter().find(|(part, _)| address.contains(part)).map(|(_, size)| *size);
    let spec = match size {
        Some(size) => {
            tf.announce_stand_in(&format!(
                "the hub module {address} is a stand-in: {size} random numbers for each word, \
                 not the trained ones"
            ))?;
            Spec::new(DType::F32, vec![Dim::from(BUCKETS), Dim::Known(size)])
        }
        None => {
            tf.note_unfollowed(
                &tf.vm
                    .or_unknown(tf.settle(Err(lacks(format!("the hub module `{address}`")))), [])?,
                "a layer",
            );
            Spec::opaque()
        }
    };
    let trainable = tf.vm.if_known(args.get("trainable"))?.unwrap_or(false);
    layer.set(
        "embeddings",
        layer.new_weight("embeddings", spec, &"random_normal".into(), trainable).await?,
    );
    Ok(Value::None)
}

fn embed(tf: &Tf, args: &Args) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let embeddings = layer.tensor(&layer.attr("embeddings")?)?;
    if embeddings.rank().is_none() {
        return Err(lacks("this hub module"));
    }
    let counts = word_counts(&layer, &layer.tensor(&args["inputs"])?)?;
    Ok(layer.wrap(scaled(&layer, &layer.matmul(&counts, &embeddings)?, SCALE)?))
}
