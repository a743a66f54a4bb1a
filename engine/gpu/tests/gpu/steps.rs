//! What holds over many steps: variables, random numbers, fuel, errors and refusals.

use tpulab_report::Backend;
use tpulab_tensor::{Array, DType, Result, Runtime, Tape, Tensor};

use crate::rig::{Rig, normal, weight};

/// Momentum descent on an embedding of five rows, with noise and a count of steps.
fn descend(rt: &Runtime, rows: &Tensor) -> Result<Vec<Tensor>> {
    let table = rt.variable(&normal(rt, &[5, 7])?, true)?;
    let velocity = rt.variable(&rt.constant(Array::zeros(DType::F32, &[5, 7])), false)?;
    let count = rt.variable(&rt.scalar(DType::I64, 0.0), false)?;
    let tape = Tape::default();
    rt.start_recording(&tape);
    let x = rt.matmul(&rt.gather(&rt.read(&table)?, rows, 0)?, &weight(rt, &[7, 3])?)?;
    let noise = rt.random_uniform(&rt.shape(&x, DType::I32)?, DType::F32)?;
    let loss = rt.mean(&rt.square(&rt.mul(&x, &noise)?)?, None, false)?;
    rt.stop_recording(&tape);
    let scaled = |x: &Tensor, factor| rt.mul(x, &rt.scalar(DType::F32, factor));
    for slope in
        tape.gradient(rt, std::slice::from_ref(&loss), &[(&table).into()])?.iter().flatten()
    {
        let earlier = rt.read(&velocity)?;
        rt.assign(&velocity, &rt.add(&scaled(&earlier, 0.5)?, slope)?)?;
        rt.assign_sub(&table, &scaled(&earlier, 0.05)?)?;
    }
    rt.assign_add(&count, &rt.scalar(DType::I64, 1.0))?;
    Ok(vec![loss, rt.read(&count)?])
}

#[test]
fn steps_agree_and_cost_the_same_fuel() {
    let rig = Rig::new();
    let mut batches: Vec<&[i64]> = vec![&[0, 3, 3, 4]; 19];
    batches.extend([&[1, 2][..], &[4, 2, 1, 0]]);
    let [gpu, cpu] = rig.compare(0, &descend, &batches);
    assert_eq!(gpu.fuel, cpu.fuel);
    let work = rig.report().gpu;
    assert_eq!([work.steps, work.submissions, work.read_backs], [21, 21, 5]);
}

#[test]
fn a_long_run_brings_the_variables_back_on_the_way() {
    let rig = Rig::new();
    rig.compare(0, &descend, &[&[0, 1][..]; 300]);
    assert_eq!(rig.report().gpu.steps, 300);
}

#[test]
fn an_index_out_of_range_fails_at_its_step_with_the_earlier_ones_done() {
    let rig = Rig::new();
    let mut batches: Vec<&[i64]> = vec![&[0, 1]; 14];
    batches[10] = &[0, 5];
    let [gpu, _] = rig.compare(0, &descend, &batches);
    assert_eq!(gpu.results.iter().position(Result::is_err), Some(10));
    assert_eq!(*rig.log.0.borrow(), "");
}

#[test]
fn batches_of_ever_new_shapes_move_to_the_cpu() {
    let rig = Rig::new();
    let batches: Vec<&[i64]> = (2..12).map(|rows| &[1; 12][..rows]).collect();
    rig.compare(0, &descend, &batches);
    assert_eq!((rig.report().backend, rig.report().gpu.steps), (Backend::Cpu, 8));
    assert!(rig.log.0.borrow().contains("more than 8 shapes"));
}

#[test]
fn an_op_without_a_kernel_is_named_once() {
    let rig = Rig::new();
    rig.compare(
        0,
        &|rt, _| Ok(vec![rt.cumsum(&weight(rt, &[4])?, 0, false, false)?]),
        &[&[0], &[0]],
    );
    let message = "tpulab: training on the CPU, because the op Cumsum has no GPU kernel\n";
    assert_eq!(*rig.log.0.borrow(), message);
}
