//! Expressions: the dispatch, displays and comprehensions. Each kind has a small function of its
//! own, which keeps the frames of the recursion small.

use std::rc::Rc;

use super::{Converter, has_child, parts, scope::ScopeKind, target};
use crate::{
    ast::{Comprehension, ComprehensionKind, Expr, ExprKind, ForClause, Literal},
    error::Parsed,
    tree::Node,
};

impl Converter<'_> {
    pub(super) fn expression(&mut self, node: Node) -> Parsed<Expr> {
        let node = self.unwrapped(node);
        let span = self.span(node);
        let convert: fn(&mut Self, Node) -> Parsed<ExprKind> = match node.kind() {
            "identifier" => |this, node| Ok(ExprKind::Name(this.name(node))),
            "none" => |_, _| Ok(ExprKind::Literal(Literal::None)),
            "ellipsis" => |_, _| Ok(ExprKind::Literal(Literal::Ellipsis)),
            "true" | "false" => {
                |_, node| Ok(ExprKind::Literal(Literal::Bool(node.kind() == "true")))
            }
            "integer" | "float" => |this, node| this.number(node),
            "string" | "concatenated_string" => Self::string,
            "tuple" | "tuple_pattern" | "expression_list" | "pattern_list" => {
                |this, node| this.elements(node).map(ExprKind::Tuple)
            }
            "list" | "list_pattern" => |this, node| this.elements(node).map(ExprKind::List),
            "set" => |this, node| this.elements(node).map(ExprKind::Set),
            "dictionary" => Self::dictionary,
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => Self::comprehension,
            "pair" => |this, node| this.elements(node).map(ExprKind::Tuple),
            "attribute" | "member_type" => Self::attribute,
            "subscript" | "generic_type" => Self::subscript,
            "slice" => Self::slice,
            "call" => Self::call,
            "unary_operator" | "not_operator" => Self::unary,
            "binary_operator" | "boolean_operator" | "union_type" => Self::binary,
            "comparison_operator" => Self::comparison,
            "conditional_expression" => Self::conditional,
            "named_expression" => Self::named,
            "lambda" => Self::lambda,
            "yield" => Self::yield_expression,
            "await" => |_, _| Ok(ExprKind::Unsupported("await")),
            "constrained_type" | "splat_type" => {
                |_, _| Ok(ExprKind::Unsupported("this annotation"))
            }
            "list_splat" | "list_splat_pattern" => {
                |this, node| Err(this.error(node, "can't use starred expression here"))
            }
            _ => |this, node| Err(this.invalid(node)),
        };
        self.descend(span)?;
        let kind = convert(self, node);
        self.depth -= 1;
        Ok(Expr { kind: kind?, span })
    }

    /// The node inside any wrappers that add no meaning.
    fn unwrapped<'tree>(&self, mut node: Node<'tree>) -> Node<'tree> {
        loop {
            let span = self.span(node);
            let is_wrapper = match node.kind() {
                "parenthesized_expression" | "type" | "as_pattern_target" => true,
                "tuple_pattern" | "tuple" => !has_child(node, ","),
                "list_splat" | "list_splat_pattern" | "unary_operator" | "splat_type" => {
                    self.claimed_star == Some(span.start)
                }
                "as_pattern" => self.claimed_alias == Some(span.end),
                _ => false,
            };
            match node.named_child(0) {
                Some(inner) if is_wrapper => node = inner,
                _ => return node,
            }
        }
    }

    pub(super) fn boxed(&mut self, node: Node) -> Parsed<Box<Expr>> {
        self.expression(node).map(Box::new)
    }

    pub(super) fn optional(&mut self, node: Option<Node>) -> Parsed<Option<Expr>> {
        node.map(|node| self.expression(node)).transpose()
    }

    /// An expression, or `*expression`.
    pub(super) fn element(&mut self, node: Node) -> Parsed<Expr> {
        if !self.text(node).starts_with('*') {
            return self.expression(node);
        }
        let span = self.span(node);
        self.claimed_star = Some(span.start);
        self.descend(span)?;
        let value = self.boxed(node);
        self.depth -= 1;
        Ok(Expr { kind: ExprKind::Starred(value?), span })
    }

    pub(super) fn elements(&mut self, node: Node) -> Parsed<Vec<Expr>> {
        let mut elements = Vec::new();
        for part in parts(node) {
            elements.push(self.element(part)?);
        }
        Ok(elements)
    }

    fn dictionary(&mut self, node: Node) -> Parsed<ExprKind> {
        let mut entries = Vec::new();
        for entry in parts(node) {
            let key = self.optional(entry.child_by_field_name("key"))?;
            let value = self.part(entry, u32::from(key.is_some()))?;
            entries.push((key, self.expression(value)?));
        }
        Ok(ExprKind::Dict(entries))
    }

    pub(super) fn comprehension(&mut self, node: Node) -> Parsed<ExprKind> {
        let kind = match node.kind() {
            "list_comprehension" => ComprehensionKind::List,
            "set_comprehension" => ComprehensionKind::Set,
            "dictionary_comprehension" => ComprehensionKind::Dict,
            _ => ComprehensionKind::Generator,
        };
        let element = self.expression(self.field(node, "body")?)?;
        let mut clauses: Vec<ForClause> = Vec::new();
        for clause in parts(node).into_iter().skip(1) {
            if has_child(clause, "async") {
                return Ok(ExprKind::Unsupported("async"));
            }
            match clauses.last_mut() {
                Some(last) if clause.kind() == "if_clause" => {
                    last.conditions.push(self.expression(self.part(clause, 0)?)?);
                }
                _ => self.for_clause(clause, &mut clauses)?,
            }
        }
        Ok(ExprKind::Comprehension(Rc::new(Comprehension { kind, element, clauses })))
    }

    fn for_clause(&mut self, node: Node, clauses: &mut Vec<ForClause>) -> Parsed<()> {
        if has_child(node, ",") {
            return Err(self.error(node, "a generator or tuple here must be parenthesized"));
        }
        let target = self.expression(self.field(node, "left")?)?;
        target::names(&target, "assign to", &mut Vec::new())?;
        let iterable = self.expression(self.field(node, "right")?)?;
        clauses.push(ForClause { target, iterable, conditions: Vec::new() });
        Ok(())
    }

    fn yield_expression(&mut self, node: Node) -> Parsed<ExprKind> {
        if self.scope.kind != ScopeKind::Function {
            self.misplaced(self.span(node), "'yield' outside function");
            return Ok(ExprKind::Invalid);
        }
        self.scope.is_generator = true;
        Ok(match self.optional(node.named_child(0))?.map(Box::new) {
            Some(value) if has_child(node, "from") => ExprKind::YieldFrom(value),
            value => ExprKind::Yield(value),
        })
    }
}
