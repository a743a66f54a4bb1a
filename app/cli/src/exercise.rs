//! Reads the exercise that a command names.

use std::path::Path;

use anyhow::{Context, Result};
use tpulab_exercise::Exercise;

use crate::input;

pub fn read(path: &Path) -> Result<Exercise> {
    Ok(read_with_text(path)?.1)
}

pub fn read_with_text(path: &Path) -> Result<(String, Exercise)> {
    let markdown = input::read_text(path)?;
    let exercise = Exercise::read(&markdown)
        .with_context(|| format!("{} is not an exercise", path.display()))?;
    Ok((markdown, exercise))
}
