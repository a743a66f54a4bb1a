//! Every gradient against central differences, and every inferred spec against the computed one.

use std::collections::BTreeSet;

use tpulab_tensor::*;

use crate::cases::{self, Case};
use crate::fixtures::*;

fn inputs(rt: &Runtime, case: &Case) -> Vec<Tensor> {
    case.shapes.iter().enumerate().map(|(seed, shape)| scattered(rt, shape, seed)).collect()
}

/// A scalar that weighs each output element differently, and has curvature.
fn objective(rt: &Runtime, case: &Case, x: &[Tensor]) -> Result<Tensor> {
    let y = rt.reshape_to(&(case.function)(rt, x)?, &[-1])?;
    let phases = rt.cumsum(&rt.ones_like(&y)?, 0, false, false)?;
    rt.sum(&rt.sin(&rt.add(&y, &phases)?)?, None, false)
}

fn gradients(
    rt: &Runtime,
    x: &[Tensor],
    function: impl FnOnce() -> Result<Tensor>,
) -> Result<Vec<Tensor>> {
    slopes(rt, x, function)?
        .into_iter()
        .zip(x)
        .map(|(slope, x)| slope.map_or_else(|| rt.zeros_like(x), Ok))
        .collect()
}

fn assert_matches_differences(
    rt: &Runtime,
    name: &str,
    x: &[Tensor],
    found: &[Tensor],
    function: impl Fn(&[Tensor]) -> Result<Tensor>,
) {
    const STEP: f64 = 1e-6;
    for (index, input) in x.iter().enumerate() {
        let moved = |at: usize, by: f64| {
            let (mut all, mut elements) = (x.to_vec(), values(input));
            elements[at] += by;
            all[index] = tensor(rt, DType::F64, input.data().unwrap().shape(), &elements);
            values(&function(&all).unwrap())[0]
        };
        let expected: Vec<f64> = (0..values(input).len())
            .map(|at| (moved(at, STEP) - moved(at, -STEP)) / (2.0 * STEP))
            .collect();
        assert_eq!(found[index].spec(), input.spec(), "{name}");
        assert_close(&values(&found[index]), &expected, 1e-5, name);
    }
}

/// Specs of `x` whose first `count` dimensions are `dim`.
fn blurred(x: &[Tensor], count: usize, dim: Dim) -> Vec<Spec> {
    let blur = |x: &Tensor| {
        x.shape()
            .dims()
            .unwrap()
            .iter()
            .enumerate()
            .map(|(axis, &known)| if axis < count { dim } else { known })
            .collect::<Shape>()
    };
    x.iter().map(|x| Spec::new(x.dtype(), blur(x))).collect()
}

fn traced_gradients(rt: &Runtime, case: &Case, specs: &[Spec]) -> Graph {
    trace(rt, specs, |x| gradients(rt, x, || objective(rt, case, x)))
}

#[test]
fn gradients_match_differences_eager_and_traced() {
    let rt = cpu();
    for case in cases::all() {
        let x = inputs(&rt, &case);
        let eager = gradients(&rt, &x, || objective(&rt, &case, &x)).unwrap();
        assert_matches_differences(&rt, &case.name, &x, &eager, |x| objective(&rt, &case, x));
        let unranked = vec![Spec::new(DType::F64, Shape::Dynamic); x.len()];
        for specs in [blurred(&x, 1, Dim::Dynamic), blurred(&x, usize::MAX, Dim::Dynamic), unranked]
        {
            for (traced, eager) in
                rt.call(&traced_gradients(&rt, &case, &specs), &x).unwrap().iter().zip(&eager)
            {
                assert_eq!(traced.spec(), eager.spec(), "{}", case.name);
                assert_close(&values(traced), &values(eager), 1e-12, &case.name);
            }
        }
    }
}

#[test]
fn second_order_gradients_match_differences_or_say_they_are_not_emulated() {
    let rt = cpu();
    let mut refused = BTreeSet::new();
    for case in cases::all() {
        let x = inputs(&rt, &case);
        let steepness = |x: &[Tensor]| {
            let slopes = gradients(&rt, x, || objective(&rt, &case, x))?;
            rt.add_n(
                &slopes
                    .iter()
                    .map(|slope| rt.sum(&rt.square(slope)?, None, false))
                    .collect::<Result<Vec<_>>>()?,
            )
        };
        match gradients(&rt, &x, || steepness(&x)) {
            Err(Error::NotEmulated(what)) => drop(refused.insert(what)),
            found => assert_matches_differences(&rt, &case.name, &x, &found.unwrap(), steepness),
        }
    }
    assert_eq!(
        Vec::from_iter(refused),
        ["AvgPoolGrad", "BlockLSTMGradV2", "MaxPoolGrad", "TileGrad"]
            .map(|op| format!("the gradient of {op}"))
    );
}

#[test]
fn inference_agrees_with_the_kernel_and_never_guesses() {
    let (rt, check) = (cpu(), Runtime::new(Mode::Shapes));
    for case in cases::all() {
        let x = inputs(&rt, &case);
        let computed = (case.function)(&rt, &x).unwrap();
        let shape = computed.data().unwrap().shape();
        assert_eq!(values(&computed).len(), shape.iter().product::<usize>(), "{}", case.name);
        let infer = |specs: Vec<Spec>| {
            let x: Vec<Tensor> =
                specs.into_iter().map(|spec| check.abstract_tensor(spec)).collect();
            gradients(&check, &x, || objective(&check, &case, &x)).unwrap();
            (case.function)(&check, &x).unwrap()
        };
        assert_eq!(infer(blurred(&x, 0, Dim::Opaque)).spec(), computed.spec(), "{}", case.name);
        for specs in [
            blurred(&x, 1, Dim::Opaque),
            blurred(&x, usize::MAX, Dim::Opaque),
            vec![Spec::opaque(); x.len()],
        ] {
            let inferred = infer(specs);
            assert!(
                inferred.shape().merge(computed.shape()).is_some()
                    && !inferred.shape().has_dynamic(),
                "{}: {inferred:?}",
                case.name
            );
        }
    }
}

#[test]
fn empty_batches_never_panic() {
    let rt = cpu();
    for case in cases::all() {
        for axis in 0..4 {
            let emptied = |shape: &Vec<usize>| {
                shape
                    .iter()
                    .enumerate()
                    .map(|(at, &n)| if at == axis { 0 } else { n })
                    .collect::<Vec<_>>()
            };
            for changed in [1, case.shapes.len()] {
                let mut x = inputs(&rt, &case);
                (0..changed).for_each(|index| {
                    x[index] = scattered(&rt, &emptied(&case.shapes[index]), index)
                });
                for (slope, x) in gradients(&rt, &x, || objective(&rt, &case, &x))
                    .unwrap_or_default()
                    .iter()
                    .zip(&x)
                {
                    assert_eq!(
                        (slope.spec(), values(slope).len()),
                        (x.spec(), values(x).len()),
                        "{}",
                        case.name
                    );
                }
            }
        }
    }
}

/// Reads op names from the source, so that a new op fails here until it has a case or a reason.
#[test]
fn every_op_has_a_case() {
    let no_gradient = "ArgMax ArgMin TopKV2 OneHot Range Where Shape Assert StringLength StringToNumber StopGradient XlaReplicaId RandomUniform RandomUniformInt RandomStandardNormal TruncatedNormal";
    let tested_in_autodiff = "If While TPUReplicate TensorListResize";
    let mut covered: BTreeSet<String> =
        no_gradient.split(' ').chain(tested_in_autodiff.split(' ')).map(String::from).collect();
    let rt = cpu();
    for case in cases::all() {
        let graph = traced_gradients(&rt, &case, &blurred(&inputs(&rt, &case), 1, Dim::Dynamic));
        covered.extend(graph.nodes().iter().map(|node| node.op_name().to_owned()));
    }
    let mut declared = BTreeSet::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/ops")).unwrap() {
        for after in std::fs::read_to_string(file.unwrap().path())
            .unwrap()
            .split("fn name(&self) -> &str {")
            .skip(1)
        {
            declared.extend(
                after.split("fn ").next().unwrap().split('"').skip(1).step_by(2).map(String::from),
            );
        }
    }
    assert!(declared.contains("Conv2D"));
    assert_eq!(Vec::from_iter(declared.difference(&covered)), Vec::<&String>::new());
}
