//! Random tensors, drawn anew each time a graph is replayed.

use rand::Rng;
use rand_distr::StandardNormal;
use rand_pcg::Pcg32;

use super::prelude::*;
use crate::streams::Stream;

#[derive(Clone, Copy)]
enum Distribution {
    Uniform,
    Normal,
    TruncatedNormal,
}

struct Random(Distribution, DType, Stream);

impl Random {
    fn draw(&self, rng: &mut Pcg32) -> f64 {
        match self.0 {
            // Only as many bits as the dtype keeps, so that rounding never reaches 1.
            Distribution::Uniform => {
                let bits = match self.1 {
                    DType::BF16 => 7,
                    DType::F16 => 10,
                    DType::F32 => 23,
                    _ => 52,
                };
                (rng.random::<u64>() >> (64 - bits)) as f64 / (1u64 << bits) as f64
            }
            Distribution::Normal => rng.sample(StandardNormal),
            Distribution::TruncatedNormal => loop {
                let value: f64 = rng.sample(StandardNormal);
                if value.abs() < 2.0 {
                    break value;
                }
            },
        }
    }
}

impl Op for Random {
    fn name(&self) -> &str {
        match self.0 {
            Distribution::Uniform => "RandomUniform",
            Distribution::Normal => "RandomStandardNormal",
            Distribution::TruncatedNormal => "TruncatedNormal",
        }
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        if !self.1.is_float() {
            return Err(Error::unsupported(inputs.op, self.1));
        }
        Ok(vec![Spec::new(self.1, inputs.requested_shape(0)?)])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let values = self.2.draw(call.rt, |rng| {
            crate::buffers::collect((0..call.count()).map(|_| self.draw(rng)))
        });
        Ok(vec![Array::new(self.1, call.shape(), Elements::from_f64(self.1, values))])
    }

    fn effect(&self) -> Effect {
        Effect::Varies
    }
}

struct RandomIntegers(Stream);

impl Op for RandomIntegers {
    fn name(&self) -> &str {
        "RandomUniformInt"
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        (1..3).try_for_each(|index| inputs.dims::<0>(index).map(drop))?;
        Ok(vec![Spec::new(
            inputs.shared_dtype(1..3, DType::is_integer)?,
            inputs.requested_shape(0)?,
        )])
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (low, high) = (call.inputs[1].i64s()?[0], call.inputs[2].i64s()?[0]);
        if low >= high && call.count() > 0 {
            return Err(Error::invalid(
                call.op,
                format!("Need minval < maxval, got {low} >= {high}"),
            ));
        }
        let values = self
            .0
            .draw(call.rt, |rng| (0..call.count()).map(|_| rng.random_range(low..high)).collect());
        Ok(vec![Array::from_i64(call.inputs[1].dtype(), call.shape(), values)?])
    }

    fn effect(&self) -> Effect {
        Effect::Varies
    }
}

impl Runtime {
    /// Floats in `[0, 1)`.
    pub fn random_uniform(&self, shape: &Tensor, dtype: DType) -> Result<Tensor> {
        self.apply_one(Rc::new(Random(Distribution::Uniform, dtype, self.stream())), &[shape])
    }

    /// Floats with mean 0 and standard deviation 1.
    pub fn random_normal(&self, shape: &Tensor, dtype: DType) -> Result<Tensor> {
        self.apply_one(Rc::new(Random(Distribution::Normal, dtype, self.stream())), &[shape])
    }

    /// Standard normal floats, redrawn until they lie within 2 of zero.
    pub fn truncated_normal(&self, shape: &Tensor, dtype: DType) -> Result<Tensor> {
        self.apply_one(
            Rc::new(Random(Distribution::TruncatedNormal, dtype, self.stream())),
            &[shape],
        )
    }

    /// Integers in `[low, high)`, of the dtype of those two scalars.
    pub fn random_integers(&self, shape: &Tensor, low: &Tensor, high: &Tensor) -> Result<Tensor> {
        self.apply_one(Rc::new(RandomIntegers(self.stream())), &[shape, low, high])
    }
}
