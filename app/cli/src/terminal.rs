//! Writes to the standard streams, which may be closed, and keeps users' text from steering them.

use std::io::{self, ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};
use serde::Serialize;
use tpulab_engine::Encoding;

use crate::Status;

/// Writes to stdout, dropping colours unless that is a terminal.
pub fn print(text: &str) -> Result<()> {
    report_failure(anstream::stdout().write_all(text.as_bytes()))
}

/// Writes source text to stdout: exactly, unless a terminal would obey it.
pub fn print_source(text: &str) -> Result<()> {
    let mut stdout = io::stdout();
    let shown =
        stdout.is_terminal().then(|| text.lines().map(|line| harmless(line) + "\n").collect());
    report_failure(stdout.write_all(shown.unwrap_or_else(|| text.to_string()).as_bytes()))
}

/// As [`print_source`], in the encoding that the text came in.
pub fn print_encoded(text: &str, encoding: Encoding) -> Result<()> {
    match io::stdout() {
        stdout if stdout.is_terminal() => print_source(text),
        mut stdout => report_failure(stdout.write_all(&encoding.encode(text)?)),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    report_failure(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(value)?))
}

/// A reader that has gone away, like `head`, is no failure.
pub fn report_failure(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Writes to stderr. If that fails, there is nowhere left to say so.
pub fn log(text: &str) {
    let lines: Vec<String> = text.split('\n').map(harmless).collect();
    let _ = io::stderr().write_all(lines.join("\n").as_bytes());
}

pub fn complain(error: &anyhow::Error) -> Status {
    log(&format!("error: {}\n", harmless(&format!("{error:#}"))));
    Status::BadInput
}

/// `text` with one visible character for each that could move the cursor or reorder the line.
pub fn harmless(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let visible = |character: char| match character {
        '\t' => character,
        '\0'..='\x1f' => {
            char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or('\u{fffd}')
        }
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => character,
    };
    text.chars().map(visible).collect()
}
