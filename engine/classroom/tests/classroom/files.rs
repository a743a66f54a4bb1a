//! One file at a time, whole or damaged.

use crate::*;

#[test]
fn the_first_format_is_still_read() {
    let sample = include_str!("../../../../tests/formats/hand-in-v1.json");
    let exercise = Exercise::read(SAMPLE).unwrap();
    let class = Class::gather(&exercise, entries(&[file("any.json", sample)]));
    let gradebook = grade_class(&exercise, class);
    assert_eq!(roll(&gradebook), ["Zoë 李 (s042) 2"]);
    assert_eq!(gradebook.students[0].time.as_deref(), Some("2026-03-01T14:05:09Z"));
}

#[test]
fn a_bad_file_has_its_reason_and_no_score() {
    let whole = hand_in("Ada").to_string();
    let with = |pointer, value| edited(hand_in("Ada"), &[(pointer, value)]);
    for (bad, cause) in [
        (file("ada.py", " \r\n"), "it is empty"),
        (file("ada.json", ""), "it is empty"),
        (file("ada.zip", ""), "it is empty"),
        (file("ada.json", &whole[..whole.len() - 9]), "cut off"),
        (file("ada.json", &whole[..9]), "cut off"),
        (file("ada.json", whole.replace(",\"time\"", "\"time\"")), "its JSON is broken"),
        (file("ada.json", with("/tpulab_hand_in", json!(2))), "a newer tpulab wrote it (format 2)"),
        (file("ada.json", with("/student", json!("Ada"))), "a student with a `name`"),
        (file("ada.json", with("/tasks", json!([]))), "no task"),
        (file("ada.json", with("/tasks/1/id", json!("scope"))), "`scope` twice"),
        (file("ada.json", "{}"), "is not a hand-in"),
        (file("ada.ipynb", "{\"cells\": ["), "not a valid notebook"),
        (file("ada.ipynb", notebook(&[" "])), "no code"),
        (file("ada.py", "#".repeat(1_000_001)), "more than 1 MB"),
        (file("ada.py", "a\0b"), "not text"),
        (("ada.py", b"\x80\0\xff".into()), "NUL bytes"),
        (file("ada.zip", "PK"), "damaged zip"),
        (zipped("ada.zip", &[]), "no files"),
        (file("ada.pdf", "%PDF"), "is not a hand-in"),
    ] {
        let row = only_row(&[bad]);
        assert_eq!((row.name.as_str(), row.score, row.needs_attention), ("ada", None, true));
        assert!(row.flags[0].message.contains(cause), "{cause}: {:?}", row.flags);
    }
}

#[test]
fn text_is_read_as_windows_saves_it() {
    let texts = [("a.json", format!("{:#}", hand_in("Zoë 李"))), ("Zoë 李.py", solution(SCOPE))];
    for (path, text) in texts {
        let plain = roll(&grade(&[file(path, &text)]));
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        for bytes in [text.clone().into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            assert_eq!(roll(&grade(&[(path, bytes)])), plain);
        }
        assert!(plain[0].starts_with("Zoë 李 2"), "{plain:?}");
    }
}

#[test]
fn a_wrong_ending_does_not_hide_the_work() {
    let (script, book) = (solution(SCOPE), notebook(&[&solution(SCOPE)]));
    for renamed in [
        file("Ada.PY", &script),
        file("Ada.py.txt", &script),
        file("Ada.ipynb.json", &book),
        file("Ada.py", &book),
    ] {
        assert_eq!(roll(&grade(&[renamed])), ["Ada 2"]);
    }
    for path in ["a.json.txt", "a.txt", "a", "a.py"] {
        assert_eq!(roll(&grade(&[file(path, hand_in("Ada"))])), ["Ada 2.5"]);
    }
}

#[test]
fn a_stored_score_is_ignored_and_flagged() {
    let failing = edited(hand_in("Ada"), &[("/tasks/0/code", json!(starter(SCOPE)))]);
    for (pointer, key) in [("", "score"), ("/tasks/0", "passed")] {
        let mut forged = failing.clone();
        forged.pointer_mut(pointer).unwrap()[key] = json!(100);
        assert_eq!(roll(&grade(&[file("a.json", forged)])), ["Ada 0.5 StoredScore"]);
    }
}

#[test]
fn a_hand_in_may_have_been_through_another_program() {
    let changes = [
        ("/tpulab_hand_in", json!(1.0)),
        ("/exercise/id", json!(" warm-up ")),
        ("/time", json!("2026-03-01T12:00:00+0200")),
    ];
    let mut rewritten = edited(hand_in("Ada"), &changes);
    rewritten["remarks"] = json!("Thank you");
    let row = only_row(&[file("a.json", rewritten)]);
    assert_eq!((row.score, kinds(&row)), (Some(2.5), vec![]));
    assert_eq!(row.time.as_deref(), Some("2026-03-01T10:00:00Z"));
}

#[test]
fn another_exercise_or_version_is_shown_but_not_scored() {
    for (pointer, kind) in
        [("/exercise/id", FlagKind::OtherExercise), ("/exercise/version", FlagKind::OtherVersion)]
    {
        let row = only_row(&[file("a.json", edited(hand_in("Ada"), &[(pointer, json!("other"))]))]);
        assert_eq!((row.score, kinds(&row)), (None, vec![kind]));
        assert!(row.tasks.iter().all(|mark| mark.score.is_none()));
        assert_eq!(row.ungraded[0].code, solution(SCOPE));
    }
}

#[test]
fn one_program_is_graded_once() {
    let class = Class::gather(
        &warm_up(),
        entries(&[
            file("a.json", hand_in("Ada")),
            file("b.json", hand_in("Bo")),
            file("cy.py", solution(SCOPE).replace('\n', "\r\n")),
        ]),
    );
    assert_eq!(class.jobs.len(), 2);
    assert_eq!(roll(&grade_class(&warm_up(), class)), ["Ada 2.5", "Bo 2.5", "cy 2"]);
}

#[test]
fn what_tpulab_cannot_judge_is_not_a_zero() {
    let unemulated = solution(SCOPE) + "import socket\nsocket.gethostname()\n";
    assert_eq!(roll(&grade(&[file("ada.py", unemulated)])), ["ada - Undecided"]);
    let class = Class::gather(&warm_up(), entries(&[file("a.json", hand_in("Ada"))]));
    let row = &Gradebook::new(class, &[Outcome::Crashed("boom".into())]).students[0];
    assert_eq!(row.score, None);
    assert!(row.flags[0].message.contains("crash (boom)"));
    assert!(row.flags[1].message.contains("stopped"));
}
