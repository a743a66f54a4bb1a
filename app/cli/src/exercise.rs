//! Reads the exercise that a command names.

use std::path::Path;

use anyhow::{Context, Result};
use tpulab_exercise::Exercise;

use crate::input;

pub fn read(path: &Path) -> Result<Exercise> {
    let markdown = input::read_log(path)?;
    Exercise::read(&markdown).with_context(|| format!("{} is not an exercise", path.display()))
}
