//! An LSTM layer's forward and backward passes. Each works a time step at a time, straight on the
//! batch-major tensors, so that a step's gates never leave the cache.

use super::math::{relu, sigmoid};
use super::product::{Matrix, Multiplier, Target};
use crate::array::Real;
use crate::buffers::{self, Scratch};
use crate::ops::window::accumulate;
use crate::{Activation, LstmOptions};

/// What each step keeps of each sample for the backward pass, `units` long each: the activated
/// gates i, f, c and o, the cell state before the step, and the activated cell state after it.
pub(crate) const KEPT_PER_UNIT: usize = 6;

impl Activation {
    fn hard_slope<T: Real>(self) -> T {
        T::of(if self == Self::HardSigmoid { 0.2 } else { 1.0 / 6.0 })
    }

    fn apply<T: Real>(self, values: &mut [T]) {
        let (values, slope) = (values.iter_mut(), self.hard_slope::<T>());
        match self {
            Self::Tanh => values.for_each(|x| *x = x.hyperbolic_tangent()),
            Self::Sigmoid => values.for_each(|x| *x = sigmoid(*x)),
            Self::Relu => values.for_each(|x| *x = relu(*x)),
            Self::HardSigmoid | Self::HardSigmoidSixth => values
                .for_each(|x| *x = num_traits::clamp(*x * slope + T::of(0.5), T::zero(), T::one())),
            Self::Linear => {}
        }
    }

    /// Sets `slopes` to `a` times `b` times the derivative where the activation gave `outputs`.
    fn chain<T: Real>(self, outputs: &[T], [a, b]: [&[T]; 2], slopes: &mut [T]) {
        let terms = slopes.iter_mut().zip(a.iter().zip(b).map(|(&a, &b)| a * b).zip(outputs));
        let (zero, one, hard) = (T::zero(), T::one(), self.hard_slope());
        match self {
            Self::Tanh => terms.for_each(|(slope, (g, &y))| *slope = g * (one - y * y)),
            Self::Sigmoid => terms.for_each(|(slope, (g, &y))| *slope = g * (y * (one - y))),
            Self::Relu => {
                terms.for_each(|(slope, (g, &y))| *slope = if y > zero { g } else { zero })
            }
            Self::HardSigmoid | Self::HardSigmoidSixth => terms.for_each(|(slope, (g, &y))| {
                *slope = if y > zero && y < one { g * hard } else { zero }
            }),
            Self::Linear => terms.for_each(|(slope, (g, _))| *slope = g),
        }
    }
}

/// One application of a layer. `batch`, `steps` and `units` are not zero.
pub(crate) struct Layer<'a, T> {
    pub options: LstmOptions,
    /// Whether products read their operands as bfloat16.
    pub rounds: bool,
    pub batch: usize,
    pub steps: usize,
    pub features: usize,
    pub units: usize,
    pub x: &'a [T],
    pub kernel: &'a [T],
    pub recurrent: &'a [T],
    pub first_h: &'a [T],
}

fn parts<T, const N: usize>(row: &[T], units: usize) -> [&[T]; N] {
    std::array::from_fn(|index| &row[index * units..][..units])
}

fn parts_mut<T, const N: usize>(row: &mut [T], units: usize) -> [&mut [T]; N] {
    let mut parts = row.chunks_exact_mut(units);
    std::array::from_fn(|_| parts.next().unwrap_or_default())
}

impl<T: Real> Layer<'_, T> {
    /// Where the first sample's input to a step starts.
    fn input_offset(&self, step: usize) -> usize {
        self.features * if self.options.go_backwards { self.steps - 1 - step } else { step }
    }

    fn input(&self, step: usize) -> Matrix<'_, T> {
        let values = &self.x[self.input_offset(step)..];
        Matrix::strided(values, self.batch, self.features, self.steps * self.features)
    }

    fn h_before<'a>(&'a self, step: usize, sequence: &'a [T]) -> Matrix<'a, T> {
        let Layer { batch, steps, units, .. } = *self;
        match step.checked_sub(1) {
            Some(last) => Matrix::strided(&sequence[last * units..], batch, units, steps * units),
            None => Matrix::new(self.first_h, batch, units),
        }
    }

    fn weights(&self) -> [Matrix<'_, T>; 2] {
        let width = 4 * self.units;
        [
            Matrix::new(self.kernel, self.features, width),
            Matrix::new(self.recurrent, self.units, width),
        ]
    }

    /// The sequence, the last h and c, and what the backward pass needs.
    pub fn forward(&self, bias: &[T], first_c: &[T]) -> [Vec<T>; 4] {
        let Layer { batch, steps, units, rounds, .. } = *self;
        let LstmOptions { activation, recurrent_activation: gate, .. } = self.options;
        let [kernel, recurrent] =
            self.weights().map(|weights| Multiplier::new(weights, batch * steps, rounds));
        let width = KEPT_PER_UNIT * units;
        let (mut sequence, mut kept) =
            (buffers::stale(batch * steps * units), buffers::stale(batch * steps * width));
        let mut cells = buffers::collect(first_c.iter().copied());

        for (step, rows) in kept.chunks_exact_mut(batch * width).enumerate() {
            kernel.multiply(self.input(step), Target::replace(rows, width));
            recurrent.multiply(self.h_before(step, &sequence), Target::add(rows, width));
            let states =
                cells.chunks_exact_mut(units).zip(sequence.chunks_exact_mut(steps * units));
            for (row, (cell, outputs)) in rows.chunks_exact_mut(width).zip(states) {
                accumulate(row, bias);
                let [input, forget, candidate, output, before, squashed] = parts_mut(row, units);
                [&mut *input, forget, output].into_iter().for_each(|values| gate.apply(values));
                activation.apply(candidate);
                for unit in 0..units {
                    before[unit] = cell[unit];
                    cell[unit] = forget[unit] * cell[unit] + input[unit] * candidate[unit];
                    squashed[unit] = cell[unit];
                }
                activation.apply(squashed);
                let products = output.iter().zip(&*squashed).map(|(&gate, &cell)| gate * cell);
                outputs[step * units..].iter_mut().zip(products).for_each(|(h, new)| *h = new);
            }
        }
        let mut last_h = buffers::empty(batch * units);
        for outputs in sequence.chunks_exact(steps * units) {
            last_h.extend_from_slice(&outputs[(steps - 1) * units..]);
        }
        [sequence, last_h, cells, kept]
    }

    /// From the gradients of the sequence, h and c, those of x, the three weights, h and c.
    pub fn backward(&self, sequence: &[T], kept: &[T], incoming: [&[T]; 3]) -> [Vec<T>; 6] {
        let Layer { batch, steps, features, units, rounds, .. } = *self;
        let [kernel, recurrent] = self
            .weights()
            .map(|weights| Multiplier::new(weights.transposed(), batch * steps, rounds));
        let width = 4 * units;
        let mut x_slopes = buffers::stale(self.x.len());
        let [mut kernel_slopes, mut recurrent_slopes, mut bias_slopes] =
            [features, units, 1].map(|rows| buffers::filled(T::zero(), rows * width));
        let [mut h_slopes, mut c_slopes] =
            [1, 2].map(|index| buffers::collect(incoming[index].iter().copied()));
        let mut gate_slopes = Scratch::new(batch * width);

        for (step, kept) in kept.chunks_exact(batch * units * KEPT_PER_UNIT).enumerate().rev() {
            let states = h_slopes.chunks_exact_mut(units).zip(c_slopes.chunks_exact_mut(units));
            let rows =
                kept.chunks_exact(units * KEPT_PER_UNIT).zip(gate_slopes.chunks_exact_mut(width));
            for (sample, ((kept, slopes), (h_slope, c_slope))) in rows.zip(states).enumerate() {
                accumulate(h_slope, &incoming[0][(sample * steps + step) * units..]);
                self.through_cell(kept, h_slope, c_slope, slopes);
                accumulate(&mut bias_slopes, slopes);
            }
            let slopes = Matrix::new(&gate_slopes, batch, width);
            let x_slopes = &mut x_slopes[self.input_offset(step)..];
            kernel.multiply(slopes, Target::replace(x_slopes, steps * features));
            recurrent.multiply(slopes, Target::replace(&mut h_slopes, units));
            let slopes = Multiplier::new(slopes, features + units, rounds);
            slopes.multiply(self.input(step).transposed(), Target::add(&mut kernel_slopes, width));
            let h = self.h_before(step, sequence).transposed();
            slopes.multiply(h, Target::add(&mut recurrent_slopes, width));
        }
        [x_slopes, kernel_slopes, recurrent_slopes, bias_slopes, h_slopes, c_slopes]
    }

    /// Finds one sample's gradients of the gates, and takes that of c back a step.
    fn through_cell(&self, kept: &[T], h_slope: &[T], c_slope: &mut [T], slopes: &mut [T]) {
        let LstmOptions { activation, recurrent_activation: gate, .. } = self.options;
        let [input, forget, candidate, output, before, squashed] = parts(kept, self.units);
        let [of_input, of_forget, of_candidate, of_output] = parts_mut(slopes, self.units);
        // The output gate's place is borrowed for the share of h's gradient that reaches c.
        activation.chain(squashed, [h_slope, output], of_output);
        accumulate(c_slope, of_output);
        gate.chain(input, [c_slope, candidate], of_input);
        gate.chain(forget, [c_slope, before], of_forget);
        activation.chain(candidate, [c_slope, input], of_candidate);
        gate.chain(output, [h_slope, squashed], of_output);
        c_slope.iter_mut().zip(forget).for_each(|(slope, &forget)| *slope = *slope * forget);
    }
}
