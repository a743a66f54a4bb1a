//! The `match` statement and its patterns.

use super::{Converter, children, has_child, parts};
use crate::{
    ast::{Case, Expr, ExprKind, Name, Pattern, StmtKind, UnaryOp},
    error::Parsed,
    layout::{Line, LineKind},
    tree::Node,
};

impl Converter<'_> {
    pub(super) fn match_statement(&mut self, first: &Line, mark: usize) -> Option<StmtKind> {
        let (subject, mut cases) = (self.subject(first), Vec::new());
        while let Some(line) = self.take_line_if(&|next| {
            next.indent.width > first.indent.width && next.code().first_word() == "case"
        }) {
            if let LineKind::Broken(error) = &line.kind {
                self.errors.push(error.clone());
            }
            let header = self.case_header(line).ok();
            if header.is_none() {
                let code = line.code();
                self.bind_likely_names(code.split_at(code.header_colon().map_or(0, |at| at + 1)).0);
            }
            let case = header.zip(self.body(line));
            cases.push(case.map(|((pattern, guard), body)| Case { pattern, guard, body }));
        }
        if cases.is_empty() {
            return self.stray_clause(first);
        }
        Some(match (subject, cases.into_iter().collect()) {
            (Ok(subject), Some(cases)) => {
                StmtKind::Match { subject, cases, binds: self.bound_since(mark) }
            }
            _ => self.unsupported("match", mark),
        })
    }

    fn subject(&mut self, line: &Line) -> Parsed<Expr> {
        let code = line.code().split_at("match".len()).1;
        let tree = self.parse(code.split_at(code.text.len().saturating_sub(1)).0, ("(", ")"))?;
        self.expression(self.part(self.part(tree.root_node(), 0)?, 0)?)
    }

    fn case_header(&mut self, line: &Line) -> Parsed<(Pattern, Option<Expr>)> {
        let code = line.code();
        let header = code.split_at(code.header_colon().map_or(0, |colon| colon + 1)).0;
        let tree = self.parse(header, ("match 0:\n ", "0"))?;
        let clause = self.part(self.field(self.part(tree.root_node(), 0)?, "body")?, 0)?;
        let mut nodes = parts(clause);
        nodes.retain(|node| node.kind() == "case_pattern");
        let pattern = self.group(clause, &nodes)?;
        let guard = clause.child_by_field_name("guard").and_then(|guard| guard.named_child(0));
        Ok((pattern, self.optional(guard)?))
    }

    /// A sequence, unless it is one pattern with no comma.
    fn group(&mut self, whole: Node, nodes: &[Node]) -> Parsed<Pattern> {
        match nodes {
            [only] if !has_child(whole, ",") && whole.kind() != "list_pattern" => {
                self.pattern(&[*only])
            }
            _ => nodes
                .iter()
                .map(|node| self.pattern(&[*node]))
                .collect::<Parsed<_>>()
                .map(Pattern::Sequence),
        }
    }

    /// The grammar gives a negative number as two nodes.
    fn pattern(&mut self, nodes: &[Node]) -> Parsed<Pattern> {
        let Some((&node, sign)) = nodes.split_last() else { return Ok(Pattern::Capture(None)) };
        if !sign.is_empty() {
            let kind = ExprKind::Unary { op: UnaryOp::Negative, operand: self.boxed(node)? };
            return Ok(Pattern::Value(Expr { kind, span: self.span(node) }));
        }
        self.descend(self.span(node))?;
        let pattern = self.single_pattern(node);
        self.depth -= 1;
        pattern
    }

    fn single_pattern(&mut self, node: Node) -> Parsed<Pattern> {
        let all = children(node);
        Ok(match node.kind() {
            "case_pattern" => self.pattern(&all)?,
            "_" => Pattern::Capture(None),
            "dotted_name" if all.len() == 1 => Pattern::Capture(self.capture(node)),
            "dotted_name" => Pattern::Value(self.dotted(node)?),
            "splat_pattern" => {
                Pattern::Rest(node.named_child(0).and_then(|name| self.capture(name)))
            }
            "list_pattern" | "tuple_pattern" => self.group(node, &parts(node))?,
            "as_pattern" => {
                let inner = self.pattern(&[self.part(node, 0)?])?;
                Pattern::Both(Box::new([
                    inner,
                    Pattern::Capture(self.capture(self.part(node, 1)?)),
                ]))
            }
            "union_pattern" => {
                let options =
                    all.split(|child| child.kind() == "|").map(|option| self.pattern(option));
                Pattern::Either(options.collect::<Parsed<_>>()?)
            }
            "dict_pattern" => {
                self.mapping_pattern(node, all.get(1..all.len() - 1).unwrap_or_default())?
            }
            "class_pattern" => self.class_pattern(node)?,
            _ => Pattern::Value(self.expression(node)?),
        })
    }

    fn capture(&mut self, node: Node) -> Option<Name> {
        (self.text(node) != "_").then(|| self.bind(self.name(node)))
    }

    fn dotted(&mut self, node: Node) -> Parsed<Expr> {
        let (span, names) = (self.span(node), parts(node));
        if names.len() + self.depth > crate::MAX_DEPTH {
            return Err(self.invalid(node));
        }
        let first = self.expression(self.part(node, 0)?)?;
        Ok(names.iter().skip(1).fold(first, |value, name| Expr {
            kind: ExprKind::Attribute { value: Box::new(value), name: self.name(*name) },
            span,
        }))
    }

    fn mapping_pattern(&mut self, node: Node, inside: &[Node]) -> Parsed<Pattern> {
        let (mut entries, mut rest) = (Vec::new(), None);
        for entry in inside.split(|child| child.kind() == ",") {
            match entry {
                [] => {}
                [splat] => rest = splat.named_child(0).and_then(|name| self.capture(name)),
                [key @ .., _, value] => {
                    let Pattern::Value(key) = self.pattern(key)? else {
                        return Err(self.invalid(node));
                    };
                    entries.push((key, self.pattern(&[*value])?));
                }
            }
        }
        Ok(Pattern::Mapping { entries, rest })
    }

    fn class_pattern(&mut self, node: Node) -> Parsed<Pattern> {
        let (class, mut fields) = (self.dotted(self.part(node, 0)?)?, Vec::new());
        for argument in parts(node).into_iter().skip(1) {
            // The grammar reads `x=p as name` as `(x=p) as name`.
            let aliased = argument.named_child(0).filter(|inner| inner.kind() == "as_pattern");
            let bare = aliased.and_then(|aliased| aliased.named_child(0)).unwrap_or(argument);
            let Some(keyword) =
                bare.named_child(0).filter(|inner| inner.kind() == "keyword_pattern")
            else {
                fields.push((None, self.pattern(&[argument])?));
                continue;
            };
            let inner = self.pattern(children(keyword).get(2..).unwrap_or_default())?;
            let alias = aliased.and_then(|aliased| self.capture(aliased.named_child(1)?));
            let pattern = Pattern::Both(Box::new([inner, Pattern::Capture(alias)]));
            fields.push((Some(self.name(self.part(keyword, 0)?)), pattern));
        }
        Ok(Pattern::Class { class, fields })
    }
}
