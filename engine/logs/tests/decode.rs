//! Decodes the logs of `tests/cases/logs.jsonl`, as they are and as viewers and clipboards leave them.

use std::fs;

use proptest::prelude::*;
use serde::Deserialize;
use tpulab_logs::{Decoding, decode};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    id: String,
    log: String,
    /// The rule that must come first, or none if nothing may match.
    rule: Option<String>,
    line: Option<u32>,
    /// All the rules that follow it, in order.
    also: Option<Vec<String>>,
    /// The line of an exception that no rule knows.
    unexplained: Option<u32>,
}

fn cases() -> Vec<Case> {
    let text = fs::read_to_string(format!("{ROOT}/tests/cases/logs.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn rules(decoding: &Decoding) -> Vec<&str> {
    decoding.matches.iter().map(|found| found.rule.as_str()).collect()
}

fn lines(decoding: &Decoding) -> Vec<u32> {
    decoding.matches.iter().map(|found| found.line).collect()
}

fn each_line(log: &str, change: impl Fn(&str) -> String) -> String {
    log.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn every_case_is_ranked_as_labelled() {
    for Case { id, log, rule, line, also, unexplained } in cases() {
        let decoding = decode(&log);
        assert_eq!(rules(&decoding).first().copied(), rule.as_deref(), "{id}");
        if let Some(also) = also {
            assert_eq!(rules(&decoding)[1..], also, "{id}");
        }
        if line.is_some() {
            assert_eq!(lines(&decoding).first().copied(), line, "{id}");
        }
        if line.is_some() || unexplained.is_some() {
            assert_eq!(decoding.unexplained.map(|exception| exception.line), unexplained, "{id}");
        }
        for found in decoding.matches {
            assert_eq!(found.is_noise, found.rule == "model-pruner-noise", "{id}");
        }
    }
}

#[test]
fn margins_colours_and_line_ends_change_nothing() {
    let surroundings = [
        ("", "\r"),
        ("\x1b[1;31m", "\x1b[0m"),
        ("[0;31m", "[0m"),
        ("> ", ""),
        ("41.7s\t208\t", ""),
        ("41.7s 208 ", ""),
        ("2024-05-01T09:30:00.1234567Z ", ""),
        ("[2024-05-01 09:30:00,120] ", ""),
        ("[rank0]: ", ""),
        ("(Trainer pid=311) ", ""),
        ("trainer-1  | ", ""),
        ("ERROR\t2020-01-05 09:30:00 +0100\tmaster-replica-0\t", ""),
    ];
    for case in cases() {
        let plain = decode(&case.log);
        for (before, after) in surroundings {
            let changed = decode(&each_line(&case.log, |line| format!("{before}{line}{after}")));
            assert_eq!(changed, plain, "{} after {before:?}", case.id);
        }
    }
}

#[test]
fn carriage_returns_alone_end_lines() {
    for case in cases().iter().filter(|case| case.log.contains('\n') && !case.log.contains('\r')) {
        let decoding = decode(&case.log.replace('\n', "\r"));
        assert_eq!(lines(&decoding), lines(&decode(&case.log)), "{}", case.id);
    }
}

#[test]
fn a_log_inside_json_is_one_line() {
    for case in cases() {
        let escaped = decode(&serde_json::json!({ "textPayload": case.log }).to_string());
        assert_eq!(rules(&escaped), rules(&decode(&case.log)), "{}", case.id);
        assert!(lines(&escaped).iter().all(|&line| line == 1), "{}", case.id);
    }
}

#[test]
fn lost_indentation_keeps_the_best_rule() {
    for case in cases() {
        let flush = decode(&each_line(&case.log, |line| line.trim_start().to_owned()));
        assert_eq!(rules(&flush).first().copied(), case.rule.as_deref(), "{}", case.id);
    }
}

#[test]
fn wrapping_does_not_hide_a_message() {
    for case in cases().into_iter().filter(|case| case.rule.is_some()) {
        // A terminal wraps what it shows, which has no colour codes left.
        if case.log.contains("[0;") {
            continue;
        }
        for width in 72..=120 {
            let wrapped = each_line(&case.log, |line| {
                let characters: Vec<char> = line.chars().collect();
                characters.chunks(width).map(String::from_iter).collect::<Vec<_>>().join("\n")
            });
            let best = rules(&decode(&wrapped)).first().map(|&rule| rule.to_owned());
            assert_eq!(best, case.rule, "{} at {width} columns", case.id);
        }
    }
}

#[test]
fn a_page_that_has_signatures_quotes_a_message_that_they_know() {
    for entry in fs::read_dir(format!("{ROOT}/content/rules")).unwrap() {
        let path = entry.unwrap().path();
        let page = fs::read_to_string(&path).unwrap();
        let rule = path.file_stem().unwrap().to_str().unwrap();
        let is_known = page.split("```text").skip(1).any(|block| {
            let message = block.split("```").next().unwrap();
            rules(&decode(message)).contains(&rule)
        });
        assert_eq!(is_known, page.contains("[[log]]"), "{rule}");
    }
}

#[test]
fn the_telling_line_is_shown_clean_and_short() {
    let coloured =
        "9.1s\t4\t\x1b[31mValueError\x1b[0m: Please provide a TPU Name to connect to.\r\n";
    let text = &decode(coloured).matches[0].text;
    assert_eq!(text, "ValueError: Please provide a TPU Name to connect to.");

    let values = "é 0.25, ".repeat(5000);
    let telling = "was not created in the distribution strategy scope";
    let text = &decode(&format!("ValueError: ({values}) {telling} of {values}")).matches[0].text;
    assert!(text.contains(telling) && text.starts_with('…') && text.ends_with('…'), "{text}");
    assert_eq!(text.chars().count(), 402);
}

#[test]
fn a_long_log_keeps_its_line_numbers() {
    let progress = "12/500 [>....] - ETA: 9s - loss: 0.51\x08\x08\r13/500 [>....] - loss: 0.50\n";
    let log = progress.repeat(20_000) + "ValueError: `keras_model` must not be compiled";
    assert_eq!(lines(&decode(&log)), [20_001]);
}

proptest! {
    #[test]
    fn any_text_gives_lines_that_exist(
        pieces in prop::collection::vec(
            r#"\PC{0,4}|[\\\[\]\n\r\x1b:&" ]|\\u[0-9a-fd]{1,4}|KeyError|File "|Ignoring Assert operator"#,
            0..40,
        )
    ) {
        let log = pieces.concat();
        let ending = if log.contains('\n') { '\n' } else { '\r' };
        for line in lines(&decode(&log)) {
            prop_assert!((1..=log.split_terminator(ending).count()).contains(&(line as usize)));
        }
    }
}
