//! The requests about lessons and exercises. They are not in `tpulab-protocol`, because only
//! scripts make them (`app/client/exercise.ts`), and the page's WebAssembly is to stay small.

use serde::{Deserialize, Serialize};
use tpulab_classroom::{Class, Entry, Outcome};
use tpulab_exercise::{Exercise, FormatError, Grade};

use crate::classroom::{self, Results, Upload};

/// An exercise travels as its Markdown.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    ReadExercise(String),
    Grade { exercise: String, task: String, path: String, source: String },
    Validate(String),
    StudentsCopy(String),
    OpenFiles(Vec<Upload>),
    GatherClass { exercise: String, entries: Vec<Entry> },
    Results { class: Box<Class>, outcomes: Vec<Outcome> },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    Exercise(Box<Exercise>),
    Graded(Grade),
    Problems(Vec<String>),
    StudentsCopy(String),
    Entries(Vec<Entry>),
    Class(Box<Class>),
    Results(Box<Results>),
    BadInput(String),
}

pub async fn reply_to(request: Request) -> Reply {
    attempt(request).await.unwrap_or_else(|error| Reply::BadInput(error.to_string()))
}

async fn attempt(request: Request) -> Result<Reply, FormatError> {
    Ok(match request {
        Request::ReadExercise(markdown) => Reply::Exercise(Exercise::read(&markdown)?.into()),
        Request::Grade { exercise, task, path, source } => {
            match Exercise::read(&exercise)?.task(&task) {
                Some(task) => Reply::Graded(task.grade(&path, &source).await),
                None => Reply::BadInput(format!("the exercise has no task `{task}`")),
            }
        }
        Request::Validate(markdown) => {
            Reply::Problems(Exercise::read(&markdown)?.validate().await.problems)
        }
        Request::StudentsCopy(markdown) => {
            Reply::StudentsCopy(Exercise::read(&markdown)?.students_copy())
        }
        Request::OpenFiles(uploads) => Reply::Entries(classroom::entries(uploads)),
        Request::GatherClass { exercise, entries } => {
            Reply::Class(Class::gather(&Exercise::read(&exercise)?, entries).into())
        }
        Request::Results { class, outcomes } => {
            Reply::Results(classroom::results(*class, &outcomes).into())
        }
    })
}
