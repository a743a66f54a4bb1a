//! The programs in `tests/conformance` print what real TensorFlow printed.

mod support;

use support::{assert_none, check_on, errors, programs, read, run_on, settings};

/// Keras 2 and Keras 3.
const VERSIONS: [&str; 2] = ["2.15", "2.18"];

#[derive(Debug)]
enum Token {
    Number(f64),
    Other(char),
}

fn tokens(mut text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let numeric =
            text.find(|c: char| !c.is_ascii_digit() && !"+-.e".contains(c)).unwrap_or(text.len());
        let number =
            (1..=numeric).rev().find_map(|length| Some((text[..length].parse().ok()?, length)));
        let (token, length) = number
            .map_or((Token::Other(first), first.len_utf8()), |(number, length)| {
                (Token::Number(number), length)
            });
        tokens.extend((!first.is_whitespace()).then_some(token));
        text = &text[length..];
    }
    tokens
}

fn agree(ours: &str, theirs: &str) -> bool {
    let (ours, theirs) = (tokens(ours), tokens(theirs));
    let is_close = |pair: (&Token, &Token)| match pair {
        (Token::Number(a), Token::Number(b)) => (a - b).abs() <= (1e-4 * b.abs()).max(1e-5),
        (Token::Other(a), Token::Other(b)) => a == b,
        _ => false,
    };
    ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_close)
}

#[test]
fn the_comparison_allows_rounding_and_nothing_else() {
    assert!(agree("loss [0.50001  2.]", "loss [0.5 2.0]"));
    assert!(!agree("loss 0.501", "loss 0.5"));
    assert!(!agree("loss nan", "loss 0.5"));
    assert!(!agree("loss 0.5", "loss 0.5 0.5"));
}

struct Recording {
    name: String,
    source: String,
    version: &'static str,
    printed: String,
}

/// A program that names no version was recorded under each.
fn recordings() -> Vec<Recording> {
    let mut recordings = Vec::new();
    for (name, source) in programs("tests/conformance") {
        let (stem, header) = (name.trim_end_matches(".py"), source.lines().next().unwrap());
        let is_recorded = |version: &&str| !header.contains("tf=") || header.contains(version);
        for version in VERSIONS.into_iter().filter(is_recorded) {
            let own = format!("tests/conformance/{stem}.{version}.out");
            let path =
                if support::exists(&own) { own } else { format!("tests/conformance/{stem}.out") };
            let (name, source) = (format!("{name} on {version}"), source.clone());
            recordings.push(Recording { name, source, version, printed: read(&path) });
        }
    }
    recordings
}

#[test]
fn a_run_prints_what_tensorflow_printed() {
    assert_none(recordings().into_iter().filter_map(
        |Recording { name, source, version, printed }| {
            let outcome = run_on(&source, &settings(&format!("tf={version}")));
            let error = outcome.error.map(|error| error.traceback).unwrap_or_default();
            (!error.is_empty() || !agree(&outcome.stdout, &printed))
                .then(|| format!("--- {name}\n{}{error}", outcome.stdout))
        },
    ));
}

#[test]
fn a_program_that_tensorflow_ran_has_no_error_finding() {
    let flagged = recordings().into_iter().filter(|Recording { source, version, .. }| {
        !errors(&check_on(source, &settings(&format!("tf={version}")))).is_empty()
    });
    assert_none(flagged.map(|recording| recording.name));
}
