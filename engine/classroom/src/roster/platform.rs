//! Reads the names that Canvas, Moodle and Blackboard give to the files in their zips.

use std::sync::LazyLock;

use regex_lite::Regex;

/// Each has the groups `account`, which tells students apart, `id` and `rest`.
const PATTERNS: [&str; 3] = [
    // Moodle: `Ada Lovelace_4711_assignsubmission_file/main.py`, or with `_` for the `/`.
    r"(?:^|/)(?<account>(?<name>[^/]+)_(?<id>\d+))_assignsubmission_[a-z]+[_/]*(?<rest>.*)$",
    // Blackboard: `Lab 1_ada_attempt_2026-03-01-14-05-09_main.py`. It translates "attempt".
    concat!(
        r"(?:^|/)(?<account>[^/]+_(?<id>[^/_]+))_[^/_\d]+_(?<time>\d{4}(?:-\d\d){5})",
        r"(?:_(?<rest>.+)|\.txt)$"
    ),
    // Canvas: `lovelaceada_LATE_4711_98765_main.py`, where the second number is the file's.
    concat!(
        r"(?:^|/)(?<account>(?<name>[^/_A-Z ]*)(?<late>_LATE|_late)?_(?<id>\d+))_",
        r"(?:\d{3,}_(?<rest>.+)|(?:text|link)\.html)$"
    ),
];

static PLATFORMS: LazyLock<[Regex; 3]> = LazyLock::new(|| PATTERNS.map(fixed_pattern));
static RECEIPT: LazyLock<Regex> = LazyLock::new(|| fixed_pattern(r"^[^:]+: *(.+) \(([^()]+)\)$"));

/// What a platform says of a file. Unlike the file's content, a student cannot choose it.
#[derive(Clone)]
pub(super) struct Stamp {
    pub(super) account: String,
    /// Blackboard gives none, and Canvas's is squeezed into one word.
    pub(super) name: Option<String>,
    pub(super) id: String,
    /// It sorts as time does.
    pub(super) attempt: Option<String>,
    pub(super) is_late: bool,
    /// The path that the student gave the file. What the platform wrote itself has none.
    pub(super) own_path: Option<String>,
}

impl Stamp {
    pub(super) fn on(path: &str) -> Option<Stamp> {
        let found = PLATFORMS.iter().find_map(|platform| platform.captures(path))?;
        let group = |name| found.name(name).map(|it| it.as_str().to_string());
        let late = group("late");
        Some(Stamp {
            account: group("account")?.replacen(late.as_deref().unwrap_or_default(), "", 1),
            name: group("name").filter(|name| !name.is_empty()),
            id: group("id")?,
            attempt: group("time"),
            is_late: late.is_some(),
            own_path: group("rest"),
        })
    }

    pub(super) fn is_receipt(&self) -> bool {
        self.attempt.is_some() && self.own_path.is_none()
    }

    /// Learns the student's name from a receipt's first line: `Name: Ada Lovelace (ada)`.
    pub(super) fn read_receipt(&mut self, headline: &str) {
        if let Some((_, [name, id])) = RECEIPT.captures(headline.trim()).map(|it| it.extract()) {
            (self.name, self.id) = (Some(name.into()), id.into());
        }
    }
}

pub(super) fn fixed_pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is written in the source")
}
