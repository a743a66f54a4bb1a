//! A compiled replay gives the bits that a plain one gives.

use proptest::prelude::*;
use tpulab_tensor::*;

use crate::fixtures::*;
use crate::training::{Network, noise};

/// The shape and the bits, with one NaN for all, and zero for what is subnormal as a `float32`.
fn bits(x: &Tensor) -> (String, Vec<u64>) {
    let plain = |value: f64| match value {
        _ if value.is_nan() => f64::NAN,
        _ if value.abs() < f32::MIN_POSITIVE.into() => 0.0,
        _ => value,
    };
    (format!("{:?}", x.spec()), values(x).into_iter().map(|value| plain(value).to_bits()).collect())
}

/// A replay that a tape watches is never compiled.
fn plainly<T>(rt: &Runtime, body: impl FnOnce() -> T) -> T {
    let tape = Tape::new(false);
    rt.start_recording(&tape);
    let result = body();
    rt.stop_recording(&tape);
    result
}

/// Which op, and two numbers that choose its operands among the values so far.
type Choice = (u8, usize, usize);

fn apply(rt: &Runtime, (op, i, j): Choice, known: &[Tensor], state: &[Variable]) -> Result<Tensor> {
    // Recent values are favoured, so that chains form.
    let pick =
        |n: usize| &known[known.len() - 1 - n % if n.is_multiple_of(3) { known.len() } else { 3 }];
    let (a, b, variable) = (pick(i), pick(j), &state[j % state.len()]);
    let whole = || rt.add(&rt.mul(&rt.read(variable)?, &rt.scalar_like(0.5, a))?, a);
    match op {
        0 => rt.add(a, b),
        1 => rt.sub(a, b),
        2 => rt.mul(a, b),
        3 => rt.maximum(a, b),
        4 => rt.div_no_nan(a, b),
        5 => rt.unary([Unary::Tanh, Unary::Sigmoid, Unary::Relu, Unary::Sin, Unary::Neg][j % 5], a),
        6 => rt.select(&rt.compare(Comparison::ALL[i % 6], a, b)?, b, &known[0]),
        7 => rt.cast(&rt.logical_not(&rt.less(a, b)?)?, DType::F32),
        8 => rt.cast(&rt.square(&rt.cast(a, DType::BF16)?)?, DType::F32),
        9 => rt.mean(a, None, false),
        10 => rt.sum_like(&rt.broadcast_like(a, &known[0])?, b),
        11 => rt.read(variable),
        12 => whole().and_then(|value| rt.assign(variable, &value).map(|()| value)),
        13 => rt.assign_sub(variable, &whole()?).and_then(|()| rt.read(variable)),
        14 => rt.assign(variable, &rt.broadcast_like(a, &known[0])?).map(|()| b.clone()),
        15 => rt.all_reduce_sum(a),
        16 => rt.random_uniform(&rt.shape(a, DType::I32)?, DType::F32),
        17 => rt.cast(&rt.size(&rt.nonzero(&rt.relu(a)?)?, DType::I32)?, DType::F32),
        _ => rt.mul(a, &rt.cast(&rt.replica_id()?, DType::F32)?),
    }
}

/// Everything that three calls of a random graph give or leave in its variables.
fn observe(
    size: [usize; 3],
    choices: &[Choice],
    replicas: usize,
    compiles: bool,
) -> Vec<(String, Vec<u64>)> {
    let (rt, [a, b, c]) = (cpu(), size);
    let shapes: [&[usize]; 6] = [&size, &[c], &[a, 1, 1], &[b, 1], &[a, 1, c], &[]];
    let initial = [noise(&rt, &size, 7), rt.zeros_like(&noise(&rt, &size, 0)).unwrap()];
    let state = initial.each_ref().map(|value| rt.variable(value, false).unwrap());
    let specs = shapes.map(|shape| spec(&vec![-1; shape.len()]));
    let new_graph = || {
        trace(&rt, &specs, |inputs| {
            let mut known = inputs.to_vec();
            for &choice in choices {
                known.push(apply(&rt, choice, &known, &state)?);
            }
            Ok(known.into_iter().rev().step_by(5).collect())
        })
    };
    let (graph, mut seen) = (new_graph(), initial.to_vec());
    for call in 0..3 {
        let graph = if compiles { graph.clone() } else { new_graph() };
        let inputs = |replica: usize| {
            shapes.map(|shape| noise(&rt, shape, call + 3 * replica + shape.len())).to_vec()
        };
        seen.extend(match replicas {
            0 => rt.call(&graph, &inputs(0)).unwrap(),
            _ => rt.replicate(&graph, (0..replicas).map(inputs).collect()).unwrap().concat(),
        });
        // Keeping these also shows that a pass in place never touches what is shared.
        seen.extend(state.iter().skip(call % 2).map(|variable| rt.read(variable).unwrap()));
    }
    seen.iter().map(bits).collect()
}

proptest! {
    #[test]
    fn random_graphs_agree_with_their_plain_replay(
        size in [0..4usize, 1..30usize, 1..30usize],
        choices in prop::collection::vec((0..19u8, 0..60usize, 0..60usize), 1..70),
        replicas in 0..4usize,
    ) {
        prop_assert!(observe(size, &choices, replicas, true) == observe(size, &choices, replicas, false));
    }
}

#[test]
fn networks_train_to_the_same_bits_with_less_work() {
    let kinds: [fn(&Runtime) -> Network; 3] = [
        |rt| Network::dense(rt, 9, 33, 21),
        |rt| Network::recurrent(rt, 5, 3, 7),
        |rt| Network::convolutional(rt, 3, 8, 5),
    ];
    for (network, on_device) in kinds.into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        let [plain, compiled] = [false, true].map(|compiles| {
            let rt = cpu();
            rt.set_device_numerics(on_device);
            let network = network(&rt);
            let train = || (0..6).map(|_| network.train(&rt)).collect::<Vec<_>>();
            let losses = if compiles { train() } else { plainly(&rt, train) };
            let state: Vec<_> =
                network.variables.iter().map(|v| bits(&rt.read(v).unwrap())).collect();
            (losses, state, rt.budget().fuel_used())
        });
        assert!(compiled.0[5] < compiled.0[0]);
        assert_eq!((&compiled.0, &compiled.1), (&plain.0, &plain.1));
        assert!(compiled.2 < plain.2);
    }
}

#[test]
fn a_compiled_step_still_fails_at_the_node_and_within_the_limits() -> Result<()> {
    let rt = cpu();
    let graph = trace(&rt, &[spec(&[-1]), Spec::new(DType::I32, Shape::scalar())], |inputs| {
        let doubled = rt.add(&inputs[0], &inputs[0])?;
        rt.set_site(Site(7, 7));
        Ok(vec![rt.gather(&doubled, &inputs[1], 0)?, doubled])
    });
    rt.set_site(Site::default());
    let x = counting(&rt, &[4000]);
    let call = |at: f64| rt.call(&graph, &[x.clone(), rt.scalar(DType::I32, at)]);
    for at in [1.0, 2.0, 3.0] {
        assert_eq!(values(&call(at)?[0]), [2.0 * at]);
    }
    assert!(matches!(call(4000.0), Err(Error::IndexOutOfRange { .. })));
    assert_eq!(rt.failed_site(), Some(Site(7, 7)));
    rt.budget().set_byte_limit(20_000);
    assert!(matches!(call(0.0), Err(Error::Limit(message)) if message.contains("memory")));
    rt.budget().set_fuel_limit(rt.budget().fuel_used() + 500);
    assert!(matches!(call(0.0), Err(Error::Limit(message)) if message.contains("fuel")));
    Ok(())
}
