//! Says what a check saw at a place, by watching the evaluator.

mod describe;
mod variables;

use std::{cell::RefCell, rc::Rc};

use tpulab_python::{Value, Vm};
use tpulab_report::{Location, Remark};
use tpulab_syntax::Span;
use tpulab_target::Settings;

use crate::{Alone, Project, document::Document, program::Program, sources::Sources};

/// How many different values of one expression are shown.
const MAX_VALUES: usize = 4;

/// The dtype, shape and scope that a check sees for the innermost expression or assignment
/// target at a place. If it has several values in turn, the message has a line for each. In a
/// notebook, `line` counts through the code cells, one after another; see [`hover_in_cell`].
pub fn hover(
    path: &str,
    source: &str,
    settings: &Settings,
    line: u32,
    column: u32,
) -> Option<Remark> {
    let document = Document::read(path, source).ok()?;
    let mut line = line;
    for (cell, code) in &document.parts {
        let length = tpulab_syntax::LineIndex::new(code).line(u32::MAX);
        if line <= length {
            return watch(&Alone, &document, settings, *cell, line, column);
        }
        line -= length;
    }
    None
}

/// As [`hover`], for a place in a cell of the notebook `source`.
pub fn hover_in_cell(
    source: &str,
    settings: &Settings,
    cell: u32,
    line: u32,
    column: u32,
) -> Option<Remark> {
    watch(&Alone, &Document::read(".ipynb", source).ok()?, settings, Some(cell), line, column)
}

/// As [`hover`], for the start of a location in a file of a project.
pub fn hover_in(
    project: &dyn Project,
    path: &str,
    source: &str,
    settings: &Settings,
    at: Location,
) -> Option<Remark> {
    watch(project, &Document::read(path, source).ok()?, settings, at.cell, at.line, at.column)
}

fn watch(
    project: &dyn Project,
    document: &Document,
    settings: &Settings,
    cell: Option<u32>,
    line: u32,
    column: u32,
) -> Option<Remark> {
    let sources = Sources::of(document, project);
    let program = Program::new(document, &sources, settings, project).ok()?;
    let piece = sources.pieces.iter().find(|piece| piece.cell == cell && piece.path.is_none())?;
    let column = column.checked_sub(piece.margin(line))?;
    let line = program.lines.line(piece.span.start).checked_add(line.checked_sub(1)?)?;
    let offset = program.lines.offset(line, column)?;
    let place = Span::new(offset, offset + 1);
    if program.not_covered.is_some() || !piece.span.contains(place) {
        return None;
    }
    let probe = Rc::new(Probe { place, seen: RefCell::default() });
    program.evaluate_now(u32::MAX, &program.target, Some(probe.clone()));
    let (span, values) = probe.seen.take()?;
    Some(program.remark(span, values.join("\n")))
}

/// Keeps the values of the innermost expression around a place.
pub(crate) struct Probe {
    place: Span,
    seen: RefCell<Option<(Span, Vec<String>)>>,
}

impl Probe {
    pub(crate) fn observe(&self, vm: &Vm, span: Span, value: &Value) {
        if !span.contains(self.place) {
            return;
        }
        let mut seen = self.seen.borrow_mut();
        seen.take_if(|(outer, _)| *outer != span && outer.contains(span));
        let (innermost, values) = seen.get_or_insert((span, Vec::new()));
        if *innermost != span || values.len() > MAX_VALUES {
            return;
        }
        let description = describe::value(vm, value);
        if !values.contains(&description) {
            values.push(if values.len() < MAX_VALUES { description } else { "…".into() });
        }
    }
}
