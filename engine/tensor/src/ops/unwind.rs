//! Gradients of branches and loops. The forward kernel tapes the ops that it really runs, and the
//! backward kernel unwinds that tape, so nothing random or stateful is run twice.

use std::cell::{Cell, RefCell};
use std::rc::Weak;

use rustc_hash::FxHashMap;

use super::prelude::*;
use crate::replay::data_of;
use crate::{Bytes, Graph, Node, Source, Tape};

/// One run of an op.
struct History {
    /// The string that the op gave as its last output. The history lives as long as that does.
    key: Weak<[u8]>,
    tape: Tape,
    inputs: Vec<Tensor>,
    outputs: Vec<Tensor>,
}

/// The runs of one op that may yet be differentiated.
#[derive(Default)]
pub(super) struct Histories {
    /// Some graph holds the op's gradient.
    is_differentiated: Cell<bool>,
    /// By the address of the key.
    kept: RefCell<FxHashMap<*const u8, Rc<History>>>,
}

/// Computes an op's outputs from its inputs, and is told whether a tape records that.
type Forward<'a> = &'a dyn Fn(&[Tensor], bool) -> Result<Vec<Tensor>>;

pub(super) fn history_spec() -> Spec {
    Spec::new(DType::String, Shape::scalar())
}

impl Histories {
    /// The outputs of `forward`, then the key to their history.
    pub(super) fn run(
        &self,
        call: &Call,
        graphs: &[Graph],
        forward: Forward,
    ) -> Result<Vec<Array>> {
        let rt = call.rt;
        let is_taped =
            self.is_differentiated.get() || rt.with_frame(|frame| !frame.tapes.is_empty());
        let _eager = rt.eagerly();
        let (inputs, tape) = (rt.constants(call.inputs), Tape::new(false));
        if is_taped {
            self.drop_unreachable();
            inputs.iter().for_each(|input| tape.watch(input));
            let variables = graphs.iter().flat_map(Graph::live_nodes).filter_map(Node::variable);
            variables.for_each(|variable| tape.watch(variable));
            rt.start_recording(&tape);
        }
        let outputs = forward(&inputs, is_taped)?;
        let (mut arrays, key) = (data_of(&outputs)?, Bytes::from(&b"history"[..]));
        if is_taped {
            let history = History { key: Rc::downgrade(&key), tape, inputs, outputs };
            self.kept.borrow_mut().insert(key.as_ptr(), Rc::new(history));
        }
        arrays.push(Array::from_strings(&[], vec![key])?);
        Ok(arrays)
    }

    /// Looks only now and then when there are many, as in a long loop, whose laps all stay alive.
    fn drop_unreachable(&self) {
        let mut kept = self.kept.borrow_mut();
        if kept.len() < 16 || kept.len().is_power_of_two() {
            kept.retain(|_, history| history.key.strong_count() > 0);
        }
    }

    pub(super) fn gradient(
        self: &Rc<Self>,
        rt: &Runtime,
        op: &'static str,
        backward: &Backward,
    ) -> Result<Gradients> {
        self.is_differentiated.set(self.is_differentiated.get() || rt.is_tracing());
        // A variable is an input once for each place that reads it, and must count once.
        let is_repeat = |index: usize| {
            let input = &backward.inputs[index];
            input.data().is_none()
                && !input.is_symbolic()
                && backward.inputs[..index].iter().any(|earlier| earlier.id() == input.id())
        };
        let wanted = |index: &usize| backward.wanted[*index] && !is_repeat(*index);
        let sources: Vec<usize> = (0..backward.inputs.len()).filter(wanted).collect();
        let seeded = backward.gradients.iter().enumerate();
        let (targets, seeds): (Vec<usize>, Vec<&Tensor>) =
            seeded.filter_map(|(index, seed)| Some((index, seed.as_ref()?))).unzip();
        let unwind = Unwind {
            op,
            histories: self.clone(),
            targets,
            sources: sources.iter().map(|&at| (at, backward.inputs[at].clone())).collect(),
        };
        let inputs = Vec::from_iter(backward.outputs.last().into_iter().chain(seeds));
        let mut gradients = vec![None; backward.inputs.len()];
        for (index, gradient) in sources.into_iter().zip(rt.apply(Rc::new(unwind), &inputs)?) {
            gradients[index] = Some(gradient);
        }
        Ok(gradients)
    }
}

/// Its inputs are a history's key, then the gradient of each target.
struct Unwind {
    op: &'static str,
    histories: Rc<Histories>,
    /// Positions among the forward op's outputs.
    targets: Vec<usize>,
    /// Positions among its inputs. Those past the end are variables, and come with their handles.
    sources: Vec<(usize, Tensor)>,
}

impl Op for Unwind {
    fn name(&self) -> &str {
        self.op
    }

    fn infer(&self, _: &Inputs) -> Result<Vec<Spec>> {
        Ok(self.sources.iter().map(|(_, source)| source.spec().clone()).collect())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        let (rt, keys) = (call.rt, call.inputs[0].strings()?);
        let history =
            keys.first().and_then(|key| self.histories.kept.borrow().get(&key.as_ptr()).cloned());
        let history =
            history.ok_or_else(|| Error::NotEmulated(format!("this gradient of {}", self.op)))?;
        let _eager = rt.eagerly();
        let targets = self.targets.iter().map(|&index| history.outputs[index].clone());
        let targets = Vec::from_iter(targets.zip(rt.constants(&call.inputs[1..])));
        let sources = Vec::from_iter(
            self.sources.iter().map(|(at, handle)| history.inputs.get(*at).unwrap_or(handle)),
        );
        let watched = Vec::from_iter(sources.iter().map(|&source| Source::from(source)));
        let found = history.tape.weighted_gradient(rt, &targets, &watched)?;
        let or_zeros = |(gradient, source): (Option<Tensor>, &Tensor)| {
            gradient.and_then(|gradient| gradient.data().cloned()).unwrap_or_else(|| {
                let shape = source.shape().to_usizes().unwrap_or_default();
                Array::zeros(source.dtype().unwrap_or(DType::F32), &shape)
            })
        };
        Ok(found.into_iter().zip(sources).map(or_zeros).collect())
    }

    fn is_free(&self, _: &[Array]) -> bool {
        true
    }

    fn effect(&self) -> Effect {
        Effect::Reads
    }
}
