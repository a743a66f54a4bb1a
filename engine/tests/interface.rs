//! The released API, as a program that uses all of it. If this stops compiling, so may others'.
//! Add to it; never change a line.

use std::rc::Rc;

use pollster::block_on;
use tpulab_engine::*;

/// Names a struct's fields with their types.
macro_rules! fields {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {
        $($(const _: fn(&$name) -> &$type = |it| &it.$field;)*)*
    };
}

fields! {
    Settings { platform: Option<Platform>, tf: Option<Version>, tpu: Option<TpuType>, env: std::collections::BTreeMap<String, String> }
    Target { platform: Platform, tf: Version, tpu: TpuType, host: Option<Host> }
    FileReport {
        path: String, target: Platform, tf: Version, tpu: TpuType, trains_on: Option<Device>,
        findings: Vec<Finding>, unfollowed: Vec<Remark>, inferred: Vec<Remark>,
        not_covered: Option<String>, decoded: Vec<Decoded>
    }
    Finding {
        rule: String, severity: Severity, message: String, path: Option<String>, location: Location,
        label: Option<String>, help: Option<String>, related: Vec<Remark>, fix: Option<Fix>
    }
    FileReport { tidied: Vec<Remark> }
    Remark { message: String, path: Option<String>, location: Location }
    Location { cell: Option<u32>, line: u32, column: u32, end_line: u32, end_column: u32 }
    Fix { message: String, edits: Vec<Edit> }
    Edit { location: Location, text: String }
    Cell { number: u32, source: String }
    Decoded { cell: u32, rule: String, text: String }
    Decoding { matches: Vec<Match>, unexplained: Option<Unexplained> }
    Match { rule: String, line: u32, text: String, is_noise: bool }
    Unexplained { line: u32, text: String }
    RulePage { rule: &'static str, severity: Severity, summary: &'static str, markdown: &'static str }
    RunReport { error: Option<RunError>, backend: Option<BackendReport>, record: Record }
    RunError {
        kind: RunErrorKind, message: String, traceback: String, line: Option<u32>,
        cell: Option<u32>, rule: Option<String>
    }
    Progress {
        training: u32, epoch: u32, step: u64, total_steps: Option<u64>, loss: f64, ends_epoch: bool,
        validation_loss: Option<f64>
    }
    Figure { svg: String, description: String }
    BackendReport { backend: Backend, reason: String, gpu: GpuWork }
    GpuWork { steps: u64, dispatches: u64, submissions: u64, read_backs: u64 }
    Record {
        devices: Vec<DeviceRecord>, strategies: Vec<StrategyRecord>, variables: Vec<VariableRecord>,
        splits: Vec<BatchSplit>, steps: Vec<StepRecord>, compilations: Vec<Compilation>,
        compilation_count: u64, findings: Vec<Finding>, is_partial: bool
    }
    Place { path: Option<String>, location: Location }
    DeviceRecord { name: String, kind: Device, replica: Option<u32>, memory_bytes: Option<u64>, place: Option<Place> }
    StrategyRecord { class: String, device: Device, replicas: u32, place: Option<Place> }
    TensorRecord { dtype: String, shape: Option<Vec<Option<u64>>> }
    VariableRecord {
        name: String, owner: String, tensor: TensorRecord, trainable: bool, scope: Option<u32>,
        device: Device, copies: u32, place: Option<Place>
    }
    BatchSplit { global: u64, per_replica: Vec<u64>, batches: u64, place: Option<Place> }
    StepRecord {
        name: String, device: Device, replicas: u32, has_global_shapes: bool,
        inputs: Vec<TensorRecord>, ops: Vec<OpRecord>, op_count: u64, gradient_sums: Vec<OpRecord>,
        runs: u64, memory: Option<MemoryEstimate>, place: Option<Place>
    }
    OpRecord { op: String, outputs: Vec<TensorRecord>, rounds_inputs: bool, place: Option<Place> }
    Compilation { step: Option<u32>, device: Device, inputs: Vec<TensorRecord>, place: Option<Place> }
    MemoryEstimate { capacity_bytes: u64, unpadded_bytes: u64, padded_bytes: u64, parts: Vec<MemoryPart> }
    MemoryPart { role: MemoryRole, tensor: TensorRecord, unpadded_bytes: u64, padded_bytes: u64, place: Option<Place> }
    Limits { python_steps: u64, array_fuel: u64, array_bytes: u64 }
    TrialReport { run: RunReport, has_exited: bool, raised_in_epilogue: bool, trainings: Vec<Training> }
    Training { device: Device, weights: u64, examples: u64 }
}

type Taken<T> = Result<T, InputError>;

const _: fn(&str, &str, &Settings) -> Taken<FileReport> = check;
const _: fn(&dyn Project, &str, &str, &Settings) -> Taken<FileReport> = check_in;
const _: fn(&str, &str, &Settings) -> Taken<Vec<Finding>> = all_findings;
const _: fn(&str, &str, &Fix) -> Taken<String> = apply_fix;
const _: fn(&str, &str, &Settings, u32, u32) -> Option<Remark> = hover;
const _: fn(&str, &Settings, u32, u32, u32) -> Option<Remark> = hover_in_cell;
const _: fn(&dyn Project, &str, &str, &Settings, Location) -> Option<Remark> = hover_in;
const _: fn(&str) -> Taken<Vec<Cell>> = notebook_cells;
const _: fn(&str) -> bool = is_notebook;
const _: fn(&str) -> Decoding = explain_log;
const _: fn(&str) -> Option<&'static RulePage> = explain;
const _: fn() -> &'static [RulePage] = rules;
const _: (u32, Limits) = (EPILOGUE_CELL, Limits::EXERCISE);
const _: [Severity; 3] = [Severity::Note, Severity::Warning, Severity::Error];
const _: [Platform; 3] = [Platform::Cpu, Platform::TpuNode, Platform::TpuVm];
const _: [TpuType; 4] = [TpuType::V2x8, TpuType::V3x8, TpuType::V5eX1, TpuType::V5eX8];
const _: [RunErrorKind; 3] = [RunErrorKind::Raised, RunErrorKind::NotEmulated, RunErrorKind::Limit];

/// It has only the methods that the traits require, so a new one must have a default.
struct Bare;

impl World for Bare {
    fn stdout(&self, _: &str) {}

    fn stderr(&self, _: &str) {}

    fn now(&self) -> f64 {
        0.0
    }
}

impl Project for Bare {
    fn settings(&self) -> Settings {
        Settings::default()
    }

    fn file(&self, path: &str) -> Option<ProjectFile> {
        (path == "own.py").then(|| ProjectFile { path: path.into(), source: "x = 0".into() })
    }
}

#[test]
fn each_way_to_run_a_program_runs_it() {
    let (path, settings, world) = ("main.py", &Settings::default(), || Rc::new(Bare));
    let reports: [Taken<RunReport>; 5] = [
        block_on(run(path, "1 / 0", settings, world())),
        block_on(run_in(&Bare, path, "from own import x\n1 / x", settings, world())),
        block_on(run_in(&AfterSetup("x = 0"), path, "1 / x", settings, world())),
        block_on(run_on(None, &Alone, path, "1 / 0", settings, world())),
        block_on(run_trial(path, "x = 0", settings, "1 / x", Limits::EXERCISE, world()))
            .map(|it| it.run),
    ];
    for report in reports {
        assert_eq!(report.unwrap().error.unwrap().message, "ZeroDivisionError: division by zero");
    }
}

#[test]
fn set_up_code_leaves_the_files_own_lines_as_they_are() {
    let (setup, settings) =
        (AfterSetup("import tensorflow as tf\n\nx = tf.constant(['1'])"), &Settings::default());
    let report = check_in(&setup, "main.py", "tf.cast(x, tf.float32)", settings).unwrap();
    let finding = &report.findings[0];
    assert_eq!((finding.path.as_deref(), finding.location.line), (None, 1));
    assert_eq!(finding.related[0].path.as_deref(), Some("<set-up>"));
}
