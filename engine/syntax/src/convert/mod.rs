//! Builds the typed tree from logical lines and their tree-sitter nodes.

mod block;
mod call;
mod compound;
mod definition;
mod escape;
mod expression;
mod number;
mod operator;
mod pattern;
mod scope;
mod simple;
mod string;
mod target;

use self::scope::Scope;
use crate::{
    MAX_DEPTH, Span,
    ast::{Block, Name, SyntaxError},
    error::Parsed,
    grammar::{Grammar, Origin, Wrapping},
    layout::{Code, Line},
    tree::{Node, Tree},
};

pub(crate) fn module(source: &str, lines: &[Line]) -> (Block, Vec<SyntaxError>) {
    let Some(grammar) = Grammar::new() else {
        return (
            Vec::new(),
            vec![SyntaxError::at(Span::default(), "the Python grammar did not load")],
        );
    };
    let mut converter = Converter {
        source,
        lines,
        last_line: None,
        grammar,
        origin: Origin::default(),
        depth: 0,
        scope: Scope::default(),
        class_name: None,
        claimed_star: None,
        claimed_alias: None,
        indentation_is_broken: false,
        errors: Vec::new(),
    };
    (converter.block(Default::default()), converter.errors)
}

struct Converter<'a> {
    source: &'a str,
    /// Those not yet read.
    lines: &'a [Line],
    last_line: Option<&'a Line>,
    grammar: Grammar,
    /// Of the line being converted.
    origin: Origin,
    depth: usize,
    scope: Scope,
    /// Of the innermost class around the line.
    class_name: Option<Name>,
    /// The grammar can bury a leading `*` or a trailing `as` inside an expression. These are the
    /// offsets of the ones that an outer construct has already taken.
    claimed_star: Option<u32>,
    claimed_alias: Option<u32>,
    /// If so, a misplaced `return` or `else` is an echo of that error.
    indentation_is_broken: bool,
    errors: Vec<SyntaxError>,
}

impl<'a> Converter<'a> {
    fn parse(&mut self, code: Code, wrapping: Wrapping) -> Parsed<Tree> {
        self.origin = Origin::new(code, wrapping);
        self.grammar.parse(code, wrapping)
    }

    fn span(&self, node: Node) -> Span {
        self.origin.span(node.byte_range())
    }

    fn text(&self, node: Node) -> &'a str {
        self.span(node).text(self.source)
    }

    /// In a class, `__name` stands for `_Class__name`.
    fn name(&self, node: Node) -> Name {
        let text = self.text(node);
        match self.class_name.as_deref().map(|class| class.trim_start_matches('_')) {
            Some(class) if !class.is_empty() && text.starts_with("__") && !text.ends_with("__") => {
                format!("_{class}{text}").into()
            }
            _ => text.into(),
        }
    }

    fn error(&self, node: Node, message: &str) -> SyntaxError {
        SyntaxError::at(self.span(node), message)
    }

    fn invalid(&self, node: Node) -> SyntaxError {
        SyntaxError::invalid(self.span(node))
    }

    fn field<'tree>(&self, node: Node<'tree>, name: &str) -> Parsed<Node<'tree>> {
        node.child_by_field_name(name).ok_or_else(|| self.invalid(node))
    }

    fn part<'tree>(&self, node: Node<'tree>, index: u32) -> Parsed<Node<'tree>> {
        node.named_child(index).ok_or_else(|| self.invalid(node))
    }

    /// Goes one level deeper; the caller comes back up.
    fn descend(&mut self, span: Span) -> Parsed<()> {
        if self.depth >= MAX_DEPTH {
            return Err(SyntaxError::too_deep(span));
        }
        self.depth += 1;
        Ok(())
    }
}

/// The children, punctuation included.
fn children(node: Node) -> Vec<Node> {
    node.children().collect()
}

/// The children, without punctuation and keywords.
fn parts(node: Node) -> Vec<Node> {
    node.named_children().collect()
}

fn has_child(node: Node, kind: &str) -> bool {
    node.children().any(|child| child.kind() == kind)
}
