//! Python source as a typed tree. Parsing never fails, and knows nothing of evaluation.
//!
//! `layout` cuts the text into logical lines, tree-sitter parses each line alone, and `convert`
//! nests them by indentation. So a mistake costs one statement, never the rest of the file.

pub mod ast;
mod convert;
mod error;
mod grammar;
mod layout;
mod line_index;
mod recent;
mod span;
mod tree;
pub mod walk;

pub use line_index::LineIndex;
pub use span::Span;

/// The deepest that blocks and expressions, counted together, nest in a tree.
pub const MAX_DEPTH: usize = 200;

/// The tree of `source`. What does not parse is listed in `errors` and stands in the tree as
/// `Invalid`.
pub fn parse(source: &str) -> ast::Module {
    parse_from(source, 0)
}

/// The tree of `source` from the line that begins at `start`. Its spans count from the beginning
/// of `source`, so that the files of one program can share a text.
pub fn parse_from(source: &str, start: usize) -> ast::Module {
    let (lines, comments) = layout::split(source, start);
    module(source, start, &lines, comments)
}

/// As [`parse_from`], for a notebook's cell, which may be indented as a whole.
pub fn parse_cell(source: &str, start: usize) -> ast::Module {
    let (mut lines, comments) = layout::split(source, start);
    layout::dedent(source, &mut lines);
    module(source, start, &lines, comments)
}

fn module(source: &str, start: usize, lines: &[layout::Line], comments: Vec<Span>) -> ast::Module {
    let (body, mut errors) = convert::module(source, lines);
    errors.sort_by_key(|error| error.span.start);
    if errors.len() > 1 {
        let index = LineIndex::new(source.get(start..).unwrap_or_default());
        errors.dedup_by_key(|error| index.line(error.span.start.saturating_sub(start as u32)));
    }
    ast::Module { body, errors, comments }
}
