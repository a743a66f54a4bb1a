//! The steps of grading a class, for `app/classroom/grading.ts`, which takes each in a worker of
//! its own.

use serde::{Deserialize, Serialize};
use tpulab_classroom::{Class, Entry, Gradebook, Outcome, is_litter, open};

#[derive(Deserialize)]
pub struct Upload {
    path: String,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    /// Why the page has no bytes of it.
    failure: Option<String>,
}

/// The gradebook, and the files that can be downloaded of it.
#[derive(Serialize)]
pub struct Results {
    gradebook: Gradebook,
    csv: String,
    /// The text of each student's `results.json`.
    gradescope: Vec<String>,
}

pub fn entries(uploads: Vec<Upload>) -> Vec<Entry> {
    let wanted = uploads.into_iter().filter(|upload| !is_litter(&upload.path));
    let opened = wanted.flat_map(|Upload { path, bytes, failure }| match failure {
        Some(cause) => vec![Entry::unreadable(&path, cause)],
        None => open(&path, &bytes),
    });
    opened.collect()
}

pub fn results(class: Class, outcomes: &[Outcome]) -> Results {
    let gradebook = Gradebook::new(class, outcomes);
    let gradescope =
        gradebook.students.iter().map(|row| format!("{:#}\n", gradebook.gradescope(row)));
    Results { csv: gradebook.csv(), gradescope: gradescope.collect(), gradebook }
}
