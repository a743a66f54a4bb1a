//! `tpulab handout`.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::{
    Status,
    arguments::HandoutArguments,
    exercise,
    terminal::{self, harmless},
};

pub fn handout(HandoutArguments { exercise: path, output }: &HandoutArguments) -> Result<Status> {
    let exercise = exercise::read(path)?;
    ensure!(exercise.tasks().next().is_some(), "{} has no task", path.display());
    if let Some(Ok(existing)) = output.as_ref().map(|output| output.canonicalize()) {
        // A students' copy can be made again, and anything else may be someone's only copy.
        ensure!(
            exercise::read(&existing)
                .is_ok_and(|old| old.id == exercise.id && old.lacks_solutions()),
            "{} exists and is not a students' copy of this exercise, so it is left as it is",
            existing.display()
        );
    }
    let problems = pollster::block_on(exercise.validate()).problems;
    if !problems.is_empty() {
        for problem in &problems {
            terminal::log(&format!("problem: {}\n", harmless(problem)));
        }
        terminal::log(&format!("{} is not valid, so no copy was made\n", path.display()));
        return Ok(Status::Failed);
    }
    match output {
        None => terminal::print_source(&exercise.students_copy())?,
        Some(output) => fs::write(output, exercise.students_copy())
            .with_context(|| format!("cannot write {}", output.display()))?,
    }
    Ok(Status::Success)
}
