//! Traces a Python function to a graph, and calls the graph in its place.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use tpulab_events::Event;
use tpulab_python::{Call, Join, Slot, State, Value};
use tpulab_tensor::{Error, Graph, Spec, Tensor};

use crate::{
    Fault, Nest, Out, Tf,
    parts::{Part, aligned, covers},
};

/// A function as a graph.
pub struct Traced {
    pub graph: Graph,
    pub(crate) arguments: Nest<Part>,
    pub(crate) results: Nest<Part>,
    /// What it was made for, beside its arguments.
    owners: Vec<Value>,
    has_run: Cell<bool>,
}

impl Traced {
    /// Whether a real run would have traced for these very arguments.
    pub(crate) fn is_certain(&self) -> bool {
        let is_known = |tensor: &Tensor| !tensor.shape().has_opaque() && tensor.dtype().is_some();
        self.arguments.unknown_part().is_none() && self.arguments.tensors().iter().all(is_known)
    }

    /// The value that the function returned, with `outputs` in the place of its tensors.
    pub fn pack(&self, tf: &Tf, outputs: Vec<Tensor>) -> Out<Value> {
        tf.assemble(&self.results, &mut outputs.into_iter())
    }

    /// The results' structure around other leaves, one for each tensor.
    pub(crate) fn pack_with(&self, tf: &Tf, leaves: Vec<Value>) -> Out<Value> {
        let mut leaves = leaves.into_iter();
        self.results.to_value(&tf.vm, |part| match part {
            Part::Python(value) => Ok(value.clone()),
            Part::Composite(..) => Err(crate::lacks("this kind of result from a replica")),
            _ => Ok(leaves.next().unwrap_or_default()),
        })
    }

    pub(crate) fn has_run(&self) -> bool {
        self.has_run.get()
    }

    /// Tells the rules, once, that the graph is about to run.
    pub fn announce(&self, tf: &Tf) -> Out<()> {
        if !tf.is_tracing() && !self.has_run.get() {
            tf.emit(&Event::GraphRuns(&self.graph))?;
            self.has_run.set(true);
        }
        Ok(())
    }

    pub fn run(&self, tf: &Tf, inputs: &[Tensor]) -> Out<Vec<Tensor>> {
        self.announce(tf)?;
        Ok(tf.call(&self.graph, inputs)?)
    }
}

/// The traces made of one function so far.
#[derive(Clone, Default)]
pub struct Traces(Slot<Made>);

#[derive(Clone, Default)]
struct Made(Vec<Rc<Traced>>);

impl State for Made {
    fn join(mut self, other: Made, _: &Join) -> Made {
        self.0.retain(|ours| other.0.iter().any(|theirs| Rc::ptr_eq(ours, theirs)));
        self
    }
}

/// How `tf.function` finds and makes its traces.
#[derive(Default)]
pub(crate) struct Tracing<'a> {
    /// A trace serves only the same ones: the instance of a method, say.
    pub(crate) owners: &'a [Value],
    /// Of the positional parameters.
    pub(crate) names: &'a [Rc<str>],
    /// A trace for looser shapes serves too.
    pub(crate) takes_looser: bool,
    /// A new trace also serves the shapes of earlier ones.
    pub(crate) loosens: bool,
}

impl Traces {
    pub(crate) fn of(&self, owners: &[Value]) -> Vec<Rc<Traced>> {
        let is_theirs = |traced: &&Rc<Traced>| {
            traced.owners.len() == owners.len()
                && traced.owners.iter().zip(owners).all(|(a, b)| a.same(b))
        };
        self.0.read(|made| made.0.iter().filter(is_theirs).cloned().collect())
    }

    /// The trace of `function` for arguments like these, made now if there is none.
    pub async fn get(&self, tf: &Tf, function: &Value, call: &Call) -> Out<Rc<Traced>> {
        self.get_by(tf, function, call, &Tracing::default()).await
    }

    pub(crate) async fn get_by(
        &self,
        tf: &Tf,
        function: &Value,
        call: &Call,
        how: &Tracing<'_>,
    ) -> Out<Rc<Traced>> {
        let (given, earlier) =
            (tf.disassemble(&arguments_value(call), false)?, self.of(how.owners));
        let last_that = |alike: fn(&Spec, &Spec) -> bool| {
            let serves = |ours: &Part, theirs: &Part| ours.is_like(theirs, alike);
            earlier.iter().rfind(|traced| traced.arguments.matches(&given, &serves))
        };
        let looser = || last_that(|a, b| a.dtype == b.dtype && covers(&a.shape, &b.shape));
        if let Some(traced) = last_that(Spec::eq).or_else(|| how.takes_looser.then(looser)?) {
            return Ok(traced.clone());
        }
        let mut arguments = tf.without_data(&given)?;
        if let Some(Some(similar)) = how.loosens.then(|| last_that(|a, b| a.dtype == b.dtype)) {
            let mut theirs = similar.arguments.tensors().into_iter();
            arguments = arguments.map(|part| {
                part.map(|ours| {
                    let shape = theirs.next().ok_or_else(crate::lost)?.shape().join(ours.shape());
                    Ok(tf.abstract_like(ours, shape))
                })
            })?;
        }
        let mut traced = None;
        // As in TensorFlow, a first trace that makes variables is made again, and then may not.
        for may_create in [earlier.is_empty(), false] {
            let newest = tf.machine.newest_variable.borrow().clone();
            traced = Some(tf.trace_for(function, call, arguments.clone(), how).await?);
            let created = tf.variable_made_since(newest.as_ref());
            let Some(created) = created.filter(|_| !tf.machine.traces_an_eager_step.get()) else {
                break;
            };
            if !may_create {
                tf.emit(&Event::VariableMadeOnRetrace(&created))?;
                break;
            }
        }
        let traced = Rc::new(traced.ok_or_else(crate::lost)?);
        self.0.update(&tf.vm, |made| made.0.push(traced.clone()));
        Ok(traced)
    }
}

fn arguments_value(call: &Call) -> Value {
    Value::tuple([Value::tuple(call.positional.clone()), Value::record(call.keywords.clone())])
}

/// An input of a trace that is open, in a run.
pub(crate) struct Argument {
    pub(crate) placeholder: Tensor,
    pub(crate) name: String,
    /// What it stands for in the call that is being traced.
    pub(crate) given: Tensor,
}

#[derive(Default)]
pub(crate) struct OpenArguments(pub(crate) RefCell<Vec<Argument>>);

/// What TensorFlow calls each tensor of a call's arguments.
pub(crate) fn argument_names(arguments: &Nest<Part>, names: &[Rc<str>]) -> Vec<String> {
    let (positional, keywords) = match &arguments.children()[..] {
        [positional, Nest::Dict(keywords)] => (positional.children(), keywords),
        _ => return Vec::new(),
    };
    let name = |index: usize| names.get(index).map_or(format!("args_{index}"), |it| it.to_string());
    let keywords = keywords.iter().map(|(key, it)| (key.as_str().unwrap_or_default().into(), it));
    let all = (0..).map(name).zip(positional).chain(keywords);
    let numbered = |(name, parts): (String, &Nest<Part>)| {
        (0..parts.tensors().len())
            .map(move |index| if index == 0 { name.clone() } else { format!("{name}_{index}") })
    };
    all.flat_map(numbered).collect()
}

impl Tf {
    /// The call, with the entries of its dicts in the order that one of these traces has them in.
    pub(crate) fn in_known_order(&self, call: Call, traces: &[Rc<Traced>]) -> Out<Call> {
        let has_dict = |value: &Value| matches!(value, Value::Dict(_) | Value::Tuple(_));
        if self.is_check() || call.keywords.len() < 2 && !call.values().any(has_dict) {
            return Ok(call);
        }
        let given = self.disassemble(&arguments_value(&call), false)?;
        match traces.iter().find_map(|traced| aligned(&given, &traced.arguments)) {
            Some(ordered) if !ordered.matches(&given, &|_, _| true) => {
                self.call_of(&ordered, ordered.tensors())
            }
            _ => Ok(call),
        }
    }

    /// Calls `function` once, with placeholders like the tensors of `call`. The graph's inputs
    /// are those tensors in order.
    pub async fn trace(&self, function: &Value, call: Call) -> Out<Traced> {
        let arguments = self.without_data(&self.disassemble(&arguments_value(&call), false)?)?;
        self.trace_for(function, &call, arguments, &Tracing::default()).await
    }

    async fn trace_for(
        &self,
        function: &Value,
        call: &Call,
        arguments: Nest<Part>,
        how: &Tracing<'_>,
    ) -> Out<Traced> {
        let open = self.vm.extension(OpenArguments::default);
        let outer_count = open.0.borrow().len();
        let call_on_placeholders = async {
            let placeholders = self.placeholders(&arguments.tensors())?;
            if !self.is_check() {
                let named = argument_names(&arguments, how.names).into_iter().zip(&placeholders);
                open.0.borrow_mut().extend(named.zip(self.inputs_of(call)?).map(
                    |((name, placeholder), given)| Argument {
                        placeholder: placeholder.clone(),
                        name,
                        given,
                    },
                ));
            }
            let call = Call {
                has_unknown_extras: call.has_unknown_extras,
                ..self.call_of(&arguments, placeholders)?
            };
            let results = self.disassemble(&self.vm.invoke(function, call).await?, true)?;
            Ok((results.tensors(), results))
        };
        let traced = self.graph_of(call_on_placeholders).await;
        open.0.borrow_mut().truncate(outer_count);
        let (graph, results) = traced?;
        self.emit(&Event::GraphTraced(&graph))?;
        if !self.is_check() {
            self.vm
                .extension(crate::graph_tensor::LastGraph::default)
                .0
                .replace(Some(graph.clone()));
        }
        Ok(Traced {
            graph,
            arguments,
            results,
            owners: how.owners.to_vec(),
            has_run: Cell::new(false),
        })
    }

    /// Awaits `body` in a trace of its own. It gives the graph's outputs, and whatever else.
    pub(crate) async fn graph_of<T>(
        &self,
        body: impl Future<Output = Out<(Vec<Tensor>, T)>>,
    ) -> Out<(Graph, T)> {
        let _autograph = self.with_autograph(true);
        self.begin_trace();
        let (outputs, rest) = self.settle(body.await).inspect_err(|_| self.abandon_trace())?;
        let leak = |error| match self.leak_from_subgraph() {
            Some(signal) if error == Error::OutOfScope => Fault::Signal(signal),
            _ => Fault::Tensor(error),
        };
        let graph = self.end_trace(&outputs).map_err(leak)?;
        Ok((graph, rest))
    }

    /// The tensors that a call feeds to its trace.
    pub(crate) fn inputs_of(&self, call: &Call) -> Out<Vec<Tensor>> {
        Ok(self.disassemble(&arguments_value(call), false)?.tensors())
    }

    /// Applies one op as part of a graph, which is how the rules get to see it.
    pub(crate) fn as_op_of_a_graph(
        &self,
        x: &Tensor,
        op: impl Fn(&Tensor) -> Out<Tensor>,
    ) -> Out<Tensor> {
        if !self.is_tracing() {
            self.begin_trace();
            let output = op(x).inspect_err(|_| self.abandon_trace())?;
            self.emit(&Event::GraphRuns(&self.end_trace(&[output])?))?;
        }
        op(x)
    }

    /// The call that has these arguments, with other tensors.
    pub(crate) fn call_of(&self, arguments: &Nest<Part>, tensors: Vec<Tensor>) -> Out<Call> {
        let both = self.assemble(arguments, &mut tensors.into_iter())?.to::<Vec<Value>>()?;
        let [positional, keywords] = &both[..] else { return Err(crate::lost()) };
        let named = |(name, value): (Value, Value)| Ok((name.to()?, value));
        let keywords = keywords.to::<tpulab_python::Dict>()?.entries()?.into_iter().map(named);
        Ok(Call {
            keywords: keywords.collect::<Out<_>>()?,
            ..Call::new(positional.to::<Vec<Value>>()?)
        })
    }
}
