//! A student's row as the `results.json` that Gradescope takes from an autograder.

use serde_json::{Value, json};

use super::{Gradebook, Row, Status};

/// The other formats would let a student's text be markup.
const FORMAT: &str = "text";

impl Gradebook {
    /// Gradescope needs a score, so a row without one gets 0 and says that it is no grade.
    pub fn gradescope(&self, row: &Row) -> Value {
        let tests = row.tasks.iter().zip(&self.exercise.tasks).map(|(mark, worth)| {
            json!({
                "name": mark.task,
                "score": mark.score.unwrap_or(0.0),
                "max_score": worth.points,
                "status": if mark.status == Status::Passed { "passed" } else { "failed" },
                "output": mark.explanation().join("\n"),
            })
        });
        let notice = row.score.is_none().then_some("This was not graded, so the 0 is no grade.");
        let flags = row.flags.iter().map(|flag| flag.message.as_str());
        json!({
            "score": row.score.unwrap_or(0.0),
            "output": Vec::from_iter(notice.into_iter().chain(flags)).join("\n"),
            "output_format": FORMAT,
            "test_output_format": FORMAT,
            "test_name_format": FORMAT,
            "tests": Vec::from_iter(tests),
            "extra_data": {
                "exercise": self.exercise.id,
                "version": self.exercise.version,
                "is_graded": row.score.is_some(),
                "needs_attention": row.needs_attention,
            },
        })
    }
}
