//! The project's own samples, from which mutations start.

use std::{fs, path::Path};

use serde_json::{Value, json};

/// The files of one of the project's folders whose names hold `part`, in order of name.
pub fn files(folder: &str, part: &str) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.file_name().unwrap().to_string_lossy().contains(part));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

pub fn programs() -> Vec<Vec<u8>> {
    let folders = ["tests/cases/rules", "tests/cases/rewrites", "tests/conformance"];
    folders.iter().flat_map(|folder| files(folder, ".py")).collect()
}

pub fn logs() -> Vec<Vec<u8>> {
    let cases = files("tests/cases", "logs.jsonl").concat();
    let cases = serde_json::Deserializer::from_slice(&cases).into_iter::<Value>();
    cases.map(|case| case.unwrap()["log"].as_str().unwrap().into()).collect()
}

/// A rule's case with a cell for each paragraph, and a log as its saved output.
pub fn notebooks() -> Vec<Vec<u8>> {
    let programs = files("tests/cases/rules", ".bad.py");
    let notebooks = programs.iter().zip(logs()).map(|(program, log)| {
        let (program, log) = (String::from_utf8_lossy(program), String::from_utf8_lossy(&log));
        let output = json!({"output_type": "error", "ename": "E", "evalue": "", "traceback": [log]});
        let cells = program.split("\n\n").zip(1..).map(|(code, count): (_, u32)| {
            let source = Vec::from_iter(code.split_inclusive('\n'));
            let outputs = Vec::from_iter((count == 2).then_some(&output));
            json!({"cell_type": "code", "execution_count": count, "source": source, "outputs": outputs})
        });
        let metadata = json!({"accelerator": "TPU", "colab": {}});
        json!({"nbformat": 4, "metadata": metadata, "cells": Vec::from_iter(cells)})
    });
    notebooks.map(|notebook| serde_json::to_vec_pretty(&notebook).unwrap()).collect()
}

pub fn exercises() -> Vec<Vec<u8>> {
    [files("tests/formats", "exercise-"), files("content/lessons", ".md")].concat()
}
