//! What follows a value: a call, an attribute or an index.

use std::collections::BTreeSet;

use super::{Converter, children, has_child, parts};
use crate::{
    ast::{Argument, Expr, ExprKind},
    error::Parsed,
    tree::Node,
};

impl Converter<'_> {
    pub(super) fn attribute(&mut self, node: Node) -> Parsed<ExprKind> {
        let value = self.boxed(self.part(node, 0)?)?;
        Ok(ExprKind::Attribute { value, name: self.name(self.part(node, 1)?) })
    }

    pub(super) fn subscript(&mut self, node: Node) -> Parsed<ExprKind> {
        let value = self.boxed(self.part(node, 0)?)?;
        Ok(ExprKind::Subscript { value, index: self.index(node)? })
    }

    fn index(&mut self, subscript: Node) -> Parsed<Box<Expr>> {
        let is_annotation = subscript.kind() == "generic_type";
        let list = if is_annotation { self.part(subscript, 1)? } else { subscript };
        let mut items = Vec::new();
        for item in parts(list).into_iter().skip(usize::from(!is_annotation)) {
            items.push(self.element(item)?);
        }
        let (Some(first), Some(last)) = (items.first(), items.last()) else {
            return Err(self.invalid(subscript));
        };
        let span = first.span.to(last.span);
        let is_tuple = has_child(list, ",") || matches!(first.kind, ExprKind::Starred(_));
        let only = items.pop_if(|_| !is_tuple);
        Ok(Box::new(only.unwrap_or(Expr { kind: ExprKind::Tuple(items), span })))
    }

    pub(super) fn slice(&mut self, node: Node) -> Parsed<ExprKind> {
        let mut bounds = [None, None, None];
        let mut colons = 0;
        for child in children(node) {
            if child.kind() == ":" {
                colons += 1;
            } else if let Some(bound) = bounds.get_mut(colons) {
                *bound = Some(self.boxed(child)?);
            }
        }
        let [start, stop, step] = bounds;
        Ok(ExprKind::Slice { start, stop, step })
    }

    pub(super) fn call(&mut self, node: Node) -> Parsed<ExprKind> {
        let callee = self.boxed(self.part(node, 0)?)?;
        Ok(ExprKind::Call { callee, arguments: self.arguments(self.part(node, 1)?)? })
    }

    pub(super) fn arguments(&mut self, list: Node) -> Parsed<Vec<Argument>> {
        let nodes = if list.kind() == "generator_expression" { vec![list] } else { parts(list) };
        self.check_argument_order(list, &nodes)?;
        let mut arguments = Vec::new();
        for node in nodes {
            arguments.push(self.argument(node)?);
        }
        Ok(arguments)
    }

    fn argument(&mut self, node: Node) -> Parsed<Argument> {
        let inner = match node.kind() {
            "keyword_argument" => self.part(node, 1),
            "dictionary_splat" => self.part(node, 0),
            _ => return self.element(node).map(positional),
        };
        let value = self.expression(inner?)?;
        Ok(match node.child_by_field_name("name") {
            Some(name) => Argument::Keyword(self.name(name), value),
            None => Argument::UnpackKeywords(value),
        })
    }

    fn check_argument_order(&self, list: Node, nodes: &[Node]) -> Parsed<()> {
        if nodes.is_empty() && has_child(list, ",") {
            return Err(self.invalid(list));
        }
        let (mut keywords, mut unpacks_keywords) = (BTreeSet::new(), false);
        for &node in nodes {
            match node.kind() {
                "keyword_argument" => {
                    let name = self.text(self.part(node, 0)?);
                    if !keywords.insert(name) {
                        return Err(self.error(node, &format!("keyword argument repeated: {name}")));
                    }
                }
                "dictionary_splat" => unpacks_keywords = true,
                _ if unpacks_keywords => {
                    return Err(
                        self.error(node, "positional argument follows keyword argument unpacking")
                    );
                }
                _ if !keywords.is_empty() && !self.text(node).starts_with('*') => {
                    return Err(self.error(node, "positional argument follows keyword argument"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn positional(element: Expr) -> Argument {
    match element.kind {
        ExprKind::Starred(value) => Argument::Unpack(*value),
        _ => Argument::Positional(element),
    }
}
