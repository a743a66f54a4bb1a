//! Code as it comes from a web page, a chat, a word processor or a console.

use proptest::{collection::vec, prelude::*, sample::select};
use tpulab_engine::{FileReport, Settings, apply_fix, hover};

use crate::programs::*;

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn prompted(line: &str) -> String {
    format!("{} {line}", if line.starts_with(' ') { "..." } else { ">>>" })
}

fn curly(line: &str) -> String {
    let mut marks = ['‘', '’'].into_iter().cycle();
    line.chars().map(|it| if it == '\'' { marks.next().unwrap() } else { it }).collect()
}

/// Each form of `clean`, with how many lines and columns it moves the code.
fn pastes(clean: &str) -> Vec<(String, u32, u32)> {
    let indented = each_line(clean, |line| format!("   {line}"));
    vec![
        (each_line(clean, |line| format!("\t{line}")), 0, 1),
        (indented.replace('\n', "\r\n"), 0, 3),
        (each_line(clean, prompted), 0, 4),
        (format!("Python 3.11.2\n{}done, it's (fine\n>>>", each_line(clean, prompted)), 1, 4),
        (format!("```\n{clean}```"), 1, 0),
        (format!("{clean}```\n"), 0, 0),
        (format!("It's:\n```sh\nls -l\n```\n1. Try\n   ```py\n{indented}   ```\nDone"), 6, 3),
        (clean.replace(' ', "\u{a0}"), 0, 0),
        (each_line(clean, |line| format!("\u{200b}{line}")), 0, 1),
        (each_line(clean, curly), 0, 0),
        (each_line(clean, |line| format!("  {}", prompted(&curly(line)))), 0, 6),
    ]
}

/// Each finding's and cause's line and column.
fn positions(report: &FileReport) -> Vec<(u32, u32)> {
    let places = report.findings.iter().flat_map(|finding| {
        finding.related.iter().map(|cause| cause.location).chain([finding.location])
    });
    places.flat_map(|at| [(at.line, at.column), (at.end_line, at.end_column)]).collect()
}

fn early_model() -> String {
    format!("{SET_UP}é = {MODEL}\nwith strategy.scope():\n    é.compile('sgd', 'mse')\n")
}

#[test]
fn a_paste_gives_the_clean_findings_at_its_own_places() {
    let clean = format!("{}print('🙂'); {BAD_CAST}\n", early_model());
    let expected = check_script(&clean);
    assert_eq!((expected.findings.len(), expected.tidied.len()), (2, 0));
    for (text, lines, columns) in pastes(&clean) {
        let report = check_script(&text);
        let moved = positions(&expected).into_iter().map(|at| (at.0 + lines, at.1 + columns));
        assert_eq!(positions(&report), Vec::from_iter(moved), "{text}");
        assert_eq!(report.unfollowed, expected.unfollowed, "{text}");
        assert!(report.tidied[0].message.starts_with("Python would refuse"), "{text}");
    }
}

#[test]
fn a_paste_prints_what_the_clean_program_prints() {
    let clean = "for n in range(2):\n    print('a b', n, f\"{n}\")\nprint(\"\"\"x\n  y\"\"\")\n";
    for (text, ..) in pastes(clean) {
        let (printed, error) = run(&[], "a.py", &text);
        // A string keeps its invisible characters.
        let printed = printed.replace('\u{200b}', "");
        assert_eq!((&*printed, error), ("a b 0 0\na b 1 1\nx\n  y\n", None), "{text}");
    }
    assert_eq!(run(&[], "a.py", "d = {‘k’: 1}\nprint(f“{d[‘k’]} it’s”)").0, "1 it's\n");
    let console = "In [1]: for n in [1]:\n   ...:     print(n)\n   ...:\n1\n\nIn [2]: n\nOut[2]: 1";
    assert_eq!(run(&[], "a.py", console), ("1\n".into(), None));
}

#[test]
fn a_fix_lands_in_the_paste_and_keeps_its_margins() {
    let fixed = |text: &str| {
        let fix = check_script(text).findings[0].fix.clone();
        apply_fix("a.py", text, &fix.unwrap_or_else(|| panic!("no fix for\n{text}"))).unwrap()
    };
    let plain = |text: &str| text.replace(['‘', '’'], "'").replace('\u{a0}', " ");
    let expected = pastes(&fixed(&early_model()));
    for ((text, ..), (expected, ..)) in pastes(&early_model()).iter().zip(&expected) {
        assert_eq!(plain(&fixed(text)), plain(expected));
    }
}

#[test]
fn no_fix_swallows_a_sessions_output() {
    let session = each_line(&early_model(), |line| format!("{}\noutput", prompted(line)));
    let session = session.replace("():\noutput", "():");
    let fix = check_script(&session).findings[0].fix.clone().unwrap();
    let fixed = apply_fix("a.py", &session, &fix).unwrap();
    assert_eq!(check_script(&fixed).findings, [], "{fixed}");
    assert_eq!(fixed.matches("output\n").count(), session.matches("output\n").count());
}

#[test]
fn strings_keep_what_only_looks_pasted() {
    let text = ">>> 1\n```\n“a”\u{a0}‘b’";
    let valid = format!("print('''\n{text}''')\n");
    assert_eq!(run(&[], "a.py", &valid).0, format!("\n{text}\n"));
    assert_eq!(run(&[], "a.py", &format!("{valid}x = “y”")).0, format!("\n{text}\n"));
    let broken = check_script(&format!("{valid}{BAD_CAST}\nx = = 1"));
    assert_eq!(places(&broken), [("string-cast-to-float", None, 5), ("syntax-error", None, 6)]);
    assert_eq!(broken.tidied, []);
}

#[test]
fn mistakes_are_not_tidied_away() {
    for text in ["  x = 1\ny = 2", "x = 1\n>>>>>>> main", "'''\n'''\n>>> 1\n'''", ">>> x = = 1"] {
        assert_eq!(check_script(text).findings[0].rule, "syntax-error", "{text}");
    }
    for around in ["x = 1\n>>> y = 2\n", "x = 1\n```python\ny = 2\n```\n", "In [1]:\nx = 1\n\n"] {
        let report = check_script(&format!("{around}{BAD_CAST}"));
        let line = around.lines().count() as u32 + 1;
        assert_eq!(places(&report), [("string-cast-to-float", None, line)], "{around}");
    }
}

#[test]
fn hover_and_cells_know_the_margin() {
    let seen = hover("a.py", ">>> x = tf.zeros([2])\n", &Settings::default(), 1, 5).unwrap();
    assert_eq!((seen.location.column, seen.location.end_column), (5, 6));
    let report = check_notebook(&notebook(&["x = 1", &prompted(BAD_CAST)]));
    let at = report.findings[0].location;
    // IPython itself takes prompts off.
    assert_eq!((at.cell, at.column, report.tidied.len()), (Some(2), 5, 0));
}

#[test]
fn an_emptied_line_after_a_lone_carriage_return_keeps_its_number() {
    let report = check_script(&format!(">>> x = 1\r>>> \n>>> {BAD_CAST}"));
    let plain = check_script(&format!("x = 1\n\n{BAD_CAST}"));
    assert_eq!(plain.findings[0].location.line, 3);
    assert_eq!(report.findings[0].location.line, 3);
}

const FRAGMENTS: &[&str] = &[
    "\n", "\r", "\r\n", " ", "\t", ">>> ", ">>>", "... ", "...:", "In [1]:", "```", "```py", "~~~",
    "“", "”", "‘", "'", "'''", "\\", "#", "(", ")", "\u{a0}", "\u{200b}", "\u{feff}", "é", "x = 1",
    "if x:", BAD_CAST,
];

proptest! {
    #[test]
    fn any_paste_gives_places_that_exist(fragments in vec(select(FRAGMENTS), 0..24)) {
        let text = fragments.concat();
        let lines = tpulab_syntax::LineIndex::new(&text);
        for at in check_script(&text).findings.iter().map(|finding| finding.location) {
            prop_assert!(lines.offset(at.line, at.column).is_some(), "{at:?}");
        }
    }
}
