//! Reads a call's arguments, and edits calls and other expressions in the style around them.

use tpulab_syntax::{
    Span,
    ast::{Argument, Expr, ExprKind},
    walk::value_of,
};

use super::{Program, last_name, lines::point};

pub(crate) type Edit = (Span, String);

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub span: Span,
    pub callee: &'a Expr,
    pub arguments: &'a [Argument],
}

impl<'a> Call<'a> {
    pub fn of(expression: &'a Expr) -> Option<Self> {
        let ExprKind::Call { callee, arguments } = &expression.kind else { return None };
        Some(Call { span: expression.span, callee, arguments })
    }

    /// The callee's last name; empty if it has none.
    pub fn name(&self) -> &'a str {
        last_name(self.callee).unwrap_or_default()
    }

    pub fn receiver(&self) -> Option<&'a Expr> {
        if let ExprKind::Attribute { value, .. } = &self.callee.kind { Some(value) } else { None }
    }

    /// Whether the callee is spelled like a class.
    pub fn constructs(&self) -> bool {
        self.name().starts_with(char::is_uppercase)
    }

    pub fn keyword(&self, name: &str) -> Option<&'a Expr> {
        self.arguments.iter().find_map(|argument| match argument {
            Argument::Keyword(keyword, value) if &**keyword == name => Some(value),
            _ => None,
        })
    }

    pub fn argument(&self, position: usize, name: &str) -> Option<&'a Expr> {
        match self.arguments.get(position) {
            Some(Argument::Positional(value)) => Some(value),
            _ => self.keyword(name),
        }
    }
}

impl Program<'_> {
    /// `text` as a string literal, in the quotes that the program uses most.
    pub fn quoted(&self, text: &str) -> String {
        let count = |quote| self.source.bytes().filter(|&byte| byte == quote).count();
        let quote = if count(b'\'') > count(b'"') { '\'' } else { '"' };
        format!("{quote}{text}{quote}")
    }

    /// Gives `call` the argument `name=value`, in place of one that it has by that keyword.
    pub fn set_keyword(&self, call: Call, name: &str, value: &str) -> Option<Edit> {
        if let Some(present) = call.keyword(name) {
            return Some((present.span, value.into()));
        }
        let closing = call.span.end.checked_sub(1)?;
        let Some(last) = call.arguments.last().map(value_of) else {
            return Some((point(closing), format!("{name}={value}")));
        };
        // A generator that is the only argument shares the call's parentheses.
        if last.span.end > closing {
            return None;
        }
        let end = self.end_of_code(Span { start: last.span.end, end: closing });
        let has_comma = self.text(Span { start: last.span.end, end }).ends_with(',');
        let line_end = self.line_end(end);
        let indentation = self.indentation(last.span.start);
        let has_own_line = self.line_start(last.span.start) > call.callee.span.end;
        Some(match has_comma {
            true if has_own_line && line_end < closing => {
                (point(line_end), format!("{}{indentation}{name}={value},", self.newline()))
            }
            true => (point(end), format!(" {name}={value},")),
            false => (point(end), format!(", {name}={value}")),
        })
    }

    /// Puts `suffix`, such as `.repeat()`, after an expression.
    pub fn chain(&self, expression: &Expr, suffix: &str) -> Edit {
        match expression.kind {
            ExprKind::Name(_)
            | ExprKind::Attribute { .. }
            | ExprKind::Subscript { .. }
            | ExprKind::Call { .. } => (point(expression.span.end), suffix.into()),
            _ => (expression.span, format!("({}){suffix}", self.text(expression.span))),
        }
    }

    /// Replaces the last `word` in an expression: an attribute's name, or a string's text.
    pub fn respell(&self, expression: &Expr, word: &str, replacement: &str) -> Option<Edit> {
        let offset = u32::try_from(self.text(expression.span).rfind(word)?).ok()?;
        let start = expression.span.start + offset;
        Some((Span { start, end: start + u32::try_from(word.len()).ok()? }, replacement.into()))
    }

    /// Where the code in `span` ends, not counting comments and white space.
    fn end_of_code(&self, mut span: Span) -> u32 {
        loop {
            span.end = span.start + self.text(span).trim_end().len() as u32;
            let holds_end = |comment: &&Span| comment.start < span.end && span.end <= comment.end;
            match self.comments.iter().find(holds_end) {
                Some(comment) if comment.start >= span.start => span.end = comment.start,
                _ => return span.end,
            }
        }
    }
}
