//! What is done with each kind of input.

use std::rc::Rc;

use tpulab_classroom::{Class, Gradebook, Outcome};
use tpulab_engine::{Limits, Settings, World, apply_fix, check, explain_log, hover, run_trial};
use tpulab_exercise::Exercise;

use crate::seeds;

pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    pub feed: fn(&[u8]),
}

pub static TARGETS: &[Target] = &[
    Target { name: "source", seeds: seeds::programs, feed: source },
    Target { name: "notebook", seeds: seeds::notebooks, feed: notebook },
    Target { name: "log", seeds: seeds::logs, feed: log },
    Target { name: "exercise", seeds: seeds::exercises, feed: exercise },
    Target { name: "hand-in", seeds: seeds::hand_ins, feed: hand_in },
];

struct Nowhere;

impl World for Nowhere {
    fn stdout(&self, _: &str) {}

    fn stderr(&self, _: &str) {}

    fn now(&self) -> f64 {
        0.0
    }
}

/// Every fix that is offered must also fit.
fn check_and_fix(path: &str, text: &str) {
    let settings = Settings::default();
    for finding in check(path, text, &settings).into_iter().flat_map(|report| report.findings) {
        if let Some(fix) = &finding.fix {
            apply_fix(path, text, fix).expect("an offered fix fits");
            hover(path, text, &settings, finding.location.line, finding.location.column);
        }
    }
}

fn source(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    check_and_fix("main.py", &text);
    // Tighter still, for more inputs a second.
    let (mut limits, settings) = (Limits::EXERCISE, Settings::default());
    (limits.python_steps, limits.array_fuel) = (200_000, 10_000_000);
    let _ =
        pollster::block_on(run_trial("main.py", &text, &settings, "", limits, Rc::new(Nowhere)));
}

fn notebook(bytes: &[u8]) {
    check_and_fix("main.ipynb", &String::from_utf8_lossy(bytes));
}

fn log(bytes: &[u8]) {
    explain_log(&String::from_utf8_lossy(bytes));
}

/// The students' copy must be the same exercise, without its solutions.
fn exercise(bytes: &[u8]) {
    let Ok(exercise) = Exercise::read(&String::from_utf8_lossy(bytes)) else { return };
    let copy = Exercise::read(&exercise.students_copy()).expect("a students' copy reads");
    assert_eq!(copy.version, exercise.version);
    assert!(copy.lacks_solutions());
}

/// The first line gives the file's path. The programs are left to the other targets.
fn hand_in(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |byte| *byte == b'\n');
    let path = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let entries = tpulab_classroom::open(&path, parts.next().unwrap_or_default());
    let exercise = Exercise::read(include_str!("../../tests/formats/exercise-v1.md")).unwrap();
    let class = Class::gather(&exercise, entries);
    let outcomes = Vec::from_iter(class.jobs.iter().map(|_| Outcome::Stopped));
    let gradebook = Gradebook::new(class, &outcomes);
    gradebook.csv();
    gradebook.students.iter().for_each(|row| drop(gradebook.gradescope(row)));
}
