//! Calls, of every kind of callee.

use std::rc::Rc;

use tpulab_syntax::{
    Span,
    ast::{Argument, Expr, ExprKind},
};

use super::{Evaluator, ScopeKind};
use crate::{
    Args, Body, BoxFuture, Call, Class, Native, Res, Unknown, Value, Vm, native::Signature,
    type_error, types,
};

/// A native is tried with each combination of its arguments' alternatives, up to this many.
const MAX_COMBINATIONS: usize = 8;
/// What a native call costs, beside the loops in it.
const NATIVE_STEPS: u64 = 4;
/// The methods of dicts and sets whose first argument is a key.
const KEYED_METHODS: [&str; 6] = ["get", "pop", "setdefault", "add", "discard", "remove"];

impl Evaluator {
    pub(super) async fn call(
        &self,
        callee: &Expr,
        arguments: &[Argument],
        whole: Span,
    ) -> Res<Value> {
        if let Some(result) = self.scope_builtin(callee, arguments) {
            return result.await;
        }
        let function = match &callee.kind {
            ExprKind::Attribute { value, name } => {
                let receiver = self.eval(value).await?;
                self.frame.site.set(callee.span);
                let method = self.attribute(&receiver, name).await?;
                // A method that we do not model may change its receiver.
                if let (Value::Unknown(_), Value::Object(object)) = (&method, &receiver)
                    && let (None, Some(payload)) = (object.attrs.get(name), object.any_payload())
                {
                    payload.forget(&self.vm);
                }
                method
            }
            _ => self.eval(callee).await?,
        };
        let mut call = self.arguments(arguments).await?;
        if arguments.is_empty()
            && matches!(&function, Value::Class(class) if class.inherits(&types::SUPER))
        {
            call.positional = self.implicit_super_arguments();
        }
        self.frame.site.set(whole);
        if let Some(stager) = self.stager()
            && let Some(result) = stager.builtin(&self.vm, &function, &call).await?
        {
            return Ok(result);
        }
        self.vm.invoke(&function, call).await
    }

    fn implicit_super_arguments(&self) -> Vec<Value> {
        let class = self.scope.chain().find_map(|scope| match &scope.kind {
            ScopeKind::Class(class) => Some(Value::Class(class.clone())),
            _ => None,
        });
        class.into_iter().chain(self.frame.receiver.clone()).collect()
    }

    async fn arguments(&self, arguments: &[Argument]) -> Res<Call> {
        let (vm, mut call) = (&self.vm, Call::default());
        let mut positions_known = true;
        for argument in arguments {
            let (Argument::Positional(value)
            | Argument::Keyword(_, value)
            | Argument::Unpack(value)
            | Argument::UnpackKeywords(value)) = argument;
            let value = self.eval(value).await?;
            match argument {
                Argument::Positional(_) => call.positional.extend(positions_known.then_some(value)),
                Argument::Keyword(name, _) => call.keywords.push((name.clone(), value)),
                Argument::Unpack(_) => {
                    let items = vm.if_known(vm.collect(&value).await)?.filter(|_| positions_known);
                    positions_known = items.is_some();
                    call.positional.extend(items.unwrap_or_default());
                }
                Argument::UnpackKeywords(_) => {
                    let entries = vm.if_known(vm.mapping_entries(&value).await)?;
                    call.has_unknown_extras |= entries.is_none();
                    let certain = || {
                        value
                            .to::<crate::Dict>()
                            .map(|dict| dict.known_entries())
                            .unwrap_or_default()
                    };
                    for (key, value) in entries.unwrap_or_else(certain) {
                        let name =
                            key.as_str().ok_or_else(|| type_error("keywords must be strings"))?;
                        call.keywords.push((name.into(), value));
                    }
                }
            }
        }
        call.has_unknown_extras |= !positions_known;
        Ok(call)
    }
}

impl Vm {
    pub fn call<'a>(
        &'a self,
        callee: &'a Value,
        positional: impl Into<Vec<Value>>,
    ) -> BoxFuture<'a, Value> {
        self.invoke(callee, Call::new(positional))
    }

    pub fn call_method<'a>(
        &'a self,
        receiver: &'a Value,
        name: &'a str,
        call: Call,
    ) -> BoxFuture<'a, Value> {
        Box::pin(async move {
            let method = self.or_unknown(self.attr(receiver, name).await, [receiver])?;
            self.invoke(&method, call).await
        })
    }

    /// In a check, a call that cannot be followed gives an unknown value.
    pub fn invoke<'a>(&'a self, mut callee: &'a Value, mut call: Call) -> BoxFuture<'a, Value> {
        while let Value::Method(method) = callee {
            call.positional.insert(0, method.receiver.clone());
            callee = &method.function;
        }
        match callee {
            Value::Function(function) => Box::pin(self.call_function(function, call)),
            Value::Native(native) => Box::pin(self.call_native(native, call)),
            Value::Class(class) => {
                Box::pin(self.nested(self.clone().instantiate(class.clone(), call)))
            }
            Value::Unknown(unknown) => {
                Box::pin(std::future::ready(self.call_unknown(unknown, &call)))
            }
            Value::OneOf(alternatives) => Box::pin(async move {
                let mut fork = self.fork();
                for alternative in alternatives.iter() {
                    fork.begin();
                    fork.end(self.invoke(alternative, call.clone()).await)?;
                }
                fork.into_value()
            }),
            _ => Box::pin(async move {
                let Some(method) = self.special_method(callee, "__call__").transpose() else {
                    return Err(type_error(format!(
                        "'{}' object is not callable",
                        callee.type_name()
                    )));
                };
                let (vm, method) = (self.clone(), self.or_unknown(method, [])?);
                self.nested(async move { vm.invoke(&method, call).await }).await
            }),
        }
    }

    fn call_unknown(&self, callee: &Unknown, call: &Call) -> Res<Value> {
        if let Some(Some(result)) = self.if_known(self.library.unknown_call(self, callee, call))? {
            return Ok(result);
        }
        call.values().for_each(|argument| self.forget(argument));
        Ok(self.returned_by_unknown_code(callee.cause.clone()))
    }

    fn returned_by_unknown_code(&self, cause: Option<Rc<crate::Cause>>) -> Value {
        let made_in = self.library.context(self).map(|context| (self.site(), context));
        Value::Unknown(Rc::new(Unknown { cause, made_in, ..Unknown::default() }))
    }

    async fn call_native(&self, native: &'static Native, call: Call) -> Res<Value> {
        self.spend(NATIVE_STEPS)?;
        call.values().try_for_each(|argument| self.spend_on(argument))?;
        if let Some((index, alternatives)) = worth_forking(&call) {
            let mut fork = self.fork();
            for alternative in alternatives.iter() {
                let mut call = call.clone();
                call.values_mut()
                    .skip(index)
                    .take(1)
                    .for_each(|value| *value = alternative.clone());
                fork.begin();
                fork.end(self.invoke(&Value::Native(native), call).await)?;
            }
            return fork.into_value();
        }
        if let [owner, key, ..] = &call.positional[..]
            && matches!(owner.plain(), Value::Dict(_) | Value::Set(_))
            && KEYED_METHODS.contains(&native.name())
        {
            self.prepare_key(key).await?;
        }
        let receiver = call.positional.first().cloned();
        let cause = call.values().find_map(Value::cause);
        let fallback = if self.is_check() { None } else { super::Composed::behind(native) };
        let fallback = fallback.map(|composed| (composed, call.clone()));
        let result = match (Args::bind(self, Signature::of(native), call), &native.body) {
            (Err(signal), _) => Err(signal),
            (Ok(args), Body::Sync(body)) => body(self, &args),
            (Ok(args), Body::Async(body)) => {
                let vm = self.clone();
                self.nested(async move { body(&vm, &args).await }).await
            }
        };
        if let (Err(crate::Signal::NotEmulated(_)), Some((composed, call))) = (&result, fallback) {
            self.halted_at.take();
            return self.invoke(&composed.get(self, native.name())?, call).await;
        }
        if !result.as_ref().is_err_and(|signal| self.is_ignorance(signal)) {
            return result;
        }
        match &receiver {
            Some(Value::Object(object)) if native.name() == "__init__" => object.attrs.open(self),
            Some(receiver) if native.mutates => self.forget(receiver),
            _ => {}
        }
        let cause = self.or_unknown(result, [])?.cause().or(cause);
        let gives_text = match (&receiver, native.name()) {
            (Some(Value::Class(class)), "__new__") => {
                class.def.is_some_and(|def| std::ptr::eq(def, &types::STR))
            }
            (Some(Value::Str(_)), name) => matches!(name, "join" | "format" | "__mod__"),
            _ => false,
        };
        Ok(if gives_text { self.unknown_text(cause) } else { self.returned_by_unknown_code(cause) })
    }

    async fn instantiate(self, class: Rc<Class>, call: Call) -> Res<Value> {
        if !self.is_check() && class.def.is_none() {
            class.require_concrete()?;
        }
        let callee = Value::Class(class.clone());
        let mut with_class = call.clone();
        with_class.positional.insert(0, callee.clone());
        let instance = self.call_method(&callee, "__new__", with_class).await?;
        if !instance.as_object().is_some_and(|object| object.class.is_subclass(&class)) {
            return Ok(instance);
        }
        // Looked up on the class, since a `super()` would pass the name on to the object behind it.
        let initialise = self.special_method(&instance, "__init__")?.unwrap_or_default();
        let outcome = self.invoke(&initialise, call).await?;
        Ok(if outcome.is_unknown() && class.def.is_some() { outcome } else { instance })
    }
}

/// The first argument with alternatives that a native could tell apart. Mere numbers and strings
/// are left unknown instead, so that a finding that does not turn on them stays certain.
fn worth_forking(call: &Call) -> Option<(usize, Rc<[Value]>)> {
    let candidates = call.values().enumerate().filter_map(|(index, value)| match value {
        Value::OneOf(alternatives) if alternatives.iter().any(|one| one.as_object().is_some()) => {
            Some((index, alternatives.clone()))
        }
        _ => None,
    });
    let candidates: Vec<_> = candidates.collect();
    let combinations =
        candidates.iter().fold(1_usize, |product, (_, all)| product.saturating_mul(all.len()));
    candidates.into_iter().next().filter(|_| combinations <= MAX_COMBINATIONS)
}
