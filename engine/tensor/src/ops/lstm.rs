//! A whole LSTM layer as one op, with a fused backward pass. Inside, everything is time-major and
//! in the order of processing.

use super::matmul::{Matrix, add_product, multiplicand};
use super::prelude::*;
use super::unary::{relu, sigmoid};
use super::window::accumulate;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Tanh,
    Sigmoid,
    Relu,
    /// Keras 2's `hard_sigmoid`: `0.2 x + 0.5`, clipped.
    HardSigmoid,
    /// Keras 3's `hard_sigmoid`: `x / 6 + 0.5`, clipped.
    HardSigmoidSixth,
    Linear,
}

impl Activation {
    fn hard_slope<T: Real>(self) -> T {
        T::of(if self == Self::HardSigmoid { 0.2 } else { 1.0 / 6.0 })
    }

    fn apply<T: Real>(self, x: T) -> T {
        match self {
            Self::Tanh => x.tanh(),
            Self::Sigmoid => sigmoid(x),
            Self::Relu => relu(x),
            Self::HardSigmoid | Self::HardSigmoidSixth => {
                num_traits::clamp(x * self.hard_slope() + T::of(0.5), T::zero(), T::one())
            }
            Self::Linear => x,
        }
    }

    /// The derivative where the output is `y`.
    fn slope<T: Real>(self, y: T) -> T {
        match self {
            Self::Tanh => T::one() - y * y,
            Self::Sigmoid => y * (T::one() - y),
            Self::HardSigmoid | Self::HardSigmoidSixth if y > T::zero() && y < T::one() => {
                self.hard_slope()
            }
            Self::Relu if y > T::zero() => T::one(),
            Self::Linear => T::one(),
            _ => T::zero(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LstmOptions {
    pub activation: Activation,
    pub recurrent_activation: Activation,
    /// Reads the input from its end. As in Keras, the output sequence is not turned back.
    pub go_backwards: bool,
}

impl Default for LstmOptions {
    fn default() -> LstmOptions {
        LstmOptions {
            activation: Activation::Tanh,
            recurrent_activation: Activation::Sigmoid,
            go_backwards: false,
        }
    }
}

/// What each step keeps for the backward pass, per unit: the activated gates i, f, c and o, the
/// cell state before the step, and the activated cell state after it.
const KEPT_PER_UNIT: usize = 6;

/// Batch, time steps, features and units.
fn sizes(call: &Call) -> [usize; 4] {
    let x = call.inputs[0].shape();
    [x[0], x[1], x[2], call.inputs[2].shape()[0]]
}

/// Swaps the first two axes of a `[first, second, width]` array, and may reverse the old or the new first.
fn swap_axes<T: Copy>(
    values: &[T],
    [first, second, width]: [usize; 3],
    reverse: [bool; 2],
) -> Vec<T> {
    let mut out = Vec::with_capacity(values.len());
    let position = |at: usize, len: usize, reversed: bool| if reversed { len - 1 - at } else { at };
    for row in 0..values.len() / width.max(1) {
        let source = position(row % first, first, reverse[0]) * second
            + position(row / first, second, reverse[1]);
        out.extend_from_slice(&values[source * width..][..width]);
    }
    out
}

/// Its inputs are x, the kernel, the recurrent kernel, the bias, h and c. Its outputs are the
/// sequence, h, c and what the backward pass needs.
struct Lstm(LstmOptions);

impl Lstm {
    fn on_floats<T: Real>(&self, call: &Call) -> Result<Vec<Array>> {
        let LstmOptions { activation, recurrent_activation, go_backwards } = self.0;
        let ([batch, steps, features, units], read) =
            (sizes(call), |index: usize| T::read(&call.inputs[index]));
        let x = multiplicand(
            call,
            swap_axes(&read(0)?, [batch, steps, features], [false, go_backwards]).into(),
        );
        let (kernel, recurrent) = (multiplicand(call, read(1)?), multiplicand(call, read(2)?));
        let (mut h, mut c) = (read(4)?.into_owned(), read(5)?.into_owned());
        let rows = if h.is_empty() { 0 } else { steps * batch };
        let mut gates = read(3)?.repeat(rows);
        add_product(
            call,
            Matrix::new(&x, rows, features),
            Matrix::new(&kernel, features, 4 * units),
            &mut gates,
        )?;

        let mut sequence = Vec::with_capacity(rows * units);
        let mut kept = Vec::with_capacity(rows * units * KEPT_PER_UNIT);
        for gates in gates.chunks_mut(4 * h.len().max(1)) {
            add_product(
                call,
                Matrix::new(&multiplicand(call, h.as_slice().into()), batch, units),
                Matrix::new(&recurrent, units, 4 * units),
                gates,
            )?;
            for ((gates, h), c) in
                gates.chunks(4 * units).zip(h.chunks_mut(units)).zip(c.chunks_mut(units))
            {
                for unit in 0..units {
                    let [input, forget, output] = [0, 1, 3]
                        .map(|gate| recurrent_activation.apply(gates[gate * units + unit]));
                    let (candidate, before) = (activation.apply(gates[2 * units + unit]), c[unit]);
                    c[unit] = forget * before + input * candidate;
                    let squashed = activation.apply(c[unit]);
                    h[unit] = output * squashed;
                    kept.extend([input, forget, candidate, output, before, squashed]);
                }
            }
            sequence.extend_from_slice(&h);
        }
        let outputs = [swap_axes(&sequence, [steps, batch, units], [false; 2]), h, c, kept];
        Ok(arrays(call, outputs.into()))
    }
}

fn arrays<T: Real>(call: &Call, outputs: Vec<Vec<T>>) -> Vec<Array> {
    outputs
        .into_iter()
        .zip(call.shapes)
        .map(|(values, shape)| T::array(call.dtype(), shape, values))
        .collect()
}

impl Op for Lstm {
    fn name(&self) -> &str {
        "BlockLSTMV2"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::Lstm(self.0)
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        let dtype = inputs.shared_dtype(0..inputs.tensors.len(), DType::is_float)?;
        let ([mut batch, steps, features], [kernel_rows, kernel_gates]) =
            (inputs.dims(0)?, inputs.dims(1)?);
        let ([mut units, recurrent_gates], [bias_gates]) = (inputs.dims(2)?, inputs.dims(3)?);
        inputs.same_dim(features, kernel_rows)?;
        for state in [4, 5] {
            let [rows, columns] = inputs.dims(state)?;
            (batch, units) = (inputs.same_dim(batch, rows)?, inputs.same_dim(units, columns)?);
        }
        [kernel_gates, recurrent_gates, bias_gates]
            .into_iter()
            .try_fold(units.times(Dim::Known(4)), |a, b| inputs.same_dim(a, b))?;
        let shapes = [
            vec![batch, steps, units],
            vec![batch, units],
            vec![batch, units],
            vec![steps, batch, units, KEPT_PER_UNIT.into()],
        ];
        Ok(shapes.map(|dims| Spec::new(dtype, dims)).into())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        on_floats!(call.dtype(), self.on_floats(call))
    }

    fn gradient(&self, rt: &Runtime, backward: &Backward) -> Result<Gradients> {
        let incoming = (0..3)
            .map(|output| backward.incoming_or_zeros(rt, output))
            .collect::<Result<Vec<_>>>()?;
        let inputs: Vec<&Tensor> = backward
            .inputs
            .iter()
            .chain([&backward.outputs[0], &backward.outputs[3]])
            .chain(&incoming)
            .collect();
        Ok(rt.apply(Rc::new(LstmGradient(self.0)), &inputs)?.into_iter().map(Some).collect())
    }
}

/// Its inputs are the LSTM's six, the sequence, what was kept, and the gradients of the sequence,
/// h and c. Its outputs are the gradients of the six.
struct LstmGradient(LstmOptions);

impl LstmGradient {
    fn on_floats<T: Real>(&self, call: &Call) -> Result<Vec<Array>> {
        let LstmOptions { activation, recurrent_activation: gate, go_backwards } = self.0;
        let ([batch, steps, features, units], read) =
            (sizes(call), |index: usize| T::read(&call.inputs[index]));
        let time_major = |index, width, reversed| {
            read(index).map(|values| swap_axes(&values, [batch, steps, width], [false, reversed]))
        };
        let (kernel, recurrent, kept) =
            (multiplicand(call, read(1)?), multiplicand(call, read(2)?), read(7)?);
        let (sequence_slopes, mut h_slopes, mut c_slopes) =
            (time_major(8, units, false)?, read(9)?.into_owned(), read(10)?.into_owned());
        let (rows, width) = (if h_slopes.is_empty() { 0 } else { steps * batch }, 4 * units);

        let mut gate_slopes = vec![T::zero(); rows * width];
        for (step, slopes) in gate_slopes.chunks_mut((batch * width).max(1)).enumerate().rev() {
            let start = step * batch * units;
            let (kept, _) = kept[start * KEPT_PER_UNIT..].as_chunks::<KEPT_PER_UNIT>();
            for (row, slopes) in slopes.chunks_mut(width).enumerate() {
                for (unit, at) in (row * units..(row + 1) * units).enumerate() {
                    let [input, forget, candidate, output, before, squashed] = kept[at];
                    let h_slope = std::mem::replace(&mut h_slopes[at], T::zero())
                        + sequence_slopes[start + at];
                    let c_slope = c_slopes[at] + h_slope * output * activation.slope(squashed);
                    slopes[unit] = c_slope * candidate * gate.slope(input);
                    slopes[units + unit] = c_slope * before * gate.slope(forget);
                    slopes[2 * units + unit] = c_slope * input * activation.slope(candidate);
                    slopes[3 * units + unit] = h_slope * squashed * gate.slope(output);
                    c_slopes[at] = c_slope * forget;
                }
            }
            add_product(
                call,
                Matrix::new(&multiplicand(call, (&*slopes).into()), batch, width),
                Matrix::new(&recurrent, units, width).transposed(),
                &mut h_slopes,
            )?;
        }

        let [mut x_slopes, mut kernel_slopes, mut recurrent_slopes, mut bias_slopes] =
            [0, 1, 2, 3].map(|index| vec![T::zero(); call.inputs[index].element_count() as usize]);
        gate_slopes.chunks(width.max(1)).for_each(|row| accumulate(&mut bias_slopes, row));
        let gate_slopes = multiplicand(call, gate_slopes.into());
        let gate_slopes = Matrix::new(&gate_slopes, rows, width);
        let x = multiplicand(call, time_major(0, features, go_backwards)?.into());
        let earlier_h =
            multiplicand(call, [&*read(4)?, &time_major(6, units, false)?].concat().into());
        add_product(
            call,
            gate_slopes,
            Matrix::new(&kernel, features, width).transposed(),
            &mut x_slopes,
        )?;
        add_product(
            call,
            Matrix::new(&x, rows, features).transposed(),
            gate_slopes,
            &mut kernel_slopes,
        )?;
        add_product(
            call,
            Matrix::new(&earlier_h, rows, units).transposed(),
            gate_slopes,
            &mut recurrent_slopes,
        )?;
        let x_slopes = swap_axes(&x_slopes, [steps, batch, features], [go_backwards, false]);
        Ok(arrays(
            call,
            vec![x_slopes, kernel_slopes, recurrent_slopes, bias_slopes, h_slopes, c_slopes],
        ))
    }
}

impl Op for LstmGradient {
    fn name(&self) -> &str {
        "BlockLSTMGradV2"
    }

    fn kind(&self) -> Kind<'_> {
        Kind::LstmGradient(self.0)
    }

    fn infer(&self, inputs: &Inputs) -> Result<Vec<Spec>> {
        for (output, spec) in Lstm(self.0).infer(inputs)?.iter().take(3).enumerate() {
            inputs.same_shape(&spec.shape, inputs.shape(8 + output))?;
        }
        Ok(inputs.tensors[..6].iter().map(|input| input.spec().clone()).collect())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        on_floats!(call.dtype(), self.on_floats(call))
    }
}

impl Runtime {
    /// Runs an LSTM over `x`, `[batch, steps, features]`. `weights` are Keras's kernel, recurrent
    /// kernel and bias, with gates in the order i, f, c, o, and `state` is the initial h and c.
    /// Gives the sequence, then the final h and c.
    pub fn lstm(
        &self,
        x: &Tensor,
        weights: [&Tensor; 3],
        state: [&Tensor; 2],
        options: LstmOptions,
    ) -> Result<[Tensor; 3]> {
        let outputs = self.apply(Rc::new(Lstm(options)), &[&[x][..], &weights, &state].concat())?;
        Ok([0, 1, 2].map(|index| outputs[index].clone()))
    }
}
