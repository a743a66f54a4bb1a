//! `time` and `timeit`. Sleeping moves the clock on without waiting.

use std::cell::Cell;

use tpulab_python::{
    Args, Member, ModuleDef, Res, Source, Value, Vm, composed, function, value_error,
};

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "time",
    members: &[&[
        function!("time()", |vm, _| now(vm).map(Value::from)),
        function!("time_ns()", |vm, _| Value::truncated(now(vm)? * 1e9)),
        Member::Alias("perf_counter", "time"),
        Member::Alias("monotonic", "time"),
        Member::Alias("perf_counter_ns", "time_ns"),
        function!("sleep(seconds)", sleep),
        Member::run_only(&[function!("process_time()", |vm, _| Ok(vm.now().into()))]),
        Member::run_only(crate::dates::TIME),
    ]],
};

static TIMING: Source = Source(include_str!("composed/timeit.py"));

pub(crate) static TIMEIT: ModuleDef =
    ModuleDef { name: "timeit", members: &[&[composed!(TIMING)]] };

/// Only a run reads it, so it need not roll back.
#[derive(Default)]
struct Slept(Cell<f64>);

pub(crate) fn now(vm: &Vm) -> Res<f64> {
    crate::only_in_run(vm).map(|()| vm.now() + vm.extension(Slept::default).0.get())
}

fn sleep(vm: &Vm, args: &Args) -> Res<Value> {
    let seconds: f64 = args[0].to()?;
    if seconds < 0.0 || seconds.is_nan() {
        return Err(value_error("sleep length must be non-negative"));
    }
    vm.extension(Slept::default).0.update(|slept| slept + seconds);
    Ok(Value::None)
}
