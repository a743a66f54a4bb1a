//! Drives the engine through its public interface.

// Each test file uses some of these.
#![allow(dead_code)]

use std::{cell::RefCell, fs, path::Path, rc::Rc};

use tpulab_engine::{
    Figure, FileReport, Finding, Progress, Record, RunError, Settings, Severity, World,
};

#[derive(Default)]
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub epoch_losses: Vec<f64>,
    pub figures: Vec<Figure>,
    pub error: Option<RunError>,
    pub record: Record,
}

#[derive(Default)]
struct Recorder(RefCell<Outcome>);

impl World for Recorder {
    fn stdout(&self, text: &str) {
        self.0.borrow_mut().stdout.push_str(text);
    }

    fn stderr(&self, text: &str) {
        self.0.borrow_mut().stderr.push_str(text);
    }

    fn now(&self) -> f64 {
        0.0
    }

    fn figure(&self, figure: &Figure) {
        self.0.borrow_mut().figures.push(figure.clone());
    }

    fn progress(&self, progress: &Progress) {
        self.0.borrow_mut().epoch_losses.extend(progress.ends_epoch.then_some(progress.loss));
    }
}

/// From the words of a `# tpulab:` comment.
pub fn settings(words: &str) -> Settings {
    tpulab_target::directive::settings([format!("# tpulab: {words}").as_str()]).unwrap()
}

pub fn check_on(source: &str, settings: &Settings) -> FileReport {
    tpulab_engine::check("case.py", source, settings).unwrap()
}

pub fn check(source: &str) -> FileReport {
    check_on(source, &Settings::default())
}

pub fn run_on(source: &str, settings: &Settings) -> Outcome {
    let recorder = Rc::new(Recorder::default());
    let report =
        pollster::block_on(tpulab_engine::run("case.py", source, settings, recorder.clone()));
    let report = report.unwrap();
    Outcome { error: report.error, record: report.record, ..recorder.0.take() }
}

pub fn run(source: &str) -> Outcome {
    run_on(source, &Settings::default())
}

pub fn exists(path: &str) -> bool {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path).exists()
}

pub fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).unwrap()
}

/// The names and texts of a folder's Python files.
pub fn programs(folder: &str) -> Vec<(String, String)> {
    let entries =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)).unwrap();
    let mut names: Vec<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(".py"));
    names.sort();
    assert!(!names.is_empty(), "{folder} has no programs");
    names
        .into_iter()
        .map(|name| (read(&format!("{folder}/{name}")), name))
        .map(|(text, name)| (name, text))
        .collect()
}

pub fn of_rule<'a>(report: &'a FileReport, rule: &str) -> Option<&'a Finding> {
    report.findings.iter().find(|finding| finding.rule == rule)
}

pub fn errors(report: &FileReport) -> Vec<&str> {
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    errors.map(|finding| finding.rule.as_str()).collect()
}

/// Fails with all of the complaints at once.
pub fn assert_none(complaints: impl IntoIterator<Item = String>) {
    let complaints: Vec<String> = complaints.into_iter().collect();
    assert!(complaints.is_empty(), "\n{}\n", complaints.join("\n"));
}
