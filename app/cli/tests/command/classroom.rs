//! `tpulab grade` and `tpulab handout`.

use crate::*;

const EXERCISE: &str = include_str!("../../../../tests/formats/exercise-v1.md");
const HAND_IN: &str = include_str!("../../../../tests/formats/hand-in-v1.json");

fn class(files: &[(&str, &str)]) -> Folder {
    Folder::with(&[&[("lab.md", EXERCISE), ("class/zoe.json", HAND_IN)], files].concat())
}

fn of_students(outcome: &Outcome, field: &str) -> Value {
    outcome.json()["students"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn a_low_score_is_no_failure_but_a_flag_is() {
    let folder = class(&[("class/bo.py", "print(1)"), ("class/.git/a.py", ""), ("cy.py", "")]);
    let graded = folder.tpulab("grade lab.md class --format json");
    assert_eq!((graded.status, &*graded.stderr), (0, ""));
    assert_eq!(of_students(&graded, "name"), json!(["bo", "Zoë 李"]));
    assert_eq!(of_students(&graded, "score"), json!([0.0, 2.0]));
    let flagged = folder.tpulab("grade lab.md . --jobs 1");
    assert_eq!(flagged.status, 1);
    for part in [
        "  2/2  Zoë 李 (s042)  [class/zoe.json]\n",
        "!   -  cy  [cy.py]\n",
        "it is empty",
        "Graded 2 of 3.",
    ] {
        assert!(flagged.stdout.contains(part), "{part}: {}", flagged.stdout);
    }
}

#[test]
fn a_missing_path_does_not_stop_the_others() {
    let outcome = class(&[]).tpulab("grade lab.md gone class --format csv");
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("cannot read gone"), "{}", outcome.stderr);
    assert!(outcome.stdout.starts_with("\u{feff}\"Name\""), "{}", outcome.stdout);
    assert!(outcome.stdout.contains("\r\n\"Zoë 李\",\"s042\",2,2,"), "{}", outcome.stdout);
}

#[test]
fn bad_usage_grades_nothing() {
    let other = HAND_IN.replace("Zoë 李", "Bo");
    let folder = class(&[("class/bo.json", &other), ("none/.keep", "")]);
    for (arguments, cause) in [
        ("grade class/zoe.json class", "is not an exercise"),
        ("grade lab.md none", "no file to grade"),
        ("grade lab.md class --format gradescope", "several, such as Bo, Zoë 李"),
    ] {
        let outcome = folder.tpulab(arguments);
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{arguments}");
        assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
    }
}

#[test]
fn an_autograder_always_gets_its_results() {
    let folder = class(&[("none/.keep", "")]);
    for (path, score) in [("class", 2.0), ("none", 0.0)] {
        let outcome = folder.tpulab(&format!("grade lab.md {path} --format gradescope"));
        assert_eq!((outcome.status, &outcome.json()["score"]), (0, &json!(score)));
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let folder = class(&[("a.json", &HAND_IN.replace("Zoë 李", "\\u001b[2JEve\\u009b"))]);
    for format in ["text", "csv"] {
        let mut command = folder.command(&format!("grade lab.md a.json --format {format}"));
        let output = command.env("CLICOLOR_FORCE", "1").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(printed.contains("[2JEve") && !printed.contains(['\u{1b}', '\u{9b}']), "{printed}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_classmate_s_answer_is_not_followed() {
    let folder = class(&[]);
    std::os::unix::fs::symlink("zoe.json", folder.0.path().join("class/eve.json")).unwrap();
    let outcome = folder.tpulab("grade lab.md class --format json");
    assert_eq!(of_students(&outcome, "score"), json!([null, 2.0]));
}

#[test]
fn the_students_copy_has_no_secrets_and_grades_with_a_warning() {
    let folder = class(&[]);
    let printed = folder.tpulab("handout lab.md");
    assert_eq!(printed.status, 0);
    assert!(printed.stdout.contains("python starter"));
    for secret in ["hidden-check", "diff solution", "only the teacher"] {
        assert!(EXERCISE.contains(secret) && !printed.stdout.contains(secret), "{secret}");
    }
    for _ in 0..2 {
        assert_eq!(folder.tpulab("handout lab.md -o copy.md").status, 0);
    }
    assert_eq!(folder.read("copy.md"), printed.stdout);
    let graded = folder.tpulab("grade copy.md class --format json");
    assert_eq!(of_students(&graded, "score"), json!([2.0]));
    assert!(graded.stderr.contains("hidden checks are missing"), "{}", graded.stderr);
}

#[test]
fn a_handout_is_refused_rather_than_wrong_or_destructive() {
    let folder = class(&[("hard.md", &EXERCISE.replace("examples = 256", "examples = 9999"))]);
    let invalid = folder.tpulab("handout hard.md");
    assert_eq!((invalid.status, &*invalid.stdout), (1, ""));
    assert!(invalid.stderr.contains("the solution fails"), "{}", invalid.stderr);
    assert_eq!(folder.tpulab("handout lab.md --output ./lab.md").status, 2);
    assert_eq!(folder.read("lab.md"), EXERCISE);
}
