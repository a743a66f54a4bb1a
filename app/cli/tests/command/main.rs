//! The `tpulab` binary, used as people use it.

mod backends;
mod classroom;
mod data;
mod encodings;
mod fixes;
mod formats;
mod interface;
mod markdown;
mod projects;

use std::{
    fs,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Outcome {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// One field of each checked file.
    fn of_files(&self, field: &str) -> Value {
        self.json()["files"].as_array().unwrap().iter().map(|file| file[field].clone()).collect()
    }
}

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Folder(folder)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The file `stdin`, if there is one, is the standard input.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tpulab"));
        let stdin = fs::File::open(self.0.path().join("stdin")).map_or(Stdio::null(), Stdio::from);
        command
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .stdin(stdin)
            .env_remove("CLICOLOR_FORCE");
        command
    }

    fn tpulab(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// A line that fails on every target.
const BAD_CAST: &str = "tf.cast(tf.constant(['1']), tf.float32)";

fn notebook(cells: &[&str]) -> String {
    let cell = |code: &&str| json!({"cell_type": "code", "source": code.split_inclusive('\n').collect::<Vec<_>>()});
    format!("{:#}", json!({"cells": cells.iter().map(cell).collect::<Vec<_>>()}))
}

/// A folder whose `a.py` is the broken example of a rule.
fn breaking(rule: &str) -> Folder {
    let (_, example) =
        tpulab_engine::explain(rule).unwrap().markdown.split_once("```python broken\n").unwrap();
    Folder::with(&[("a.py", example.split_once("```").unwrap().0)])
}

#[test]
fn folders_are_searched_for_python_files() {
    let folder = Folder::with(&[
        (".gitignore", "build/"),
        ("build/a.py", ""),
        ("b.PY", ""),
        ("c/d.py", ""),
        ("e.txt", ""),
        ("f.IPYNB", r#"{"cells": []}"#),
        (".ipynb_checkpoints/f-checkpoint.ipynb", ""),
    ]);
    assert_eq!(
        folder.tpulab("check --format json").of_files("path"),
        json!(["b.PY", "c/d.py", "f.IPYNB"])
    );
    let named = folder.tpulab("check build/a.py c c/d.py - --format json");
    assert_eq!(
        (named.status, named.of_files("path")),
        (0, json!(["build/a.py", "c/d.py", "<stdin>"]))
    );
}

#[test]
fn unreadable_files_do_not_stop_the_others() {
    let folder = Folder::with(&[("good.py", ""), ("book.ipynb", "{}")]);
    fs::write(folder.0.path().join("latin.py"), b"# coding: utf-8\n# caf\xe9").unwrap();
    let outcome = folder.tpulab("check missing.py latin.py book.ipynb good.py --format json");
    assert_eq!((outcome.status, outcome.of_files("path")), (2, json!(["good.py"])));
    for cause in ["missing.py: No such file", "line 2 is not valid UTF-8", "no list of `cells`"] {
        assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn bad_usage_names_its_cause() {
    for (arguments, cause) in [
        ("check --target gpu", "cpu, tpu-node, tpu-vm"),
        ("check --tf 3.0", "not covered"),
        ("check --env NAME", "NAME=VALUE"),
        ("check --select syntax-error,nonsense", "`tpulab rules`"),
        ("check --ignore float64", "did you mean `float64-on-tpu`"),
        ("explain varaible-outside-scope", "did you mean `variable-outside-scope`"),
        ("run .", "folder"),
    ] {
        let outcome = Folder::with(&[]).tpulab(arguments);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (2, ""), "{arguments}");
        assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn every_listed_rule_is_explained() {
    let folder = Folder::with(&[]);
    let (listing, table) =
        (folder.tpulab("rules --format json").json(), folder.tpulab("rules").stdout);
    let entries = listing.as_array().unwrap();
    assert!(
        entries
            .iter()
            .any(|entry| entry["rule"] == "model-pruner-noise" && entry["severity"] == "note")
    );
    for entry in entries {
        let (rule, summary) = (entry["rule"].as_str().unwrap(), entry["summary"].as_str().unwrap());
        let page = folder.tpulab(&format!("explain {rule}")).stdout;
        assert!(table.contains(summary) && page.contains(summary), "{rule}");
        assert!(page.contains("```python broken") && page.contains("```python fixed"), "{rule}");
    }
}

#[test]
fn a_flag_beats_a_comment() {
    let folder = Folder::with(&[("a.py", "# tpulab: target=tpu-node tf=2.4")]);
    let outcome = folder.tpulab("check --tf 2.10 --format json");
    assert_eq!(
        (outcome.of_files("target"), outcome.of_files("tf")),
        (json!(["tpu-node"]), json!(["2.10"]))
    );
}

#[test]
fn a_bad_comment_is_bad_input() {
    let folder = Folder::with(&[("a.py", "# tpulab: taget=cpu")]);
    for outcome in [folder.tpulab("check"), folder.tpulab("run a.py")] {
        assert_eq!(outcome.status, 2);
        assert!(outcome.stderr.contains("a.py") && outcome.stderr.contains("`taget`"));
    }
}

#[test]
fn only_reported_errors_fail_a_check() {
    let folder = breaking("variable-outside-scope");
    let outcome = folder.tpulab("check");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stdout.starts_with("error[variable-outside-scope]: "), "{}", outcome.stdout);
    assert_eq!(folder.tpulab("check --select variable-outside-scope").status, 1);
    assert_eq!(folder.tpulab("check --select syntax-error").status, 0);
    assert_eq!(folder.tpulab("check --ignore syntax-error,variable-outside-scope").status, 0);
    assert_eq!(folder.tpulab("check --tf 2.18").status, 0);
}

#[test]
fn a_run_prints_only_the_programs_output() {
    let folder = Folder::with(&[("stdin", "import os\nprint(os.environ['A'], end='')")]);
    let outcome = folder.tpulab("run - --env A=b=c");
    assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (0, "b=c", ""));
}

#[test]
fn a_run_that_raises_points_to_its_rule() {
    let outcome = breaking("variable-outside-scope").tpulab("run a.py");
    assert_eq!((outcome.status, &*outcome.stdout), (1, ""));
    for part in ["Traceback", "ValueError", "`tpulab explain variable-outside-scope`"] {
        assert!(outcome.stderr.contains(part), "{}", outcome.stderr);
    }
}

#[test]
fn a_run_says_what_is_not_emulated() {
    let outcome =
        Folder::with(&[("a.py", "import socket\nsocket.gethostname()")]).tpulab("run a.py");
    assert_eq!(outcome.status, 3);
    assert!(outcome.stderr.contains("does not emulate"), "{}", outcome.stderr);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::with(&[("a.py", "while True: print('y')")]);
    for arguments in ["rules", "check --format json", "run a.py"] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = folder.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
}
