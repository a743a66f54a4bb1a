//! A student's code, without what does not bear on its grade: line endings and saved outputs.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tpulab_engine::{Cell, notebook_cells};

const MAX_CODE_BYTES: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Program {
    Script(String),
    Notebook(Vec<Cell>),
}

impl Program {
    pub(crate) fn of(code: &str) -> Program {
        Program::Script(with_line_feeds(code))
    }

    pub(super) fn script(text: &str) -> Result<Program, String> {
        // Saving a notebook under another ending does not convert it.
        if let Ok(notebook) = Program::notebook(text) {
            return Ok(notebook);
        }
        if text.contains('\0') {
            return Err("it is not text".into());
        }
        Program::check_size(text.len())?;
        Ok(Program::of(text))
    }

    pub(super) fn notebook(text: &str) -> Result<Program, String> {
        let mut cells = notebook_cells(text).map_err(|error| error.to_string())?;
        cells.retain(|cell| !cell.source.trim().is_empty());
        if cells.is_empty() {
            return Err("it is a notebook with no code".into());
        }
        Program::check_size(cells.iter().map(|cell| cell.source.len()).sum())?;
        for cell in &mut cells {
            cell.source = with_line_feeds(&cell.source);
        }
        Ok(Program::Notebook(cells))
    }

    pub(super) fn check_size(bytes: usize) -> Result<(), String> {
        match bytes > MAX_CODE_BYTES {
            true => Err(format!("it holds more than {} MB of code", MAX_CODE_BYTES / 1_000_000)),
            false => Ok(()),
        }
    }

    /// The smallest parts that can belong to different tasks: lines, or cells.
    pub(crate) fn pieces(&self) -> Vec<&str> {
        match self {
            Program::Script(code) => code.split_inclusive('\n').collect(),
            Program::Notebook(cells) => cells.iter().map(|cell| cell.source.as_str()).collect(),
        }
    }

    /// Only the pieces that `is_kept` marks, under the line and cell numbers that they had.
    pub(crate) fn keeping(&self, is_kept: impl Iterator<Item = bool>) -> Program {
        match self {
            Program::Script(_) => {
                let lines = self.pieces().into_iter().zip(is_kept);
                let code: String =
                    lines.map(|(line, kept)| if kept { line } else { "\n" }).collect();
                Program::Script(code.trim_end().to_string() + "\n")
            }
            Program::Notebook(cells) => {
                let kept = cells.iter().zip(is_kept).filter(|(_, kept)| *kept);
                Program::Notebook(kept.map(|(cell, _)| cell.clone()).collect())
            }
        }
    }

    /// For people to read.
    pub(crate) fn listing(&self) -> String {
        match self {
            Program::Script(code) => code.clone(),
            Program::Notebook(cells) => {
                let titled =
                    |it: &Cell| format!("# %% cell {}\n{}\n", it.number, it.source.trim_end());
                cells.iter().map(titled).collect()
            }
        }
    }

    /// The path and the source that the engine takes.
    pub(crate) fn file(&self) -> (&'static str, String) {
        let Program::Notebook(cells) = self else { return ("main.py", self.listing()) };
        let mut written = Vec::new();
        for Cell { number, source } in cells {
            written.resize(number.saturating_sub(1) as usize, json!({"cell_type": "raw"}));
            written.push(json!({"cell_type": "code", "source": source}));
        }
        ("main.ipynb", json!({ "cells": written }).to_string())
    }
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
