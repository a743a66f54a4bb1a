//! `tpulab grade`.

mod jobs;
mod submissions;
mod table;

use anyhow::{Result, anyhow, ensure};
use tpulab_classroom::{Class, Gradebook};

pub use self::jobs::grade_job;
use crate::{
    Status,
    arguments::{GradeArguments, GradeFormat},
    exercise, terminal,
};

pub fn grade(arguments: &GradeArguments) -> Result<Status> {
    let (markdown, exercise) = exercise::read_with_text(&arguments.exercise)?;
    ensure!(exercise.tasks().next().is_some(), "{} has no task", arguments.exercise.display());
    let (mut entries, mut status) = (Vec::new(), Status::Success);
    for path in &arguments.submissions {
        match submissions::read(path, &arguments.exercise) {
            Ok(found) => entries.extend(found),
            Err(error) => status = terminal::complain(&error),
        }
    }
    let is_autograder = arguments.format == GradeFormat::Gradescope;
    let class = match is_autograder {
        _ if entries.is_empty() && status != Status::Success => return Ok(status),
        true => Class::of_one(&exercise, entries).map_err(|names| {
            let names = Vec::from_iter(names.into_iter().take(3)).join(", ");
            anyhow!(
                "a results.json is one student's, but these files name several, such as {names}"
            )
        })?,
        false => {
            ensure!(!entries.is_empty(), "there is no file to grade");
            Class::gather(&exercise, entries)
        }
    };
    for warning in &class.warnings {
        terminal::log(&format!("warning: {warning}\n"));
    }
    let outcomes = jobs::grade_all(&markdown, &class.jobs, arguments.jobs)?;
    let gradebook = Gradebook::new(class, &outcomes);
    print(&gradebook, arguments.format)?;
    let needs_attention = !is_autograder && gradebook.students.iter().any(|it| it.needs_attention);
    Ok(status.max(if needs_attention { Status::Failed } else { Status::Success }))
}

fn print(gradebook: &Gradebook, format: GradeFormat) -> Result<()> {
    match format {
        GradeFormat::Text => terminal::print(&table::render(gradebook)),
        GradeFormat::Json => terminal::print_json(gradebook),
        GradeFormat::Csv => terminal::print_source(&gradebook.csv()),
        GradeFormat::Gradescope => {
            let mut rows = gradebook.students.iter();
            rows.try_for_each(|row| terminal::print_json(&gradebook.gradescope(row)))
        }
    }
}
