//! `tf.image`.

use tpulab_python::{Args, Member, ModuleDef, Value, composed};
use tpulab_target::Version;
use tpulab_tensor::{DType, Dim, Index, Shape, Spec, Tensor};

use super::recorded::{each_as, of_rank, recorded, same, same_dtype, same_rank, spliced};
use crate::{Out, Tf, module::names, op};

names!(RESIZE_METHOD = "tensorflow.image.ResizeMethod": "BILINEAR" = "bilinear", "NEAREST_NEIGHBOR" = "nearest",
    "BICUBIC" = "bicubic", "AREA" = "area", "LANCZOS3" = "lanczos3", "LANCZOS5" = "lanczos5",
    "GAUSSIAN" = "gaussian", "MITCHELLCUBIC" = "mitchellcubic");

pub(crate) static IMAGE: ModuleDef = ModuleDef {
    name: "tensorflow.image",
    members: &[
        CODECS,
        super::pictures::CODECS,
        &[
            Member::Module("ResizeMethod", &RESIZE_METHOD),
            Member::CheckOnly(&[op!(
                "resize(images, size, method='bilinear', preserve_aspect_ratio=False, \
                 antialias=False, name=None)",
                resize
            )]),
            composed!(crate::composed::GEOMETRY),
            composed!(crate::composed::COLOURS),
            op!("flip_left_right(image)", |tf, args| flip(tf, args, 1)),
            op!("flip_up_down(image)", |tf, args| flip(tf, args, 2)),
        ],
        recorded! {
            "random_flip_left_right(image, seed=None)" "random_flip_up_down(image, seed=None)"
            "stateless_random_flip_left_right(image, seed)" "stateless_random_flip_up_down(image, seed)"
                => "ReverseV2" same;
            "adjust_brightness(image, delta)" "random_brightness(image, max_delta, seed=None)"
            "stateless_random_brightness(image, max_delta, seed)" => "AddV2" same;
            "adjust_contrast(images, contrast_factor)" "random_contrast(image, lower, upper, seed=None)"
            "stateless_random_contrast(image, lower, upper, seed)" => "AdjustContrastv2" same;
            "adjust_saturation(image, saturation_factor, name=None)" "random_saturation(image, lower, upper, seed=None)"
            "stateless_random_saturation(image, lower, upper, seed=None)"
                => "AdjustSaturation" same;
            "adjust_hue(image, delta, name=None)" "random_hue(image, max_delta, seed=None)"
            "stateless_random_hue(image, max_delta, seed)" => "AdjustHue" same;
            "adjust_gamma(image, gamma=1, gain=1)" => "Pow" same;
            "adjust_jpeg_quality(image, jpeg_quality, name=None)"
            "random_jpeg_quality(image, min_jpeg_quality, max_jpeg_quality, seed=None)"
                => "DecodeJpeg" same_rank;
            "rgb_to_hsv(images, name=None)" => "RGBToHSV" same;
            "hsv_to_rgb(images, name=None)" => "HSVToRGB" same;
            "rgb_to_grayscale(images, name=None)"
                => "MatMul" |_, _, x| Ok(Spec::new(x.dtype(), x.shape().with_last(Dim::Known(1))));
            "grayscale_to_rgb(images, name=None)"
                => "Tile" |_, _, x| Ok(Spec::new(x.dtype(), x.shape().with_last(Dim::Known(3))));
            "per_image_standardization(image)"
                => "RealDiv" |_, _, x| each_as(x.dtype().filter(|&dtype| dtype == DType::F32), x);
            "convert_image_dtype(image, dtype, saturate=False, name=None)"
                => "Mul" |tf, args, x| each_as(tf.dtype_if_known(&args[1])?, x);
            "transpose(image, name=None)"
                => "Transpose" |_, _, x| Ok(sized(x, x.dtype(), [-2, -3].map(|axis| x.shape().dim(axis))));
            "rot90(image, k=1, name=None)" "central_crop(image, central_fraction)"
                => "StridedSlice" |_, _, x| Ok(sized(x, x.dtype(), [Dim::Opaque; 2]));
            "random_crop(value, size, seed=None, name=None)" "stateless_random_crop(value, size, seed, name=None)"
                => "Slice" |tf, args, x| Ok(Spec::new(x.dtype(), tf.spelled(&args["size"])?));
            "crop_to_bounding_box(image, offset_height, offset_width, target_height, target_width)"
            "resize_with_crop_or_pad(image, target_height, target_width)"
                => "Slice" |tf, args, x| to_target(tf, args, x, x.dtype());
            "pad_to_bounding_box(image, offset_height, offset_width, target_height, target_width)"
                => "Pad" |tf, args, x| to_target(tf, args, x, x.dtype());
            "resize_with_pad(image, target_height, target_width, method='bilinear', antialias=False)"
                => "Pad" |tf, args, x| to_target(tf, args, x, resized_dtype(args, x));
            "crop_and_resize(image, boxes, box_indices, crop_size, *args, **kwargs)" => "CropAndResize" |tf, args, x| {
                let size = tf.spelled(&args["crop_size"])?;
                Ok(Spec::new(DType::F32, vec![Dim::Opaque, size.dim(0), size.dim(1), x.shape().dim(-1)]))
            };
            "extract_patches(images, sizes, strides, rates, padding, name=None)"
                => "ExtractImagePatches" same_rank;
            "total_variation(images, name=None)" => "Sum" same_dtype;
        },
    ],
};

/// Those that `tf.io` has too.
pub(crate) static CODECS: &[Member] = recorded! {
    "decode_jpeg(contents, channels=0, *args, **kwargs)" => "DecodeJpeg" decoded;
    "decode_and_crop_jpeg(contents, crop_window, channels=0, *args, **kwargs)" => "DecodeAndCropJpeg" |tf, args, x| {
        Ok(Spec::new(DType::U8, vec![Dim::Opaque, Dim::Opaque, decoded(tf, args, x)?.shape.dim(-1)]))
    };
    "decode_png(contents, channels=0, dtype='uint8', name=None)" => "DecodePng" decoded;
    "decode_bmp(contents, channels=0, name=None)" => "DecodeBmp" decoded;
    "decode_image(contents, channels=None, dtype='uint8', name=None, expand_animations=True)" => "DecodeImage" |tf, args, x| {
        let still = decoded(tf, args, x)?;
        // An animation has one more axis, so a graph cannot know the rank.
        let shape = match tf.vm.if_known(args.get("expand_animations"))? {
            Some(true) if tf.is_tracing() => Shape::Dynamic,
            Some(false) if tf.version() >= Version::v2(4) => still.shape,
            _ => Shape::Opaque,
        };
        Ok(Spec::new(still.dtype, shape))
    };
    "encode_jpeg(image, *args, **kwargs)"
        => "EncodeJpeg" |_, _, _| Ok(Spec::new(DType::String, of_rank(Some(0))));
    "encode_png(image, *args, **kwargs)"
        => "EncodePng" |_, _, x| Ok(Spec::new(DType::String, spliced(x.shape(), -3, 3, &[])));
};

fn decoded(tf: &Tf, args: &Args, _: &Tensor) -> Out<Spec> {
    let channels = match tf.vm.if_known(args.get::<Option<i64>>("channels"))? {
        Some(Some(count @ 1..)) => Dim::Known(count),
        Some(_) => tf.data_dependent(),
        None => Dim::Opaque,
    };
    let dtype = args.find("dtype").map_or(Ok(Some(DType::U8)), |dtype| tf.dtype_if_known(dtype))?;
    Ok(Spec::new(dtype, vec![tf.data_dependent(), tf.data_dependent(), channels]))
}

/// Images like `x` of another height and width.
pub fn sized(x: &Tensor, dtype: Option<DType>, size: [Dim; 2]) -> Spec {
    let channels = x.shape().dim(-1);
    Spec::new(
        dtype,
        match spliced(x.shape(), -3, 2, &size) {
            Shape::Opaque => Shape::Opaque.with_last(channels),
            shape => shape,
        },
    )
}

fn to_target(tf: &Tf, args: &Args, x: &Tensor, dtype: Option<DType>) -> Out<Spec> {
    Ok(sized(x, dtype, [tf.dim(&args["target_height"])?, tf.dim(&args["target_width"])?]))
}

fn resized_dtype(args: &Args, x: &Tensor) -> Option<DType> {
    match args["method"].as_str() {
        Some("nearest") => x.dtype(),
        Some(_) => Some(DType::F32),
        None => x.dtype().filter(|&dtype| dtype == DType::F32),
    }
}

fn resize(tf: &Tf, args: &Args) -> Out<Tensor> {
    let (images, size) = (tf.tensor(&args[0])?, tf.integers(&args["size"])?);
    let name = match args["method"].as_str() {
        Some("nearest") => "ResizeNearestNeighbor",
        Some("area") => "ResizeArea",
        _ if matches!(args["antialias"], Value::Bool(true)) => "ScaleAndTranslate",
        Some("bilinear") | None => "ResizeBilinear",
        Some("bicubic") => "ResizeBicubic",
        Some(_) => "ScaleAndTranslate",
    };
    let dims = match (size.partial_value().as_deref(), &args["preserve_aspect_ratio"]) {
        (Some(&[height, width]), Value::Bool(false))
            if [height, width].iter().all(|dim| dim.known().is_none_or(|size| size > 0)) =>
        {
            [height, width]
        }
        _ => [Dim::Opaque; 2],
    };
    tf.opaque_op(name, &[&images, &size], sized(&images, resized_dtype(args, &images), dims))
}

/// Reverses the axis that has `later` axes after it.
fn flip(tf: &Tf, args: &Args, later: usize) -> Out<Tensor> {
    let index =
        [vec![Index::Ellipsis, Index::range(None, None, Some(-1))], vec![Index::all(); later]];
    Ok(tf.slice(&tf.tensor(&args[0])?, &index.concat())?)
}
