//! A check and a run for a grader. The run is on the CPU, under tighter limits, and is followed by
//! the grader's own code.

use std::{collections::BTreeSet, rc::Rc};

use tpulab_python::Vm;
use tpulab_report::{Finding, RunReport, World};
use tpulab_target::Settings;
use tpulab_tensorflow::Training;

use crate::{Alone, InputError, document::Document, program::Program, sources::Sources};

/// The `cell` of every place in a trial's epilogue.
pub const EPILOGUE_CELL: u32 = u32::MAX;

/// What a run may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    pub python_steps: u64,
    /// One unit is about one element touched, or 64 multiply-adds.
    pub array_fuel: u64,
    pub array_bytes: u64,
    /// Of everything together, arrays included.
    pub memory_bytes: u64,
}

impl Limits {
    /// Room for a small model, while an endless loop ends in seconds.
    pub const EXERCISE: Limits = Limits {
        python_steps: 4_000_000,
        array_fuel: 1_000_000_000,
        array_bytes: 256 << 20,
        memory_bytes: 384 << 20,
    };

    pub(crate) fn impose(&self, vm: &Vm) {
        vm.set_step_limit(self.python_steps);
        let runtime = tpulab_numpy::runtime(vm);
        runtime.budget().set_fuel_limit(self.array_fuel);
        runtime.budget().set_byte_limit(self.array_bytes);
    }
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TrialReport {
    pub run: RunReport,
    /// The program ended itself, as with `sys.exit()`, before the end of the epilogue.
    pub has_exited: bool,
    /// The run ended with an exception, after the program itself had finished.
    pub raised_in_epilogue: bool,
    /// The rules whose exceptions were raised, and did not end the run.
    pub caught: BTreeSet<&'static str>,
    pub trainings: Vec<Training>,
}

/// The findings of [`check`](crate::check) without fixes, and with those that a comment silences.
pub fn all_findings(
    path: &str,
    source: &str,
    settings: &Settings,
) -> Result<Vec<Finding>, InputError> {
    let document = Document::read(path, source)?;
    let sources = Sources::of(&document, &Alone);
    let program = Program::new(&document, &sources, settings, &Alone)?;
    Ok(Program { heeds_ignores: false, ..program }.check(path).report.findings)
}

/// As [`run`](crate::run), and then runs `epilogue` in the program's namespace.
pub async fn run_trial(
    path: &str,
    source: &str,
    settings: &Settings,
    epilogue: &str,
    limits: Limits,
    world: Rc<dyn World>,
) -> Result<TrialReport, InputError> {
    let mut document = Document::read(path, source)?;
    document.parts.push((Some(EPILOGUE_CELL), epilogue.into()));
    let sources = Sources::of(&document, &Alone);
    let program = Program::new(&document, &sources, settings, &Alone)?;
    Ok(Program { limits: Some(limits), ..program }.run(path, world).await)
}
