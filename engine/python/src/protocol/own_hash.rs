//! Dict keys with their own `__hash__` and `__eq__`. A dict cannot call Python, so before such an
//! object is used as a key, a run finds the first equal one, whose identity then stands for both.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::FxHashMap;

use crate::{BoxFuture, Key, Object, Res, Value, Vm, type_error};

/// How deep in tuples such keys are looked for.
const MAX_DEPTH: u32 = 4;

/// By hash. They are kept, so that no address is seen twice.
#[derive(Default)]
struct Representatives(RefCell<FxHashMap<Key, Vec<Rc<Object>>>>);

impl Object {
    pub(crate) fn has_own_hash(&self) -> bool {
        self.class.def.is_none()
            && (self.class.overrides("__hash__") || self.class.overrides("__eq__"))
    }

    /// Fails for a class that defines `__eq__` and no `__hash__`.
    pub(crate) fn require_hashable(&self) -> Res<()> {
        let nearest = self.class.lineage().find_map(|class| {
            class.attrs.get("__hash__").or_else(|| class.attrs.get("__eq__").map(|_| Value::None))
        });
        match nearest {
            Some(Value::None) => Err(type_error(format!("unhashable type: '{}'", self.class.name))),
            _ => Ok(()),
        }
    }
}

fn needs_preparing(key: &Value, depth: u32) -> bool {
    match key.plain() {
        Value::Object(object) => object.key_identity.get().is_none() && object.has_own_hash(),
        Value::Tuple(items) => {
            depth > 0 && items.iter().any(|item| needs_preparing(item, depth - 1))
        }
        _ => false,
    }
}

impl Vm {
    pub async fn prepare_key(&self, key: &Value) -> Res<()> {
        self.spend_on_key(key)?;
        if self.is_check() || !needs_preparing(key, MAX_DEPTH) {
            return Ok(());
        }
        self.find_representative(key).await
    }

    fn find_representative<'a>(&'a self, key: &'a Value) -> BoxFuture<'a, ()> {
        Box::pin(async move {
            let Value::Object(object) = key.plain() else {
                for item in key.to::<Vec<Value>>()? {
                    self.prepare_key(&item).await?;
                }
                return Ok(());
            };
            object.require_hashable()?;
            let hash = Key::of(&self.special(key, "__hash__", []).await?.into())?;
            let known = self.extension(Representatives::default);
            let candidates = known.0.borrow().get(&hash).cloned().unwrap_or_default();
            for candidate in candidates {
                if self.equals(&candidate.clone().into(), key).await? {
                    object.key_identity.set(Some(Rc::as_ptr(&candidate).cast()));
                    return Ok(());
                }
            }
            object.key_identity.set(Some(Rc::as_ptr(object).cast()));
            known.0.borrow_mut().entry(hash).or_default().push(object.clone());
            Ok(())
        })
    }
}
