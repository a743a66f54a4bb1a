//! Tells a student's name from the rest of a file's name, and compares names.

use regex_lite::Regex;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{Outline, platform::fixed_pattern};

const MAX_NAME_CHARACTERS: usize = 120;
const SEPARATORS: [char; 4] = [' ', '_', '-', '.'];
/// What people call a file or a folder when they do not call it after themselves.
const STOCK: &str = concat!(
    r"(?:assignment|attempt|exercise|homework|hw|lab|part|problem|question|task|version)",
    r"(?:[ _-]?\d+)?|(?:ex|q|v)\d+|\(\d+\)|hand[ _-]?ins?|(?:answer|solution|submission)s?|",
    r"code|copy|draft|final|fix|fixed|main|notebook|src|starter|tpulab|train|untitled\d*|",
    r"ipynb|json|pdf|py|txt|zip",
);

pub(super) struct Names<'a> {
    outline: &'a Outline,
    /// An id of the exercise or a task, or a stock word, between separators.
    known: Regex,
}

impl Names<'_> {
    pub(super) fn new(outline: &Outline) -> Names<'_> {
        let mut ids: Vec<&str> = outline.tasks.iter().map(|task| task.id.as_str()).collect();
        ids.push(&outline.id);
        ids.sort_by_key(|id| std::cmp::Reverse(id.len()));
        let spelled = |id: &&str| regex_lite::escape(id).replace(r"\-", "[ _-]?") + "|";
        let ids: String = ids.iter().map(spelled).collect();
        let pattern = |ids: &str| format!("(?i)(?:^|[ _.-])({ids}{STOCK})(?:$|[ _.-])");
        let known = Regex::new(&pattern(&ids)).unwrap_or_else(|_| fixed_pattern(&pattern("")));
        Names { outline, known }
    }

    /// What is left of a file's or a folder's name that could be a student's.
    pub(super) fn student_in(&self, part: &str) -> Option<String> {
        let (rest, _) = self.split(part);
        rest.chars().any(char::is_alphanumeric).then_some(rest)
    }

    /// The one task that a file's name, or else its folder's, holds.
    pub(super) fn task_in(&self, path: &str) -> Option<usize> {
        path.rsplit('/').take(2).find_map(|part| {
            let words =
                self.split(part).1.into_iter().filter(|it| *it != squeezed(&self.outline.id));
            let tasks = &self.outline.tasks;
            let mut named =
                words.filter_map(|it| tasks.iter().position(|task| squeezed(&task.id) == it));
            named.next().filter(|first| named.all(|other| other == *first))
        })
    }

    /// `part` without the known words, and those words.
    fn split(&self, part: &str) -> (String, Vec<String>) {
        let (mut rest, mut words) = (tidy(part), Vec::new());
        while let Some(word) = self.known.captures(&rest).and_then(|found| found.get(1)) {
            words.push(squeezed(word.as_str()));
            let (before, after) = (&rest[..word.start()], &rest[word.end()..]);
            let after = after.trim_start_matches(SEPARATORS);
            rest = match after.is_empty() {
                true => before.trim_end_matches(SEPARATORS).into(),
                false => format!("{before}{after}"),
            };
        }
        (rest, words)
    }
}

/// As it is shown: on one line, and of a bounded length.
pub(super) fn tidy(name: &str) -> String {
    let words: Vec<&str> = name.split_whitespace().collect();
    words.join(" ").nfc().take(MAX_NAME_CHARACTERS).collect()
}

/// As it is compared: `Zoë_Li` is `zoe li`.
pub(super) fn folded(name: &str) -> String {
    let plain: String = name.nfkd().filter(|&it| !is_combining_mark(it)).collect();
    let words = plain.split(SEPARATORS).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether two names have the same letters, as `Ada Lovelace` and Canvas's `lovelaceada` do.
pub(super) fn have_same_letters(one: &str, other: &str) -> bool {
    let letters = |name| {
        let mut letters: Vec<char> = squeezed(name).chars().collect();
        letters.sort_unstable();
        letters
    };
    letters(one) == letters(other)
}

pub(super) fn squeezed(name: &str) -> String {
    folded(name).chars().filter(|it| it.is_alphanumeric()).collect()
}
