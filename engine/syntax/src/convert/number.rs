//! Number literals.

use std::rc::Rc;

use num_bigint::BigInt;

use super::Converter;
use crate::{
    ast::{ExprKind, Literal},
    error::Parsed,
    tree::Node,
};

/// Python's limit. Reading a decimal takes quadratic time.
const MAX_DECIMAL_DIGITS: usize = 4300;

impl Converter<'_> {
    pub(super) fn number(&self, node: Node) -> Parsed<ExprKind> {
        let text = self.text(node).to_ascii_lowercase();
        let invalid = || self.error(node, "invalid number literal");
        if text.ends_with('_') || text.contains("_.") {
            return Err(invalid());
        }
        let text = text.replace('_', "");
        if let Some(digits) = text.strip_suffix('j') {
            return Ok(ExprKind::Imaginary(digits.parse().map_err(|_| invalid())?));
        }
        if node.kind() == "float" {
            return Ok(ExprKind::Literal(Literal::Float(text.parse().map_err(|_| invalid())?)));
        }
        let (radix, digits) = match text.as_bytes() {
            [b'0', b'x', digits @ ..] => (16, digits),
            [b'0', b'o', digits @ ..] => (8, digits),
            [b'0', b'b', digits @ ..] => (2, digits),
            [b'0', digits @ ..] if digits.iter().any(|digit| (b'1'..=b'9').contains(digit)) => {
                return Err(
                    self.error(node, "leading zeros in decimal integer literals are not permitted")
                );
            }
            digits if digits.len() > MAX_DECIMAL_DIGITS => {
                let message =
                    format!("a decimal integer may have at most {MAX_DECIMAL_DIGITS} digits");
                return Err(self.error(node, &message));
            }
            digits => (10, digits),
        };
        let value = BigInt::parse_bytes(digits, radix).ok_or_else(invalid)?;
        Ok(ExprKind::Literal(match i64::try_from(&value) {
            Ok(small) => Literal::Int(small),
            Err(_) => Literal::BigInt(Rc::new(value)),
        }))
    }
}
