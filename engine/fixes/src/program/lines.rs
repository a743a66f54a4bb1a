//! Whole lines of source: where they begin and end, and how to indent them.

use tpulab_syntax::{
    Span,
    ast::{ExprKind, Literal, Stmt},
    walk,
};

use super::{Program, call::Edit};

const BLANKS: [char; 2] = [' ', '\t'];

pub(crate) fn point(offset: u32) -> Span {
    Span { start: offset, end: offset }
}

impl<'a> Program<'a> {
    pub fn newline(&self) -> &'static str {
        if self.source.contains("\r\n") { "\r\n" } else { "\n" }
    }

    pub fn line_start(&self, offset: u32) -> u32 {
        let before = self.text(Span { start: 0, end: offset });
        let after_mark = before.len() - before.trim_start_matches('\u{feff}').len();
        before.rfind('\n').map_or(after_mark, |newline| newline + 1) as u32
    }

    /// Where the line's ending begins.
    pub fn line_end(&self, offset: u32) -> u32 {
        let rest = self.source.get(offset as usize..).unwrap_or_default();
        offset + rest.find(['\r', '\n']).unwrap_or(rest.len()) as u32
    }

    pub fn next_line(&self, offset: u32) -> u32 {
        let rest = self.source.get(offset as usize..).unwrap_or_default();
        offset + rest.find('\n').map_or(rest.len(), |newline| newline + 1) as u32
    }

    pub fn indentation(&self, offset: u32) -> &'a str {
        let line = self.text(Span { start: self.line_start(offset), end: self.line_end(offset) });
        line.strip_suffix(line.trim_start_matches(BLANKS)).unwrap_or_default()
    }

    /// One level of indentation, as the program's first block has it.
    pub fn indent_unit(&self) -> &'a str {
        let unit = self.places.iter().find_map(|place| {
            let inner = walk::blocks(place.statement).first()?.first()?;
            let outer = self.indentation(place.statement.span.start);
            self.indentation(inner.span.start).strip_prefix(outer).filter(|unit| !unit.is_empty())
        });
        unit.unwrap_or("    ")
    }

    /// A statement's lines and the comments just above it, without the last line's ending.
    /// `None` if it shares a line with other code.
    pub fn lines_of(&self, statement: &Stmt) -> Option<Span> {
        let Span { start, end } = statement.span;
        let mut lines = Span { start: self.line_start(start), end: self.line_end(end) };
        let after =
            self.text(Span { start: end, end: lines.end }).trim_start_matches([' ', '\t', ';']);
        let is_alone = self.begins_line(start) && (after.is_empty() || after.starts_with('#'));
        for comment in self.comments.iter().rev().skip_while(|comment| comment.start > start) {
            let is_attached = self.next_line(comment.start) == lines.start
                && self.begins_line(comment.start)
                && self.indentation(comment.start) == self.indentation(start)
                && !["#!", "# -*-", "# %%", "# tpulab:", "#@title"]
                    .iter()
                    .any(|heading| self.text(*comment).starts_with(heading));
            if !is_attached {
                break;
            }
            lines.start = self.line_start(comment.start);
        }
        is_alone.then_some(lines)
    }

    fn begins_line(&self, offset: u32) -> bool {
        self.text(Span { start: self.line_start(offset), end: offset }).trim().is_empty()
    }

    /// The text of `lines`, with `to` in place of the indentation `from`. Strings keep their text.
    pub fn reindented(&self, lines: Span, from: &str, to: &str) -> String {
        let mut strings = self.within(lines);
        strings.retain(|expression| {
            matches!(
                expression.kind,
                ExprKind::FString(_) | ExprKind::Literal(Literal::Str(_) | Literal::Bytes(_))
            )
        });
        let (mut text, mut offset) = (String::new(), lines.start);
        for line in self.text(lines).split_inclusive('\n') {
            let is_in_string =
                strings.iter().any(|string| string.span.start < offset && offset < string.span.end);
            match line.strip_prefix(from) {
                Some(code) if !is_in_string && !line.trim().is_empty() => text.extend([to, code]),
                _ => text.push_str(line),
            }
            offset += line.len() as u32;
        }
        text
    }

    /// Puts the statements from `first` to `last` under `header`, such as `if tpu:`. It is one
    /// edit, so that a block can never reach across two cells of a notebook.
    pub fn enclose(&self, first: &Stmt, last: &Stmt, header: &str) -> Option<Edit> {
        let lines = self.lines_of(first)?.to(self.lines_of(last)?);
        let outer = self.indentation(first.span.start);
        let body = self.reindented(lines, outer, &format!("{outer}{}", self.indent_unit()));
        Some((lines, format!("{outer}{header}{}{body}", self.newline())))
    }

    /// Puts a line of `code` above a statement and its comments.
    pub fn insert_above(&self, statement: &Stmt, code: &str) -> Option<Edit> {
        let indentation = self.indentation(statement.span.start);
        let line = format!("{indentation}{code}{}", self.newline());
        Some((point(self.lines_of(statement)?.start), line))
    }
}
