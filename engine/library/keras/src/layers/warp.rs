//! The op that rotates, zooms and shifts images.

use std::rc::Rc;

use tpulab_python::Args;
use tpulab_tensor::{Array, Call, DType, Dim, Inputs, Op, Result, Spec, Tensor};
use tpulab_tensorflow::{Out, Tf, lacks, lost};

use crate::layer::Layer;

/// What lies beyond an image's edge.
#[derive(Clone, Copy)]
enum Fill {
    Constant,
    Reflect,
    Wrap,
    Nearest,
}

/// Its inputs are the images and, for each, the two rows of the affine map from an output pixel
/// to the point that it is read from.
struct Warp {
    fill: Fill,
    fill_value: f32,
    is_bilinear: bool,
}

impl Fill {
    fn fold(self, at: f32, length: usize) -> f32 {
        let (length, last) = (length as f32, length as f32 - 1.0);
        let folded = match self {
            Fill::Constant => return at,
            _ if (0.0..=last).contains(&at) => at,
            Fill::Nearest => at,
            Fill::Wrap if at < 0.0 => at + length * ((-at / last).floor() + 1.0),
            Fill::Wrap => at - length * (at / last).floor(),
            Fill::Reflect if at < 0.0 => match -(-at % (2.0 * length)) {
                near if near < -length => near + 2.0 * length,
                near => -near - 1.0,
            },
            Fill::Reflect => match at % (2.0 * length) {
                near if near >= length => 2.0 * length - near - 1.0,
                near => near,
            },
        };
        folded.min(last).max(0.0)
    }
}

impl Op for Warp {
    fn name(&self) -> &str {
        "ImageProjectiveTransformV3"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let ([images, ..], [transforms, terms]) = (inputs.dims::<4>(0)?, inputs.dims(1)?);
        inputs.same_dim(images, transforms)?;
        inputs.same_dim(terms, Dim::Known(6))?;
        Ok(vec![Spec::new(
            inputs.shared_dtype(0..2, |dtype| dtype == DType::F32)?,
            inputs.shape(0).clone(),
        )])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (pixels, transforms) = (call.inputs[0].f32s()?, call.inputs[1].f32s()?);
        let [height, width, channels] = [1, 2, 3].map(|axis| call.shape()[axis]);
        let mut warped = Vec::with_capacity(call.count());
        for (image, map) in
            pixels.chunks((height * width * channels).max(1)).zip(transforms.chunks(6))
        {
            let read = |y: f32, x: f32, channel: usize| {
                let is_inside =
                    (0.0..height as f32).contains(&y) && (0.0..width as f32).contains(&x);
                let at = is_inside.then(|| (y as usize * width + x as usize) * channels + channel);
                at.and_then(|at| image.get(at)).copied().unwrap_or(self.fill_value)
            };
            for pixel in 0..height * width {
                let (row, column) = ((pixel / width) as f32, (pixel % width) as f32);
                let x = self.fill.fold(map[0] * column + map[1] * row + map[2], width);
                let y = self.fill.fold(map[3] * column + map[4] * row + map[5], height);
                let (top, left) = (y.floor(), x.floor());
                warped.extend((0..channels).map(|channel| {
                    if !self.is_bilinear {
                        return read(y.round(), x.round(), channel);
                    }
                    let along = |row| {
                        (left + 1.0 - x) * read(row, left, channel)
                            + (x - left) * read(row, left + 1.0, channel)
                    };
                    (top + 1.0 - y) * along(top) + (y - top) * along(top + 1.0)
                }));
            }
        }
        Ok(vec![Array::from_f32(call.shape(), warped)?])
    }
}

pub(super) fn warp(tf: &Tf, args: &Args) -> Out<Tensor> {
    let layer = Layer::of(tf, &args[0])?;
    let fill = match layer.attr("fill_mode")?.as_str() {
        Some("constant") => Fill::Constant,
        Some("reflect") => Fill::Reflect,
        Some("wrap") => Fill::Wrap,
        Some("nearest") => Fill::Nearest,
        _ => return Err(lacks("this `fill_mode`")),
    };
    let is_bilinear = match layer.attr("interpolation")?.as_str() {
        Some("bilinear") => true,
        Some("nearest") => false,
        _ => return Err(lacks("this `interpolation`")),
    };
    let op = Warp { fill, is_bilinear, fill_value: layer.get::<f64>("fill_value")? as f32 };
    layer
        .apply(
            Rc::new(op),
            &[&layer.tensor(&args["images"])?, &layer.tensor(&args["transforms"])?],
        )?
        .pop()
        .ok_or_else(lost)
}
