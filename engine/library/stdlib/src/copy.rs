//! `copy`.

use std::collections::HashMap;

use tpulab_python::{
    Args, BoxFuture, Call, Dict, List, ModuleDef, Object, Res, Signal, Value, Vm, Wrapped,
    function, not_emulated,
};

const MAX_DEPTH: usize = 200;

pub(crate) static MODULE: ModuleDef = ModuleDef {
    name: "copy",
    members: &[&[
        function!("copy(x)", async copy),
        function!("deepcopy(x, memo=None)", async copy),
    ]],
};

struct Copier<'a> {
    vm: &'a Vm,
    is_deep: bool,
    copies: HashMap<*const (), Value>,
}

pub(crate) async fn copy(vm: &Vm, args: &Args) -> Res<Value> {
    Copier { vm, is_deep: args.callee() == "deepcopy", copies: HashMap::new() }
        .copy(&args[0], 0)
        .await
}

pub(crate) async fn deep_copy(vm: &Vm, value: &Value) -> Res<Value> {
    Copier { vm, is_deep: true, copies: HashMap::new() }.copy(value, 0).await
}

impl Copier<'_> {
    fn copy<'a>(&'a mut self, value: &'a Value, depth: usize) -> BoxFuture<'a, Value> {
        Box::pin(async move {
            let vm = self.vm;
            vm.spend(1)?;
            let Some(address) = value.address().filter(|_| self.is_deep || depth == 0) else {
                return Ok(value.clone());
            };
            if depth > MAX_DEPTH {
                return Err(not_emulated(format!("copying more than {MAX_DEPTH} levels deep")));
            }
            if let Some(copy) = self.copies.get(&address) {
                return Ok(copy.clone());
            }
            let (hook, memo) = match self.is_deep {
                true => ("__deepcopy__", vec![Value::Dict(Dict::default())]),
                false => ("__copy__", Vec::new()),
            };
            if value.as_object().is_some_and(|object| object.class.has(hook)) {
                return vm.call_method(value, hook, Call::new(memo)).await;
            }
            if let Value::Object(object) = value.plain()
                && let Some(def) = object.class.def.filter(|def| {
                    def.module.starts_with("numpy") || def.module.starts_with("pandas")
                })
            {
                // An array or a frame copies itself, and a scalar or a dtype cannot change.
                if matches!(def.name, "ndarray" | "DataFrame" | "Series") {
                    return vm.call_method(value, "copy", Call::default()).await;
                }
                if value.scalar()?.as_object().is_none() || def.name == "dtype" {
                    return Ok(value.clone());
                }
            }
            let contents = match value.plain() {
                Value::List(_) => Value::list([]),
                Value::Dict(_) => Value::Dict(Dict::default()),
                Value::Set(set) => Value::Set(set.copy()),
                Value::Tuple(items) => Value::tuple(self.all(items, depth).await?),
                Value::OneOf(_) => return Ok(vm.unknown()),
                Value::Iterator(_) => return Err(not_emulated("copying an iterator")),
                other => other.clone(),
            };
            let copy = match value {
                Value::Object(object) => shell(vm, object, &contents)?,
                _ => contents.clone(),
            };
            self.copies.insert(address, copy.clone());
            self.fill(value.plain(), &contents, depth).await?;
            if let (Value::Object(from), Value::Object(to)) = (value, &copy) {
                for (name, held) in from.attrs.entries() {
                    to.attrs.set(vm, &name, self.copy(&held, depth + 1).await?);
                }
            }
            Ok(copy)
        })
    }

    async fn all(&mut self, items: &[Value], depth: usize) -> Res<Vec<Value>> {
        let mut copies = Vec::new();
        for item in items {
            copies.push(self.copy(item, depth + 1).await?);
        }
        Ok(copies)
    }

    async fn fill(&mut self, from: &Value, to: &Value, depth: usize) -> Res<()> {
        match (from, to) {
            (Value::List(from), Value::List(to)) => {
                to.extend(self.vm, &List::new(self.all(&from.values()?, depth).await?))?;
            }
            (Value::Dict(from), Value::Dict(to)) => {
                for (key, held) in from.entries()? {
                    to.insert(self.vm, key, self.copy(&held, depth + 1).await?)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// A new object of the same class, without attributes.
fn shell(vm: &Vm, object: &Object, contents: &Value) -> Res<Value> {
    if !object.attrs.is_exact() || object.class.unknown_base.is_some() {
        return Err(Signal::Unknown);
    }
    let copy = Object::new(vm, object.class.clone());
    let is_opaque = object.class.lineage().any(|class| class.def.is_some_and(|def| !def.complete));
    if contents.as_object().is_none() {
        copy.attach(Wrapped(contents.clone()));
    } else if is_opaque || object.any_payload().is_some() {
        return Err(not_emulated(format!("copying a `{}`", object.class.name)));
    }
    Ok(copy.into())
}
