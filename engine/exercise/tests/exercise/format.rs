use tpulab_exercise::{Block, Exercise, Picture};

use crate::{SAMPLE, edited};

fn refusal(old: &str, new: &str) -> String {
    Exercise::read(&edited(SAMPLE, old, new)).unwrap_err().to_string()
}

#[test]
fn the_first_format_opens_whole() {
    let exercise = Exercise::read(SAMPLE).unwrap();
    // Hand-ins hold the version, so it must never be computed in another way.
    assert_eq!((&*exercise.id, &*exercise.version), ("sample", "c2355889"));
    let titles = Vec::from_iter(exercise.sections.iter().map(|it| it.title.as_deref()));
    assert_eq!(titles, [None, Some("Move the model"), Some("On a real TPU")]);
    let task = exercise.task("model").unwrap();
    assert_eq!((task.points, &task.pictures[..]), (2.0, &[Picture::Devices, Picture::Curves][..]));

    let [
        Block::Question { choices, .. },
        Block::Program,
        Block::Prose { markdown },
        Block::Hint { .. },
        Block::Solution(solution),
        Block::Alternative(other),
        Block::Wrong(_),
    ] = &exercise.sections[1].blocks[..]
    else {
        panic!("{:?}", exercise.sections[1].blocks);
    };
    let choices = Vec::from_iter(choices.iter().map(|it| (it.is_right, &*it.markdown, &*it.why)));
    assert_eq!(
        choices[1],
        (true, "It raises an exception.", "The variables were made on the host.")
    );
    assert_eq!((&**markdown, &*other.title), ("Keep the name `model`.", "Clone it"));
    assert!(solution.source.contains("\nwith strategy.scope():\n    model = build_model()\n"));
    assert!(solution.diff.contains("\n-model = build_model()\n"));
    assert_eq!(pollster::block_on(exercise.validate()).problems, [""; 0]);
}

#[test]
fn the_students_copy_is_the_same_exercise_without_its_secrets() {
    let exercise = Exercise::read(SAMPLE).unwrap();
    let text = exercise.students_copy();
    for secret in ["+    model", "Clone it", "Drop the scope", "It must still add", "teacher"] {
        assert!(SAMPLE.contains(secret) && !text.contains(secret), "{secret}");
    }
    assert!(text.contains("Where are the variables made?") && text.contains("python check"));
    let copy = Exercise::read(&text).unwrap();
    assert_eq!((&copy.version, copy.lacks_solutions()), (&exercise.version, true));
}

#[test]
fn only_a_changed_task_makes_a_new_version() {
    let version = |text: &str| Exercise::read(text).unwrap().version;
    let as_windows_saves_it = format!("\u{feff}\r\n{}", SAMPLE.replace('\n', " \r\n"));
    assert_eq!(
        version(&edited(SAMPLE, " Wrong fix:", "\u{a0}wrong\u{a0}fix\u{a0}:")),
        version(SAMPLE)
    );
    assert_eq!(version(&as_windows_saves_it), version(SAMPLE));
    assert_eq!(version(&edited(SAMPLE, "works on a CPU", "runs")), version(SAMPLE));
    assert_ne!(version(&edited(SAMPLE, "epochs=4", "epochs=5")), version(SAMPLE));
}

#[test]
fn a_mistake_is_refused_with_its_line_and_cause() {
    for (old, new, cause) in [
        ("format = 1", "format = 2\nnew = 1", "line 1: this is format 2"),
        ("## Move the model", "\x1b[32m## Move the model\x1b[0m", "line 14 has terminal colour"),
        ("minutes = 5", "minuts = 5", "line 7: unknown field `minuts`"),
        ("id = \"model\"", "id = \"../Model\"", "lower-case letters"),
        ("\"variable-outside-scope\"", "\"scope\"", "there is no rule `scope`"),
        ("- [x] It", "- [ ] It", "a right one"),
        (" tf=2.15", "", "must name its target"),
        ("```python starter", "```python", "needs a `toml task` and a `python starter`"),
        ("-model = build_model()", "-model = make()", "the starter has no line `model = make()`"),
    ] {
        assert!(refusal(old, new).contains(cause), "{}", refusal(old, new));
    }
}

#[test]
fn a_slip_that_would_hand_out_a_solution_is_refused() {
    assert!(refusal("### Solution", "### Answer").contains("belongs under `### Solution`"));
    assert!(refusal("diff solution", "diff soluton").contains("neither a language nor"));
    assert!(refusal("diff solution", "diff").contains("needs a `diff solution`"));
    let nested = "- Note\n\n  ```python hidden-check\n  assert x\n  ```\n\n### Hint";
    assert!(refusal("### Hint", nested).contains("must not be indented"));
}
