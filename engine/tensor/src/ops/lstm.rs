//! A whole LSTM layer as one op, with a fused backward pass.

use std::borrow::Cow;

use super::matmul::{charge_products, rounds};
use super::prelude::*;
use crate::buffers::{self, Scratch};
use crate::kernels::lstm::{KEPT_PER_UNIT, Layer};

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

/// An input's values. A lazy state or gradient is written out into memory that is used again.
enum Operand<'a, T: Real> {
    Stored(Cow<'a, [T]>),
    Filled(Scratch<T>),
}

impl<T: Real> std::ops::Deref for Operand<'_, T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        match self {
            Self::Stored(values) => values,
            Self::Filled(values) => values,
        }
    }
}

fn operand<T: Real>(array: &Array) -> Result<Operand<'_, T>> {
    Ok(match array.element(0).filter(|_| array.is_uniform()) {
        Some(fill) => {
            let count = array.element_count() as usize;
            Operand::Filled(Scratch(buffers::filled(T::read(&fill)?[0], count)))
        }
        None => Operand::Stored(T::read(array)?),
    })
}

/// The layer that the inputs describe, if it has any work to do. Charges for `passes` over it.
fn layer<'a, T: Real>(
    call: &Call,
    options: LstmOptions,
    inputs: &'a [Operand<T>],
    passes: usize,
) -> Result<Option<Layer<'a, T>>> {
    let (x, units) = (call.inputs[0].shape(), call.inputs[2].shape()[0]);
    let (batch, steps, features) = (x[0], x[1], x[2]);
    if [batch, steps, units].contains(&0) {
        return Ok(None);
    }
    charge_products(call, [batch * steps, features + units, 4 * units * passes])?;
    let [x, kernel, recurrent, first_h] = [0, 1, 2, 4].map(|index| &*inputs[index]);
    let rounds = rounds(call);
    Ok(Some(Layer {
        options,
        rounds,
        batch,
        steps,
        features,
        units,
        x,
        kernel,
        recurrent,
        first_h,
    }))
}

/// Its inputs are x, the kernel, the recurrent kernel, the bias, h and c. Its outputs are the
/// sequence, h, c and what the backward pass needs.
struct Lstm(LstmOptions);

impl Lstm {
    fn on_floats<T: Real>(&self, call: &Call) -> Result<Vec<Array>> {
        let inputs = call.inputs.iter().map(operand::<T>).collect::<Result<Vec<_>>>()?;
        let outputs = match layer(call, self.0, &inputs, 1)? {
            Some(layer) => layer.forward(&inputs[3], &inputs[5]),
            None => [Vec::new(), inputs[4].to_vec(), inputs[5].to_vec(), Vec::new()],
        };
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
            vec![steps, batch, KEPT_PER_UNIT.into(), units],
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
        let inputs = call.inputs.iter().map(operand::<T>).collect::<Result<Vec<_>>>()?;
        let Some(layer) = layer(call, self.0, &inputs, 2)? else {
            let zeros = call.shapes[..4].iter().map(|shape| Array::zeros(call.dtype(), shape));
            return Ok(zeros.chain(call.inputs[9..].iter().cloned()).collect());
        };
        let slopes =
            layer.backward(&inputs[6], &inputs[7], [8, 9, 10].map(|index| &*inputs[index]));
        Ok(arrays(call, slopes.into()))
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
