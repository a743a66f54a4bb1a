//! Small programs, and short ways to check and run them.

use std::{cell::RefCell, rc::Rc};

use serde_json::{Value, json};
use tpulab_engine::{FileReport, Project, ProjectFile, RunError, Settings, World, check, run_in};

/// A line that fails on every target.
pub const BAD_CAST: &str = "tf.cast(tf.constant(['1']), tf.float32)";
pub const SET_UP: &str = "\
import tensorflow as tf
resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu='local')
tf.config.experimental_connect_to_cluster(resolver)
tf.tpu.experimental.initialize_tpu_system(resolver)
strategy = tf.distribute.TPUStrategy(resolver)
";
pub const MODEL: &str = "tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Dense(1)])";

pub fn code_cell(source: &str) -> Value {
    let lines: Vec<&str> = source.split_inclusive('\n').collect();
    json!({"cell_type": "code", "source": lines, "outputs": [], "execution_count": null})
}

pub fn notebook_of(cells: &[Value], metadata: Value) -> String {
    format!("{:#}", json!({"nbformat": 4, "cells": cells, "metadata": metadata}))
}

pub fn notebook(cells: &[&str]) -> String {
    notebook_of(&cells.iter().map(|source| code_cell(source)).collect::<Vec<_>>(), json!({}))
}

pub fn settings(stated: Value) -> Settings {
    serde_json::from_value(stated).unwrap()
}

pub fn check_script(source: &str) -> FileReport {
    check("a.py", source, &Settings::default()).unwrap()
}

pub fn check_notebook(source: &str) -> FileReport {
    check("a.ipynb", source, &Settings::default()).unwrap()
}

/// Each finding's rule, cell and line.
pub fn places(report: &FileReport) -> Vec<(&str, Option<u32>, u32)> {
    report.findings.iter().map(|it| (&*it.rule, it.location.cell, it.location.line)).collect()
}

pub struct Files<'a>(pub &'a [(&'a str, &'a str)]);

impl Project for Files<'_> {
    fn settings(&self) -> Settings {
        Settings::default()
    }

    fn file(&self, path: &str) -> Option<ProjectFile> {
        let (_, source) = self.0.iter().find(|(name, _)| *name == path)?;
        Some(ProjectFile { path: path.into(), source: source.to_string() })
    }
}

#[derive(Default)]
pub struct Printed(RefCell<String>);

impl World for Printed {
    fn stdout(&self, text: &str) {
        self.0.borrow_mut().push_str(text);
    }

    fn stderr(&self, _: &str) {}

    fn now(&self) -> f64 {
        0.0
    }
}

pub fn run(files: &[(&str, &str)], path: &str, source: &str) -> (String, Option<RunError>) {
    let (printed, settings) = (Rc::new(Printed::default()), Settings::default());
    let report =
        pollster::block_on(run_in(&Files(files), path, source, &settings, printed.clone()));
    (printed.0.take(), report.unwrap().error)
}
