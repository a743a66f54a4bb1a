//! From Markdown to an [`Exercise`].

mod outline;
mod question;
mod section;

use serde::Deserialize;

use self::outline::{Item, Kind};
use crate::Exercise;

const FORMAT: i64 = 1;
const FENCE: &str = "+++";
const MAX_BYTES: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct FormatError {
    pub line: usize,
    pub cause: String,
}

type Result<T> = std::result::Result<T, FormatError>;

fn fail<T>(line: usize, cause: impl Into<String>) -> Result<T> {
    Err(FormatError { line, cause: cause.into() })
}

#[derive(Deserialize)]
struct Versioned {
    format: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrontMatter {
    #[serde(rename = "format")]
    _format: i64,
    id: String,
    title: String,
    #[serde(default)]
    summary: String,
    part: Option<String>,
    minutes: Option<u32>,
}

/// Colour codes are harmless in a quoted log, but hide a heading or a fence, and cannot be seen.
fn mention_colour_codes(markdown: &str, mut error: FormatError) -> FormatError {
    if let Some(index) = markdown.lines().position(|line| line.contains('\x1b')) {
        error.cause += &format!("; line {} has terminal colour codes, which may be why", index + 1);
    }
    error
}

impl Exercise {
    pub fn read(markdown: &str) -> Result<Exercise> {
        Exercise::parse(markdown).map_err(|error| mention_colour_codes(markdown, error))
    }

    fn parse(markdown: &str) -> Result<Exercise> {
        if markdown.len() > MAX_BYTES {
            return fail(1, format!("an exercise is limited to {} MB", MAX_BYTES / 1_000_000));
        }
        let text =
            markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        // On a Mac, the key that types `#` is often still down for the space after it.
        let text = text.replace("##\u{a0}", "## ");
        let (front, body_start) = front_matter(&text)?;
        let (head, body) = text.split_at(body_start);
        let items = outline::of(body, head.lines().count() + 1);

        let (mut sections, mut students_copy) = (Vec::new(), head.to_string());
        let mut ids = Vec::new();
        for items in items.chunk_by(|_, next| !matches!(next.kind, Kind::Section(_))) {
            let section = section::read(items, &mut students_copy)?;
            if let Some(task) = &section.task {
                if ids.contains(&task.id) {
                    return fail(first_line(items), format!("two tasks have the id `{}`", task.id));
                }
                ids.push(task.id.clone());
            }
            sections.push(section);
        }
        sections.retain(|section| section.title.is_some() || !section.blocks.is_empty());
        let tasks = sections.iter().filter_map(|section| section.task.as_ref());
        let starters =
            String::from_iter(tasks.map(|task| format!("{}\n{}", task.id, task.starter)));
        if starters.is_empty() {
            return fail(
                1,
                "there is no task, which is a `##` section with a `python starter` block",
            );
        }
        // Editors add and strip space at the ends of lines, which makes no new version.
        let starters = Vec::from_iter(starters.lines().map(str::trim_end)).join("\n");
        let version = format!("{:08x}", farmhash::fingerprint64(starters.as_bytes()) >> 32);
        let FrontMatter { id, title, summary, part, minutes, .. } = front;
        Ok(Exercise { id, version, title, summary, part, minutes, sections, students_copy })
    }
}

fn first_line(items: &[Item]) -> usize {
    items.first().map_or(1, |item| item.line)
}

/// Also gives the offset of what follows it.
fn front_matter(text: &str) -> Result<(FrontMatter, usize)> {
    let mut lines = text.split_inclusive('\n').zip(1..).scan(0, |end, (line, number)| {
        *end += line.len();
        Some((line.trim(), number, *end - line.len()..*end))
    });
    let Some((FENCE, number, opening)) = lines.find(|(line, ..)| !line.is_empty()) else {
        return fail(1, "an exercise starts with its settings between two lines of `+++`");
    };
    let Some((.., closing)) = lines.find(|(line, ..)| *line == FENCE) else {
        return fail(number, "the settings have no closing `+++`");
    };
    let toml = &text[opening.end..closing.start];
    // A later format may have other keys, which are not the cause to report.
    let Versioned { format } = settings(toml, number)?;
    if format != FORMAT {
        let cause = format!("this is format {format}, and this tpulab reads format {FORMAT}");
        return fail(number, cause);
    }
    let front: FrontMatter = settings(toml, number)?;
    check_id(&front.id, number)?;
    Ok((front, closing.end))
}

/// Reads the TOML that follows the line `opening`.
fn settings<T: serde::de::DeserializeOwned>(toml: &str, opening: usize) -> Result<T> {
    toml::from_str(toml).or_else(|error| {
        let before = error.span().and_then(|span| toml.get(..span.start)).unwrap_or_default();
        fail(opening + 1 + before.matches('\n').count(), error.message().trim())
    })
}

/// Ids go into addresses and file names as they are.
fn check_id(id: &str, line: usize) -> Result<()> {
    let is_allowed = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '-';
    if (1..=64).contains(&id.len()) && id.chars().all(is_allowed) {
        return Ok(());
    }
    fail(line, format!("the id `{id}` must be 1 to 64 lower-case letters, digits and hyphens"))
}
