//! The file that a student downloads. app/classroom/hand-in.ts writes it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Program;

const FORMAT_KEY: &str = "tpulab_hand_in";
const FORMAT: f64 = 1.0;
/// The format has no field with a word in its name that starts with one of these.
const SCORE_WORDS: [&str; 6] = ["score", "grade", "point", "pass", "mark", "result"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HandIn {
    pub(crate) student: Signature,
    pub(crate) exercise: Edition,
    /// As the student's clock gave it.
    pub(crate) time: Option<String>,
    pub(crate) tasks: Vec<TaskCode>,
    #[serde(default)]
    pub(crate) has_verdict: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a student with a `name`")]
pub(crate) struct Signature {
    pub(crate) name: String,
    pub(crate) id: Option<String>,
    /// Random, and the same in all that one browser hands in for the exercise.
    pub(crate) browser: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an exercise with an `id` and a `version`")]
pub(crate) struct Edition {
    pub(crate) id: String,
    pub(crate) version: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a task with an `id` and its `code`")]
pub(crate) struct TaskCode {
    pub(crate) id: String,
    pub(crate) code: String,
}

/// Whether `text` is a hand-in, or what is left of one. Within a JSON string the quotes would be
/// escaped, so a notebook that mentions the key does not count.
pub(super) fn is_meant(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && text.contains(&format!("\"{FORMAT_KEY}\""))
}

pub(super) fn parse(text: &str) -> Result<Value, String> {
    serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => "it is cut off before its end".into(),
        false => format!("its JSON is broken ({error})"),
    })
}

impl HandIn {
    pub(super) fn read(text: &str) -> Result<HandIn, String> {
        let json = parse(text)?;
        match json.get(FORMAT_KEY).and_then(Value::as_f64) {
            Some(FORMAT) => {}
            Some(newer) if newer > FORMAT => {
                return Err(format!(
                    "a newer tpulab wrote it (format {newer}), so update this one"
                ));
            }
            _ => return Err(format!("its `{FORMAT_KEY}` is not the number {FORMAT}")),
        }
        let hand_in: HandIn =
            serde_json::from_str(text).map_err(|error| format!("it is damaged ({error})"))?;
        let mut seen = BTreeSet::new();
        for TaskCode { id, code } in &hand_in.tasks {
            if !seen.insert(id) {
                return Err(format!("it holds the task `{id}` twice"));
            }
            Program::check_size(code.len())?;
        }
        if seen.is_empty() {
            return Err("it holds no task".into());
        }
        Ok(HandIn { has_verdict: has_verdict(&json), ..hand_in })
    }
}

/// The parser has capped the depth.
fn has_verdict(json: &Value) -> bool {
    let is_score = |key: &str| {
        let key = key.to_lowercase();
        key.split(['_', '-', ' ']).any(|word| SCORE_WORDS.iter().any(|it| word.starts_with(it)))
    };
    match json {
        Value::Object(fields) => fields.iter().any(|(key, it)| is_score(key) || has_verdict(it)),
        Value::Array(items) => items.iter().any(has_verdict),
        _ => false,
    }
}
