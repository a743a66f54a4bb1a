//! Equality, order, identity and membership.

use std::cmp::Ordering;

use super::arithmetic::integer;
use crate::{
    BoxFuture, CompareOp, Dict, Res, Signal, Value, Vm, limits::MAX_NESTING,
    trampoline::recursion_error, type_error,
};

/// The operator as written, its special method, and the one that it reflects to.
fn names(op: CompareOp) -> (&'static str, &'static str, &'static str) {
    match op {
        CompareOp::Less => ("<", "__lt__", "__gt__"),
        CompareOp::LessEqual => ("<=", "__le__", "__ge__"),
        CompareOp::Greater => (">", "__gt__", "__lt__"),
        CompareOp::GreaterEqual => (">=", "__ge__", "__le__"),
        CompareOp::NotEqual => ("!=", "__ne__", "__ne__"),
        _ => ("==", "__eq__", "__eq__"),
    }
}

/// `None` stands for a NaN, which is in no order.
fn satisfies(op: CompareOp, order: Option<Ordering>) -> bool {
    match op {
        CompareOp::Less => order.is_some_and(Ordering::is_lt),
        CompareOp::LessEqual => order.is_some_and(Ordering::is_le),
        CompareOp::Greater => order.is_some_and(Ordering::is_gt),
        CompareOp::GreaterEqual => order.is_some_and(Ordering::is_ge),
        CompareOp::NotEqual => order != Some(Ordering::Equal),
        _ => order == Some(Ordering::Equal),
    }
}

fn order_of_scalars(left: &Value, right: &Value) -> Option<Option<Ordering>> {
    use Value::{BigInt, Bool, Float, Int};
    Some(match (left, right) {
        (Int(a), Int(b)) => Some(a.cmp(b)),
        (Value::Str(a), Value::Str(b)) => Some(a.cmp(b)),
        (Value::Bytes(a), Value::Bytes(b)) => Some(a.cmp(b)),
        (Bool(_) | Int(_) | BigInt(_), Bool(_) | Int(_) | BigInt(_)) => {
            Some(integer(left).cmp(&integer(right)))
        }
        (Bool(_) | Int(_) | BigInt(_) | Float(_), Bool(_) | Int(_) | BigInt(_) | Float(_)) => {
            let float = |value: &Value| match value {
                BigInt(number) => num_traits::ToPrimitive::to_f64(&**number),
                _ => value.to::<f64>().ok(),
            };
            float(left)?.partial_cmp(&float(right)?)
        }
        _ => return None,
    })
}

impl Vm {
    pub async fn compare(&self, op: CompareOp, left: &Value, right: &Value) -> Res<Value> {
        if !matches!(op, CompareOp::In | CompareOp::NotIn) {
            self.spend_on_pair(left, right)?;
        }
        Ok(Value::Bool(match op {
            CompareOp::Is => identical(left, right)?,
            CompareOp::IsNot => !identical(left, right)?,
            CompareOp::In => Box::pin(self.contains(right, left)).await?,
            CompareOp::NotIn => !Box::pin(self.contains(right, left)).await?,
            _ => match order_of_scalars(left, right) {
                Some(order) => satisfies(op, order),
                None => return self.rich_compare(op, left, right, 0).await,
            },
        }))
    }

    /// Comparing two strings reads no more than the shorter.
    fn spend_on_pair(&self, left: &Value, right: &Value) -> Res<()> {
        match (left, right) {
            (Value::Str(a), Value::Str(b)) => {
                self.spend_on(if a.len() < b.len() { left } else { right })
            }
            (Value::Bytes(_), Value::Bytes(_)) | (Value::BigInt(_), _) => self.spend_on(left),
            (_, Value::BigInt(_)) => self.spend_on(right),
            _ => Ok(()),
        }
    }

    /// Equality as containers see it: a value always equals itself.
    pub async fn equals(&self, left: &Value, right: &Value) -> Res<bool> {
        self.equals_at(left, right, 0).await
    }

    async fn equals_at(&self, left: &Value, right: &Value, depth: usize) -> Res<bool> {
        self.spend_on_pair(left, right)?;
        if left.same(right) && !left.is_unknown() {
            return Ok(true);
        }
        self.truth(&self.rich_compare(CompareOp::Equal, left, right, depth).await?).await
    }

    fn rich_compare<'a>(
        &'a self,
        op: CompareOp,
        left: &'a Value,
        right: &'a Value,
        depth: usize,
    ) -> BoxFuture<'a, Value> {
        Box::pin(async move {
            self.spend(1)?;
            if depth > MAX_NESTING {
                return Err(recursion_error());
            }
            if let Value::OneOf(alternatives) = left {
                let mut answers = Vec::new();
                for alternative in alternatives.iter() {
                    answers.push(self.rich_compare(op, alternative, right, depth).await?);
                }
                return Ok(self.join(answers));
            }
            if left.is_unknown() || right.is_unknown() {
                return Err(Signal::Unknown);
            }
            if left.as_object().is_some() || right.as_object().is_some() {
                let (_, forward, reflected) = names(op);
                if let Some(answer) = self.either_method(forward, reflected, left, right).await? {
                    return Ok(answer);
                }
                if op == CompareOp::NotEqual {
                    return Ok(Value::Bool(!self.equals_at(left, right, depth + 1).await?));
                }
            }
            self.compare_builtins(op, left.plain(), right.plain(), depth + 1).await
        })
    }

    async fn compare_builtins(
        &self,
        op: CompareOp,
        left: &Value,
        right: &Value,
        depth: usize,
    ) -> Res<Value> {
        let is_equality = matches!(op, CompareOp::Equal | CompareOp::NotEqual);
        let equal_if = |equal: bool| equal.then_some(Ordering::Equal);
        let order = match (left, right) {
            _ if let Some(order) = order_of_scalars(left, right) => order,
            (Value::Tuple(_), Value::Tuple(_)) | (Value::List(_), Value::List(_)) => {
                if is_equality && self.len(left).await? != self.len(right).await? {
                    return Ok(Value::Bool(op == CompareOp::NotEqual));
                }
                let (first, second) = (left.to::<Vec<Value>>()?, right.to::<Vec<Value>>()?);
                self.spend((first.len() + second.len()) as u64 / 8)?;
                for (a, b) in first.iter().zip(&second) {
                    match self.equals_at(a, b, depth).await? {
                        true => {}
                        false if is_equality => return Ok(Value::Bool(op == CompareOp::NotEqual)),
                        false => return self.rich_compare(op, a, b, depth).await,
                    }
                }
                Some(first.len().cmp(&second.len()))
            }
            (Value::Set(a), Value::Set(b)) | (Value::Dict(a), Value::Dict(b))
                if is_equality || matches!(left, Value::Set(_)) =>
            {
                let by_size = a.count()?.cmp(&b.count()?);
                let (smaller, larger) = if by_size.is_gt() { (b, a) } else { (a, b) };
                self.is_included(smaller, larger, depth).await?.then_some(by_size)
            }
            (Value::Range(a), Value::Range(b)) if is_equality => equal_if(a == b),
            (Value::Method(a), Value::Method(b)) if is_equality => {
                equal_if(a.receiver.same(&b.receiver) && a.function.same(&b.function))
            }
            _ if is_equality => equal_if(left.same(right)),
            _ => {
                let (symbol, first, second) = (names(op).0, left.type_name(), right.type_name());
                let message = format!(
                    "'{symbol}' not supported between instances of '{first}' and '{second}'"
                );
                return Err(super::operators::unsupported(left, message, names(op).1));
            }
        };
        Ok(Value::Bool(satisfies(op, order)))
    }

    async fn is_included(&self, part: &Dict, whole: &Dict, depth: usize) -> Res<bool> {
        self.spend(part.count()? as u64)?;
        for (key, value) in part.entries()? {
            self.spend_on_key(&key)?;
            let Some(theirs) = whole.get(&key)? else { return Ok(false) };
            if !self.equals_at(&value, &theirs, depth).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub async fn contains(&self, container: &Value, item: &Value) -> Res<bool> {
        if container.as_object().is_some()
            && let Some(answer) = self.special(container, "__contains__", [item.clone()]).await?
        {
            return self.truth(&answer).await;
        }
        match (container.plain(), item.plain()) {
            (Value::Dict(dict) | Value::Set(dict), _) => {
                self.prepare_key(item).await?;
                return Ok(dict.get(item)?.is_some());
            }
            (Value::Range(range), Value::Int(number)) => {
                let steps =
                    (i128::from(*number) - i128::from(range.start)) / i128::from(range.step);
                return Ok(u64::try_from(steps).ok().and_then(|at| range.get(at)) == Some(*number));
            }
            (Value::Str(text), Value::Str(part)) => {
                self.spend(text.len() as u64 / 64)?;
                return Ok(text.contains(&**part));
            }
            (Value::Bytes(bytes), Value::Bytes(part)) => {
                self.spend(bytes.len() as u64 * (part.len() as u64 / 256 + 1) / 16)?;
                return Ok(
                    part.is_empty() || bytes.windows(part.len()).any(|window| window == &**part)
                );
            }
            (Value::Str(_), _) if !item.is_unknown() => {
                return Err(type_error(format!(
                    "'in <string>' requires string as left operand, not {}",
                    item.type_name()
                )));
            }
            _ => {}
        }
        let mut items = self.cursor(container).await.map_err(|signal| match container {
            Value::Object(_) => signal,
            _ if signal.is_exception() => {
                type_error(format!("argument of type '{}' is not iterable", container.type_name()))
            }
            _ => signal,
        })?;
        while let Some(candidate) = items.next().await? {
            match self.if_known(self.equals(item, &candidate).await)? {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => return Err(items.give_up()),
            }
        }
        Ok(false)
    }
}

fn identical(left: &Value, right: &Value) -> Res<bool> {
    let pairs =
        left.alternatives().iter().flat_map(|a| right.alternatives().iter().map(move |b| (a, b)));
    let answers = pairs.map(|(a, b)| (!a.is_unknown() && !b.is_unknown()).then(|| a.same(b)));
    answers.reduce(|a, b| a.filter(|_| a == b)).flatten().ok_or(Signal::Unknown)
}
