//! Resizing along one axis, with the pixels' centres at halves as in TensorFlow 2.

use std::f64::consts::PI;

use super::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interpolation {
    Bilinear,
    Bicubic,
    Area,
    /// With its radius.
    Lanczos(f64),
    Gaussian,
    Mitchell,
}

impl Interpolation {
    fn radius(self) -> f64 {
        match self {
            Self::Bilinear | Self::Area => 1.0,
            Self::Gaussian => 1.5,
            Self::Bicubic | Self::Mitchell => 2.0,
            Self::Lanczos(radius) => radius,
        }
    }

    /// The weight of a pixel at a distance of `x`.
    fn weight(self, x: f64) -> f64 {
        match self {
            _ if x >= self.radius() => 0.0,
            Self::Bilinear | Self::Area => 1.0 - x,
            Self::Bicubic if x >= 1.0 => ((-0.5 * x + 2.5) * x - 4.0) * x + 2.0,
            Self::Bicubic => (1.5 * x - 2.5) * x * x + 1.0,
            Self::Mitchell if x >= 1.0 => {
                ((-7.0 / 18.0 * x + 2.0) * x - 10.0 / 3.0) * x + 16.0 / 9.0
            }
            Self::Mitchell => (7.0 / 6.0 * x - 2.0) * x * x + 8.0 / 9.0,
            Self::Gaussian => libm::exp(-2.0 * x * x),
            Self::Lanczos(_) if x <= 1e-3 => 1.0,
            Self::Lanczos(radius) => {
                radius * libm::sin(PI * x) * libm::sin(PI * x / radius) / (PI * PI * x * x)
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Resample {
    method: Interpolation,
    antialias: bool,
    axis: i64,
    /// It spreads a resized tensor back over the original's pixels, as the gradient does.
    is_adjoint: bool,
}

impl Resample {
    /// The first of the `from` pixels that make pixel `at` of `to`, and their weights.
    fn taps(&self, at: usize, from: usize, to: usize) -> (usize, Vec<f64>) {
        let scale = from as f64 / to as f64;
        let is_area = self.method == Interpolation::Area;
        let width = if self.antialias || is_area { scale.max(1.0) } else { 1.0 };
        let mut centre = (at as f64 + 0.5) * scale;
        if self.method == Interpolation::Bicubic && !self.antialias {
            // TensorFlow looks these weights up in a table.
            centre = (centre * 1024.0).round_ties_even() / 1024.0;
        }
        let reach = self.method.radius() * width;
        let pixel = |place: f64| (place.max(0.0) as usize).min(from - 1);
        let weight = |pixel: usize| match pixel as f64 {
            left if is_area => {
                ((left + 1.0).min(centre + scale / 2.0) - left.max(centre - scale / 2.0)).max(0.0)
            }
            left => self.method.weight(((left + 0.5 - centre) / width).abs()),
        };
        let first = pixel((centre - reach - 0.5).ceil());
        let weights: Vec<f64> = (first..=pixel(centre + reach - 0.5)).map(weight).collect();
        let total: f64 = weights.iter().sum();
        (first, weights.into_iter().map(|weight| weight / total).collect())
    }

    fn on_floats<T: Real>(&self, call: &Call) -> Result<Array> {
        let axis = call.axis(self.axis, call.shape().len())?;
        let ((outer, given, inner), made) =
            (walk::around(call.inputs[0].shape(), axis), call.shape()[axis]);
        let (from, to) = if self.is_adjoint { (made, given) } else { (given, made) };
        let (x, mut y) = (T::read(&call.inputs[0])?, vec![T::zero(); call.count()]);
        for at in 0..to {
            let (first, weights) = self.taps(at, from, to);
            call.rt.budget().spend((weights.len() * (outer * inner + 1)) as u64)?;
            for (pixel, weight) in (first..).zip(weights.into_iter().map(T::of)) {
                let (read, written) = if self.is_adjoint { (at, pixel) } else { (pixel, at) };
                for row in 0..outer {
                    let source = &x[(row * given + read) * inner..][..inner];
                    let target = &mut y[(row * made + written) * inner..];
                    target
                        .iter_mut()
                        .zip(source)
                        .for_each(|(total, &value)| *total += weight * value);
                }
            }
        }
        Ok(T::array(call.dtype(), call.shape(), y))
    }
}

impl Op for Resample {
    fn name(&self) -> &str {
        match (self.method, self.antialias) {
            _ if self.is_adjoint => "ResizeBilinearGrad",
            (Interpolation::Area, _) => "ResizeArea",
            (Interpolation::Bilinear, false) => "ResizeBilinear",
            (Interpolation::Bicubic, false) => "ResizeBicubic",
            _ => "ScaleAndTranslate",
        }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        inputs.dims::<0>(1)?;
        let (dtype, length) =
            (inputs.dtype_where(0, DType::is_float)?, inputs.requested_shape(1)?.dim(0));
        let Some(mut dims) = inputs.shape(0).dims().map(<[Dim]>::to_vec) else {
            return Ok(vec![Spec::new(dtype, inputs.shape(0).clone())]);
        };
        let axis = inputs.axis(self.axis, dims.len())?;
        if [std::mem::replace(&mut dims[axis], length), length].contains(&Dim::Known(0)) {
            return Err(inputs.error("image dimensions must be positive"));
        }
        Ok(vec![Spec::new(dtype, dims)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        if self.is_free(call.inputs) {
            return Ok(vec![call.inputs[0].with_shape(call.shape())]);
        }
        Ok(vec![on_floats!(call.dtype(), self.on_floats(call))?])
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let length =
            rt.slice(&rt.shape(&backward.inputs[0], DType::I32)?, &[crate::Index::at(self.axis)])?;
        let adjoint = Resample { is_adjoint: !self.is_adjoint, ..*self };
        Ok(vec![Some(rt.apply_one(Rc::new(adjoint), &[backward.incoming(), &length])?)])
    }

    fn is_free(&self, inputs: &[Array]) -> bool {
        !self.is_adjoint && inputs[0].is_uniform()
    }
}

impl Runtime {
    /// `x` with `length`, an integer scalar, pixels along `axis`.
    pub fn resample(
        &self,
        x: &Tensor,
        axis: i64,
        length: &Tensor,
        method: Interpolation,
        antialias: bool,
    ) -> Result<Tensor> {
        self.apply_one(
            Rc::new(Resample { method, antialias, axis, is_adjoint: false }),
            &[x, length],
        )
    }
}
