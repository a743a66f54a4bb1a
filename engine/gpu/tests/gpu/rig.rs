//! Traces one step twice, and runs it on each backend.

use std::{cell::RefCell, rc::Rc};

use pollster::block_on;
use tpulab_gpu::Gpu;
use tpulab_report::{Backend, BackendChoice, BackendReport, World};
use tpulab_tensor::{
    Accelerator, Array, DType, Dim, Graph, Mode, Result, Runtime, Spec, StepResult, Tensor,
};

#[derive(Default)]
pub struct Log(pub RefCell<String>);

impl World for Log {
    fn stdout(&self, _: &str) {}

    fn stderr(&self, text: &str) {
        self.0.borrow_mut().push_str(text);
    }

    fn now(&self) -> f64 {
        0.0
    }
}

pub fn normal(rt: &Runtime, shape: &[usize]) -> Result<Tensor> {
    let (_eager, shape) = (rt.eagerly(), shape.iter().map(|&n| n as i64).collect::<Vec<_>>());
    rt.random_normal(&rt.index_vector(&shape)?, DType::F32)
}

/// The value of a new variable, which puts whatever uses it on the device.
pub fn weight_of(rt: &Runtime, initial: &Tensor) -> Result<Tensor> {
    rt.read(&rt.variable(initial, true)?)
}

pub fn weight(rt: &Runtime, shape: &[usize]) -> Result<Tensor> {
    weight_of(rt, &normal(rt, shape)?)
}

pub fn labels(rt: &Runtime, classes: &[i64]) -> Result<Tensor> {
    Ok(rt.constant(Array::from_i64(DType::I32, &[classes.len()], classes.to_vec())?))
}

/// Makes a step's outputs from its batch, which is a vector of labels.
pub type Body<'a> = &'a dyn Fn(&Runtime, &Tensor) -> Result<Vec<Tensor>>;

pub struct Outcome {
    pub results: Vec<StepResult>,
    pub variables: Vec<Array>,
    pub fuel: u64,
}

fn trace(seed: u64, body: Body) -> Result<(Runtime, Graph)> {
    let rt = Runtime::new(Mode::Cpu);
    rt.set_seed(seed);
    rt.begin_trace();
    let outputs = body(&rt, &rt.placeholder(Spec::new(DType::I32, vec![Dim::Dynamic]))?)?;
    let graph = rt.end_trace(&outputs)?;
    Ok((rt, graph))
}

fn run(gpu: Option<&Gpu>, seed: u64, body: Body, batches: &[&[i64]]) -> Outcome {
    let (rt, graph) = trace(seed, body).unwrap();
    let collect = || gpu.map(|gpu| block_on(gpu.collect(&rt, true))).unwrap_or_default();
    let mut results = Vec::new();
    for classes in batches {
        let batch = [labels(&rt, classes).unwrap()];
        if !gpu.is_some_and(|gpu| block_on(gpu.submit(&rt, &graph, &batch))) {
            results.extend(collect());
            if !results.iter().any(Result::is_err) {
                results.push(rt.call(&graph, &batch));
            }
        }
    }
    results.extend(collect());
    let variables = graph.variables().iter().filter_map(|variable| variable.value()).collect();
    Outcome { results, variables, fuel: rt.budget().fuel_used() }
}

fn assert_close(found: &Array, expected: &Array, tolerance: f64, what: &str) {
    assert_eq!(found.spec(), expected.spec(), "{what}");
    let [found, expected] = [found, expected].map(|array| array.to_f64_vec().unwrap());
    let scale = expected.iter().filter(|x| x.is_finite()).fold(1.0, |most, x| x.abs().max(most));
    for (at, (a, b)) in found.iter().zip(&expected).enumerate() {
        let agrees = a == b || (a.is_nan() && b.is_nan()) || (a - b).abs() <= tolerance * scale;
        assert!(agrees, "{what}, element {at}: {a} on the GPU, {b} on the CPU");
    }
}

pub struct Rig {
    gpu: Gpu,
    pub log: Rc<Log>,
    /// Relative to a tensor's largest element.
    pub tolerance: f64,
}

impl Rig {
    pub fn new() -> Rig {
        let log = Rc::new(Log::default());
        Rig { gpu: Gpu::new(BackendChoice::Gpu, log.clone()), log, tolerance: 2e-5 }
    }

    pub fn report(&self) -> BackendReport {
        self.gpu.report().unwrap()
    }

    /// Asserts that results and variables agree, and gives the outcomes of the GPU and the CPU.
    pub fn compare(&self, seed: u64, body: Body, batches: &[&[i64]]) -> [Outcome; 2] {
        let [gpu, cpu] = [Some(&self.gpu), None].map(|gpu| run(gpu, seed, body, batches));
        assert_eq!(gpu.results.len(), cpu.results.len());
        for (found, expected) in gpu.results.iter().zip(&cpu.results) {
            assert_eq!(found.as_ref().err(), expected.as_ref().err());
            for (at, (a, b)) in found.iter().flatten().zip(expected.iter().flatten()).enumerate() {
                let what = format!("seed {seed}, output {at}");
                assert_close(a.data().unwrap(), b.data().unwrap(), self.tolerance, &what);
            }
        }
        for (at, (a, b)) in gpu.variables.iter().zip(&cpu.variables).enumerate() {
            assert_close(a, b, self.tolerance, &format!("seed {seed}, variable {at}"));
        }
        [gpu, cpu]
    }

    /// Compares one step for each seed, all of which must run on the GPU.
    pub fn for_seeds(&self, seeds: u64, body: &dyn Fn(&Runtime) -> Result<Vec<Tensor>>) {
        for seed in 0..seeds {
            self.compare(seed, &|rt, _| body(rt), &[&[0]]);
            assert_eq!(self.report().backend, Backend::Gpu, "{}", self.report().reason);
        }
    }
}
