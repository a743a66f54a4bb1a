//! The project's own samples, from which mutations start.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
};

use serde_json::{Value, json};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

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

/// Each has its path as its first line.
pub fn hand_ins() -> Vec<Vec<u8>> {
    let hand_in = files("tests/formats", "hand-in-").remove(0);
    let mut all = vec![
        ("ada.json", hand_in.clone()),
        ("lovelaceada_LATE_4711_98765_main.py", b"# task: model\nprint(1)\n".to_vec()),
        ("Ada Lovelace_4711_assignsubmission_file/model.ipynb", notebooks().remove(0)),
        ("Lab 1_ada_attempt_2026-03-01-14-05-09_hand-in.json", hand_in),
    ];
    for (path, method) in
        [("a.zip", CompressionMethod::Stored), ("b.zip", CompressionMethod::Deflated)]
    {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &all {
            zip.start_file(*name, SimpleFileOptions::default().compression_method(method)).unwrap();
            zip.write_all(bytes).unwrap();
        }
        all.push((path, zip.finish().unwrap().into_inner()));
    }
    all.into_iter().map(|(path, bytes)| [path.as_bytes(), b"\n", &bytes].concat()).collect()
}
