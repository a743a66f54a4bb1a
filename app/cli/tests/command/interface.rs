//! Holds the command to its released interface. Add new lines to the snapshots; never remove one.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::Value;

use crate::{BAD_CAST, Folder, notebook};

fn project_file(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)).unwrap()
}

fn assert_snapshot(name: &str, lines: BTreeSet<String>) {
    let snapshot = project_file(&format!("tests/interface/{name}.txt"));
    let released = BTreeSet::from_iter(snapshot.lines().map(String::from));
    let list = |lines: Vec<&String>| String::from_iter(lines.iter().map(|it| format!("{it}\n")));
    let (gone, new) =
        (list(released.difference(&lines).collect()), list(lines.difference(&released).collect()));
    assert!(gone.is_empty(), "these are gone, which breaks what others wrote:\n{gone}");
    assert!(new.is_empty(), "add these to tests/interface/{name}.txt:\n{new}");
}

#[test]
fn rule_names_stay() {
    assert_snapshot("rules", tpulab_engine::rules().iter().map(|page| page.rule.into()).collect());
}

#[test]
fn commands_flags_and_their_values_stay() {
    let help = |command: &str| Folder::with(&[]).tpulab(format!("{command} -h").trim()).stdout;
    let overview = help("");
    let commands = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut lines = BTreeSet::new();
    for command in
        commands.map_while(|line| line.split_whitespace().next()).filter(|it| *it != "help")
    {
        for option in help(command).split("\n  ").filter(|it| it.trim_start().starts_with('-')) {
            let words = option.split([' ', ',']).filter(|word| !word.is_empty());
            for flag in words.take_while(|word| word.starts_with('-')) {
                lines.insert(format!("{command} {flag}"));
                let values =
                    option.split_once("[possible values: ").and_then(|(_, it)| it.split_once(']'));
                let values = values.into_iter().flat_map(|(values, _)| values.split(", "));
                lines.extend(values.map(|value| format!("{command} {flag} {value}")));
            }
        }
    }
    assert_snapshot("flags", lines);
}

/// A line for each field that holds a value, with the value's type.
fn add_fields(path: &str, value: &Value, lines: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(fields) => {
            return fields
                .iter()
                .for_each(|(key, it)| add_fields(&format!("{path}.{key}"), it, lines));
        }
        Value::Array(items) => {
            return items.iter().for_each(|item| add_fields(&format!("{path}[]"), item, lines));
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    lines.insert(format!("{path}: {kind}"));
}

#[test]
fn json_fields_stay() {
    let broken = project_file("content/examples/01-adapted-outside-scope/broken.py");
    let folder = Folder::with(&[
        ("a.py", &broken),
        (
            "b.ipynb",
            &notebook(&["%tensorflow_version 2.x\nimport zoo\nzoo.model().fit(x)", BAD_CAST]),
        ),
        ("c.py", "import jax\n"),
        ("log", "UnimplementedError: Cast string to float is not supported\n"),
        ("exercise.md", &project_file("tests/formats/exercise-v1.md")),
        ("hand-in.json", &project_file("tests/formats/hand-in-v1.json")),
        ("ada.py", &broken),
        ("empty.py", ""),
    ]);
    let mut lines = BTreeSet::new();
    for command in [
        "check a.py b.ipynb c.py",
        "explain --log log",
        "rules",
        "grade exercise.md hand-in.json ada.py empty.py",
    ] {
        let output = folder.tpulab(&format!("{command} --format json")).json();
        add_fields(command.split(' ').next().unwrap(), &output, &mut lines);
    }
    assert_snapshot("json", lines);
}
