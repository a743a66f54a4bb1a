//! Two-dimensional max and average pooling.

use super::prelude::*;
use super::window::{Padding, Window, accumulate};
use crate::buffers::{self, Scratch};

#[derive(Clone, Copy, PartialEq)]
enum Summary {
    Max,
    Average,
}

#[derive(Clone, Copy)]
struct Pool {
    summary: Summary,
    size: [usize; 2],
    window: Window,
}

impl Pool {
    /// Visits each output pixel with the offsets of the input pixels under its window.
    fn each_window(
        &self,
        call: &Call,
        output_shape: &[usize],
        visit: &mut dyn FnMut(usize, &[usize]),
    ) -> Result<()> {
        let (image_shape, count) =
            (call.inputs[0].shape(), crate::array::element_count(output_shape));
        if count == 0 {
            return Ok(());
        }
        call.rt.budget().spend(count.saturating_mul(self.size[0] as u64 * self.size[1] as u64))?;
        let (placement, channels) =
            (self.window.place(self.size, image_shape, output_shape), image_shape[3]);
        let mut sources = Vec::new();
        for pixel in 0..image_shape[0] * placement.output_pixels() {
            let image_start = pixel / placement.output_pixels() * placement.image_pixels();
            sources.clear();
            placement.each_tap(pixel % placement.output_pixels(), |_, source| {
                sources.push((image_start + source) * channels)
            });
            visit(pixel * channels, &sources);
        }
        Ok(())
    }

    fn forward<T: Real>(&self, call: &Call) -> Result<Array> {
        let (images, channels) = (T::read(&call.inputs[0])?, call.shape()[3]);
        let start = if self.summary == Summary::Max { T::neg_infinity() } else { T::zero() };
        let mut out = buffers::filled(start, call.count());
        self.each_window(call, call.shape(), &mut |at, sources| {
            let pixel = &mut out[at..at + channels];
            for values in sources.iter().map(|&source| &images[source..]) {
                match self.summary {
                    Summary::Max => pixel.iter_mut().zip(values).for_each(|(best, &value)| {
                        *best = if (value > *best) | value.is_nan() { value } else { *best }
                    }),
                    Summary::Average => accumulate(pixel, values),
                }
            }
            if self.summary == Summary::Average {
                pixel.iter_mut().for_each(|total| *total = *total / T::of(sources.len() as f64));
            }
        })?;
        Ok(T::array(call.dtype(), call.shape(), out))
    }

    fn backward<T: Real>(&self, call: &Call) -> Result<Array> {
        let (images, incoming, channels) =
            (T::read(&call.inputs[0])?, T::read(&call.inputs[1])?, call.shape()[3]);
        let mut out = buffers::filled(T::zero(), call.count());
        let (mut best, mut winners) = (Scratch::<T>::new(channels), Scratch::<T>::new(channels));
        self.each_window(call, call.inputs[1].shape(), &mut |at, sources| {
            let (slopes, taps) = (&incoming[at..at + channels], T::of(sources.len() as f64));
            // Taps are numbered in floats, which vectorise together with the values.
            let numbered = || sources.iter().zip((0..).map(|tap: u32| T::of(tap.into())));
            if self.summary == Summary::Average {
                for &source in sources {
                    out[source..].iter_mut().zip(slopes).for_each(|(out, &g)| *out += g / taps);
                }
                return;
            }
            // The first of equal maxima takes it all, as in TensorFlow.
            for (&source, tap) in numbered() {
                for ((best, winner), &value) in
                    best.iter_mut().zip(&mut *winners).zip(&images[source..])
                {
                    let wins = tap.is_zero() | (value > *best);
                    (*best, *winner) = if wins { (value, tap) } else { (*best, *winner) };
                }
            }
            for (&source, tap) in numbered() {
                for ((out, &winner), &slope) in out[source..].iter_mut().zip(&*winners).zip(slopes)
                {
                    *out += if winner == tap { slope } else { T::zero() };
                }
            }
        })?;
        Ok(T::array(call.dtype(), call.shape(), out))
    }
}

impl Op for Pool {
    fn name(&self) -> &str {
        if self.summary == Summary::Max { "MaxPool" } else { "AvgPool" }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let [batch, height, width, channels] = inputs.dims(0)?;
        let length = |axis: usize, dim| {
            self.window.output_length(inputs, axis, dim, Dim::Known(self.size[axis] as i64))
        };
        Ok(vec![Spec::new(
            inputs.dtype_where(0, DType::is_float)?,
            vec![batch, length(0, height)?, length(1, width)?, channels],
        )])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        Ok(vec![on_floats!(call.dtype(), self.forward(call))?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        backward.each(|_| {
            rt.apply_one(Rc::new(PoolGradient(*self)), &[&backward.inputs[0], backward.incoming()])
        })
    }
}

/// Its inputs are the images and the output's gradient.
struct PoolGradient(Pool);

impl Op for PoolGradient {
    fn name(&self) -> &str {
        if self.0.summary == Summary::Max { "MaxPoolGrad" } else { "AvgPoolGrad" }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.same_shape(&self.0.infer(inputs)?[0].shape, inputs.shape(1))?;
        Ok(vec![Spec::new(inputs.shared_dtype(0..2, DType::is_float)?, inputs.shape(0).clone())])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let pool = &self.0;
        Ok(vec![on_floats!(call.dtype(), pool.backward(call))?])
    }
}

impl Runtime {
    /// Pools NHWC `images`.
    pub fn max_pool2d(
        &self,
        images: &Tensor,
        size: [usize; 2],
        strides: [usize; 2],
        padding: Padding,
    ) -> Result<Tensor> {
        self.pool(Summary::Max, images, size, strides, padding)
    }

    /// Pools NHWC `images`. Padding does not count towards an average.
    pub fn avg_pool2d(
        &self,
        images: &Tensor,
        size: [usize; 2],
        strides: [usize; 2],
        padding: Padding,
    ) -> Result<Tensor> {
        self.pool(Summary::Average, images, size, strides, padding)
    }

    fn pool(
        &self,
        summary: Summary,
        images: &Tensor,
        size: [usize; 2],
        strides: [usize; 2],
        padding: Padding,
    ) -> Result<Tensor> {
        self.apply_one(
            Rc::new(Pool { summary, size, window: Window { strides, dilations: [1, 1], padding } }),
            &[images],
        )
    }
}
