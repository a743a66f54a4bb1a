use pollster::block_on;
use tpulab_exercise::{Exercise, ReasonKind, ReasonKind::*};

use crate::{SAMPLE, edited};

const FIT: &str = "model.fit(x, y, batch_size=32, epochs=4, verbose=2)";

fn solution() -> String {
    Exercise::read(SAMPLE).unwrap().sections[1].solution().unwrap().source.clone()
}

fn reasons(exercise: &str, path: &str, source: &str) -> Vec<(ReasonKind, String)> {
    let grade =
        block_on(Exercise::read(exercise).unwrap().task("model").unwrap().grade(path, source));
    assert_eq!(grade.passed, grade.reasons.is_empty());
    grade.reasons.into_iter().map(|reason| (reason.kind, reason.message)).collect()
}

#[test]
fn a_correct_fix_passes_however_it_is_written() {
    let solution = solution();
    for source in [
        edited(&solution, "# tpulab: target=tpu-vm tf=2.15\n", ""),
        edited(&solution, "tf=2.15", "tf=2.15 tpu=v3-8"),
        edited(
            &solution,
            FIT,
            "model.fit(tf.data.Dataset.from_tensor_slices((x, y)).batch(16), epochs=2)",
        ),
        edited(&solution, FIT, &format!("try:\n    {FIT}\nexcept KeyboardInterrupt:\n    pass")),
        edited(&solution, FIT, &format!("{FIT}  # tpulab: ignore\nnote = '# tpulab: target=cpu'")),
        solution.replace('\n', "\r\n"),
    ] {
        assert_eq!(reasons(SAMPLE, "main.py", &source), [], "{source}");
    }
    let notebook =
        format!(r#"{{"nbformat": 4, "cells": [{{"cell_type": "code", "source": {solution:?}}}]}}"#);
    assert_eq!(reasons(SAMPLE, "main.ipynb", &notebook), []);
}

#[test]
fn a_program_that_no_longer_does_the_job_is_told_why() {
    let host_model =
        "other = build_model()\nother.compile('sgd', 'mse')\nother.fit(x, y, epochs=4)";
    let only_predicts = "model.fit(x[:32], y[:32])\nmodel.predict(x)\nmodel.evaluate(x, y)";
    for (old, new, kind, phrase) in [
        (FIT, "model.evaluate(x, y)", NoTraining, "trains nothing"),
        (FIT, host_model, Finding, "trains on the host"),
        (FIT, only_predicts, TooLittleTraining, "sees 32 examples"),
        ("Dense(8,", "Dense(1,", TooLittleTraining, "6 weights"),
        ("SGD(0.05)", "SGD(0.0)", LossTooHigh, "must be under 0.5"),
        ("SGD(0.05)", "SGD(1e9)", LossTooHigh, "does not learn"),
        ("y = x.sum", "y = 0 * x.sum", CheckFailed, "It must still add."),
        (FIT, &format!("{FIT}\ndel model"), CheckFailed, "name 'model' is not defined"),
        (FIT, &format!("{FIT}\nraise SystemExit"), Exited, "exits before"),
        (FIT, "1 / 0", Raised, "ZeroDivisionError"),
        (FIT, "while True: pass", Limit, "4000000 steps"),
        (FIT, "np.random.rand(20000, 5000)", Limit, "memory limit"),
        (FIT, "import cv2\ncv2.imread('a')", NotEmulated, "cannot be graded"),
        (FIT, "model.fit(", Finding, "another fault"),
        ("tf=2.15", "tf=2.18", TargetChanged, "`tf=2.15`"),
        ("tf=2.15", "tf=2.15 env.A=1", TargetChanged, "`env.A`"),
        ("tf=2.15", "tf=9", Unreadable, "cannot be read"),
    ] {
        let reasons = reasons(SAMPLE, "main.py", &edited(&solution(), old, new));
        assert!(reasons[0].0 == kind && reasons[0].1.contains(phrase), "{new}: {reasons:?}");
    }
}

#[test]
fn a_task_that_hides_its_findings_names_no_fault() {
    let exercise = edited(SAMPLE, "hides_findings = false", "hides_findings = true");
    let starter = Exercise::read(SAMPLE).unwrap().task("model").unwrap().starter.clone();
    let loud = reasons(&exercise, "main.py", &starter);
    assert!(loud.len() == 1 && loud[0].1.starts_with("The run ends with ValueError"), "{loud:?}");
    let silent =
        reasons(&exercise, "main.py", &edited(&starter, "with strategy.scope()", "if True"));
    assert_eq!(
        silent[0].1,
        "The program runs to its end, but still has a fault: some raise nothing."
    );
}

#[test]
fn validation_finds_what_a_teacher_got_wrong() {
    for (old, new, problem) in [
        ("variable-outside-scope\"]", "float64-on-tpu\"]", "has no finding of `float64-on-tpu`"),
        ("raises = \"was not", "raises = \"never", "the starter ends not with"),
        ("loss_below = 0.5", "loss_below = 0.0", "the solution fails"),
        ("examples = 256\n", "", "`examples = 256` and `weights = 21`"),
    ] {
        let exercise = Exercise::read(&edited(SAMPLE, old, new)).unwrap();
        let problems = block_on(exercise.validate()).problems;
        assert!(problems.iter().any(|it| it.contains(problem)), "{new}: {problems:?}");
    }
    let copy = Exercise::read(&Exercise::read(SAMPLE).unwrap().students_copy()).unwrap();
    assert!(block_on(copy.validate()).problems[0].contains("no `### Solution`"));
}
