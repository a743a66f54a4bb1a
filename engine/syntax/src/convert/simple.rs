//! Statements that fit on one logical line.

use super::{Converter, has_child, operator::binary_operator, parts, scope::ScopeKind, target};
use crate::{
    ast::{Alias, Block, Expr, ExprKind, Name, Stmt, StmtKind, SyntaxError, SyntaxErrorKind},
    error::Parsed,
    layout::Code,
    tree::Node,
};

impl Converter<'_> {
    /// The statements of a line, which semicolons may separate.
    pub(super) fn simple_line(&mut self, code: Code) -> Block {
        if let Some(name) = type_alias(code) {
            let binds = vec![self.bind(name.into())];
            return vec![Stmt {
                kind: StmtKind::Unsupported { what: "type", binds },
                span: code.span(),
            }];
        }
        let block = match self.parse(code, ("", "")) {
            Ok(tree) => parts(tree.root_node()).into_iter().map(|node| self.simple(node)).collect(),
            Err(error) => Err(self.bad_assignment(code).unwrap_or(error)),
        };
        block.unwrap_or_else(|error| vec![self.broken_line(code, error)])
    }

    /// The error for a line that assigns to a well-formed expression that is no target.
    fn bad_assignment(&mut self, code: Code) -> Option<SyntaxError> {
        let left = code.split_at(code.equals_signs().next()?).0;
        let left = Code { text: left.text.trim_end_matches(['+', '-', '*', '/']), ..left };
        let tree = self.parse(left, ("", "")).ok()?;
        let StmtKind::Expr(left) = self.simple(tree.root_node().named_child(0)?).ok()?.kind else {
            return None;
        };
        let error = target::names(&left, "assign to", &mut Vec::new()).err();
        error.filter(|error| error.kind == SyntaxErrorKind::Syntax)
    }

    fn simple(&mut self, node: Node) -> Parsed<Stmt> {
        let (in_function, in_loop) = (self.scope.kind == ScopeKind::Function, self.scope.in_loop);
        let kind = match node.kind() {
            "expression_statement" => self.expression_statement(node)?,
            "pass_statement" => StmtKind::Pass,
            "break_statement" if in_loop => StmtKind::Break,
            "break_statement" => self.out_of_place(node, "'break' outside loop"),
            "continue_statement" if in_loop => StmtKind::Continue,
            "continue_statement" => self.out_of_place(node, "'continue' not properly in loop"),
            "return_statement" if in_function => {
                StmtKind::Return(self.optional(node.named_child(0))?)
            }
            "return_statement" => self.out_of_place(node, "'return' outside function"),
            "raise_statement" => self.raise(node)?,
            "assert_statement" if node.named_children().count() <= 2 => StmtKind::Assert {
                test: self.expression(self.part(node, 0)?)?,
                message: self.optional(node.named_child(1))?,
            },
            "delete_statement" => self.delete(node)?,
            "import_statement" | "import_from_statement" => self.import(node)?,
            "nonlocal_statement" if self.scope.kind == ScopeKind::Module => {
                self.out_of_place(node, "nonlocal declaration not allowed at module level")
            }
            "global_statement" | "nonlocal_statement" => {
                let names: Vec<Name> =
                    parts(node).into_iter().map(|name| self.name(name)).collect();
                let is_global = node.kind() == "global_statement";
                if is_global { &mut self.scope.globals } else { &mut self.scope.nonlocals }
                    .extend(names);
                StmtKind::Pass
            }
            _ => return Err(self.invalid(node)),
        };
        Ok(Stmt { kind, span: self.span(node) })
    }

    fn out_of_place(&mut self, node: Node, message: &str) -> StmtKind {
        self.misplaced(self.span(node), message);
        StmtKind::Invalid { binds: Vec::new() }
    }

    fn expression_statement(&mut self, statement: Node) -> Parsed<StmtKind> {
        if has_child(statement, ",") {
            let kind = ExprKind::Tuple(self.elements(statement)?);
            return Ok(StmtKind::Expr(Expr { kind, span: self.span(statement) }));
        }
        let node = self.part(statement, 0)?;
        match node.kind() {
            "assignment" => self.assignment(node),
            "augmented_assignment" => {
                let symbol = self.text(self.field(node, "operator")?).trim_end_matches('=');
                Ok(StmtKind::AugAssign {
                    target: self.single_target(self.field(node, "left")?)?,
                    op: binary_operator(symbol).ok_or_else(|| self.invalid(node))?,
                    value: self.expression(self.field(node, "right")?)?,
                })
            }
            "named_expression" => Err(self.invalid(node)),
            _ => self.expression(node).map(StmtKind::Expr),
        }
    }

    fn assignment(&mut self, mut node: Node) -> Parsed<StmtKind> {
        if let Some(annotation) = node.child_by_field_name("type") {
            return Ok(StmtKind::AnnAssign {
                target: self.single_target(self.field(node, "left")?)?,
                annotation: self.expression(annotation)?,
                value: self.optional(node.child_by_field_name("right"))?,
            });
        }
        let mut targets = Vec::new();
        while node.kind() == "assignment" && node.child_by_field_name("type").is_none() {
            targets.push(self.target(self.field(node, "left")?)?);
            node = self.field(node, "right")?;
        }
        Ok(StmtKind::Assign { targets, value: self.expression(node)? })
    }

    fn raise(&mut self, node: Node) -> Parsed<StmtKind> {
        let (exception, cause) = (node.named_child(0), node.child_by_field_name("cause"));
        if exception.is_some_and(|value| value.kind() == "expression_list" || Some(value) == cause)
        {
            return Err(self.invalid(node));
        }
        Ok(StmtKind::Raise { exception: self.optional(exception)?, cause: self.optional(cause)? })
    }

    fn delete(&mut self, node: Node) -> Parsed<StmtKind> {
        let targets = self.expression(self.part(node, 0)?)?;
        target::names(&targets, "delete", &mut self.scope.bound)?;
        Ok(StmtKind::Delete(match targets.kind {
            ExprKind::Tuple(targets) => targets,
            _ => vec![targets],
        }))
    }

    fn import(&mut self, node: Node) -> Parsed<StmtKind> {
        let module = node.child_by_field_name("module_name").map(|name| self.dotted_name(name));
        if self.text(node).ends_with(',') {
            return Err(
                self.error(node, "trailing comma not allowed without surrounding parentheses")
            );
        }
        let mut names = Vec::new();
        for item in node.children_by_field_name("name") {
            let name = self.dotted_name(item.child_by_field_name("name").unwrap_or(item));
            if module.is_some() && name.contains('.') {
                return Err(self.invalid(item));
            }
            let alias = item.child_by_field_name("alias").map(|alias| self.name(alias));
            self.bind(
                alias.clone().unwrap_or_else(|| name.split('.').next().unwrap_or_default().into()),
            );
            names.push(Alias { name, alias, span: self.span(item) });
        }
        Ok(match module {
            Some(module) => StmtKind::ImportFrom { module, names },
            None => StmtKind::Import(names),
        })
    }

    fn dotted_name(&self, node: Node) -> Name {
        self.text(node).replace(|gap: char| gap.is_whitespace() || gap == '\\', "").into()
    }
}

/// The name in `type Name = …`.
fn type_alias(code: Code<'_>) -> Option<&str> {
    let mut words = code.tokens().map(|token| token.text);
    let (keyword, name, next) = (words.next()?, words.next()?, words.next()?);
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && !matches!(name, "in" | "is" | "if" | "and" | "or");
    (keyword == "type" && is_name && matches!(next, "=" | "[")).then_some(name)
}
