//! Functions, lambdas and classes.

use std::{collections::BTreeSet, rc::Rc};

use super::{
    Converter, parts,
    scope::{Scope, ScopeKind},
};
use crate::{
    Span,
    ast::{
        Block, ClassDef, Expr, ExprKind, FunctionDef, Name, Param, ParamKind, Stmt, StmtKind,
        SyntaxError,
    },
    error::Parsed,
    layout::Line,
    tree::Node,
};

impl<'a> Converter<'a> {
    /// A `def` or `class`, from its first decorator.
    pub(super) fn definition(&mut self, first: &'a Line) -> Option<StmtKind> {
        let mark = self.scope.bound.len();
        let (mut line, mut decorators) = (first, Vec::new());
        while line.code().text.starts_with('@') {
            decorators.push(
                self.header(line, |this, node| this.expression(this.part(this.part(node, 0)?, 0)?)),
            );
            let Some(next) = self.take_line_if(&|next| {
                let token = next.code().tokens().next().map_or("", |token| token.text);
                next.indent.width == first.indent.width
                    && matches!(token, "@" | "def" | "class" | "async")
            }) else {
                if decorators.iter().all(Option::is_some) {
                    let span = self.lines.first().unwrap_or(line).code().span();
                    self.misplaced(span, "expected a function or class after the decorator");
                }
                return None;
            };
            line = next;
        }
        let decorators = decorators.into_iter().collect::<Option<_>>();
        if line.code().first_word() == "class" {
            return self.class(line, decorators);
        }
        let (def, decorators) = self.function(line).zip(decorators)?;
        if line.code().first_word() == "async" {
            return Some(self.unsupported("async", mark));
        }
        Some(StmtKind::Function { decorators, def })
    }

    fn class(&mut self, line: &Line, decorators: Option<Vec<Expr>>) -> Option<StmtKind> {
        let header = self.header(line, |this, node| {
            let bases = node.child_by_field_name("superclasses").map(|list| this.arguments(list));
            Ok((
                this.bind(this.name(this.field(node, "name")?)),
                bases.transpose()?.unwrap_or_default(),
            ))
        });
        let name = header.as_ref().map(|(name, _)| name.clone());
        let outer = std::mem::replace(&mut self.class_name, name);
        let body = self.scoped_body(line, ScopeKind::Class, Vec::new());
        self.class_name = outer;
        let ((body, _), (name, bases)) = body.zip(header)?;
        Some(StmtKind::Class(ClassDef { name, decorators: decorators?, bases, body }))
    }

    fn function(&mut self, line: &Line) -> Option<Rc<FunctionDef>> {
        let header = self.header(line, |this, node| {
            let params = this.parameters(this.field(node, "parameters")?)?;
            Ok((this.bind(this.name(this.field(node, "name")?)), params))
        });
        let names = header.as_ref().map(|(_, params)| names_of(params)).unwrap_or_default();
        let (body, scope) = self.scoped_body(line, ScopeKind::Function, names)?;
        let (name, params) = header?;
        Some(function_def(name, params, body, scope, self.span_from(line)))
    }

    fn scoped_body(
        &mut self,
        line: &Line,
        kind: ScopeKind,
        bound: Vec<Name>,
    ) -> Option<(Block, Scope)> {
        let outer = self.enter_scope(kind, bound);
        let body = self.body(line);
        let scope = self.leave_scope(outer);
        if body.is_none() && self.indentation_is_broken {
            // Lines taken for a body that lost its indentation may have been ours.
            self.scope.bound.extend(scope.bound);
            return None;
        }
        body.zip(Some(scope))
    }

    pub(super) fn lambda(&mut self, node: Node) -> Parsed<ExprKind> {
        let params = node.child_by_field_name("parameters").map(|list| self.parameters(list));
        let params = params.transpose()?.unwrap_or_default();
        let body = self.field(node, "body")?;
        let outer = self.enter_scope(ScopeKind::Function, names_of(&params));
        let value = self.expression(body);
        let scope = self.leave_scope(outer);
        let body = vec![Stmt { kind: StmtKind::Return(Some(value?)), span: self.span(body) }];
        Ok(ExprKind::Lambda(function_def("<lambda>".into(), params, body, scope, self.span(node))))
    }

    fn parameters(&mut self, list: Node) -> Parsed<Vec<Param>> {
        let mut params: Vec<Param> = Vec::new();
        let mut names = BTreeSet::new();
        let mut plain_kind = ParamKind::Ordinary;
        let nodes = parts(list);
        for (index, &node) in nodes.iter().enumerate() {
            let is_last = index + 1 == nodes.len();
            let last = params.last().map(|param| param.kind);
            let after_star = plain_kind == ParamKind::KeywordOnly;
            if last == Some(ParamKind::ExtraKeywords) {
                return Err(self.error(node, "arguments cannot follow var-keyword argument"));
            }
            let is_wrapped = node.kind().ends_with("_parameter");
            let pattern = if is_wrapped { self.part(node, 0)? } else { node };
            let (name, kind) = match pattern.kind() {
                "positional_separator" if last == Some(ParamKind::Ordinary) && !after_star => {
                    params.iter_mut().for_each(|param| param.kind = ParamKind::PositionalOnly);
                    continue;
                }
                "keyword_separator" if !after_star && !is_last => {
                    plain_kind = ParamKind::KeywordOnly;
                    continue;
                }
                "list_splat_pattern" if !after_star => {
                    plain_kind = ParamKind::KeywordOnly;
                    (self.part(pattern, 0)?, ParamKind::ExtraPositional)
                }
                "dictionary_splat_pattern" => (self.part(pattern, 0)?, ParamKind::ExtraKeywords),
                _ => (pattern, plain_kind),
            };
            if name.kind() != "identifier" {
                return Err(self.invalid(node));
            }
            let default = self.optional(node.child_by_field_name("value"))?;
            let follows_default = params.last().is_some_and(|param| param.default.is_some());
            if kind == ParamKind::Ordinary && default.is_none() && follows_default {
                return Err(self.error(node, "non-default argument follows default argument"));
            }
            let (span, name) = (self.span(name), self.name(name));
            if !names.insert(name.clone()) {
                let message = format!("duplicate argument '{name}' in function definition");
                return Err(SyntaxError::at(span, &message));
            }
            params.push(Param { name, kind, default });
        }
        Ok(params)
    }
}

fn names_of(params: &[Param]) -> Vec<Name> {
    params.iter().map(|param| param.name.clone()).collect()
}

fn function_def(
    name: Name,
    params: Vec<Param>,
    body: Block,
    scope: Scope,
    span: Span,
) -> Rc<FunctionDef> {
    let is_generator = scope.is_generator;
    Rc::new(FunctionDef { name, params, body, bindings: scope.into_bindings(), is_generator, span })
}
