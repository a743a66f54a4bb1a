//! Which tasks a plain file answers.

use tpulab_classroom::Status::{self, Failed, Missing, Passed};

use crate::*;

const UNLIKE: &str = "print('mine')\n";

fn statuses(answer: File) -> Vec<Status> {
    only_row(&[answer]).tasks.iter().map(|mark| mark.status).collect()
}

#[test]
fn the_only_task_needs_no_sign() {
    let exercise = Exercise::read(SAMPLE).unwrap();
    let class = Class::gather(&exercise, entries(&[file("ada.py", UNLIKE)]));
    assert_eq!(roll(&grade_class(&exercise, class)), ["ada 0"]);
}

#[test]
fn a_marker_beats_a_name_which_beats_nothing() {
    let marked = format!("# Task: text-labels\n{UNLIKE}");
    assert_eq!(statuses(file("ada-scope.py", marked)), [Missing, Failed]);
    assert_eq!(statuses(file("ada-scope.py", UNLIKE)), [Failed, Missing]);
    assert_eq!(statuses(file("Ada TextLabels.py", UNLIKE)), [Missing, Failed]);
    assert_eq!(statuses(file("ada.py", solution(LABELS).replace('"', "'"))), [Missing, Passed]);
}

#[test]
fn a_doubt_is_flagged_and_not_guessed() {
    for doubtful in [
        file("ada.py", UNLIKE),
        file("horoscope.py", UNLIKE),
        file("ada-scope.py", solution(LABELS)),
        file("ada.py", solution(SCOPE) + &solution(LABELS)),
    ] {
        let row = only_row(&[doubtful]);
        assert_eq!((row.score, kinds(&row)), (None, vec![FlagKind::UnknownTask]));
        assert!(row.flags[0].message.contains("`# task: ID`, with one of: scope, text-labels"));
        assert_eq!(row.ungraded.len(), 1);
    }
}

#[test]
fn one_file_may_answer_several_tasks_and_keeps_its_line_numbers() {
    let (scope, labels) = (solution(SCOPE), starter(LABELS));
    let script = format!("import os\n# task: scope\n{scope}# task: text-labels\nos.sep\n{labels}");
    let line = script.lines().position(|line| line.starts_with("prices")).unwrap() as u32 + 1;
    let marked =
        notebook(&["import os", "# task: scope", &scope, "# task: text-labels\nos.sep", &labels]);
    for (answer, place) in [
        (file("ada.py", &script), (None, Some(line))),
        (file("ada.ipynb", marked), (Some(6), Some(4))),
        (file("ada.ipynb", notebook(&[&scope, &labels])), (Some(3), Some(4))),
    ] {
        let row = only_row(&[answer]);
        assert_eq!((row.tasks[SCOPE].status, row.tasks[LABELS].status), (Passed, Failed));
        let reasons = Vec::from_iter(row.tasks[LABELS].reasons.iter().map(|it| (it.cell, it.line)));
        assert_eq!(reasons, [place]);
    }
}

#[test]
fn a_notebook_of_many_cells_may_answer_one() {
    let scope = solution(SCOPE);
    let book = notebook(&Vec::from_iter(scope.split("\n\n")));
    assert_eq!(statuses(file("ada.ipynb", book)), [Passed, Missing]);
}

#[test]
fn a_task_is_a_zero_only_if_no_file_could_answer_it() {
    let scores = |files: &[File]| Vec::from_iter(only_row(files).tasks.iter().map(|it| it.score));
    let solved = file("ada-scope.py", solution(SCOPE));
    assert_eq!(scores(std::slice::from_ref(&solved)), [Some(2.0), Some(0.0)]);
    assert_eq!(scores(&[solved, file("ada-text-labels.ipynb", "{")]), [Some(2.0), None]);
}
