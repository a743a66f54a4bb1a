//! Checks the Python in a Markdown file. The engine sees each program as a notebook with a cell for
//! each block, and its reports are brought back to the file's own lines and columns.

mod block;
mod element;
mod fences;
mod programs;

use anyhow::Result;
use serde_json::json;
use similar::{DiffTag, TextDiff};
use tpulab_engine::{
    Device, Edit, FileReport, Fix, Location, Project, Remark, Settings, apply_fix, check_in,
};
use tpulab_syntax::LineIndex;

use self::block::Block;
use crate::terminal;

/// One report for all the file's programs, under the first one's target.
pub fn check(
    project: &dyn Project,
    name: &str,
    file: &str,
    flags: &Settings,
) -> Result<FileReport> {
    let (lines, mut reports) = (LineIndex::new(file), Vec::new());
    for program in programs::of(file)? {
        if program.blocks.is_empty() {
            terminal::log(&format!("warning: found no Python blocks to check in {name}\n"));
        }
        let cell = |block: &Block| json!({"cell_type": "code", "source": block.code});
        let notebook = json!({"cells": Vec::from_iter(program.blocks.iter().map(cell))});
        let settings = flags.or(&program.settings);
        let mut report = check_in(project, ".ipynb", &notebook.to_string(), &settings)?;
        let places = Places { lines: &lines, blocks: &program.blocks };
        places.bring_back(&mut report);
        let code = Location::new((1, 1), (1, 1)).in_cell(Some(1));
        reports.push((places.in_file(code), report));
    }
    let (_, mut whole) = reports.remove(0);
    for (place, report) in reports {
        merge(&mut whole, place, report);
    }
    whole.findings.sort_by_key(|finding| (finding.path.clone(), finding.location));
    whole.path = name.into();
    Ok(whole)
}

fn merge(whole: &mut FileReport, place: Location, report: FileReport) {
    let FileReport { target, tf, tpu, .. } = report;
    if (target, tf, tpu) != (whole.target, whole.tf, whole.tpu) {
        let message = format!("this block is for {target} ({tpu}) with TensorFlow {tf}");
        whole.inferred.push(Remark::new(message, place));
    }
    // Training on the host, in any program, is the verdict that matters.
    let verdicts = whole.trains_on.into_iter().chain(report.trains_on);
    whole.trains_on = verdicts.min_by_key(|device| *device == Device::Tpu);
    whole.not_covered = whole.not_covered.take().and(report.not_covered);
    whole.findings.extend(report.findings);
    whole.unfollowed.extend(report.unfollowed);
    whole.inferred.extend(report.inferred);
    whole.tidied.extend(report.tidied);
}

struct Places<'a> {
    lines: &'a LineIndex<'a>,
    blocks: &'a [Block],
}

impl Places<'_> {
    fn bring_back(&self, report: &mut FileReport) {
        for finding in &mut report.findings {
            finding.location = self.in_file(finding.location);
            finding.fix = finding.fix.take().and_then(|fix| self.fix(fix));
        }
        let causes = report.findings.iter_mut().flat_map(|finding| &mut finding.related);
        let remarks = [&mut report.unfollowed, &mut report.inferred, &mut report.tidied];
        for remark in causes.chain(remarks.into_iter().flatten()) {
            remark.location = self.in_file(remark.location);
        }
    }

    /// A place in an imported file has no cell, and stays.
    fn in_file(&self, at: Location) -> Location {
        let block = at.cell.and_then(|cell| self.blocks.get((cell as usize).checked_sub(1)?));
        let Some(block) = block else { return at.in_cell(None) };
        let code = LineIndex::new(&block.code);
        let offset = |line, column| code.offset(line, column).unwrap_or(block.code.len());
        let start = block.start_in_file(offset(at.line, at.column));
        let end = block.end_in_file(offset(at.end_line, at.end_column)).max(start);
        Location::new(self.lines.position(start as u32), self.lines.position(end as u32))
    }

    /// `None` if it changes code that is written as HTML.
    fn fix(&self, Fix { message, edits }: Fix) -> Option<Fix> {
        let mut whole_lines = Vec::new();
        for edits in edits.chunk_by(|first, second| first.location.cell == second.location.cell) {
            let block = self.blocks.get(edits.first()?.location.cell? as usize - 1)?;
            let alone = |it: &Edit| Edit { location: it.location.in_cell(None), ..it.clone() };
            let fix = Fix { message: String::new(), edits: edits.iter().map(alone).collect() };
            let fixed = apply_fix(".py", &block.code, &fix).ok().filter(|_| block.is_fenced)?;
            whole_lines.extend(self.changed_lines(block, &fixed));
        }
        Some(Fix { message, edits: whole_lines })
    }

    /// Replaces whole lines of the file, so that new ones get the margin of a list or a quote.
    fn changed_lines(&self, block: &Block, fixed: &str) -> Vec<Edit> {
        let position = |offset| self.lines.position(block.start_in_file(offset) as u32);
        let (first, _) = position(0);
        let blank_lines = block.code.len() - block.code.trim_start_matches('\n').len();
        let (line, column) = position(blank_lines);
        let margin: String = self.lines.text(line).chars().take(column as usize - 1).collect();
        let behind_margin = |code: &&str| format!("{margin}{code}").trim_end().to_string() + "\n";
        let fixed = fixed.trim_end_matches('\n').to_string() + "\n";
        let diff = TextDiff::from_lines(&block.code, &fixed);
        let changes = diff.ops().iter().filter(|change| change.tag() != DiffTag::Equal);
        let edits = changes.map(|change| {
            let (old, at) = (change.old_range(), |line| (first + line as u32, 1));
            let text = diff.new_slices()[change.new_range()].iter().map(behind_margin).collect();
            Edit { location: Location::new(at(old.start), at(old.end)), text }
        });
        edits.collect()
    }
}
