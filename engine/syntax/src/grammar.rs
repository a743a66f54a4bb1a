//! Parses one logical line with tree-sitter, and says what is wrong with one that it refuses.

use std::ops::Range;

use tree_sitter::{Node, Parser};

use crate::{Span, ast::SyntaxError, error::Parsed, layout::Code, recent, tree::Tree};

pub(crate) struct Grammar(Parser);

/// Text put before and after a line to make it a whole statement.
pub(crate) type Wrapping = (&'static str, &'static str);

/// Maps the nodes of one line back to the source.
#[derive(Clone, Copy, Default)]
pub(crate) struct Origin {
    line: Span,
    prefix: usize,
}

impl Origin {
    pub fn new(code: Code, (prefix, _): Wrapping) -> Origin {
        Origin { line: code.span(), prefix: prefix.len() }
    }

    pub fn span(self, bytes: Range<usize>) -> Span {
        let place = |byte: usize| {
            (self.line.start as usize + byte.saturating_sub(self.prefix))
                .min(self.line.end as usize)
        };
        Span::new(place(bytes.start), place(bytes.end))
    }
}

impl Grammar {
    pub fn new() -> Option<Grammar> {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).ok()?;
        Some(Grammar(parser))
    }

    /// A tree with no error node.
    pub fn parse(&mut self, code: Code, wrapping: Wrapping) -> Parsed<Tree> {
        let text = [wrapping.0, &disambiguate(code), wrapping.1, "\n"].concat();
        recent::tree_or(text, |text| {
            let tree = self.0.parse(text, None).ok_or_else(|| SyntaxError::invalid(code.span()))?;
            if tree.root_node().has_error() {
                return Err(diagnose(code, tree.root_node(), Origin::new(code, wrapping)));
            }
            Ok(Tree::copy_of(&tree))
        })
    }
}

/// Respells, at the same length, what the grammar would misread.
fn disambiguate(code: Code) -> String {
    let mut text = String::with_capacity(code.text.len());
    let mut previous = "";
    let mut tokens = code.tokens().peekable();
    while let Some(token) = tokens.next() {
        let next = tokens.peek().map_or("", |next| next.text);
        text.extend(std::iter::repeat_n(' ', token.offset - text.len()));
        text.push_str(match token.text {
            // These are plain names here; `type(x).y = 1` is no type alias.
            "type" | "exec" => "name",
            "print" | "match" => "named",
            "__future__" => "__module__",
            "elif" if previous.is_empty() => "if  ",
            // In a bare tuple or an index the grammar only unpacks names.
            "*" if matches!(previous, "" | "=" | "," | "[" | "in" | "return" | "yield")
                && matches!(next, "(" | "[" | "{" | "'" | "\"") =>
            {
                "+"
            }
            other => other,
        });
        previous = token.text;
    }
    text
}

fn diagnose(code: Code, root: Node, origin: Origin) -> SyntaxError {
    let is_stray = |character: char| !character.is_ascii() && !character.is_alphanumeric();
    if let Some((offset, character)) = code.text.char_indices().find(|&(_, found)| is_stray(found))
    {
        return SyntaxError::invalid_character(code.start + offset, character);
    }
    let second = code.tokens().nth(1).map_or("", |token| token.text);
    if code.first_word() == "print" && second.starts_with(starts_operand) {
        let message = "Missing parentheses in call to 'print'. Did you mean print(...)?";
        return SyntaxError::at(code.span(), message);
    }
    let at =
        |offset: usize, length: usize| Span::new(code.start + offset, code.start + offset + length);
    if matches!(code.first_word(), "if" | "elif" | "while")
        && let Some(offset) = code.equals_signs().next()
    {
        return SyntaxError::at(
            at(offset, 1),
            "invalid syntax. Maybe you meant '==' instead of '='?",
        );
    }
    if let Some((offset, length)) = operand_before_missing_comma(code) {
        return SyntaxError::at(at(offset, length), "invalid syntax. Perhaps you forgot a comma?");
    }
    let mut pairs = code.tokens().zip(code.tokens().skip(1));
    if let Some((_, comma)) = pairs.find(|(left, right)| (left.text, right.text) == (",", ",")) {
        return SyntaxError::invalid(at(comma.offset, 1));
    }
    let span = origin.span(first_error(root).byte_range());
    if span.start < span.end {
        return SyntaxError::invalid(span);
    }
    let before = code.tokens().take_while(|token| code.start + token.offset < span.start as usize);
    SyntaxError::invalid(
        before.last().map_or(code.span(), |token| at(token.offset, token.text.len())),
    )
}

fn starts_operand(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '"' | '\'')
}

/// The offset and length of the last token of an operand that another follows between brackets.
fn operand_before_missing_comma(code: Code) -> Option<(usize, usize)> {
    const KEYWORDS: &[&str] = &[
        "and", "as", "async", "await", "else", "for", "from", "if", "in", "is", "lambda", "not",
        "or", "yield",
    ];
    let is_quote = |text: &str| matches!(text, "\"" | "'");
    let is_operand = |text: &str| text.starts_with(starts_operand) && !KEYWORDS.contains(&text);
    code.tokens().zip(code.tokens().skip(1)).find_map(|(left, right)| {
        let is_apart = left.offset + left.text.len() < right.offset;
        let ends_operand = is_operand(left.text) || matches!(left.text, ")" | "]" | "}");
        let after_right = code.text.get(right.offset + right.text.len()..).unwrap_or_default();
        let joins_strings =
            is_quote(left.text) && (is_quote(right.text) || after_right.starts_with(['"', '\'']));
        (right.brackets > 0 && is_apart && ends_operand && is_operand(right.text) && !joins_strings)
            .then_some((left.offset, left.text.len()))
    })
}

fn first_error(root: Node) -> Node {
    let mut cursor = root.walk();
    let mut found = root;
    while cursor.goto_first_child() {
        while !cursor.node().has_error() {
            if !cursor.goto_next_sibling() {
                // An error that holds a well-formed start went wrong at its end.
                return if found.is_error() && found.start_byte() > 0 {
                    found
                } else {
                    cursor.node()
                };
            }
        }
        found = cursor.node();
    }
    found
}
