//! Each kernel and its gradient, on seeded shapes around the sizes of tiles and workgroups.

use tpulab_tensor::{
    Activation, Array, Binary, Comparison, DType, Index, LstmOptions, Reduction, Result, Runtime,
    Tape, Tensor, Unary,
};

use crate::rig::{Rig, labels, normal, weight, weight_of};

const AWKWARD: &[usize] = &[1, 2, 3, 15, 17, 31, 33, 63, 64, 65, 130];
const SMALL: &[usize] = &[1, 2, 3, 5];

fn pick<T: Copy>(rt: &Runtime, choices: &[T]) -> T {
    let draw = normal(rt, &[]).ok().and_then(|draw| draw.data()?.item_f64()).unwrap_or(0.0);
    choices[(draw.abs() * 1e5) as usize % choices.len()]
}

/// The outputs of `body`, then the gradients of a random weighting of them.
fn with_gradients(
    rt: &Runtime,
    inputs: &[Tensor],
    body: &dyn Fn() -> Result<Vec<Tensor>>,
) -> Result<Vec<Tensor>> {
    let tape = Tape::default();
    rt.start_recording(&tape);
    inputs.iter().for_each(|input| tape.watch(input));
    let mut outputs = body()?;
    let weighted = |it: &Tensor| rt.mul(it, &normal(rt, &it.shape().to_usizes().unwrap())?);
    let targets = outputs.iter().map(weighted).collect::<Result<Vec<_>>>()?;
    rt.stop_recording(&tape);
    let sources: Vec<_> = inputs.iter().map(Into::into).collect();
    outputs.extend(tape.gradient(rt, &targets, &sources)?.into_iter().flatten());
    Ok(outputs)
}

#[test]
fn matrix_products_agree_with_and_without_bfloat16() {
    Rig::new().for_seeds(24, &|rt| {
        let [rows, depth, columns] = [(); 3].map(|()| pick(rt, AWKWARD));
        let [turn_a, turn_b, rounds] = [(); 3].map(|()| pick(rt, &[false, true]));
        let matrix = |sides: [usize; 2], is_turned: bool| {
            let batch: &[usize] = pick(rt, &[&[][..], &[], &[3], &[2, 1]]);
            weight(rt, &[batch, &if is_turned { [sides[1], sides[0]] } else { sides }].concat())
        };
        let it = [matrix([rows, depth], turn_a)?, matrix([depth, columns], turn_b)?];
        let bias = weight(rt, &[columns])?;
        rt.set_device_numerics(rounds);
        with_gradients(rt, &it, &|| {
            let product = rt.matmul_transposed(&it[0], &it[1], turn_a, turn_b)?;
            Ok(vec![rt.relu(&rt.add(&product, &bias)?)?])
        })
    });
}

#[test]
fn lstms_agree() {
    for (rounds, tolerance) in [(false, 1e-4), (true, 1e-2)] {
        let mut rig = Rig::new();
        // A value on the edge between two bfloat16s may fall to either side.
        rig.tolerance = tolerance;
        rig.for_seeds(8, &|rt| {
            use Activation::*;
            let [batch, steps] = [(); 2].map(|()| pick(rt, SMALL));
            let [features, units] = [(); 2].map(|()| pick(rt, AWKWARD));
            let options = LstmOptions {
                activation: pick(rt, &[Tanh, Tanh, Relu, Linear]),
                recurrent_activation: pick(rt, &[Sigmoid, HardSigmoid, HardSigmoidSixth]),
                go_backwards: pick(rt, &[false, true]),
            };
            let (gates, state) = (4 * units, [batch, units]);
            let shapes: [&[usize]; 6] = [
                &[batch, steps, features],
                &[features, gates],
                &[units, gates],
                &[gates],
                &state,
                &state,
            ];
            let small = |shape| rt.mul(&weight(rt, shape)?, &rt.scalar(DType::F32, 0.25));
            let it = shapes.into_iter().map(small).collect::<Result<Vec<_>>>()?;
            rt.set_device_numerics(rounds);
            with_gradients(rt, &it, &|| {
                Ok(rt.lstm(&it[0], [&it[1], &it[2], &it[3]], [&it[4], &it[5]], options)?.into())
            })
        });
    }
}

#[test]
fn reductions_and_softmax_agree() {
    Rig::new().for_seeds(10, &|rt| {
        let x = [weight(rt, &[pick(rt, AWKWARD), pick(rt, SMALL), pick(rt, AWKWARD)])?];
        let axes: &[i64] = pick(rt, &[&[0][..], &[1], &[-1], &[0, 2], &[0, 1, 2]]);
        let kind = pick(rt, &[Reduction::Sum, Reduction::Mean, Reduction::Max, Reduction::Min]);
        let mut outputs = with_gradients(rt, &x, &|| {
            Ok(vec![
                rt.reduce(kind, &x[0], Some(axes), false)?,
                rt.softmax(&x[0], axes[0])?,
                rt.log_softmax(&x[0], axes[0])?,
                rt.replica_mean(&x[0], 8, axes)?,
            ])
        })?;
        let with_ties = rt.round(&x[0])?;
        outputs.push(rt.argmax(&with_ties, axes[0], DType::I64)?);
        outputs.push(rt.argmin(&with_ties, axes[0], DType::I32)?);
        Ok(outputs)
    });
}

#[test]
fn moves_and_lookups_agree() {
    Rig::new().for_seeds(6, &|rt| {
        let (rows, columns) = (pick(rt, AWKWARD), pick(rt, AWKWARD));
        let it = [weight(rt, &[rows, 3, columns])?, weight(rt, &[rows, 2, columns])?];
        let listed = labels(rt, &[0, rows as i64 - 1, 0, rows as i64 / 2])?;
        let mut outputs = with_gradients(rt, &it, &|| {
            Ok(vec![
                rt.transpose(&it[0], Some(&[2, 0, 1]))?,
                rt.slice(&it[0], &[Index::range(None, None, Some(-2)), Index::at(1)])?,
                rt.concat(&it, 1)?,
                rt.pad(&it[1], &[(1, 0), (0, 0), (2, 3)], None)?,
                rt.gather(&it[0], &listed, 0)?,
                rt.gather(&it[1], &labels(rt, &[1, 1, 0])?, 1)?,
            ])
        })?;
        let classes = rt.argmax(&it[0], 1, DType::I32)?;
        outputs.push(rt.one_hot(&classes, &rt.scalar(DType::I32, 3.0), 1, DType::F32)?);
        Ok(outputs)
    });
}

#[test]
fn elementwise_functions_agree_near_zero_and_far_from_it() {
    use Binary::*;
    use Unary::*;
    let points = [-30.0, -2.5, -1.0, -0.1, -1e-4, 0.0, 1e-4, 0.2, 0.5, 1.0, 2.0, 3.0, 30.0];
    Rig::new().for_seeds(1, &|rt| {
        let x = weight_of(rt, &rt.constant(Array::from_f32(&[points.len()], points.into())?))?;
        let (column, size) = (rt.expand_dims(&x, 1)?, rt.abs(&x)?);
        let mut outputs = Vec::new();
        for op in [Neg, Sign, Square, Relu, Round, Floor, Ceil, Tanh, Sigmoid, Softplus, Erf, Sin] {
            outputs.push(rt.unary(op, &x)?);
        }
        for op in [Log, Log1p, Sqrt, Rsqrt, Reciprocal] {
            outputs.push(rt.unary(op, &size)?);
        }
        // As ratios, which hold them to a relative error.
        outputs.push(rt.div_no_nan(&rt.tanh(&x)?, &x)?);
        outputs.push(rt.div_no_nan(&rt.expm1(&rt.neg(&size)?)?, &x)?);
        for op in [Add, Sub, Mul, DivNoNan, Maximum, Minimum, ReluGradient] {
            outputs.push(rt.binary(op, &column, &x)?);
        }
        outputs.push(rt.tanh(&rt.pow(&column, &x)?)?);
        for &op in Comparison::ALL {
            outputs.push(rt.compare(op, &column, &x)?);
        }
        for dtype in [DType::Bool, DType::I32, DType::BF16] {
            outputs.push(rt.cast(&x, dtype)?);
        }
        Ok(outputs)
    });
}

#[test]
fn nan_is_kept_as_on_the_cpu() {
    Rig::new().for_seeds(1, &|rt| {
        let values = Array::from_f32(&[4], vec![1.0, f32::NAN, f32::INFINITY, -1.0])?;
        let x = weight_of(rt, &rt.constant(values))?;
        let ops = [Unary::Relu, Unary::Tanh, Unary::Sigmoid, Unary::IsNan, Unary::IsFinite];
        let mut outputs = ops.iter().map(|&op| rt.unary(op, &x)).collect::<Result<Vec<_>>>()?;
        outputs.extend([rt.max(&x, None, false)?, rt.argmax(&x, 0, DType::I64)?]);
        Ok(outputs)
    });
}

#[test]
fn bfloat16_rounds_ties_to_even_exactly() {
    let mut rig = Rig::new();
    rig.tolerance = 0.0;
    rig.for_seeds(1, &|rt| {
        let bits = [0x3f80_7fff, 0x3f80_8000, 0x3f80_8001, 0x3f81_8000, 0xbfff_8000, 0x7f7f_ffff];
        let values = Array::from_f32(&[6, 1], bits.map(f32::from_bits).into())?;
        rt.set_device_numerics(true);
        let one = rt.constant(Array::full(DType::F32, &[1, 1], 1.0));
        Ok(vec![rt.matmul(&weight_of(rt, &rt.constant(values))?, &one)?])
    });
}
