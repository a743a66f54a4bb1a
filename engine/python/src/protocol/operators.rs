//! Dispatches unary, binary and in-place operators.

use super::arithmetic;
use crate::{BinaryOp, BoxFuture, Res, Signal, UnaryOp, Value, Vm, not_emulated, type_error};

/// The operator as written, and the stem of its special methods.
fn names(op: BinaryOp) -> (&'static str, &'static str) {
    match op {
        BinaryOp::Add => ("+", "add"),
        BinaryOp::Subtract => ("-", "sub"),
        BinaryOp::Multiply => ("*", "mul"),
        BinaryOp::MatMul => ("@", "matmul"),
        BinaryOp::Divide => ("/", "truediv"),
        BinaryOp::FloorDivide => ("//", "floordiv"),
        BinaryOp::Modulo => ("%", "mod"),
        BinaryOp::Power => ("** or pow()", "pow"),
        BinaryOp::ShiftLeft => ("<<", "lshift"),
        BinaryOp::ShiftRight => (">>", "rshift"),
        BinaryOp::BitAnd => ("&", "and"),
        BinaryOp::BitOr => ("|", "or"),
        BinaryOp::BitXor => ("^", "xor"),
    }
}

/// The operator whose special method this is.
pub(crate) fn operator_of(method: &str) -> Option<BinaryOp> {
    let ops = [BinaryOp::Add, BinaryOp::Subtract, BinaryOp::Multiply, BinaryOp::Divide];
    ops.into_iter().find(|op| names(*op).1 == method.trim_matches('_'))
}

impl Vm {
    pub async fn binary(&self, op: BinaryOp, left: &Value, right: &Value) -> Res<Value> {
        match arithmetic::builtin(self, op, left, right) {
            Some(result) => result,
            None => self.dispatch(op, left, right).await,
        }
    }

    fn dispatch<'a>(
        &'a self,
        op: BinaryOp,
        left: &'a Value,
        right: &'a Value,
    ) -> BoxFuture<'a, Value> {
        Box::pin(async move {
            if let Value::OneOf(alternatives) = left
                && alternatives.iter().any(|one| one.as_object().is_some())
            {
                let mut fork = self.fork();
                for alternative in alternatives.iter() {
                    fork.begin();
                    fork.end(self.or_unknown(self.binary(op, alternative, right).await, []))?;
                }
                return fork.into_value();
            }
            if op == BinaryOp::Add && left.is_text() && right.is_text() {
                return Ok(self.unknown_text(left.cause().or(right.cause())));
            }
            let (symbol, stem) = names(op);
            let (forward, reflected) = (format!("__{stem}__"), format!("__r{stem}__"));
            if let Some(result) = self.either_method(&forward, &reflected, left, right).await? {
                return Ok(result);
            }
            // A library's scalar repeats a list, and a subclass of a builtin acts as the builtin.
            if let Some(result) = arithmetic::builtin(self, op, &left.scalar()?, &right.scalar()?) {
                return result;
            }
            let (first, second) = (left.type_name(), right.type_name());
            Err(match (left, op) {
                _ if is_library_object(left) || is_library_object(right) => {
                    not_emulated(format!("`{symbol}` between `{first}` and `{second}`"))
                }
                (Value::Str(_) | Value::List(_) | Value::Tuple(_), BinaryOp::Multiply) => {
                    type_error(format!("can't multiply sequence by non-int of type '{second}'"))
                }
                (_, BinaryOp::Multiply)
                    if matches!(right, Value::Str(_) | Value::List(_) | Value::Tuple(_)) =>
                {
                    type_error(format!("can't multiply sequence by non-int of type '{first}'"))
                }
                (Value::Str(_) | Value::List(_) | Value::Tuple(_), BinaryOp::Add) => type_error(
                    format!("can only concatenate {first} (not \"{second}\") to {first}"),
                ),
                _ => type_error(format!(
                    "unsupported operand type(s) for {symbol}: '{first}' and '{second}'"
                )),
            })
        })
    }

    /// The answer of the left operand's method, or else of the right one's reflected method.
    pub(super) async fn either_method(
        &self,
        forward: &str,
        reflected: &str,
        left: &Value,
        right: &Value,
    ) -> Res<Option<Value>> {
        let mut attempts = [(left, forward, right), (right, reflected, left)];
        // A subclass that has its own answer is asked first.
        if let (Value::Object(base), Value::Object(derived)) = (left, right)
            && !std::rc::Rc::ptr_eq(&base.class, &derived.class)
            && derived.class.attrs.get(reflected).is_some()
            && derived.class.is_subclass(&base.class)
        {
            attempts.reverse();
        }
        for (receiver, name, other) in attempts {
            match self.special(receiver, name, [other.clone()]).await? {
                None | Some(Value::NotImplemented) => {}
                answer => return Ok(answer),
            }
        }
        Ok(None)
    }

    pub(crate) async fn in_place(&self, op: BinaryOp, left: &Value, right: &Value) -> Res<Value> {
        if matches!(left, Value::Object(_) | Value::List(_) | Value::Dict(_) | Value::Set(_)) {
            let name = format!("__i{}__", names(op).1);
            match Box::pin(self.special(left, &name, [right.clone()])).await? {
                None | Some(Value::NotImplemented) => {}
                Some(Value::Unknown(_)) if left.plain().as_object().is_none() => {
                    return Ok(left.clone());
                }
                Some(result) => return Ok(result),
            }
        }
        if let Value::OneOf(_) = left {
            self.forget_data_in_place(left);
        }
        self.binary(op, left, right).await
    }

    /// `+=` changes whichever list, dict or set the name holds.
    fn forget_data_in_place(&self, left: &Value) {
        left.alternatives()
            .iter()
            .filter(|one| matches!(one, Value::List(_) | Value::Dict(_) | Value::Set(_)))
            .for_each(|one| self.forget_data(one));
    }

    pub async fn unary(&self, op: UnaryOp, operand: &Value) -> Res<Value> {
        let (symbol, method) = match op {
            UnaryOp::Not => return Ok(Value::Bool(!self.truth(operand).await?)),
            UnaryOp::Negative => ("-", "__neg__"),
            UnaryOp::Positive => ("+", "__pos__"),
            UnaryOp::Invert => ("~", "__invert__"),
        };
        self.spend_on(operand)?;
        match (op, operand, arithmetic::integer(operand)) {
            (UnaryOp::Negative, Value::Float(number), _) => Ok(Value::Float(-number)),
            (UnaryOp::Positive, Value::Float(_), _) => Ok(operand.clone()),
            (UnaryOp::Negative, _, Some(number)) => Ok((-number).into()),
            (UnaryOp::Positive, _, Some(number)) => Ok(number.into()),
            (_, _, Some(number)) => Ok((!number).into()),
            _ if operand.as_object().is_some_and(|object| !object.class.has(method))
                && operand.plain().as_object().is_none() =>
            {
                Box::pin(self.unary(op, operand.plain())).await
            }
            _ => self.special(operand, method, []).await?.ok_or_else(|| {
                unsupported(
                    operand,
                    format!("bad operand type for unary {symbol}: '{}'", operand.type_name()),
                    method,
                )
            }),
        }
    }
}

fn is_library_object(value: &Value) -> bool {
    value.as_object().is_some_and(|object| object.class.is_partial())
}

/// Python's `TypeError`, unless the real library's object may well have the `method`.
pub(crate) fn unsupported(value: &Value, message: String, method: &str) -> Signal {
    if is_library_object(value) {
        not_emulated(format!("`{}.{method}`", value.type_name()))
    } else {
        type_error(message)
    }
}
