//! The fast kernels against their definitions, on shapes that fit no tile.

use proptest::prelude::*;
use tpulab_tensor::*;

use crate::fixtures::*;
use crate::training::noise;

/// Mostly near a tile's edge, and now and then past a block's.
fn length() -> impl Strategy<Value = usize> {
    prop_oneof![6 => 0..36usize, 1 => 254..262usize]
}

fn activation() -> impl Strategy<Value = Activation> {
    use Activation::*;
    prop::sample::select(vec![Tanh, Sigmoid, Relu, HardSigmoid, HardSigmoidSixth, Linear])
}

fn activate(rt: &Runtime, activation: Activation, x: &Tensor) -> Result<Tensor> {
    let number = |value| rt.scalar_like(value, x);
    let hard = |slope| {
        rt.clip(&rt.add(&rt.mul(x, &number(slope))?, &number(0.5))?, &number(0.0), &number(1.0))
    };
    match activation {
        Activation::Tanh => rt.tanh(x),
        Activation::Sigmoid => rt.sigmoid(x),
        Activation::Relu => rt.relu(x),
        Activation::HardSigmoid => hard(0.2),
        Activation::HardSigmoidSixth => hard(1.0 / 6.0),
        Activation::Linear => Ok(x.clone()),
    }
}

fn composed_lstm(
    rt: &Runtime,
    inputs: &[Tensor],
    steps: usize,
    units: i64,
    options: LstmOptions,
) -> Result<Vec<Tensor>> {
    let (mut h, mut c, mut sequence) = (inputs[4].clone(), inputs[5].clone(), Vec::new());
    for step in 0..steps as i64 {
        let x = rt.slice(
            &inputs[0],
            &[Index::all(), Index::at(if options.go_backwards { -1 - step } else { step })],
        )?;
        let sums =
            rt.add_n(&[rt.matmul(&x, &inputs[1])?, rt.matmul(&h, &inputs[2])?, inputs[3].clone()])?;
        let gate = |at: i64, activation| {
            let columns = Index::range(Some(at * units), Some((at + 1) * units), None);
            activate(rt, activation, &rt.slice(&sums, &[Index::all(), columns])?)
        };
        let [input, forget, output] = [0, 1, 3].map(|at| gate(at, options.recurrent_activation));
        c = rt.add(&rt.mul(&forget?, &c)?, &rt.mul(&input?, &gate(2, options.activation)?)?)?;
        h = rt.mul(&output?, &activate(rt, options.activation, &c)?)?;
        sequence.push(h.clone());
    }
    Ok(vec![rt.stack(&sequence, 1)?, h, c])
}

/// A sum of products, one for each tap, of slices of the padded images.
fn composed_conv(
    rt: &Runtime,
    inputs: &[Tensor],
    stride: i64,
    dilation: i64,
    padding: Padding,
) -> Result<Tensor> {
    let [image, size] = [0, 1].map(|index| inputs[index].data().unwrap().shape().to_vec());
    let [(rows, above), (columns, beside)] = [0, 1].map(|axis| {
        let (length, span) = (image[axis + 1] as i64, (size[axis] as i64 - 1) * dilation + 1);
        let count = (length - if padding == Padding::Same { 1 } else { span }) / stride + 1;
        let missing = ((count - 1) * stride + span - length).max(0);
        (count, (missing / 2, missing - missing / 2))
    });
    let padded = rt.pad(&inputs[0], &[(0, 0), above, beside, (0, 0)], None)?;
    let under = |tap: i64, count: i64| {
        Index::range(
            Some(tap * dilation),
            Some(tap * dilation + (count - 1) * stride + 1),
            Some(stride),
        )
    };
    let taps =
        (0..size[0] as i64).flat_map(|row| (0..size[1] as i64).map(move |column| (row, column)));
    let terms = taps.map(|(row, column)| {
        let pixels =
            rt.slice(&padded, &[Index::all(), under(row, rows), under(column, columns)])?;
        rt.matmul(&pixels, &rt.slice(&inputs[1], &[Index::at(row), Index::at(column)])?)
    });
    rt.add_n(&terms.collect::<Result<Vec<_>>>()?)
}

/// The outputs, then the gradients of a weighted sum of them.
fn with_slopes(
    rt: &Runtime,
    inputs: &[Tensor],
    body: impl FnOnce() -> Result<Vec<Tensor>>,
) -> Vec<f64> {
    let mut found = Vec::new();
    let gradients = slopes(rt, inputs, || {
        found = body()?;
        let weighted = found.iter().map(|y| {
            let weights = rt.cast_like(&scattered(rt, y.data().unwrap().shape(), 50), y)?;
            rt.sum(&rt.mul(y, &weights)?, None, false)
        });
        rt.add_n(&weighted.collect::<Result<Vec<_>>>()?)
    });
    found.iter().chain(gradients.unwrap().iter().flatten()).flat_map(values).collect()
}

fn operands(rt: &Runtime, dtype: DType, shapes: &[&[usize]]) -> Vec<Tensor> {
    let operand = |(seed, shape): (usize, &&[usize])| {
        rt.cast(&rt.mul(&scattered(rt, shape, seed), &rt.scalar(DType::F64, 0.4))?, dtype)
    };
    shapes.iter().enumerate().map(operand).collect::<Result<_>>().unwrap()
}

proptest! {
    #[test]
    fn a_product_has_the_bits_of_a_plain_sum(
        [rows, inner, columns] in [length(), length(), length()],
        [flip_a, flip_b, on_device] in any::<[bool; 3]>(),
    ) {
        let rt = cpu();
        let (a, b) = (noise(&rt, &[rows, inner], 1), noise(&rt, &[inner, columns], 2));
        let [left, right] = [&a, &b].map(|x| -> Vec<f32> {
            let round = |value: f32| if on_device { half::bf16::from_f32(value).to_f32() } else { value };
            values(x).into_iter().map(|value| round(value as f32)).collect()
        });
        let element = |at: usize| {
            (0..inner).fold(0f32, |sum, k| sum + left[at / columns * inner + k] * right[k * columns + at % columns])
        };
        let stored = |x: &Tensor, flip| if flip { rt.transpose(x, None).unwrap() } else { x.clone() };
        rt.set_device_numerics(on_device);
        let product = rt.matmul_transposed(&stored(&a, flip_a), &stored(&b, flip_b), flip_a, flip_b).unwrap();
        prop_assert!(values(&product).into_iter().eq((0..rows * columns).map(|at| f64::from(element(at)))));
    }

    #[test]
    fn the_lstm_is_its_composed_form(
        (batch, steps, features, units) in (0..7usize, 1..4usize, 0..11usize, 1..19usize),
        (activation, recurrent_activation, go_backwards) in (activation(), activation(), any::<bool>()),
        is_wide in any::<bool>(),
    ) {
        let (rt, options) = (cpu(), LstmOptions { activation, recurrent_activation, go_backwards });
        let (gates, state) = (4 * units, [batch, units]);
        let shapes: [&[usize]; 6] = [&[batch, steps, features], &[features, gates], &[units, gates], &[gates], &state, &state];
        let inputs = operands(&rt, if is_wide { DType::F64 } else { DType::F32 }, &shapes);
        let fused = with_slopes(&rt, &inputs, || {
            Ok(rt.lstm(&inputs[0], [&inputs[1], &inputs[2], &inputs[3]], [&inputs[4], &inputs[5]], options)?.into())
        });
        let composed = with_slopes(&rt, &inputs, || composed_lstm(&rt, &inputs, steps, units as i64, options));
        assert_close(&fused, &composed, if is_wide { 1e-12 } else { 1e-5 }, "the LSTM");
    }

    #[test]
    fn a_convolution_is_its_composed_form(
        (batch, height, width, channels, filters) in (1..4usize, 7..12usize, 7..12usize, 1..6usize, 1..19usize),
        (rows, columns, stride, dilation) in (1..5usize, 1..5usize, 1..4usize, 1..3usize),
        [is_same, on_device] in any::<[bool; 2]>(),
    ) {
        let (rt, padding) = (cpu(), if is_same { Padding::Same } else { Padding::Valid });
        let inputs = operands(&rt, DType::F32, &[&[batch, height, width, channels], &[rows, columns, channels, filters]]);
        rt.set_device_numerics(on_device);
        let fused = with_slopes(&rt, &inputs, || Ok(vec![rt.conv2d(&inputs[0], &inputs[1], [stride; 2], padding, [dilation; 2])?]));
        let composed = with_slopes(&rt, &inputs, || Ok(vec![composed_conv(&rt, &inputs, stride as i64, dilation as i64, padding)?]));
        assert_close(&fused, &composed, 1e-5, "the convolution");
    }
}

#[test]
fn vectorised_functions_are_within_a_few_units_in_the_last_place() -> Result<()> {
    let rt = cpu();
    let edges =
        [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 88.72, 88.73, -103.9, -104.0];
    let xs: Vec<f32> = (0..=u32::MAX).step_by(9973).map(f32::from_bits).chain(edges).collect();
    let x = rt.constant(Array::from_f32(&[xs.len()], xs.clone())?);
    let sigmoid: fn(f64) -> f64 = |x| if x < -87.0 { f64::NAN } else { 1.0 / (1.0 + (-x).exp()) };
    for (op, exact, most) in
        [(Unary::Sigmoid, sigmoid, 2), (Unary::Exp, f64::exp, 1), (Unary::Tanh, f64::tanh, 6)]
    {
        for (&x, found) in xs.iter().zip(values(&rt.unary(op, &x)?)) {
            let is_close = match (found as f32, exact(x.into()) as f32) {
                (found, _) if x.is_nan() => found.is_nan(),
                // The sigmoid underflows early, as TensorFlow's does.
                (found, exact) if exact.is_nan() => found < 2e-38,
                (found, exact) => found.to_bits().abs_diff(exact.to_bits()) <= most,
            };
            assert!(is_close, "{op:?} of {x} is not {found}");
        }
    }
    assert_eq!(values(&rt.tanh(&floats(&rt, &[9.0, -1e9]))?), [1.0, -1.0]);
    Ok(())
}
