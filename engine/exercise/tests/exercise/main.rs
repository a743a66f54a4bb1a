//! The format, the grader, and every lesson and lab that the project ships.

mod content;
mod format;
mod grading;

const SAMPLE: &str = include_str!("../../../../tests/formats/exercise-v1.md");

/// `text` with its one `old` replaced.
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old} is not in the text");
    text.replacen(old, new, 1)
}
