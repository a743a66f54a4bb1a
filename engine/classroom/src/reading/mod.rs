//! Finds out what each file is. It knows nothing of the exercise, or of who the students are.

mod archive;
mod hand_in;
mod program;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub(crate) use self::{hand_in::HandIn, program::Program};

/// Of a zip, which may hold a class's notebooks with their pictures.
pub const MAX_FILE_BYTES: u64 = 300_000_000;
const MAX_TEXT_BYTES: u64 = 50_000_000;
/// Blackboard's receipt names the student in its first line.
const MAX_HEADLINE_CHARACTERS: usize = 300;
const LITTER: [&str; 7] = [
    "__MACOSX",
    "__pycache__",
    "desktop.ini",
    "node_modules",
    "site-packages",
    "Thumbs.db",
    "venv",
];

/// One file, which may have come out of a zip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// With `/` between folders. A zip counts as a folder.
    pub(crate) path: String,
    pub(crate) content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Content {
    HandIn(HandIn),
    Program(Program),
    /// Why, as a clause.
    Unreadable(String),
    /// Neither a hand-in nor a program: its first line, if it is text.
    Other(String),
}

impl Entry {
    /// `cause` is a clause, such as "it is empty".
    pub fn unreadable(path: &str, cause: String) -> Entry {
        Entry::new(path, Content::Unreadable(cause))
    }

    fn new(path: &str, content: Content) -> Entry {
        // macOS writes an accent in a file's name as a character of its own.
        Entry { path: path.nfc().collect(), content }
    }
}

/// The file itself, or for a zip, what it holds. There is always at least one entry.
pub fn open(path: &str, bytes: &[u8]) -> Vec<Entry> {
    match Form::of(path) {
        Form::Zip => archive::open(path, bytes),
        form => vec![form.read(path, bytes)],
    }
}

/// Whether a path within a folder or a zip is what a system or a tool left there.
pub fn is_litter(path: &str) -> bool {
    // A student with one name may have `.` for the other: `. Sari_7_assignsubmission_file`.
    let is_hidden = |part: &str| {
        part.strip_prefix('.').is_some_and(|rest| rest.starts_with(|it| !matches!(it, '.' | ' ')))
    };
    path.split('/').any(|part| is_hidden(part) || LITTER.contains(&part))
}

/// What a file's name promises.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Zip,
    Script,
    Notebook,
    Json,
    /// It may be a hand-in whose ending was lost.
    Text,
    Foreign,
}

impl Form {
    pub(crate) fn of(path: &str) -> Form {
        let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
        // Browsers and Notepad add an ending of their own.
        let inner =
            name.strip_suffix(".txt").or(name.strip_suffix(".ipynb.json").map(|_| ".ipynb"));
        match inner.unwrap_or(&name).rsplit_once('.').map(|(_, ending)| ending) {
            Some("zip") => Form::Zip,
            Some("py") => Form::Script,
            Some("ipynb") => Form::Notebook,
            Some("json" | "tpulab") => Form::Json,
            Some(_) if inner.is_none() => Form::Foreign,
            _ => Form::Text,
        }
    }

    fn max_bytes(self) -> u64 {
        if self == Form::Zip { MAX_FILE_BYTES } else { MAX_TEXT_BYTES }
    }

    fn read(self, path: &str, bytes: &[u8]) -> Entry {
        Entry::new(path, self.content(bytes).unwrap_or_else(Content::Unreadable))
    }

    fn content(self, bytes: &[u8]) -> Result<Content, String> {
        if self == Form::Foreign {
            return Ok(Content::Other(String::new()));
        }
        if bytes.len() as u64 > self.max_bytes() {
            return Err(too_large(self.max_bytes()));
        }
        let text = match decode(bytes) {
            Err(_) if self == Form::Text => return Ok(Content::Other(String::new())),
            decoded => decoded?,
        };
        match self {
            _ if hand_in::is_meant(&text) => HandIn::read(&text).map(Content::HandIn),
            Form::Text => {
                let headline = text.lines().next().unwrap_or_default();
                Ok(Content::Other(headline.chars().take(MAX_HEADLINE_CHARACTERS).collect()))
            }
            _ if text.trim().is_empty() => Err("it is empty".into()),
            Form::Script => Program::script(&text).map(Content::Program),
            Form::Notebook => Program::notebook(&text).map(Content::Program),
            _ => hand_in::parse(&text).map(|_| Content::Other(String::new())),
        }
    }
}

fn too_large(limit: u64) -> String {
    format!("it is larger than {} MB", limit / 1_000_000)
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    tpulab_engine::decode(bytes).map_err(|error| error.to_string())
}
