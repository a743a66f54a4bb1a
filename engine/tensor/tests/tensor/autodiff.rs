//! What tapes watch and record, and TensorFlow's choices at kinks.

use tpulab_tensor::*;

use crate::fixtures::*;

#[test]
fn kinks_follow_tensorflow() {
    let rt = cpu();
    let slope = |at: &[f64], function: &dyn Fn(&Tensor) -> Result<Tensor>| {
        let x = [floats(&rt, at)];
        values(&slopes(&rt, &x, || function(&x[0])).unwrap().remove(0).unwrap())
    };
    let (zero, one) = (rt.scalar(DType::F32, 0.0), rt.scalar(DType::F32, 1.0));
    assert_eq!(slope(&[-1., 0., 1.], &|x| rt.relu(x)), [0., 0., 1.]);
    assert_eq!(slope(&[-1., 0., 1.], &|x| rt.maximum(x, &zero)), [0., 1., 1.]);
    assert_eq!(slope(&[-2., 0., 2.], &|x| rt.abs(x)), [-1., 0., 1.]);
    assert_eq!(slope(&[3., 1., 3.], &|x| rt.max(x, None, false)), [0.5, 0., 0.5]);
    assert_eq!(slope(&[-0.5, 0., 1., 1.5], &|x| rt.clip(x, &zero, &one)), [0., 1., 1., 0.]);
    assert_eq!(slope(&[0., 4.], &|x| rt.sqrt(x)), [f64::INFINITY, 0.25]);
    assert_eq!(slope(&[0., 2., 3.], &|x| rt.prod(x, None, false)), [6., 0., 0.]);
    assert_eq!(slope(&[3.], &|x| rt.square(&rt.cast(x, DType::BF16)?)), [6.]);
    assert_eq!(slope(&[3.], &|x| rt.mul(x, &rt.stop_gradient(x)?)), [3.]);
    assert!(slope(&[0.], &|x| rt.select(&rt.greater(x, &zero)?, &rt.log(x)?, &zero))[0].is_nan());
}

#[test]
fn trainable_variables_are_watched_through_a_call() {
    let rt = cpu();
    let [trained, frozen, unused] =
        [true, false, true].map(|trainable| rt.variable(&floats(&rt, &[3.]), trainable).unwrap());
    let graph = trace(&rt, &[], |_| {
        Ok(vec![rt.mul(&rt.square(&rt.read(&trained)?)?, &rt.read(&frozen)?)?])
    });
    let tape = Tape::default();
    rt.start_recording(&tape);
    let targets = rt.call(&graph, &[]).unwrap();
    rt.stop_recording(&tape);
    let found =
        tape.gradient(&rt, &targets, &[&trained, &frozen, &unused].map(Source::from)).unwrap();
    assert_eq!(
        found.iter().map(|slope| slope.as_ref().map(values)).collect::<Vec<_>>(),
        [Some(vec![18.]), None, None]
    );
    assert_eq!(tape.watched_variables().len(), 1);
}

#[test]
fn suspended_and_integer_paths_are_unconnected() {
    let rt = cpu();
    let x = [floats(&rt, &[2.])];
    let suspended = slopes(&rt, &x, || {
        let _eager = rt.eagerly();
        rt.square(&x[0])
    });
    let rounded = slopes(&rt, &x, || rt.cast(&rt.cast(&x[0], DType::I32)?, DType::F32));
    assert!(suspended.unwrap()[0].is_none() && rounded.unwrap()[0].is_none());
}

#[test]
fn a_gradient_through_replicas_stops_a_run_but_not_a_check() {
    for mode in [Mode::Cpu, Mode::Shapes] {
        let rt = Runtime::new(mode);
        let weight = rt.variable(&floats(&rt, &[3.]), true).unwrap();
        let read = trace(&rt, &[], |_| Ok(vec![rt.read(&weight)?]));
        let tape = Tape::default();
        rt.start_recording(&tape);
        let target = rt.replicate(&read, vec![vec![]]).unwrap().remove(0);
        match (mode, tape.gradient(&rt, &target, &[(&weight).into()])) {
            (Mode::Cpu, found) => assert!(matches!(found, Err(Error::NotEmulated(_)))),
            (Mode::Shapes, found) => {
                assert_eq!(found.unwrap()[0].as_ref().unwrap().spec(), weight.spec())
            }
        }
    }
}

#[test]
fn a_gradient_follows_the_laps_that_a_loop_took() {
    let rt = Runtime::new(Mode::Cpu);
    let weight = rt.variable(&floats(&rt, &[3.]), true).unwrap();
    let is_small = trace(&rt, &[spec(&[1])], |x| Ok(vec![rt.less(&x[0], &floats(&rt, &[20.]))?]));
    let body = trace(&rt, &[spec(&[1])], |x| Ok(vec![rt.mul(&x[0], &rt.read(&weight)?)?]));
    let tape = Tape::default();
    rt.start_recording(&tape);
    let cube = rt.while_loop(&is_small, &body, &[floats(&rt, &[1.])]).unwrap();
    let slope = tape.gradient(&rt, &cube, &[(&weight).into()]).unwrap().remove(0).unwrap();
    assert_eq!(slope.data().unwrap().to_f64_vec().unwrap(), [27.]);
}

#[test]
fn a_list_that_grows_passes_gradients_to_its_items() {
    let rt = cpu();
    let x = [floats(&rt, &[1., 2.]), floats(&rt, &[3., 4.])];
    let squares = || {
        let list = rt.reshape(&x[0], &rt.index_vector(&[1, 2])?)?;
        rt.square(&rt.list_with(&list, &rt.scalar(DType::I32, 2.0), &x[1], true)?)
    };
    let found: Vec<_> = slopes(&rt, &x, squares).unwrap().iter().flatten().map(values).collect();
    assert_eq!(found, [[2., 4.], [6., 8.]]);
}
