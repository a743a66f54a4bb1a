//! Expressions with an operator.

use super::{Converter, children};
use crate::{
    ast::{BinaryOp, CompareOp, Expr, ExprKind, LogicalOp, UnaryOp},
    error::Parsed,
    tree::Node,
};

impl Converter<'_> {
    /// The text of the child at `index`.
    fn symbol(&self, node: Node, index: u32) -> &str {
        node.children().nth(index as usize).map_or("", |symbol| self.text(symbol))
    }

    pub(super) fn unary(&mut self, node: Node) -> Parsed<ExprKind> {
        let op = match self.symbol(node, 0) {
            "not" => UnaryOp::Not,
            "-" => UnaryOp::Negative,
            "+" => UnaryOp::Positive,
            "~" => UnaryOp::Invert,
            _ => return Err(self.error(node, "can't use starred expression here")),
        };
        Ok(ExprKind::Unary { op, operand: self.boxed(self.part(node, 0)?)? })
    }

    pub(super) fn binary(&mut self, node: Node) -> Parsed<ExprKind> {
        let left = self.boxed(self.part(node, 0)?)?;
        let right = self.boxed(self.part(node, 1)?)?;
        Ok(match self.symbol(node, 1) {
            "and" => ExprKind::Logical { op: LogicalOp::And, left, right },
            "or" => ExprKind::Logical { op: LogicalOp::Or, left, right },
            symbol => {
                let op = binary_operator(symbol).ok_or_else(|| self.invalid(node))?;
                ExprKind::Binary { op, left, right }
            }
        })
    }

    pub(super) fn comparison(&mut self, node: Node) -> Parsed<ExprKind> {
        let first = self.boxed(self.part(node, 0)?)?;
        let mut rest = Vec::new();
        for pair in children(node).get(1..).unwrap_or_default().chunks(2) {
            let &[symbol, operand] = pair else { return Err(self.invalid(node)) };
            let op = compare_operator(symbol.kind()).ok_or_else(|| self.invalid(symbol))?;
            rest.push((op, self.expression(operand)?));
        }
        Ok(ExprKind::Compare { first, rest })
    }

    pub(super) fn conditional(&mut self, node: Node) -> Parsed<ExprKind> {
        let first = self.part(node, 0)?;
        let then = self.boxed(first)?;
        let test = self.boxed(self.part(node, 1)?)?;
        let otherwise = self.boxed(self.part(node, 2)?)?;
        Ok(match then.kind {
            // The grammar reads `x := a if b else c` as `(x := a) if b else c`.
            ExprKind::Named { name, value: then } if first.kind() == "named_expression" => {
                let span = then.span.to(self.span(node));
                let kind = ExprKind::Conditional { test, then, otherwise };
                ExprKind::Named { name, value: Box::new(Expr { kind, span }) }
            }
            _ => ExprKind::Conditional { test, then, otherwise },
        })
    }

    pub(super) fn named(&mut self, node: Node) -> Parsed<ExprKind> {
        let name = self.bind(self.name(self.field(node, "name")?));
        Ok(ExprKind::Named { name, value: self.boxed(self.field(node, "value")?)? })
    }
}

pub(super) fn binary_operator(symbol: &str) -> Option<BinaryOp> {
    Some(match symbol {
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "@" => BinaryOp::MatMul,
        "/" => BinaryOp::Divide,
        "//" => BinaryOp::FloorDivide,
        "%" => BinaryOp::Modulo,
        "**" => BinaryOp::Power,
        "<<" => BinaryOp::ShiftLeft,
        ">>" => BinaryOp::ShiftRight,
        "&" => BinaryOp::BitAnd,
        "|" => BinaryOp::BitOr,
        "^" => BinaryOp::BitXor,
        _ => return None,
    })
}

fn compare_operator(symbol: &str) -> Option<CompareOp> {
    Some(match symbol {
        "==" => CompareOp::Equal,
        "!=" => CompareOp::NotEqual,
        "<" => CompareOp::Less,
        "<=" => CompareOp::LessEqual,
        ">" => CompareOp::Greater,
        ">=" => CompareOp::GreaterEqual,
        "is" => CompareOp::Is,
        "is not" => CompareOp::IsNot,
        "in" => CompareOp::In,
        "not in" => CompareOp::NotIn,
        _ => return None,
    })
}
