//! All the code of a program as one text, so that a span alone says where something is. Each cell
//! is parsed by itself, so a mistake in one costs no other.

use std::rc::Rc;

use tpulab_report::{Location, Remark};
use tpulab_syntax::{
    Span,
    ast::{Module, Stmt, StmtKind},
};

use crate::{Project, document::Document, imports::Imports, paste::Paste};

/// Ends a piece's last line, and leaves a blank line, so that the place just after that line is
/// not the start of the next piece.
const GAP: &str = "\n\n";
const SETUP: &str = "<set-up>";
/// Cell magics whose body is Python that runs in the notebook's own namespace.
const PYTHON_CELL_MAGICS: &[&str] = &["time", "timeit", "capture", "prun"];
/// Magics that IPython takes without their `%`, in a cell of one line.
const AUTOMAGICS: &[&str] = &[
    "cat",
    "cd",
    "conda",
    "cp",
    "env",
    "load_ext",
    "ls",
    "matplotlib",
    "mkdir",
    "mv",
    "pip",
    "rm",
];

#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) text: String,
    /// In the order of the text.
    pub(crate) pieces: Vec<Piece>,
    /// Any set-up code, and then the checked file, with its cells one after another.
    pub(crate) module: Module,
    /// Of every piece, in order.
    pub(crate) comments: Vec<Span>,
    pub(crate) imports: Rc<Imports>,
}

/// A script, a cell, set-up code or an imported file.
pub(crate) struct Piece {
    pub(crate) span: Span,
    pub(crate) cell: Option<u32>,
    /// `None` for the checked file.
    pub(crate) path: Option<String>,
    /// How its code differs from the text as given, if that was pasted.
    pub(crate) paste: Option<Paste>,
    /// How many of the statements in `module` it holds.
    statements: usize,
}

impl Piece {
    /// How many columns further right a line's code stands in the text as given.
    pub(crate) fn margin(&self, line: u32) -> u32 {
        self.paste.as_ref().map_or(0, |paste| paste.margin(line))
    }
}

impl Sources {
    pub(crate) fn of(document: &Document, project: &dyn Project) -> Sources {
        let mut sources = Sources::default();
        if let Some(code) = project.setup() {
            sources.add_part(Some(SETUP.into()), None, code);
        }
        for (cell, code) in &document.parts {
            sources.add_part(None, *cell, code);
        }
        sources.comments.clone_from(&sources.module.comments);
        sources.imports = Rc::new(Imports::follow(&mut sources, project));
        sources.comments.sort();
        sources
    }

    fn add_part(&mut self, path: Option<String>, cell: Option<u32>, code: &str) {
        let parse = |text: &str, span: Span| match cell {
            Some(_) => parse_cell(text, span),
            None => tpulab_syntax::parse_from(text, span.start as usize),
        };
        let mut span = self.append(code);
        let mut part = parse(&self.text, span);
        let paste = part.errors.first().and_then(|_| Paste::read(code, cell.is_some()));
        if let Some(paste) = &paste {
            self.text.replace_range(span.start as usize.., &paste.code());
            span = Span::new(span.start as usize, self.text.len());
            part = parse(&self.text, span);
        }
        self.pieces.push(Piece { span, cell, path, paste, statements: part.body.len() });
        self.module.body.append(&mut part.body);
        self.module.errors.append(&mut part.errors);
        self.module.comments.append(&mut part.comments);
    }

    /// Adds an imported file, and gives its place.
    pub(crate) fn add_file(&mut self, path: String, code: &str) -> Span {
        let span = self.append(code.trim_start_matches('\u{feff}'));
        self.pieces.push(Piece { span, cell: None, path: Some(path), paste: None, statements: 0 });
        span
    }

    /// The tree of an imported file.
    pub(crate) fn parse_file(&mut self, span: Span) -> Module {
        let text = Span { start: 0, ..span }.text(&self.text);
        let module = tpulab_syntax::parse_from(text, span.start as usize);
        self.comments.extend(&module.comments);
        module
    }

    /// The body of the last cell that starts `%%writefile path`.
    pub(crate) fn written_file(&self, path: &str) -> Option<Span> {
        self.pieces.iter().rev().filter(|piece| piece.cell.is_some()).find_map(|piece| {
            let (first, body) = piece.span.text(&self.text).trim_start().split_once('\n')?;
            let written = first.strip_prefix("%%writefile ")?.trim().trim_start_matches("./");
            let end = piece.span.end as usize;
            (written == path).then(|| Span::new(end - body.len(), end))
        })
    }

    /// What Python would refuse in the checked file, and was read past.
    pub(crate) fn tidied(&self) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for piece in self.pieces.iter().filter(|piece| piece.path.is_none()) {
            for (line, message) in piece.paste.iter().flat_map(|paste| &paste.remarks) {
                let location = Location::new((*line, 1), (*line, 1)).in_cell(piece.cell);
                remarks.push(Remark::new(message.clone(), location));
            }
        }
        remarks
    }

    /// The text of the checked file alone.
    pub(crate) fn own_text(&self) -> &str {
        let last = self.pieces.iter().rfind(|piece| piece.path.is_none());
        Span { start: 0, end: last.map_or(0, |piece| piece.span.end) }.text(&self.text)
    }

    fn append(&mut self, code: &str) -> Span {
        if !self.pieces.is_empty() {
            self.text += GAP;
        }
        self.text += code;
        Span::new(self.text.len() - code.len(), self.text.len())
    }

    /// The piece that holds `offset`, or that the gap with `offset` follows.
    pub(crate) fn piece_at(&self, offset: u32) -> Option<&Piece> {
        let following = self.pieces.partition_point(|piece| piece.span.start <= offset);
        self.pieces.get(following.checked_sub(1)?)
    }

    /// `None` for the checked file.
    pub(crate) fn path_of(&self, span: Span) -> Option<&str> {
        self.piece_at(span.start)?.path.as_deref()
    }

    pub(crate) fn start_of_cell(&self, cell: u32) -> Span {
        let piece = self.pieces.iter().find(|piece| piece.cell >= Some(cell));
        piece.map(|piece| Span { end: piece.span.start, ..piece.span }).unwrap_or_default()
    }

    /// The statements of each of the checked file's cells that ends before `offset`.
    pub(crate) fn cells_before(&self, offset: u32) -> Vec<&[Stmt]> {
        let mut rest = self.module.body.as_slice();
        let pieces = self.pieces.iter().take_while(|piece| piece.span.end < offset);
        pieces.filter_map(|piece| rest.split_off(..piece.statements)).collect()
    }
}

/// The cell at the end of `text`. One that is not Python has no statements.
fn parse_cell(text: &str, span: Span) -> Module {
    let code = span.text(text).trim();
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let mut lines = code.lines().map(str::trim).filter(is_code);
    let first = lines.next().unwrap_or_default();
    let word = first.split_whitespace().next().unwrap_or_default();
    if word.strip_prefix("%%").is_some_and(|magic| !PYTHON_CELL_MAGICS.contains(&magic)) {
        return Module::default();
    }
    let mut module = tpulab_syntax::parse_cell(text, span.start as usize);
    if !module.errors.is_empty() && lines.next().is_none() {
        if AUTOMAGICS.contains(&word) {
            let kind = StmtKind::Magic { text: format!("%{first}").into(), target: None };
            module = Module { body: vec![Stmt { kind, span }], errors: Vec::new(), ..module };
        } else if first.starts_with('?') || first.ends_with('?') {
            module = Module::default();
        }
    }
    module
}
