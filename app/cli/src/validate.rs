//! `tpulab validate`.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use tpulab_exercise::Trial;

use crate::{
    Status,
    arguments::ValidateArguments,
    exercise,
    terminal::{self, harmless},
};

pub fn validate(arguments: &ValidateArguments) -> Result<Status> {
    let statuses = arguments.paths.iter().map(|path| {
        validate_one(path, arguments.programs.as_deref())
            .unwrap_or_else(|error| terminal::complain(&error))
    });
    Ok(statuses.max().unwrap_or(Status::Success))
}

fn validate_one(path: &Path, programs: Option<&Path>) -> Result<Status> {
    let exercise = exercise::read(path)?;
    let validation = pollster::block_on(exercise.validate());
    let mut lines = Vec::new();
    for trials in validation.trials.chunk_by(|a, b| a.task == b.task) {
        lines.push(format!("{}/{}", exercise.id, trials[0].task));
        lines.extend(trials.iter().map(describe));
        if let Some(folder) = programs {
            write_programs(folder, &exercise.id, trials)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
    }
    lines.extend(validation.problems.iter().map(|problem| format!("problem: {problem}")));
    let is_valid = validation.problems.is_empty();
    lines.push(format!("{} is {}", path.display(), if is_valid { "valid" } else { "not valid" }));
    terminal::print(&String::from_iter(lines.iter().map(|line| harmless(line) + "\n")))?;
    Ok(if is_valid { Status::Success } else { Status::Failed })
}

fn describe(Trial { kind, title, grade, examples, weights, loss, .. }: &Trial) -> String {
    let name = if title.is_empty() { kind.to_string() } else { format!("{kind} ({title})") };
    match grade.reasons.first() {
        Some(reason) => format!("  {name} fails: {}", reason.message),
        None => {
            let loss = loss.map(|loss| format!(", last loss {loss:.4}")).unwrap_or_default();
            format!("  {name} passes: {examples} examples, {weights} weights{loss}")
        }
    }
}

fn write_programs(folder: &Path, exercise: &str, trials: &[Trial]) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (Trial { task, kind, source, .. }, number) in trials.iter().zip(1..) {
        fs::write(folder.join(format!("{exercise}.{task}.{number:02}-{kind}.py")), source)?;
    }
    Ok(())
}
