//! Models whose insides tpulab does not have: `keras.applications`, and saved models.
//!
//! An application is a stand-in with the real one's input and output shapes: it averages each
//! patch of the image and feeds the result to dense layers with random weights.

use tpulab_python::{Args, Call, ClassDef, List, Member, ModuleDef, Object, Value};
use tpulab_tensor::{DType, Dim, Padding, Spec, Tensor};
use tpulab_tensorflow::{
    Out, Tf, getter, lacks, op,
    ops::nn,
    symbolic::{Node, Operation},
    tf,
};

use crate::{
    layer::{Layer, input::implicit_input},
    model::MODEL,
};

/// Every application's feature map is this many times smaller than the image.
const STRIDE: usize = 32;

/// How the size of the feature map follows from that of the image.
#[derive(Clone, Copy)]
enum Grid {
    RoundedUp,
    /// As a window of this size would leave it, without padding.
    Window(usize),
    /// Rounded up if the image's size is declared, and else as by a window of 31.
    Padded,
}

use Grid::{Padded, RoundedUp, Window};

macro_rules! applications {
    ($($($name:literal)+ => $size:literal $channels:literal $grid:expr;)*) => {
        /// Each one's name, default image size, number of features, and grid.
        const SHAPES: &[(&str, i64, i64, Grid)] = &[$($(($name, $size, $channels, $grid),)+)*];

        static CONSTRUCTORS: &[Member] = &[$($(tf!(
            concat!(
                $name,
                "(include_top=True, *, weights='imagenet', input_tensor=None, input_shape=None, \
                 pooling=None, classes=1000, classifier_activation='softmax', name=None, \
                 include_preprocessing=True, drop_connect_rate=None, !alpha=1.0)"
            ),
            async construct
        ),)+)*];
    };
}

applications! {
    "VGG16" "VGG19" => 224 512 Window(32);
    "ResNet50" "ResNet101" "ResNet152" "ResNet50V2" "ResNet101V2" "ResNet152V2" => 224 2048 RoundedUp;
    "Xception" => 299 2048 Window(7);
    "InceptionV3" => 299 2048 Window(75);
    "InceptionResNetV2" => 299 1536 Window(75);
    "DenseNet121" => 224 1024 Window(29);
    "DenseNet169" => 224 1664 Window(29);
    "DenseNet201" => 224 1920 Window(29);
    "NASNetMobile" => 224 1056 Window(3);
    "NASNetLarge" => 331 4032 Window(3);
    "ConvNeXtTiny" "ConvNeXtSmall" => 224 768 Window(32);
    "ConvNeXtBase" => 224 1024 Window(32);
    "ConvNeXtLarge" => 224 1536 Window(32);
    "MobileNet" => 224 1024 Window(31);
    "MobileNetV2" "EfficientNetB0" => 224 1280 Padded;
    "EfficientNetB1" => 240 1280 Padded;
    "EfficientNetB2" => 260 1408 Padded;
    "EfficientNetB3" => 300 1536 Padded;
    "EfficientNetB4" => 380 1792 Padded;
    "EfficientNetB5" => 456 2048 Padded;
    "EfficientNetB6" => 528 2304 Padded;
    "EfficientNetB7" => 600 2560 Padded;
    "EfficientNetV2B0" => 224 1280 RoundedUp;
    "EfficientNetV2B1" => 240 1280 RoundedUp;
    "EfficientNetV2B2" => 260 1408 RoundedUp;
    "EfficientNetV2B3" => 300 1536 RoundedUp;
    "EfficientNetV2S" => 384 1280 RoundedUp;
    "EfficientNetV2M" "EfficientNetV2L" => 480 1280 RoundedUp;
}

macro_rules! families {
    ($($name:literal)*) => {
        pub(crate) static APPLICATIONS: ModuleDef = ModuleDef {
            name: "keras.applications",
            members: &[CONSTRUCTORS, &[
                op!("preprocess_input(x, *args, **kwargs)", preprocess),
                $(Member::Module($name, &APPLICATIONS)),*
            ]],
        };
    };
}

families! {
    "vgg16" "vgg19" "resnet" "resnet50" "resnet_v2" "xception" "inception_v3" "inception_resnet_v2"
    "densenet" "mobilenet" "mobilenet_v2" "efficientnet" "efficientnet_v2" "mobilenet_v3" "nasnet"
    "convnext" "imagenet_utils"
}

static APPLICATION: ClassDef = ClassDef::new(
    "keras",
    "Functional",
    &[&[
        tf!("call(self, inputs, training=None)", call),
        getter!("layers", |tf, this| {
            let model = Layer::of(tf, this)?;
            expose_layers(&model);
            model.attr("_layers")
        }),
    ]],
)
.extends(&MODEL);

/// The program can now freeze the real model's layers one by one, unseen.
fn expose_layers(model: &Layer) {
    if model.is_check() && model.get("_trainable").unwrap_or(true) {
        model.set("_trainable", model.vm.unknown());
    }
}

/// Whether `node` stands for an application's own layers, which Keras then lists as those of
/// the model being made.
pub(crate) fn is_absorbed(tf: &Tf, node: &Node) -> bool {
    let Operation::Call(callee, call) = &node.operation else { return false };
    let is_own = |model: &Layer| {
        model.attr("input").is_ok_and(|input| call.values().any(|given| given.same(&input)))
    };
    let application = Layer::of(tf, callee)
        .ok()
        .filter(|model| callee.is_instance(&APPLICATION) && is_own(model));
    application.as_ref().map(expose_layers).is_some()
}

/// It keeps a tensor's shape, and a float's dtype.
fn preprocess(tf: &Tf, args: &Args) -> Out<Tensor> {
    if !tf.is_tensor(&args[0]) {
        return Err(lacks("`preprocess_input` of an array"));
    }
    let x = tf.tensor(&args[0])?;
    tf.opaque_op(
        "BiasAdd",
        &[&x],
        Spec::new(x.dtype().filter(|dtype| dtype.is_float()), x.shape().clone()),
    )
}

/// Gives `model` layers that the program cannot list or rely on.
fn hide_layers(model: &Layer) {
    model.set("_layers", Value::List(List::inexact(Vec::new())));
}

async fn construct(tf: &Tf, args: &Args) -> Out<Value> {
    let name = args.callee();
    let index = SHAPES.iter().position(|(known, ..)| *known == name).ok_or_else(|| lacks(name))?;
    let (_, size, channels, _) = SHAPES[index];
    let model = Layer::initialise_model(
        tf,
        &Object::new(&tf.vm, tf.vm.class(&APPLICATION)),
        &Call::default().with("name", name.to_lowercase()),
    )?;
    tf.announce_stand_in(&format!(
        "{name} is a stand-in: it has the real model's output shape, but not its layers or weights"
    ))?;
    hide_layers(&model);
    model.set("_kind", index.into());
    model.set("pooling", args["pooling"].clone());
    model.set("classifier", Value::None);
    model
        .add_weight("kernel", &[Dim::Known(3), Dim::Known(channels)], &"glorot_uniform".into())
        .await?;
    let has_top = args.get::<bool>("include_top")?;
    if has_top {
        let classes = tf.vm.if_known(args.get("classes"))?.map_or(Dim::Opaque, Dim::Known);
        model
            .add_weight("classifier", &[Dim::Known(channels), classes], &"glorot_uniform".into())
            .await?;
        model.set("is_softmax", (args["classifier_activation"].as_str() == Some("softmax")).into());
    }
    model.mark_built()?;
    let input = match (&args["input_tensor"], &args["input_shape"]) {
        (Value::None, shape) => {
            let side = if has_top { Dim::Known(size) } else { Dim::Dynamic };
            let image = if shape.is_none() {
                Some(vec![side, side, Dim::Known(3)])
            } else {
                tf.static_shape(shape)?.dims().map(<[Dim]>::to_vec)
            };
            let dims = [vec![Dim::Dynamic], image.unwrap_or(vec![Dim::Opaque; 3])].concat();
            implicit_input(tf, format!("{}_input", model.name()), Spec::new(DType::F32, dims))?
        }
        (given, _) => given.clone(),
    };
    model.set("_is_sized", (tf.spec_of(&input)?.shape.dim(1) != Dim::Dynamic).into());
    let output = tf.vm.call(&model.value(), [input.clone()]).await?;
    model.set("inputs", Value::list([input]));
    model.set("outputs", Value::list([output]));
    Ok(model.value())
}

fn call(tf: &Tf, args: &Args) -> Out<Value> {
    let model = Layer::of(tf, &args[0])?;
    let images = model.computable(&args["inputs"])?;
    let (window, padding) = match SHAPES.get(model.get::<usize>("_kind")?).map(|entry| entry.3) {
        Some(Window(size)) => (size, Padding::Valid),
        Some(Padded) if !model.get("_is_sized")? => (31, Padding::Valid),
        _ => (STRIDE, Padding::Same),
    };
    let patches = model.avg_pool2d(&images, [window; 2], [STRIDE; 2], padding)?;
    let features: Tensor = model.relu(&model.matmul(&patches, &model.weight("kernel")?)?)?;
    if !model.attr("classifier")?.is_none() {
        let scores =
            model.wrap(model.matmul(
                &model.mean(&features, Some(&[1, 2]), false)?,
                &model.weight("classifier")?,
            )?);
        return if model.get("is_softmax")? {
            nn::softmax(&model, &scores, -1)
        } else {
            Ok(scores)
        };
    }
    Ok(model.wrap(match model.get::<Option<std::rc::Rc<str>>>("pooling")?.as_deref() {
        Some("avg") => model.mean(&features, Some(&[1, 2]), false)?,
        Some("max") => model.max(&features, Some(&[1, 2]), false)?,
        _ => features,
    }))
}

static SAVED_MODEL: ClassDef = ClassDef::new(
    "keras",
    "Functional",
    &[&[tf!("call(self, inputs, training=None)", |_, _| Err(lacks("a saved model")))]],
)
.extends(&MODEL);

pub(crate) static LOAD_MODEL: &[Member] = &[
    tf!("load_model(filepath, custom_objects=None, compile=True, *args, **kwargs)", async load_model),
];

/// A check knows of a saved model only that it is built, with weights made in the current scope.
async fn load_model(tf: &Tf, _: &Args) -> Out<Value> {
    let model = Layer::initialise_model(
        tf,
        &Object::new(&tf.vm, tf.vm.class(&SAVED_MODEL)),
        &Call::default(),
    )?;
    hide_layers(&model);
    model.set("_compiled", tf.vm.unknown());
    model.set("optimizer", tf.vm.unknown());
    model.new_weight("weights", Spec::opaque(), &Value::None, false).await?;
    tf.note_unfollowed(
        &tf.vm.unknown_because("the layers of a saved model are not known".into()),
        "a model",
    );
    model.mark_built().map(|_| model.value())
}
