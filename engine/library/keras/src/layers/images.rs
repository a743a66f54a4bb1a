//! Layers that resize and augment images.

use tpulab_python::{Args, Member, Source, Value, composed};
use tpulab_target::Version;
use tpulab_tensor::{DType, Tensor};
use tpulab_tensorflow::{Out, Tf, op, ops::image::sized, tf};

use super::{forward, layers, warp::warp};
use crate::layer::{Layer, TAKES_DATA};

pub(super) static PYTHON: Source = Source(include_str!("images.py"));

/// A `call` that applies the named op in training, and nothing otherwise.
macro_rules! augmenting {
    ($op:expr) => {
        tf!("call(self, inputs, training=True)", |tf, args| augment(tf, args, $op))
    };
}

const WARP: Member = tf!("call(self, inputs, training=True)", |tf, args| {
    let is_old = tf.version() < Version::v2(4);
    augment(
        tf,
        args,
        if is_old { "ImageProjectiveTransformV2" } else { "ImageProjectiveTransformV3" },
    )
});

static WARPING: &[Member] =
    &[op!("__warp__(self, images, transforms)", warp), composed!(PYTHON, "Warping")];

macro_rules! warping {
    ($factors:literal) => {
        concat!(
            $factors,
            ", fill_mode='reflect', interpolation='bilinear', seed=None, fill_value=0.0"
        )
    };
}

layers! {
    ROTATION "RandomRotation" (warping!("factor")) [
        TAKES_DATA, Member::run_only(WARPING), composed!(PYTHON, "RandomRotation"), WARP,
    ]
    ZOOM "RandomZoom" (warping!("height_factor, width_factor=None")) [
        TAKES_DATA, Member::run_only(WARPING), composed!(PYTHON, "RandomZoom"), WARP,
    ]
    TRANSLATION "RandomTranslation" (warping!("height_factor, width_factor")) [
        TAKES_DATA, Member::run_only(WARPING), composed!(PYTHON, "RandomTranslation"), WARP,
    ]
    FLIP "RandomFlip" ("mode='horizontal_and_vertical', seed=None") [
        TAKES_DATA, composed!(PYTHON, "RandomFlip"), augmenting!("ReverseV2"),
    ]
    CONTRAST "RandomContrast" ("factor, *, value_range=(0, 255), seed=None") [
        TAKES_DATA, composed!(PYTHON, "RandomContrast"), augmenting!("AdjustContrastv2"),
    ]
    BRIGHTNESS "RandomBrightness" ("factor, value_range=(0, 255), seed=None") [
        TAKES_DATA, composed!(PYTHON, "RandomBrightness"), augmenting!("AddV2"),
    ]
    RANDOM_CROP "RandomCrop" ("height, width, seed=None") [
        TAKES_DATA, composed!(PYTHON, "RandomCrop"),
        forward!(|layer, x| reframe(layer, x, "Slice")),
    ]
    CENTER_CROP "CenterCrop" ("height, width") [
        TAKES_DATA, composed!(PYTHON, "CenterCrop"),
        forward!(|layer, x| reframe(layer, x, "Slice")),
    ]
    RESIZING "Resizing" ("height, width, interpolation='bilinear', crop_to_aspect_ratio=False") [
        TAKES_DATA, composed!(PYTHON, "Resizing"),
        forward!(|layer, x| reframe(layer, x, "ResizeBilinear")),
    ]
}

fn augment(tf: &Tf, args: &Args, op: &str) -> Out<Value> {
    let layer = Layer::of(tf, &args[0])?;
    let images = layer.computable(&args["inputs"])?;
    let is_training = tf.vm.if_known(args.get("training"))? == Some(true);
    Ok(layer.wrap(if is_training {
        layer.opaque_op(op, &[&images], images.spec().clone())?
    } else {
        images
    }))
}

fn reframe(layer: &Layer, images: &Tensor, op: &str) -> Out<Tensor> {
    let size = layer.integers(&Value::tuple([layer.attr("height")?, layer.attr("width")?]))?;
    // Under a mixed policy the result's dtype differs between versions.
    let dtype = layer.compute_dtype().filter(|&dtype| dtype == DType::F32);
    layer.opaque_op(
        op,
        &[images, &size],
        sized(images, dtype, [layer.size("height")?, layer.size("width")?]),
    )
}
