//! Reading notebooks, and evaluating their cells.

use serde_json::json;
use tpulab_engine::{Settings, check, line_in_notebook, notebook_cells};

use crate::programs::*;

const CAST: &str = "string-cast-to-float";

#[test]
fn cells_of_every_kind_are_counted_and_lines_count_within_one() {
    let cells = [
        json!({"cell_type": "markdown", "source": "# not (code"}),
        json!({"cell_type": "code", "source": "import tensorflow as tf\n"}),
        json!({"cell_type": "raw", "source": ["nor (this"]}),
        code_cell(&format!("x = 1\né = {BAD_CAST}")),
    ];
    let source = notebook_of(&cells, json!({}));
    let report = check("A.IPynb", &source, &Settings::default()).unwrap();
    assert_eq!(places(&report), [(CAST, Some(4), 2)]);
    assert_eq!(report.findings[0].location.column, 5);
    let numbers: Vec<u32> = notebook_cells(&source).unwrap().iter().map(|it| it.number).collect();
    assert_eq!(numbers, [2, 4]);
    let line = line_in_notebook(&source, 4, 2).unwrap() as usize;
    assert!(source.lines().nth(line - 1).unwrap().contains("tf.cast"));
}

#[test]
fn a_script_has_no_cell() {
    let report = serde_json::to_value(check_script(BAD_CAST)).unwrap();
    assert_eq!(report["findings"][0]["line"], 1);
    assert!(report["findings"][0].get("cell").is_none());
}

#[test]
fn version_3_is_read() {
    let cells = json!([{"cell_type": "heading"}, {"cell_type": "code", "input": ["\n", BAD_CAST]}]);
    let source = json!({"nbformat": 3, "worksheets": [{"cells": cells}]}).to_string();
    assert_eq!(places(&check_notebook(&source)), [(CAST, Some(2), 2)]);
}

#[test]
fn numbers_that_only_python_writes_are_accepted() {
    let source = r#"{"cells": [{"cell_type": "code", "source": "\"NaN\"", "outputs": [NaN]}]}"#;
    assert_eq!(notebook_cells(source).unwrap()[0].source, "\"NaN\"");
}

#[test]
fn a_bad_notebook_names_its_fault() {
    for (source, cause) in [
        ("{\n\"cells\": [", "line 2"),
        ("", "it is empty"),
        ("[]", "no list of `cells`"),
        (r#"{"cells": [3]}"#, "cell 1 has no `cell_type`"),
        (r#"{"cells": [{"cell_type": "code", "source": [1]}]}"#, "source of cell 1"),
    ] {
        let error = check("a.ipynb", source, &Settings::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn only_cells_of_python_are_checked() {
    let cells = [
        "%%bash\nfor f in *; do echo $f; done",
        &format!("%%time\n{BAD_CAST}"),
        &format!("%%capture out\n{BAD_CAST}"),
        &format!("%time x = {BAD_CAST}"),
        &format!("  x = 1\n  {BAD_CAST}"),
        "pip install seaborn",
        "tf.cast?",
        "",
    ];
    let expected = [(2, 2), (3, 2), (4, 1), (5, 2)].map(|(cell, line)| (CAST, Some(cell), line));
    assert_eq!(places(&check_notebook(&notebook(&cells))), expected);
}

#[test]
fn a_cell_that_does_not_parse_costs_only_itself() {
    for broken in ["x = '''", "f(1,", "if x:"] {
        let report = check_notebook(&notebook(&[broken, BAD_CAST]));
        assert_eq!(places(&report), [("syntax-error", Some(1), 1), (CAST, Some(2), 1)], "{broken}");
    }
}

#[test]
fn a_raise_ends_only_its_cell_in_a_check() {
    let first = format!("raise KeyError('no')\n{BAD_CAST}");
    let report = check_notebook(&notebook(&[&first, "import sys; sys.exit()", BAD_CAST]));
    assert_eq!(places(&report), [(CAST, Some(3), 1)]);
    assert!(report.unfollowed[0].message.contains("the cell stops here, with KeyError"));
}

#[test]
fn a_run_stops_at_the_first_cell_that_fails() {
    for failing in ["\n1 / 0", "\nf("] {
        let cells =
            ["%env A=b c", "%%time\nimport os; print(os.environ['A'])", failing, "print(2)"];
        let (printed, error) = run(&[], "a.ipynb", &notebook(&cells));
        let error = error.unwrap();
        assert_eq!((&*printed, error.cell, error.line), ("b c\n", Some(3), Some(2)));
        assert!(error.traceback.contains("\"a.ipynb\", cell 3, line 2"), "{}", error.traceback);
    }
}

#[test]
fn another_order_of_running_is_remarked_on() {
    let remarks = |counts: [u32; 3]| {
        let cells =
            counts.map(|n| json!({"cell_type": "code", "source": "", "execution_count": n}));
        check_notebook(&notebook_of(&cells, json!({}))).unfollowed
    };
    assert!(remarks([1, 2, 7]).is_empty());
    assert!(remarks([1, 7, 2])[0].message.starts_with("cell 3 last ran before cell 2"));
}

#[test]
fn an_ignore_comment_holds_in_its_own_cell() {
    let report = check_notebook(&notebook(&[&format!("{BAD_CAST} # tpulab: ignore"), BAD_CAST]));
    assert_eq!(places(&report), [(CAST, Some(2), 1)]);
}

#[test]
fn a_saved_traceback_is_decoded() {
    let failing = |name: &str, value: &str| {
        let last = format!("\u{1b}[0;31m{name}\u{1b}[0m: {value}");
        let error =
            json!({"output_type": "error", "ename": name, "evalue": value, "traceback": [last]});
        json!({"cell_type": "code", "source": "train()", "outputs": [error]})
    };
    let cause = "Cast string to float is not supported";
    let cells = [failing("KeyError", "'a'"), failing("UnimplementedError", cause)];
    let [decoded] = &*check_notebook(&notebook_of(&cells, json!({}))).decoded else { panic!() };
    assert_eq!((decoded.cell, &*decoded.rule), (2, CAST));
    assert!(decoded.text.contains(cause));
}

#[test]
fn a_cell_of_an_unknown_kind_is_refused_and_not_dropped() {
    let cells = [json!({"cell_type": "CODE", "source": BAD_CAST})];
    let error = notebook_cells(&notebook_of(&cells, json!({}))).unwrap_err();
    assert!(error.to_string().ends_with("cell 1 has the unknown `cell_type` \"CODE\""), "{error}");
}
