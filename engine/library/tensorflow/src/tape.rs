//! `tf.GradientTape`.

use std::cell::RefCell;

use tpulab_events::{Event, OptimizerFacts, Origin, Scope};
use tpulab_python::{
    Args, ClassDef, List, Member, Payload, Slot, Value, exceptions::RUNTIME_ERROR,
};
use tpulab_tensor::{DType, Index, Source, Tape, Tensor, Variable};

use crate::{Nest, Out, Tf, VariableObject, raise, tf};

struct TapeObject {
    tape: Tape,
    is_persistent: bool,
    is_spent: Slot<bool>,
}

impl Payload for TapeObject {}

/// The variables that the last gradient was certainly taken for. It is used at once, if at all.
#[derive(Default)]
struct Differentiated(RefCell<Vec<Variable>>);

pub(crate) static GRADIENT_TAPE: ClassDef = ClassDef::new(
    "tensorflow",
    "GradientTape",
    &[&[
        tf!("__init__(self, persistent=False, watch_accessed_variables=True)", |_, args| {
            let tape = Tape::new(args.get("watch_accessed_variables")?);
            args.object()?.attach(TapeObject {
                tape,
                is_persistent: args.get("persistent")?,
                is_spent: Slot::default(),
            });
            Ok(Value::None)
        }),
        tf!("__enter__(self)", |tf, args| {
            tf.start_recording(&args.this::<TapeObject>()?.tape);
            Ok(args[0].clone())
        }),
        tf!("__exit__(self, *exception)", |tf, args| {
            tf.stop_recording(&args.this::<TapeObject>()?.tape);
            Ok(Value::None)
        }),
        tf!("watch(self, tensor)", |tf, args| {
            for watched in Nest::of(&tf.vm, &args["tensor"])?.leaves() {
                if !tf.is_check() && !tf.is_tensor(watched) {
                    return Err(tpulab_python::value_error(format!(
                        "Passed in object of type {}, expected tf.Tensor",
                        watched.type_name()
                    ))
                    .into());
                }
                args.this::<TapeObject>()?.tape.watch(source(tf, watched)?);
            }
            Ok(Value::None)
        }),
        tf!(
            "gradient(self, target, sources, output_gradients=None, unconnected_gradients='none')",
            gradient
        ),
        Member::run_only(&[
            tf!(
                "jacobian(self, target, sources, unconnected_gradients='none', \
                 parallel_iterations=None, experimental_use_pfor=True)",
                jacobian
            ),
            tf!(
                "batch_jacobian(self, target, source, unconnected_gradients='none', \
                 parallel_iterations=None, experimental_use_pfor=True)",
                jacobian
            ),
            tf!("reset(self)", |_, args| {
                args.this::<TapeObject>()?.tape.reset();
                Ok(Value::None)
            }),
            tf!("stop_recording(self)", |tf, args| Ok(tf
                .vm
                .object(&PAUSE, Pause(args.this::<TapeObject>()?.tape.clone())))),
            tf!("watched_variables(self)", |tf, args| {
                let mut variables = args.this::<TapeObject>()?.tape.watched_variables();
                variables.sort_by_key(Variable::id);
                Ok(Value::tuple(
                    variables.iter().filter_map(|variable| tf.variable_value(variable)),
                ))
            }),
        ]),
    ]],
);

struct Pause(Tape);

impl Payload for Pause {}

static PAUSE: ClassDef = ClassDef::new(
    "tensorflow",
    "_StoppedRecording",
    &[&[
        tf!("__enter__(self)", |tf, args| {
            tf.stop_recording(&args.this::<Pause>()?.0);
            Ok(Value::None)
        }),
        tf!("__exit__(self, *exception)", |tf, args| {
            tf.start_recording(&args.this::<Pause>()?.0);
            Ok(Value::None)
        }),
    ]],
);

/// TensorFlow 1's way to differentiate.
pub(crate) static GRADIENTS: &[Member] =
    &[tf!("gradients(ys, xs, *args, **kwargs)", |tf, args| {
        note_differentiated(tf, &args["xs"]);
        Err(crate::lacks("`tf.gradients`"))
    })];

fn note_differentiated(tf: &Tf, sources: &Value) {
    let listed = sources.to::<List>().map(|list| list.candidates()).unwrap_or_default();
    let variables = listed.iter().filter_map(|source| tf.variable_of(source).ok());
    tf.vm.extension(Differentiated::default).0.replace(variables.collect());
}

fn source(tf: &Tf, value: &Value) -> Out<Source> {
    Ok(match value.payload::<VariableObject>() {
        Some(object) => Source::Variable(object.variable.clone()),
        None => Source::Tensor(tf.tensor(value)?),
    })
}

/// The tape, of which this may be the last use.
fn spend(tf: &Tf, args: &Args) -> Out<std::rc::Rc<TapeObject>> {
    let this = args.this::<TapeObject>()?;
    if this.is_spent.get() && !tf.is_check() {
        let message = "A non-persistent GradientTape can only be used to compute one set of \
            gradients (or jacobians)";
        return Err(raise(&RUNTIME_ERROR, message));
    }
    if args["target"].is_none() {
        return Err(tpulab_python::type_error(
            "Argument `target` should be a list or nested structure of Tensors, Variables or \
             CompositeTensors to be differentiated, but received None.",
        )
        .into());
    }
    if !this.is_persistent {
        this.is_spent.set(&tf.vm, true);
        tf.stop_recording(&this.tape);
    }
    Ok(this)
}

fn gradient(tf: &Tf, args: &Args) -> Out<Value> {
    // A variable that is a target is read while the tape still records.
    let targets = Nest::of(&tf.vm, &args["target"])?
        .values()
        .into_iter()
        .map(|target| tf.tensor(target))
        .collect::<Out<Vec<_>>>()?;
    let (this, sources) = (spend(tf, args)?, Nest::of(&tf.vm, &args["sources"])?);
    note_differentiated(tf, &args["sources"]);
    if !tf.is_check()
        && let Some(odd) = sources.leaves().into_iter().find(|source| !tf.is_tensor(source))
    {
        return Err(tpulab_python::attribute_error(format!(
            "'{}' object has no attribute '_id'",
            odd.type_name()
        ))
        .into());
    }
    let gradients = if tf.is_check() || args["output_gradients"].is_none() {
        tf.gradients(&this.tape, &targets, &sources.leaves())?
    } else {
        let seeds = Nest::until(&tf.vm, &args["output_gradients"], &Value::is_none)?;
        let seeded = |(target, seed): (&Tensor, &Value)| {
            let seed = if seed.is_none() {
                tf.scalar_like(1.0, target)
            } else {
                tf.tensor_as(seed, target.dtype())?
            };
            Ok((target.clone(), tf.broadcast_like(&seed, target)?))
        };
        let seeded = targets.iter().zip(seeds.leaves()).map(seeded).collect::<Out<Vec<_>>>()?;
        this.tape.weighted_gradient(
            tf,
            &seeded,
            &sources
                .leaves()
                .into_iter()
                .map(|value| source(tf, value))
                .collect::<Out<Vec<_>>>()?,
        )?
    };
    let mut gradients = gradients.into_iter();
    let wants_zeros = args["unconnected_gradients"].as_str() == Some("zero");
    sources.to_value(&tf.vm, |source| match gradients.next().flatten() {
        None if wants_zeros => Ok(tf.wrap(tf.zeros_like(&tf.tensor(source)?)?)),
        gradient => Ok(gradient.map_or(Value::None, |gradient| tf.wrap(gradient))),
    })
}

/// One backward pass for each element of the target, or of one of its rows.
fn jacobian(tf: &Tf, args: &Args) -> Out<Value> {
    let (target, this) = (tf.tensor(&args["target"])?, spend(tf, args)?);
    let shared = usize::from(args.callee() == "batch_jacobian");
    let own = target.shape().dims().and_then(|dims| {
        dims.get(shared..)?.iter().map(|dim| dim.known()).collect::<Option<Vec<_>>>()
    });
    let own =
        own.ok_or_else(|| crate::lacks("the Jacobian of a tensor whose shape is not static"))?;
    let (count, wants_zeros) =
        (own.iter().product::<i64>(), args["unconnected_gradients"].as_str() == Some("zero"));
    let seed = |at: i64| {
        let hot = tf.one_hot(
            &tf.scalar(DType::I64, at as f64),
            &tf.scalar(DType::I64, count as f64),
            -1,
            DType::F32,
        )?;
        Out::Ok(tf.broadcast_like(&tf.reshape_to(&tf.cast_like(&hot, &target)?, &own)?, &target)?)
    };
    Nest::of(&tf.vm, &args[2])?.to_value(&tf.vm, |value| {
        let (sources, like) = ([source(tf, value)?], tf.tensor(value)?);
        let mut rows = Vec::new();
        for at in 0..count {
            rows.push(
                match this
                    .tape
                    .weighted_gradient(tf, &[(target.clone(), seed(at)?)], &sources)?
                    .pop()
                    .flatten()
                {
                    Some(row) => row,
                    None if wants_zeros => tf.zeros_like(&like)?,
                    None => return Ok(Value::None),
                },
            );
        }
        let sizes = |start, stop| {
            tf.slice(&tf.shape(&like, DType::I32)?, &[Index::range(start, stop, None)])
        };
        let shape = [
            sizes(None, Some(shared as i64))?,
            tf.index_vector(&own)?,
            sizes(Some(shared as i64), None)?,
        ];
        Ok(tf.wrap(tf.reshape(&tf.stack(&rows, shared as i64)?, &tf.concat(&shape, 0)?)?))
    })
}

impl Tf {
    /// An update of which a check does not see the optimizer or the variables. They are probably
    /// those of the last gradient, so whatever the rules find is in doubt.
    pub fn update_unseen(&self, optimizer: Option<OptimizerFacts>) {
        let scope = self.scope();
        self.note_training(&scope);
        let variables = self.vm.extension(Differentiated::default).0.take();
        let origin = Origin { class: "Optimizer".into(), name: None, made_at: self.span() };
        let unknown = OptimizerFacts {
            origin,
            scope: Scope::Unknown,
            is_legacy: false,
            has_slots: true,
            used_on_host_at: None,
        };
        let mut doubt = self.vm.fork::<()>();
        doubt.begin();
        // The exception of a finding in doubt is not raised.
        drop(
            self.emit(&Event::VariablesUpdated {
                scope: &scope,
                optimizer: &optimizer.unwrap_or(unknown),
                variables: &variables
                    .iter()
                    .filter_map(|variable| self.facts_of(variable))
                    .collect::<Vec<_>>(),
                model: None,
                is_on_replica: self.replica_strategy().is_some(),
                tpu: self.tpu_strategy().as_deref(),
                print: &|_| String::new(),
            }),
        );
    }

    /// A check skips the backward pass, and takes every source to be connected: the way from it
    /// to the targets may lead through code that the check does not follow.
    pub fn gradients(
        &self,
        tape: &Tape,
        targets: &[Tensor],
        sources: &[&Value],
    ) -> Out<Vec<Option<Tensor>>> {
        if self.is_check() {
            let specs = sources.iter().map(|source| self.spec_of(source)).collect::<Out<_>>()?;
            return Ok(self
                .unemulated("Gradient", &Vec::from_iter(targets), specs)?
                .into_iter()
                .map(Some)
                .collect());
        }
        let sources = sources.iter().map(|value| source(self, value)).collect::<Out<Vec<_>>>()?;
        Ok(tape.gradient(self, targets, &sources)?)
    }
}
