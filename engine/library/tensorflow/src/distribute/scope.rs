//! The stack of strategy scopes.

use std::rc::Rc;

use tpulab_events::{Event, Method, ModelFacts, Scope, Strategy};
use tpulab_python::{Args, Call, ClassDef, Maybe, Payload, Slot, Span, Value, Vm};

use crate::{Out, Tf, tf};

#[derive(Default)]
pub(super) struct Scopes(Slot<Maybe<Vec<Level>>>);

#[derive(Clone, Default, PartialEq)]
struct Level {
    scope: Scope,
    /// Code here runs once on each replica.
    is_replica: bool,
    /// A `clear_session` that has run at this level.
    cleared_at: Option<Span>,
}

struct ScopeContext(Scope);

impl Payload for ScopeContext {}

static SCOPE_CONTEXT: ClassDef = ClassDef::new(
    "tensorflow.distribute",
    "_CurrentDistributionContext",
    &[&[
        tf!("__enter__(self)", |tf, args| {
            let scope = args.this::<ScopeContext>()?.0.clone();
            tf.emit(&Event::ScopeEntered { outer: &tf.scope(), inner: &scope })?;
            tf.push_plain_scope(scope);
            Ok(tf.strategy_value(&tf.scope()))
        }),
        tf!("__exit__(self, *exception)", |tf, _| {
            let cleared_at = tf.level().and_then(|level| level.cleared_at);
            tf.pop_scope();
            cleared_at
                .map_or(Ok(()), |cleared_at| tf.emit(&Event::ClearedScopeLeft { cleared_at }))
                .map(Value::from)
        }),
    ]],
);

/// Keeps a scope entered until it is dropped.
pub struct Entered(Tf);

impl Drop for Entered {
    fn drop(&mut self) {
        self.0.pop_scope();
    }
}

/// Stands in for an unknown context manager, which may be some strategy's scope.
pub fn unknown_scope(vm: &Vm) -> Option<Value> {
    let tf = Tf::new(vm);
    // Scopes of two strategies do not nest, so inside a known one nothing can change.
    (tf.scope() == Scope::Host).then(|| tf.scope_context(Scope::Unknown))
}

/// `experimental_set_strategy` enters a scope that lasts until it is called again.
pub(super) async fn set_strategy(tf: &Tf, args: &Args) -> Out<Value> {
    let scope = match &args["strategy"] {
        Value::None => Scope::Host,
        strategy => {
            let context = tf.vm.call_method(strategy, "scope", Call::default()).await?;
            context.payload::<ScopeContext>().map_or(Scope::Unknown, |context| context.0.clone())
        }
    };
    tf.change_scopes(Vec::clear);
    tf.push_plain_scope(scope);
    Ok(Value::None)
}

pub fn forget_scope(vm: &Vm) {
    Tf::new(vm).push_plain_scope(Scope::Unknown);
}

impl Tf {
    /// The strategy in force.
    pub fn scope(&self) -> Scope {
        self.level().map_or(Scope::Unknown, |level| level.scope)
    }

    /// The strategy on whose replicas the current code runs.
    pub fn replica_strategy(&self) -> Option<Rc<Strategy>> {
        self.level().filter(|level| level.is_replica)?.scope.strategy().cloned()
    }

    pub fn enter(&self, scope: &Scope) -> Entered {
        self.push_plain_scope(scope.clone());
        Entered(self.clone())
    }

    pub(super) fn enter_replica(&self, scope: &Scope) -> Entered {
        self.push_scope(Level { scope: scope.clone(), is_replica: true, cleared_at: None });
        Entered(self.clone())
    }

    pub(super) fn scope_context(&self, scope: Scope) -> Value {
        self.vm.object(&SCOPE_CONTEXT, ScopeContext(scope))
    }

    /// Tells the rules that one of Keras's loops begins under `scope`.
    pub fn begin_loop(&self, method: Method, scope: &Scope, model: Option<&ModelFacts>) -> Out<()> {
        let variable = self.vm.if_known(tpulab_stdlib::variable(&self.vm, "TF_CONFIG"))?.flatten();
        let tf_config =
            variable.as_ref().and_then(|(value, set_at)| Some((value.as_str()?, *set_at)));
        self.begin(method, scope, model, tf_config)
    }

    /// As [`Tf::begin_loop`], for a method such as `train_on_batch`, which reads no `TF_CONFIG`.
    pub fn begin_batch(
        &self,
        method: Method,
        scope: &Scope,
        model: Option<&ModelFacts>,
    ) -> Out<()> {
        self.begin(method, scope, model, None)
    }

    fn begin(
        &self,
        method: Method,
        scope: &Scope,
        model: Option<&ModelFacts>,
        tf_config: Option<(&str, Option<Span>)>,
    ) -> Out<()> {
        self.emit(&Event::ScopeEntered { outer: &self.scope(), inner: scope })?;
        if method == Method::Fit {
            self.note_training(scope);
        }
        self.emit(&Event::LoopBegins {
            method,
            scope,
            model,
            tpu: self.tpu_strategy().as_deref(),
            tf_config,
        })
    }

    /// `clear_session` discards TensorFlow's own stack of scopes.
    pub fn note_cleared_session(&self) {
        let innermost = |levels: &mut Vec<Level>| {
            levels
                .last_mut()
                .filter(|level| level.scope.strategy().is_some())
                .into_iter()
                .for_each(|level| level.cleared_at = Some(self.span()));
        };
        if self.scope().strategy().is_some() {
            self.change_scopes(innermost);
        }
    }

    fn level(&self) -> Option<Level> {
        self.machine.distribution.scopes.0.read(|levels| match levels {
            Maybe::Known(levels) => Some(levels.last().cloned().unwrap_or_default()),
            Maybe::Lost => None,
        })
    }

    pub(super) fn push_plain_scope(&self, scope: Scope) {
        self.push_scope(Level { scope, ..Level::default() });
    }

    fn push_scope(&self, level: Level) {
        self.change_scopes(|levels| levels.push(level));
    }

    pub(super) fn pop_scope(&self) {
        self.change_scopes(|levels| drop(levels.pop()));
    }

    fn change_scopes(&self, change: impl FnOnce(&mut Vec<Level>)) {
        self.machine.distribution.scopes.0.update(&self.vm, |levels| {
            if let Maybe::Known(levels) = levels {
                change(levels);
            }
        });
    }
}
