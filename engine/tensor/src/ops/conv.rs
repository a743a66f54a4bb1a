//! Two-dimensional convolution, as a matrix product of image patches and the filter.

use super::matmul::{charge_products, rounds};
use super::prelude::*;
use super::window::{Padding, Window, accumulate};
use crate::buffers::{self, Scratch};
use crate::kernels::product::{Matrix, Multiplier, Target};

/// Patches are gathered for this many output pixels at a time, so that they stay in cache.
const PIXELS_PER_BLOCK: usize = 128;

const PATCH_ELEMENTS_PER_FUEL: u64 = 4;

/// Which of a convolution's three tensors is computed from the other two.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Output,
    ImageGradient,
    FilterGradient,
}

/// Its inputs are the images, the filter and, for a gradient, the output's gradient.
struct Conv2D(Window, Pass);

impl Conv2D {
    fn on_floats<T: Real>(&self, call: &Call) -> Result<Array> {
        let Conv2D(window, pass) = *self;
        if call.count() == 0 || call.inputs.iter().any(|input| input.element_count() == 0) {
            return Ok(Array::zeros(call.dtype(), call.shape()));
        }
        let (image_shape, filter_shape) = (call.inputs[0].shape(), call.inputs[1].shape());
        let output_shape = call.inputs.get(2).map_or(call.shape(), Array::shape);
        let placement = window.place([filter_shape[0], filter_shape[1]], image_shape, output_shape);
        let (channels, filters) = (filter_shape[2], filter_shape[3]);
        let (patch_len, pixels) = (
            filter_shape[0] * filter_shape[1] * channels,
            image_shape[0] * placement.output_pixels(),
        );
        // The input in the result's own place only lends its shape.
        let operand = |index: usize, unused: Pass| {
            if pass == unused { Ok(Vec::new().into()) } else { T::read(&call.inputs[index]) }
        };
        let (images, filter) =
            (operand(0, Pass::ImageGradient)?, operand(1, Pass::FilterGradient)?);
        let incoming = operand(2, Pass::Output)?;
        let block_len = PIXELS_PER_BLOCK.min(pixels) as u64 * patch_len as u64;
        let mut patches = Scratch::new(call.rt.budget().reserve(block_len, size_of::<T>() as u64)?);
        charge_products(call, [pixels, patch_len, filters])?;
        call.rt.budget().spend(pixels as u64 * patch_len as u64 / PATCH_ELEMENTS_PER_FUEL)?;

        let filter = Matrix::new(&filter, patch_len, filters);
        let filter = match pass {
            Pass::Output => Some(filter),
            Pass::ImageGradient => Some(filter.transposed()),
            Pass::FilterGradient => None,
        };
        let filter = filter.map(|filter| Multiplier::new(filter, pixels, rounds(call)));
        let mut out = buffers::filled(T::zero(), call.count());
        for first in (0..pixels).step_by(PIXELS_PER_BLOCK) {
            let rows = PIXELS_PER_BLOCK.min(pixels - first);
            let incoming = || Matrix::new(&incoming[first * filters..], rows, filters);
            match &filter {
                Some(filter) if pass == Pass::ImageGradient => {
                    filter.multiply(incoming(), Target::replace(&mut patches, patch_len))
                }
                _ => patches.fill(T::zero()),
            }
            for (pixel, patch) in (first..first + rows).zip(patches.chunks_mut(patch_len)) {
                let image_start = pixel / placement.output_pixels() * placement.image_pixels();
                placement.each_span(pixel % placement.output_pixels(), |tap, source, taps| {
                    let patch = &mut patch[tap * channels..][..taps * channels];
                    let at = (image_start + source) * channels;
                    match pass {
                        Pass::ImageGradient => accumulate(&mut out[at..], patch),
                        // A copy would call out of wasm, which takes longer than so short a run.
                        _ => accumulate(patch, &images[at..]),
                    }
                });
            }
            let patches = Matrix::new(&patches, rows, patch_len);
            match &filter {
                Some(_) if pass == Pass::ImageGradient => {}
                Some(filter) => {
                    filter.multiply(patches, Target::replace(&mut out[first * filters..], filters))
                }
                None => Multiplier::new(incoming(), patch_len, rounds(call))
                    .multiply(patches.transposed(), Target::add(&mut out, filters)),
            }
        }
        Ok(T::array(call.dtype(), call.shape(), out))
    }
}

impl Op for Conv2D {
    fn name(&self) -> &str {
        match self.1 {
            Pass::Output => "Conv2D",
            Pass::ImageGradient => "Conv2DBackpropInput",
            Pass::FilterGradient => "Conv2DBackpropFilter",
        }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let dtype = inputs.shared_dtype(0..inputs.tensors.len(), DType::is_float)?;
        let ([batch, height, width, channels], [rows, columns, depth, filters]) =
            (inputs.dims(0)?, inputs.dims(1)?);
        if channels.merge(depth).is_none() {
            return Err(inputs.error(format!(
                "Depth of input ({channels}) does not match the input depth of the filter ({depth})"
            )));
        }
        let output = Shape::from(vec![
            batch,
            self.0.output_length(inputs, 0, height, rows)?,
            self.0.output_length(inputs, 1, width, columns)?,
            filters,
        ]);
        if self.1 != Pass::Output {
            inputs.same_shape(&output, inputs.shape(2))?;
        }
        let shape = match self.1 {
            Pass::Output => output,
            Pass::ImageGradient => inputs.shape(0).clone(),
            Pass::FilterGradient => inputs.shape(1).clone(),
        };
        Ok(vec![Spec::new(dtype, shape)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        Ok(vec![on_floats!(call.dtype(), self.on_floats(call))?])
    }

    /// Each pass is linear in the two tensors that it reads, so its gradients are the other passes
    /// with the incoming gradient in the place of its result.
    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        const PASSES: [Pass; 3] = [Pass::ImageGradient, Pass::FilterGradient, Pass::Output];
        let operands = [0, 1, 2].map(|index| {
            if PASSES[index] == self.1 { backward.incoming() } else { &backward.inputs[index] }
        });
        backward.each(|index| match PASSES[index] {
            pass if pass == self.1 => rt.zeros_like(&backward.inputs[index]),
            Pass::Output => rt.apply_one(Rc::new(Conv2D(self.0, Pass::Output)), &operands[..2]),
            pass => rt.apply_one(Rc::new(Conv2D(self.0, pass)), &operands),
        })
    }
}

impl Runtime {
    /// Convolves NHWC `images` with a `[rows, columns, channels, filters]` filter.
    pub fn conv2d(
        &self,
        images: &Tensor,
        filter: &Tensor,
        strides: [usize; 2],
        padding: Padding,
        dilations: [usize; 2],
    ) -> Result<Tensor> {
        self.apply_one(
            Rc::new(Conv2D(Window { strides, dilations, padding }, Pass::Output)),
            &[images, filter],
        )
    }
}
