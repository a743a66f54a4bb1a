//! `tf.function`.

mod concrete;
mod signature;

use std::{cell::Cell, rc::Rc};

use tpulab_events::Event;
use tpulab_python::{Args, Call, ClassDef, Member, ParamKind, Payload, Value};

use crate::{Out, Tf, Traced, Traces, getter, tf, tf_native, trace::Tracing};

pub(crate) struct FunctionObject {
    /// `None` while `tf.function(...)` waits for the function that it decorates.
    function: Value,
    /// The instance, if this is a method that has been bound. Each has traces of its own.
    owners: Vec<Value>,
    shared: Rc<Shared>,
}

impl Payload for FunctionObject {}

/// What a method has in common for all instances.
struct Shared {
    settings: Settings,
    /// For the host, and for replicas, whose ops differ.
    traces: [Traces; 2],
    /// The steps that call nothing but this on each replica.
    steps: Traces,
    calls: Cell<usize>,
    made_at: tpulab_python::Span,
}

#[derive(Clone)]
struct Settings {
    input_signature: Value,
    is_jit_compiled: bool,
    /// One trace may serve several shapes.
    relaxes_shapes: bool,
    uses_autograph: bool,
}

static FUNCTION: ClassDef = ClassDef::new(
    "tensorflow",
    "Function",
    &[&[
        tf!("__call__(self, *args, **kwargs)", async call),
        tf!("__get__(self, instance, owner)", |tf, args| {
            let (this, instance) = (args.this::<FunctionObject>()?, &args["instance"]);
            if instance.is_none() || !this.owners.is_empty() {
                return Ok(args[0].clone());
            }
            let function = Value::method(instance.clone(), this.function.clone());
            let bound = FunctionObject {
                function,
                owners: vec![instance.clone()],
                shared: this.shared.clone(),
            };
            Ok(tf.vm.object(&FUNCTION, bound))
        }),
        tf!("experimental_get_tracing_count(self)", |_, args| {
            Ok(args.this::<FunctionObject>()?.all_traces().len().into())
        }),
        getter!("python_function", |_, this| Ok(this.to::<Rc<FunctionObject>>()?.function.clone())),
        Member::run_only(concrete::OF_FUNCTION),
    ]],
);

pub(crate) static MEMBERS: &[Member] = &[
    Member::Function(tf_native!(
        "function(func=None, input_signature=None, autograph=True, jit_compile=None, \
         reduce_retracing=False, *, experimental_relax_shapes=False, experimental_compile=None)",
        |tf, args| {
            let is_on = |names: [&str; 2], default| {
                names.iter().any(|name| args.get(name).unwrap_or(default))
            };
            let settings = Settings {
                input_signature: args["input_signature"].clone(),
                is_jit_compiled: is_on(["jit_compile", "experimental_compile"], false),
                relaxes_shapes: is_on(["reduce_retracing", "experimental_relax_shapes"], true),
                uses_autograph: args.get("autograph").unwrap_or(true),
            };
            Ok(decorate(tf, args["func"].clone(), settings))
        }
    )),
    tf!("executing_eagerly()", |tf, _| Ok((!tf.is_tracing()
        && tf.version() > tpulab_target::Version::OLDEST)
        .into())),
];

pub(crate) static OF_CONFIG: &[Member] = &[
    tf!("run_functions_eagerly(run_eagerly)", |tf, args| {
        tf.machine.runs_functions_eagerly.set(&tf.vm, args.get("run_eagerly").unwrap_or(true));
        Ok(Value::None)
    }),
    Member::Alias("experimental_run_functions_eagerly", "run_functions_eagerly"),
    Member::run_only(&[tf!("functions_run_eagerly()", |tf, _| Ok(tf
        .runs_functions_eagerly()
        .into()))]),
];

impl Tf {
    pub fn runs_functions_eagerly(&self) -> bool {
        self.machine.runs_functions_eagerly.get()
    }
}

fn decorate(tf: &Tf, function: Value, settings: Settings) -> Value {
    let (traces, steps, calls) = Default::default();
    let shared = Rc::new(Shared { settings, traces, steps, calls, made_at: tf.span() });
    tf.vm.object(&FUNCTION, FunctionObject { function, owners: Vec::new(), shared })
}

/// Whether calling the value calls a `tf.function`.
pub(crate) fn is_traced(function: &Value) -> bool {
    match function {
        Value::Method(method) => method.function.payload::<FunctionObject>().is_some(),
        _ => function.payload::<FunctionObject>().is_some(),
    }
}

/// What a `tf.function` decorates. Any other value is itself.
pub fn undecorated(callable: &Value) -> Value {
    callable.payload::<FunctionObject>().map_or_else(|| callable.clone(), |it| it.function.clone())
}

/// The name of a function, whether or not it is bound or traced.
pub(crate) fn name_of(function: &Value) -> Rc<str> {
    match (function, function.payload::<FunctionObject>()) {
        (_, Some(traced)) => name_of(&traced.function),
        (Value::Method(method), _) => name_of(&method.function),
        (Value::Function(function), _) => function.def.name.clone(),
        _ => "function".into(),
    }
}

impl FunctionObject {
    fn all_traces(&self) -> Vec<Rc<Traced>> {
        self.shared.traces.iter().flat_map(|traces| traces.of(&self.owners)).collect()
    }

    /// The program's function, and how many of its parameters are bound already.
    fn definition(&self) -> Option<(&Rc<tpulab_python::Function>, usize)> {
        let (function, bound) = match &self.function {
            Value::Method(method) => (&method.function, 1),
            function => (function, 0),
        };
        if let Value::Function(function) = function { Some((function, bound)) } else { None }
    }

    /// The parameters that a call can give by position.
    fn parameters(&self) -> Vec<Rc<str>> {
        let Some((function, bound)) = self.definition() else { return Vec::new() };
        let parameters = function.def.params.iter().skip(bound);
        let positional = parameters
            .take_while(|it| matches!(it.kind, ParamKind::Ordinary | ParamKind::PositionalOnly));
        positional.map(|parameter| parameter.name.clone()).collect()
    }

    /// Passes by position what can be, so that `f(x, n=2)` and `f(x, 2)` share a trace.
    fn by_position(&self, mut call: Call) -> Call {
        let names = if call.keywords.is_empty() { Vec::new() } else { self.parameters() };
        for wanted in names.iter().skip(call.positional.len()) {
            let Some(index) = call.keywords.iter().position(|(name, _)| name == wanted) else {
                break;
            };
            call.positional.push(call.keywords.remove(index).1);
        }
        call
    }

    /// As [`FunctionObject::by_position`], with the defaults of what the call leaves out.
    fn completed(&self, tf: &Tf, call: Call) -> Call {
        let mut call = self.by_position(call);
        let Some((function, bound)) = self.definition().filter(|_| !tf.is_check()) else {
            return call;
        };
        let default_at = |at: usize| {
            function.default_at(at).filter(|_| function.def.params[at].kind == ParamKind::Ordinary)
        };
        while let Some(default) = default_at(call.positional.len() + bound) {
            call.positional.push(default.clone());
            call = self.by_position(call);
        }
        call
    }

    /// The trace for arguments like those of `call`.
    async fn traced(&self, tf: &Tf, call: &Call, takes_looser: bool) -> Out<Rc<Traced>> {
        let Shared { settings, traces, .. } = &*self.shared;
        let how = Tracing {
            owners: &self.owners,
            names: &self.parameters(),
            takes_looser: takes_looser && !tf.is_check(),
            loosens: settings.relaxes_shapes && !tf.is_check(),
        };
        let function = match settings.uses_autograph {
            true => self.function.clone(),
            false => crate::control::unconverted(tf, &self.function),
        };
        traces[usize::from(tf.replica_strategy().is_some())].get_by(tf, &function, call, &how).await
    }

    /// The step that calls this on each replica. It is traced again for other `owners`.
    pub(crate) async fn step(
        &self,
        tf: &Tf,
        this: &Value,
        call: &Call,
        owners: &[Value],
    ) -> Out<Rc<Traced>> {
        let how = Tracing { owners: &[&self.owners, owners].concat(), ..Tracing::default() };
        self.shared.steps.get_by(tf, this, call, &how).await
    }

    fn run(&self, tf: &Tf, traced: &Traced, call: &Call) -> Out<Value> {
        let (inputs, is_compiled) = (tf.inputs_of(call)?, self.shared.settings.is_jit_compiled);
        if !tf.is_tracing() && is_compiled {
            tf.emit(&Event::CompiledFunctionRuns {
                graph: &traced.graph,
                made_at: self.shared.made_at,
            })?;
        }
        if !tf.is_check() && !tf.is_tracing() {
            tf.note_function_call(&self.function, traced, &inputs, is_compiled);
        }
        traced.pack(tf, traced.run(tf, &inputs)?)
    }
}

async fn call(tf: &Tf, args: &Args) -> Out<Value> {
    let this = args.this::<FunctionObject>()?;
    let Shared { settings, calls, made_at, .. } = &*this.shared;
    if this.function.is_none() {
        let function = args.extra.positional.first().cloned().unwrap_or_default();
        return Ok(decorate(tf, function, settings.clone()));
    }
    if tf.runs_functions_eagerly() {
        return Ok(tf.vm.invoke(&this.function, args.extra.clone()).await?);
    }
    let mut call = tf.in_known_order(this.completed(tf, args.extra.clone()), &this.all_traces())?;
    let declared = signature::conform(tf, &settings.input_signature, &mut call)?;
    let (traces_before, calls) = (this.all_traces().len(), calls.replace(calls.get() + 1) + 1);
    let traced = this.traced(tf, declared.as_ref().unwrap_or(&call), true).await?;
    let traces = this.all_traces().len();
    if !tf.is_tracing() && traces > traces_before && traced.is_certain() && !settings.relaxes_shapes
    {
        let name = &name_of(&this.function);
        tf.emit(&Event::FunctionRetraced { name, made_at: *made_at, traces, calls })?;
    }
    this.run(tf, &traced, &call)
}
