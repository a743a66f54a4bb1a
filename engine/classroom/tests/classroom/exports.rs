//! The CSV, Gradescope's results and the commonest mistakes.

use crate::*;

fn failing(name: &str, code: String) -> Value {
    edited(hand_in(name), &[("/tasks/0/code", json!(code))])
}

fn cells(csv: &str) -> Vec<Vec<String>> {
    let text = csv.strip_prefix('\u{feff}').unwrap();
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_csv_has_a_row_for_each_student_and_no_zero_for_the_ungraded() {
    let csv = grade(&[file("a.json", failing("Ada", starter(SCOPE))), file("bo.py", "")]).csv();
    let expected = [
        "Name,ID,Score,Out of,Status,Task scope,Task text-labels,Reasons,Flags,Handed in,Files",
        "Ada,,0.5,2.5,graded,0,0.5,scope: The starter is unchanged.,,2026-03-01T10:00:00Z,a.json",
        "bo,,,2.5,not graded,,,,bo.py cannot be read: it is empty.,,bo.py",
    ];
    assert_eq!(Vec::from_iter(cells(&csv).iter().map(|row| row.join(","))), expected);
    assert!(csv.ends_with("\r\n"));
}

#[test]
fn names_stay_text_in_the_csv() {
    for (name, cell) in [
        ("=1+1", "'=1+1"),
        ("\t@SUM(A1)", "'@SUM(A1)"),
        ("-2", "'-2"),
        ("a;=1+1", "a;'=1+1"),
        ("\u{1b}+1", " '+1"),
        ("<b>x</b>", "<b>x</b>"),
        ("Zoë 李", "Zoë 李"),
        ("O\"Hara,\nJean-Luc", "O\"Hara, Jean-Luc"),
    ] {
        let signed = edited(hand_in(name), &[("/student/id", json!(name))]);
        let row = &cells(&grade(&[file("=a.json", signed)]).csv())[1];
        assert_eq!([&row[0], &row[1], &row[10]], [cell, cell, "'=a.json"]);
    }
}

#[test]
fn gradescope_gets_a_test_for_each_task() {
    let wrong = failing("Ada", starter(SCOPE) + "print(1)\n");
    let gradebook = grade(&[file("a.json", wrong), file("bo.py", "")]);
    let [ada, bo] = [0, 1].map(|index| gradebook.gradescope(&gradebook.students[index]));
    assert_eq!((&ada["score"], &ada["test_output_format"]), (&json!(0.5), &json!("text")));
    assert!(
        ada["tests"][0]["output"].as_str().unwrap().contains("(line 12, variable-outside-scope)")
    );
    assert_eq!(
        ada["tests"][1],
        json!({"name": "text-labels", "score": 0.5, "max_score": 0.5, "status": "passed", "output": ""})
    );
    assert_eq!(bo["extra_data"]["is_graded"], false);
    assert_eq!(
        bo["output"],
        "This was not graded, so the 0 is no grade.\nbo.py cannot be read: it is empty."
    );
}

#[test]
fn mistakes_are_counted_by_student_and_kind() {
    let programs = [
        starter(SCOPE) + "print(1)\n",
        starter(SCOPE).replace("model", "net"),
        starter(SCOPE) + "print(2)\n",
        solution(SCOPE) + "{}['a']\n",
        solution(SCOPE) + "{}['b']\n",
        starter(SCOPE) + "# I give up\n",
    ];
    let names = ["a", "b", "c", "d", "e", "f"];
    let files = names.iter().zip(programs).map(|(name, code)| file(name, failing(name, code)));
    let mistakes = grade(&Vec::from_iter(files)).mistakes;
    let found =
        mistakes.iter().map(|it| (it.students, it.rule.as_ref().unwrap_or(&it.summary).as_str()));
    assert_eq!(
        Vec::from_iter(found),
        [
            (3, "variable-outside-scope"),
            (2, "The run ends with KeyError."),
            (1, "The starter is unchanged.")
        ]
    );
}
