//! Statements with a header and a body. A method here gives `None` once it has reported an error,
//! but still reads the whole statement.

use super::{Converter, block::CLAUSE_KEYWORDS, has_child, parts};
use crate::{
    MAX_DEPTH, Span,
    ast::{Block, Expr, ExprKind, Handler, Name, Stmt, StmtKind, SyntaxError, Try, WithItem},
    error::Parsed,
    layout::{Line, LineKind},
    tree::{Node, Tree},
};

impl<'a> Converter<'a> {
    pub(super) fn compound(&mut self, line: &'a Line) -> Stmt {
        let mark = self.scope.bound.len();
        let mut words = line.code().tokens().map(|token| token.text);
        let is_async = line.code().first_word() == "async";
        let kind = match words.nth(usize::from(is_async)).unwrap_or_default() {
            "if" => self.if_statement(line),
            "while" => self.while_statement(line),
            "for" => self.for_statement(line),
            "try" => self.try_statement(line, mark),
            "with" => self.with_statement(line),
            "def" | "class" | "@" => self.definition(line),
            "match" => self.match_statement(line, mark),
            _ => self.stray_clause(line),
        };
        let span = self.span_from(line);
        match kind {
            None => self.invalid_statement(mark, span),
            Some(_) if is_async => Stmt { kind: self.unsupported("async", mark), span },
            Some(kind) => Stmt { kind, span },
        }
    }

    pub(super) fn unsupported(&self, what: &'static str, mark: usize) -> StmtKind {
        StmtKind::Unsupported { what, binds: self.bound_since(mark) }
    }

    /// Converts a header's node with `read`. A missing colon is reported and supplied.
    pub(super) fn header<T>(
        &mut self,
        line: &Line,
        read: fn(&mut Self, Node) -> Parsed<T>,
    ) -> Option<T> {
        let value = self.header_tree(line).and_then(|tree| {
            let statement = self.part(tree.root_node(), 0)?;
            read(self, statement)
        });
        value.map_err(|error| self.broken_line(line.code(), error)).ok()
    }

    fn header_tree(&mut self, line: &Line) -> Parsed<Tree> {
        if let LineKind::Broken(error) = &line.kind {
            return Err(error.clone());
        }
        let code = line.code();
        let prefix = match code.first_word() {
            "" => return self.parse(code, ("", "\ndef f():0")),
            "except" | "finally" => "try:0\n",
            "else" => "if 0:0\n",
            _ => "",
        };
        if let Some(colon) = code.header_colon() {
            return self.parse(code.split_at(colon + 1).0, (prefix, "0"));
        }
        let tree = self.parse(code, (prefix, ":0"))?;
        let end = code.span().end;
        self.errors.push(SyntaxError::at(Span { start: end, end }, "expected ':'"));
        Ok(tree)
    }

    fn clause(&mut self, first: &Line, keyword: &str) -> Option<&'a Line> {
        self.take_line_if(&|next| {
            next.indent.width == first.indent.width && next.code().first_word() == keyword
        })
    }

    /// The body of a clause that is only a keyword.
    fn bare_clause(&mut self, line: &Line) -> Option<Block> {
        let header = self.header(line, |_, _| Ok(()));
        self.body(line).filter(|_| header.is_some())
    }

    fn optional_clause(&mut self, first: &Line, keyword: &str) -> Option<Block> {
        self.clause(first, keyword).map_or(Some(Block::new()), |line| self.bare_clause(line))
    }

    fn condition(&mut self, line: &Line) -> Option<Expr> {
        self.header(line, |this, node| this.expression(this.field(node, "condition")?))
    }

    fn if_statement(&mut self, first: &'a Line) -> Option<StmtKind> {
        let outer_depth = self.depth;
        let mut arms = vec![(first, self.condition(first), self.body(first))];
        while let Some(line) = self.clause(first, "elif") {
            // The margin leaves the arms room, so that a long chain is one error.
            if self.depth + 20 >= MAX_DEPTH {
                self.depth = outer_depth;
                self.errors.push(SyntaxError::too_deep(line.code().span()));
                self.skip_lines_while(&|next| {
                    next.indent.width > first.indent.width
                        || next.indent.width == first.indent.width
                            && CLAUSE_KEYWORDS.contains(&next.code().first_word())
                });
                return None;
            }
            self.depth += 1;
            arms.push((line, self.condition(line), self.body(line)));
        }
        let orelse = self.optional_clause(first, "else");
        self.depth = outer_depth;
        let mut orelse = orelse?;
        for (line, test, body) in arms.into_iter().rev() {
            let kind = StmtKind::If { test: test?, body: body?, orelse };
            orelse = vec![Stmt { kind, span: self.span_from(line) }];
        }
        orelse.pop().map(|statement| statement.kind)
    }

    fn loop_bodies(&mut self, line: &Line) -> Option<(Block, Block)> {
        let was_in_loop = std::mem::replace(&mut self.scope.in_loop, true);
        let body = self.body(line);
        self.scope.in_loop = was_in_loop;
        body.zip(self.optional_clause(line, "else"))
    }

    fn while_statement(&mut self, line: &Line) -> Option<StmtKind> {
        let test = self.condition(line);
        let (body, orelse) = self.loop_bodies(line)?;
        Some(StmtKind::While { test: test?, body, orelse })
    }

    fn for_statement(&mut self, line: &Line) -> Option<StmtKind> {
        let header = self.header(line, |this, node| {
            Ok((
                this.target(this.field(node, "left")?)?,
                this.expression(this.field(node, "right")?)?,
            ))
        });
        let ((body, orelse), (target, iterable)) = self.loop_bodies(line).zip(header)?;
        Some(StmtKind::For { target, iterable, body, orelse })
    }

    fn try_statement(&mut self, first: &Line, mark: usize) -> Option<StmtKind> {
        let body = self.bare_clause(first);
        let (mut handlers, mut catches_groups) = (Vec::new(), false);
        while let Some(line) = self.clause(first, "except") {
            catches_groups |= line.code().tokens().nth(1).is_some_and(|token| token.text == "*");
            let (header, span) = (self.header(line, Self::except_header), line.code().span());
            let handler = self.body(line).zip(header);
            handlers.push(handler.map(|(body, (class, name))| Handler { class, name, body, span }));
        }
        let ends_early = handlers.is_empty()
            && !self.lines.first().is_some_and(|next| {
                next.indent.width == first.indent.width && next.code().first_word() == "finally"
            });
        let is_misaligned =
            self.lines.first().is_some_and(|next| next.indent.width > first.indent.width);
        if ends_early && body.is_some() && !is_misaligned {
            let span = self.lines.first().unwrap_or(first).code().span();
            self.misplaced(span, "expected 'except' or 'finally' block");
        }
        let orelse = self.optional_clause(first, "else");
        let finally = self.optional_clause(first, "finally").filter(|_| !ends_early)?;
        let handlers = handlers.into_iter().collect::<Option<_>>()?;
        let statement = Try { body: body?, handlers, orelse: orelse?, finally };
        Some(if catches_groups {
            self.unsupported("except*", mark)
        } else {
            StmtKind::Try(statement)
        })
    }

    fn except_header(&mut self, statement: Node) -> Parsed<(Option<Expr>, Option<Name>)> {
        let clause = self.part(statement, 1)?;
        let Some(value) = clause.child_by_field_name("value") else { return Ok((None, None)) };
        if has_child(clause, ",") {
            return Err(self.error(value, "multiple exception types must be parenthesized"));
        }
        let (class, mut alias) = self.aliased(value)?;
        if let Some(node) = clause.child_by_field_name("alias") {
            alias = Some(self.target(node)?);
        }
        match alias {
            None => Ok((Some(class), None)),
            Some(Expr { kind: ExprKind::Name(name), .. }) => Ok((Some(class), Some(name))),
            Some(other) => Err(SyntaxError::invalid(other.span)),
        }
    }

    fn with_statement(&mut self, line: &Line) -> Option<StmtKind> {
        let items = self.header(line, Self::with_items);
        let body = self.body(line)?;
        Some(StmtKind::With { items: items?, body })
    }

    fn with_items(&mut self, statement: Node) -> Parsed<Vec<WithItem>> {
        let items = parts(self.part(statement, 0)?).into_iter();
        let mut values = items.map(|item| self.field(item, "value")).collect::<Parsed<Vec<_>>>()?;
        if let [only] = values[..]
            && matches!(only.kind(), "parenthesized_expression" | "tuple")
            && only.named_children().count() > 0
        {
            values = parts(only);
        }
        let items = values.into_iter().map(|value| self.aliased(value));
        items.map(|item| item.map(|(context, target)| WithItem { context, target })).collect()
    }

    /// `value as target`, or only `value`.
    fn aliased(&mut self, node: Node) -> Parsed<(Expr, Option<Expr>)> {
        let last_parts = std::iter::successors(Some(node), |outer| parts(*outer).pop());
        let pattern = last_parts
            .take(MAX_DEPTH)
            .take_while(|inner| inner.byte_range().end == node.byte_range().end)
            .find(|inner| inner.kind() == "as_pattern");
        let Some(pattern) = pattern else { return Ok((self.expression(node)?, None)) };
        self.claimed_alias = Some(self.span(pattern).end);
        let mut value = self.expression(node)?;
        value.span.end = self.span(self.part(pattern, 0)?).end;
        Ok((value, Some(self.target(self.field(pattern, "alias")?)?)))
    }

    pub(super) fn stray_clause(&mut self, line: &Line) -> Option<StmtKind> {
        let keyword = line.code().first_word();
        let span = Span::new(line.start, line.start + keyword.len());
        self.misplaced(span, &format!("invalid syntax: '{keyword}' does not belong here"));
        self.body(line);
        for keyword in CLAUSE_KEYWORDS {
            while let Some(clause) = self.clause(line, keyword) {
                self.body(clause);
            }
        }
        None
    }
}
