//! A script or a notebook as pieces of code, and edits to them.

use std::rc::Rc;

use tpulab_report::{Edit, Fix};
use tpulab_syntax::LineIndex;

use crate::{
    InputError,
    notebook::{Notebook, Saved, strict},
};

/// Parsing the densest code takes 400 times its size in memory.
pub(crate) const MAX_CODE_BYTES: usize = 2_000_000;

#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) path: Rc<str>,
    /// A notebook's code cells with their numbers, or the whole of a script with none.
    pub(crate) parts: Vec<(Option<u32>, String)>,
    /// `None` for a script.
    pub(crate) saved: Option<Rc<Saved>>,
}

/// Whether the file is a notebook, which its ending says.
pub fn is_notebook(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("ipynb"))
}

/// `source`, a script or a notebook, with `fix` made. All else stays as it is, byte for byte.
pub fn apply_fix(path: &str, source: &str, fix: &Fix) -> Result<String, InputError> {
    let mut edited = Document::read(path, source)?.edited(&fix.edits)?;
    if is_notebook(path) {
        let cells = edited.parts.iter().map(|(_, code)| code.as_str());
        return Ok(Notebook::parse(&strict(source))?.with_code(source, cells));
    }
    Ok(edited.parts.pop().unwrap_or_default().1)
}

impl Document {
    pub(crate) fn read(path: &str, source: &str) -> Result<Document, InputError> {
        let document = Document::of_any_size(path, source)?;
        if document.parts.iter().map(|(_, code)| code.len()).sum::<usize>() > MAX_CODE_BYTES {
            let megabytes = MAX_CODE_BYTES / 1_000_000;
            return Err(InputError::TooLarge { what: "its code", megabytes });
        }
        Ok(document)
    }

    fn of_any_size(path: &str, source: &str) -> Result<Document, InputError> {
        if !is_notebook(path) {
            return Ok(Document {
                path: path.into(),
                parts: vec![(None, source.into())],
                saved: None,
            });
        }
        // Few notebooks need mending, which takes a pass over all their outputs.
        match Notebook::parse(source) {
            Ok(notebook) => Ok(Document::of(path, notebook)),
            Err(_) => Notebook::parse(&strict(source)).map(|mended| Document::of(path, mended)),
        }
    }

    fn of(path: &str, notebook: Notebook) -> Document {
        let saved = Some(Rc::new(notebook.saved()));
        let parts = notebook.cells.into_iter().map(|cell| (Some(cell.number), cell.code));
        Document { path: path.into(), parts: parts.collect(), saved }
    }

    pub(crate) fn edited(&self, edits: &[Edit]) -> Result<Document, InputError> {
        let mut document = self.clone();
        let mut made = 0;
        for (cell, code) in &mut document.parts {
            let own: Vec<&Edit> = edits.iter().filter(|edit| edit.location.cell == *cell).collect();
            made += own.len();
            *code = splice(code, &own).ok_or(InputError::StaleFix)?;
        }
        if made == edits.len() { Ok(document) } else { Err(InputError::StaleFix) }
    }
}

/// `None` if an edit lies outside `code`, or before the end of the one before it.
fn splice(code: &str, edits: &[&Edit]) -> Option<String> {
    let lines = LineIndex::new(code);
    let first_ending = code.find(['\r', '\n']).and_then(|offset| code.get(offset..));
    let is_first = |ending: &&str| first_ending.is_some_and(|rest| rest.starts_with(ending));
    let ending = ["\r\n", "\r"].into_iter().find(is_first).unwrap_or("\n");
    let (mut result, mut done) = (String::new(), 0);
    for Edit { location, text } in edits {
        let start = lines.offset(location.line, location.column)?;
        result += code.get(done..start)?;
        result += &text.replace("\r\n", "\n").replace('\n', ending);
        done = lines.offset(location.end_line, location.end_column).filter(|end| *end >= start)?;
    }
    Some(result + code.get(done..)?)
}
