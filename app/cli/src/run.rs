//! `tpulab run`.

use std::{
    io::{self, Write},
    process,
    rc::Rc,
    time::{SystemTime, UNIX_EPOCH},
};

use anyhow::{Context, Result, ensure};
use tpulab_engine::{BackendChoice, Figure, RunErrorKind, World};
use tpulab_gpu::Gpu;

use crate::{
    Status,
    arguments::{Backend, RunArguments},
    figures::Figures,
    input,
    project::Folder,
    pyproject::Pyprojects,
    terminal,
};

struct Streams {
    data: Vec<(String, Rc<[u8]>)>,
    figures: Figures,
}

impl World for Streams {
    fn stdout(&self, text: &str) {
        let mut stdout = io::stdout();
        let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
        if written.is_err() {
            // Nobody can see the rest of the output, so there is no point in computing it.
            let failure = terminal::report_failure(written).err();
            process::exit(
                failure.map_or(Status::Success, |error| terminal::complain(&error)) as i32
            );
        }
    }

    fn stderr(&self, text: &str) {
        terminal::log(text);
    }

    fn files(&self) -> Vec<(String, Rc<[u8]>)> {
        self.data.clone()
    }

    fn figure(&self, figure: &Figure) {
        self.figures.keep(figure);
    }

    fn now(&self) -> f64 {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
    }
}

pub fn run(arguments: &RunArguments) -> Result<Status> {
    let program = input::read(&arguments.path)?;
    ensure!(!input::is_markdown(&arguments.path), "a Markdown file can be checked, but not run");
    if let Some(objection) = program.objection() {
        terminal::log(&format!("tpulab: {objection}\n"));
    }
    let settings = arguments.target.settings();
    let pyproject = Pyprojects::default().nearest(&arguments.path)?;
    let project = Folder::around(&arguments.path, &pyproject);
    let (path, source) = (&program.path, &program.source);
    let figures = Figures::new(arguments.figures.clone())?;
    let world = Rc::new(Streams { data: input::read_data(&arguments.data)?, figures });
    let choice = match arguments.backend {
        Backend::Auto => BackendChoice::Auto,
        Backend::Cpu => BackendChoice::Cpu,
        Backend::Gpu => BackendChoice::Gpu,
    };
    let gpu = Rc::new(Gpu::new(choice, world.clone()));
    let run = tpulab_engine::run_on(Some(gpu.clone()), &project, path, source, &settings, world);
    let report = pollster::block_on(run).with_context(|| program.path.clone())?;
    // A choice by hand that never reached the GPU has already been explained.
    if let Some(trained) =
        gpu.report().filter(|it| choice == BackendChoice::Auto || it.gpu.steps > 0)
    {
        let (name, reason) = (trained.backend.name(), &trained.reason);
        let work = trained.gpu.per_step().map(|work| format!("; the GPU took {work}"));
        let work = work.unwrap_or_default();
        terminal::log(&format!("tpulab: trained on the {name}, because {reason}{work}\n"));
    }
    let Some(error) = report.error else { return Ok(Status::Success) };
    terminal::log(&format!("{}\n", error.traceback.trim_end()));
    if let Some(rule) = error.rule {
        terminal::log(&format!("\nhelp: for the cause and the fix, run `tpulab explain {rule}`\n"));
    }
    Ok(if error.kind == RunErrorKind::Raised { Status::Failed } else { Status::NotEmulated })
}
