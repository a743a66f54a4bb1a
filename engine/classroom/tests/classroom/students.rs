//! Whose the files are, and which attempt counts.

use crate::*;

fn signed(name: &str, field: &str, value: &str) -> Value {
    edited(hand_in(name), &[(&format!("/student/{field}"), json!(value))])
}

/// It fails the task that is worth 2.
fn later_and_worse(hand_in: Value) -> Value {
    let time = json!("2026-03-01T09:30:00-05:00");
    edited(hand_in, &[("/time", time), ("/tasks/0/code", json!(starter(SCOPE)))])
}

fn plain(paths: &[&str]) -> Vec<String> {
    let task = |path: &str| if path.contains("labels") { LABELS } else { SCOPE };
    let files = paths.iter().map(|path| file(path, format!("{}# {path}\n", solution(task(path)))));
    roll(&grade(&Vec::from_iter(files)))
}

#[test]
fn the_latest_attempt_counts_in_any_order() {
    for (field, id) in [("id", " (7)"), ("browser", "")] {
        let (first, last) = (signed("Ada", field, "7"), later_and_worse(signed("ada", field, "7")));
        for [one, other] in [["a.json", "b.json"], ["b.json", "a.json"], ["a.json", "a.json"]] {
            let gradebook = grade(&[file(one, &first), file(other, &last)]);
            assert_eq!(roll(&gradebook), [format!("ada{id} 0.5 EarlierAttempt")]);
            assert!(!gradebook.students[0].needs_attention);
        }
    }
}

#[test]
fn one_name_is_not_enough_to_be_one_student() {
    for (one, other) in [
        (hand_in("Zoë Li"), hand_in("zoe  li")),
        (signed("Zoë Li", "browser", "1"), signed("Zoë Li", "browser", "2")),
        (signed("Zoë Li", "id", "1"), signed("Zoë Li", "id", "2")),
    ] {
        let rows = grade(&[file("a.json", one), file("b.json", later_and_worse(other))]).students;
        let found = Vec::from_iter(rows.iter().map(|row| (row.score, kinds(row))));
        assert_eq!(found, [2.5, 0.5].map(|score| (Some(score), vec![FlagKind::SameName])));
    }
    assert_eq!(plain(&["ada.py", "ada (1).py"]), ["ada 2 SameName", "ada 2 SameName"]);
}

#[test]
fn neither_is_one_id_or_one_browser() {
    let pair = |field| [file("a", signed("Ada", field, "7")), file("b", signed("Bo", field, "7"))];
    assert_eq!(roll(&grade(&pair("id"))), ["Ada (7) 2.5 SameId", "Bo (7) 2.5 SameId"]);
    assert_eq!(roll(&grade(&pair("browser"))), ["Ada 2.5", "Bo 2.5"]);
}

#[test]
fn plain_files_are_named_by_their_folder_or_themselves() {
    for paths in [
        ["ada_scope.py", "ada_text_labels.py", "bo.py"],
        [
            "/home/t/class/warm-up-scope-ada.py",
            "/home/t/class/ada-text-labels.py",
            "/home/t/class/bo.py",
        ],
        ["ada/one.py", "ada/labels.py", "bo/mine.py"],
        ["class/ada/src/main.py", "class/ada/labels.py", "class/bo/main.py"],
        ["class/scope/ada.py", "class/text-labels/ada.py", "class/scope/bo.py"],
        ["monday/ada/a.py", "monday/ada/labels.py", "monday/bo.py"],
    ] {
        assert_eq!(plain(&paths), ["ada 2.5", "bo 2"], "{paths:?}");
    }
    assert_eq!(
        plain(&["mon/ada.py", "mon/bo.py", "tue/cy.py", "tue/di.py"]),
        ["ada 2", "bo 2", "cy 2", "di 2"]
    );
    assert_eq!(plain(&["class/ada/solution.py"]), ["ada 2"]);
    assert_eq!(plain(&["submission_17.py", "lab_1_2_bo.py"]), ["17 2", "2_bo 2"]);
    assert_eq!(plain(&["=1+1.py", "Zoe\u{308} 李.py"]), ["=1+1 2", "Zoë 李 2"]);
}

#[test]
fn a_changed_starter_beats_the_other_files_of_a_folder() {
    let gradebook = grade(&[
        file("ada/fixed.py", solution(SCOPE)),
        file("ada/starter.py", starter(SCOPE)),
        file("bo/a.json", hand_in("Bo")),
        file("bo/report.pdf", "%PDF"),
    ]);
    assert_eq!(roll(&gradebook), ["ada 2 RivalFiles", "Bo 2.5 PassedOver"]);
}

#[test]
fn canvas_names_its_students() {
    let gradebook = grade(&[zipped(
        "submissions.zip",
        &[
            file("lovelaceada_11_90001_warm-up-Ada.json", hand_in("Ada Lovelace")),
            file("lisam_LATE_12_90002_scope-1.py", solution(SCOPE)),
            file("lisam_LATE_12_90003_b.ipynb", notebook(&[&solution(LABELS)])),
            file("lisam_13_90004_main.py", starter(SCOPE)),
            file("copycat_14_90005_warm-up-Ada.json", hand_in("Ada Lovelace")),
            file("wordy_15_text.html", "<p>Sorry</p>"),
        ],
    )]);
    let expected = [
        "Ada Lovelace (11) 2.5",
        "copycat (14) 2.5 OtherSignature",
        "lisam (12) 2.5 SameName Late",
        "lisam (13) 0 SameName",
        "wordy (15) - PassedOver",
    ];
    assert_eq!(roll(&gradebook), expected);
}

#[test]
fn moodle_names_its_students() {
    let gradebook = grade(&[zipped(
        "ML101-Warm-up-4711.zip",
        &[
            file("Ada King Lovelace_21_assignsubmission_file_/a.json", hand_in("Ada Lovelace")),
            file(". Sari_24_assignsubmission_file/main.py", solution(SCOPE)),
            file("Zoë 李_22_assignsubmission_file/main.py", solution(SCOPE)),
            file("Zoë 李_22_assignsubmission_onlinetext/onlinetext.html", "Hello"),
            zipped(
                "Bo O'Hara_23_assignsubmission_file_work.zip",
                &[file("a.py", solution(LABELS))],
            ),
        ],
    )]);
    assert_eq!(
        roll(&gradebook),
        [
            "Ada King Lovelace (21) 2.5",
            "Bo O'Hara (23) 0.5",
            ". Sari (24) 2",
            "Zoë 李 (22) 2 PassedOver"
        ]
    );
}

#[test]
fn blackboard_names_its_students_and_orders_their_attempts() {
    let gradebook = grade(&[zipped(
        "gradebook_ML101_Lab1_2026-03-09-08-00-00.zip",
        &[
            file(
                "Lab 1_ada_l_attempt_2026-03-01-10-00-00.txt",
                "Name: Ada Lovelace (ada_l)\r\nAssignment: Lab 1",
            ),
            file("Lab 1_ada_l_attempt_2026-03-01-10-00-00_z.py", solution(SCOPE)),
            file("Lab 1_ada_l_attempt_2026-03-02-10-00-00_a.py", starter(SCOPE)),
            file("Lab 1_bo_l_poging_2026-03-01-10-00-00.txt", "Naam: Bo Li (bo_l)"),
            file("Lab 1_bo_l_poging_2026-03-01-10-00-00_a.py", solution(SCOPE)),
            file("Lab 1_cy_attempt_2026-03-01-10-00-00.txt", "Name: Cy Young (cy)"),
        ],
    )]);
    assert_eq!(
        roll(&gradebook),
        ["Ada Lovelace (ada_l) 0 EarlierAttempt", "Bo Li (bo_l) 2", "Cy Young (cy) - Unreadable"]
    );
}

#[test]
fn an_autograder_s_files_are_one_student_s_unless_signed_by_several() {
    let files = [file("one.py", solution(SCOPE)), file("two.py", solution(LABELS))];
    let class = Class::of_one(&warm_up(), entries(&files)).unwrap();
    assert_eq!(roll(&grade_class(&warm_up(), class)), ["student 2.5"]);
    let files = [file("a.json", hand_in("Ada")), file("b.json", hand_in("Bo"))];
    assert_eq!(Class::of_one(&warm_up(), entries(&files)).unwrap_err(), ["Ada", "Bo"]);
}
