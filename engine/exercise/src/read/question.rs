//! A question: text, and then a list whose items start with `[ ]` or `[x]`.

use super::{Result, fail};
use crate::{Block, Choice};

pub(super) fn read(markdown: &str, line: usize) -> Result<Block> {
    let (mut question, mut items) = (String::new(), Vec::new());
    for text in markdown.split_inclusive('\n') {
        match (choice_start(text), items.last_mut()) {
            (Some((is_right, rest)), _) => items.push((is_right, rest.to_string())),
            (None, Some((_, item))) => *item += unindented(text),
            (None, None) => question += text,
        }
    }
    if items.len() < 2 || items.iter().all(|(is_right, _)| !is_right) {
        return fail(line, "a question needs choices like `- [ ] …`, and a right one, `- [x] …`");
    }
    let choices = items.into_iter().map(|(is_right, item)| {
        let (answer, why) = item.split_once("\n\n").unwrap_or((&item, ""));
        Choice { markdown: answer.trim().into(), is_right, why: why.trim().into() }
    });
    Ok(Block::Question { markdown: question.trim().into(), choices: choices.collect() })
}

/// Whether the choice that starts on this line is right, and its text.
fn choice_start(line: &str) -> Option<(bool, &str)> {
    let (mark, rest) = line.strip_prefix(['-', '*'])?.trim_start().split_at_checked(3)?;
    ["[ ]", "[x]", "[X]"].contains(&mark).then_some((mark != "[ ]", rest))
}

fn unindented(line: &str) -> &str {
    if line.trim().is_empty() { "\n" } else { line.strip_prefix("  ").unwrap_or(line) }
}
