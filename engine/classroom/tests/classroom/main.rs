//! A class's files, taken through every step to the gradebook.

mod exports;
mod files;
mod students;
mod tasks;
mod zips;

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use tpulab_classroom::{Class, Entry, FlagKind, Gradebook, Outcome, Row, open};
use tpulab_exercise::Exercise;
use zip::{ZipWriter, write::SimpleFileOptions};

const WARM_UP: &str = include_str!("../../../../tests/exercises/warm-up.md");
const SAMPLE: &str = include_str!("../../../../tests/formats/exercise-v1.md");
const SCOPE: usize = 0;
const LABELS: usize = 1;

type File<'a> = (&'a str, Vec<u8>);

fn file(path: &str, content: impl ToString) -> File<'_> {
    (path, content.to_string().into())
}

fn warm_up() -> Exercise {
    Exercise::read(WARM_UP).unwrap()
}

fn starter(task: usize) -> String {
    warm_up().tasks().nth(task).unwrap().starter.clone()
}

fn solution(task: usize) -> String {
    warm_up().sections.iter().filter_map(|it| it.solution()).nth(task).unwrap().source.clone()
}

/// With both tasks solved.
fn hand_in(name: &str) -> Value {
    json!({
        "tpulab_hand_in": 1,
        "student": {"name": name, "id": null, "browser": null},
        "exercise": {"id": "warm-up", "version": warm_up().version},
        "time": "2026-03-01T10:00:00.000Z",
        "tasks": [
            {"id": "scope", "code": solution(SCOPE)},
            {"id": "text-labels", "code": solution(LABELS)},
        ],
    })
}

fn edited(mut hand_in: Value, changes: &[(&str, Value)]) -> Value {
    for (pointer, value) in changes {
        *hand_in.pointer_mut(pointer).unwrap() = value.clone();
    }
    hand_in
}

/// A text cell, and then these.
fn notebook(cells: &[&str]) -> Value {
    let code = cells.iter().map(|code| json!({"cell_type": "code", "source": code}));
    let title = json!({"cell_type": "markdown", "source": "# My answer"});
    json!({"cells": Vec::from_iter([title].into_iter().chain(code))})
}

fn zipped<'a>(path: &'a str, files: &[File]) -> File<'a> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    (path, writer.finish().unwrap().into_inner())
}

fn entries(files: &[File]) -> Vec<Entry> {
    files.iter().flat_map(|(path, bytes)| open(path, bytes)).collect()
}

fn grade_class(exercise: &Exercise, class: Class) -> Gradebook {
    let outcomes = Vec::from_iter(class.jobs.iter().map(|job| {
        let task = exercise.task(&job.task).unwrap();
        Outcome::Graded(pollster::block_on(task.grade(&job.path, &job.source)))
    }));
    Gradebook::new(class, &outcomes)
}

fn grade(files: &[File]) -> Gradebook {
    grade_class(&warm_up(), Class::gather(&warm_up(), entries(files)))
}

fn only_row(files: &[File]) -> Row {
    let rows = grade(files).students;
    assert_eq!(rows.len(), 1, "{rows:#?}");
    rows[0].clone()
}

fn kinds(row: &Row) -> Vec<FlagKind> {
    row.flags.iter().map(|flag| flag.kind).collect()
}

/// Each row as `name (id) score flags`.
fn roll(gradebook: &Gradebook) -> Vec<String> {
    let line = |row: &Row| {
        let id = row.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        let score = row.score.map_or("-".into(), |score| score.to_string());
        let flags = String::from_iter(kinds(row).iter().map(|kind| format!(" {kind:?}")));
        format!("{}{id} {score}{flags}", row.name)
    };
    gradebook.students.iter().map(line).collect()
}
