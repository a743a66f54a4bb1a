//! `--fix` and `--diff`.

use std::{fs, io::Write, path::Path};

use anyhow::{Context, Result, ensure};
use similar::TextDiff;
use tempfile::NamedTempFile;
use tpulab_engine::{apply_fix, is_notebook, notebook_cells};

use crate::{
    check::{Checked, Checker},
    input::{self, Program},
    render,
};

/// Ends two fixes that undo each other.
const MAX_FIXES: usize = 100;

/// The program when no more fixes apply, and how many were made. Each fix was verified alone, so
/// they are made one at a time.
pub fn all(program: &Program, checker: &Checker) -> Result<(Checked, usize)> {
    let mut checked = checker.check(program, program.source.clone())?;
    for made in 0..MAX_FIXES {
        let findings = checked.report.findings.iter().rev().filter(|it| it.fix.is_some());
        let worst = findings.max_by_key(|finding| finding.severity);
        let Some(fix) = worst.and_then(|finding| finding.fix.as_ref()) else {
            return Ok((checked, made));
        };
        checked = checker.check(program, apply_fix(&program.path, &checked.source, fix)?)?;
    }
    Ok((checked, MAX_FIXES))
}

/// Fixes a file, in its own encoding, and gives the number of fixes.
pub fn in_place(path: &Path, checker: &Checker) -> Result<usize> {
    let program = input::read(path)?;
    let (checked, made) = all(&program, checker)?;
    if made > 0 {
        let bytes = program.encoding.encode(&checked.source).map_err(Into::into);
        bytes
            .and_then(|bytes| replace(path, &bytes))
            .with_context(|| format!("cannot write {}", program.path))?;
    }
    Ok(made)
}

/// The file is never left half written. A link stays a link, and permissions stay.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    ensure!(!permissions.readonly(), "it is read-only");
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// A unified diff; for a notebook, one for each cell that changed.
pub fn diff(program: &Program, fixed: &str) -> String {
    let unified = |old: &str, new: &str, cell| {
        let name = render::in_cell(&program.path, cell);
        let mut diff = TextDiff::from_lines(old, new)
            .unified_diff()
            .header(&name, &name)
            .missing_newline_hint(cell.is_none())
            .to_string();
        diff += if diff.is_empty() { "" } else { "\n" };
        diff
    };
    if !is_notebook(&program.path) {
        return unified(&program.source, fixed, None);
    }
    let [old, new] = [&program.source, fixed].map(|it| notebook_cells(it).unwrap_or_default());
    let cells = old.iter().zip(&new);
    cells.map(|(old, new)| unified(&old.source, &new.source, Some(old.number))).collect()
}
