//! What a program can learn from a tensor of a graph, which has no value yet.

use std::cell::{Cell, RefCell};

use tpulab_python::ClassDef;
use tpulab_tensor::{Graph, Node, Tensor};

use crate::{Fault, Out, Tf, errors, lacks, lost, raise, trace::OpenArguments};

/// The names that Python's operators give to their ops.
const OPERATOR_NAMES: &[(&str, &str)] = &[
    ("AddV2", "add"),
    ("Sub", "sub"),
    ("Mul", "mul"),
    ("RealDiv", "truediv"),
    ("Pow", "pow"),
    ("StridedSlice", "strided_slice"),
    ("Range", "range"),
];

#[derive(Default)]
struct HasExplainedNames(Cell<bool>);

/// The function that a run traced last, from which a tensor may have leaked.
#[derive(Default)]
pub(crate) struct LastGraph(pub(crate) RefCell<Option<Graph>>);

fn op_name<'a>(node: &Node, earlier: impl Iterator<Item = &'a Node>) -> String {
    let op = node.op_name();
    let name = OPERATOR_NAMES.iter().find(|(known, _)| *known == op).map_or(op, |it| it.1);
    match earlier.filter(|other| other.op_name() == op).count() {
        0 => name.to_string(),
        count => format!("{name}_{count}"),
    }
}

impl Tf {
    /// The error of a program that wants a graph tensor's value. Where TensorFlow would not have
    /// traced, there is none.
    pub(crate) fn graph_error(&self, class: &'static ClassDef, message: &str) -> Fault {
        match self.is_check() || self.machine.traces_an_eager_step.get() {
            true => lacks("the value of a tensor in an eager step"),
            false => raise(class, message),
        }
    }

    /// `what` is as in "Iterating over a symbolic `tf.Tensor`".
    pub(crate) fn disallowed(&self, what: &str) -> Fault {
        let message = format!(
            "{what} is not allowed. You can attempt the following resolutions to the problem: If \
             you are running in Graph mode, use Eager execution mode or decorate this function \
             with @tf.function."
        );
        self.graph_error(&errors::OPERATOR_NOT_ALLOWED, &message)
    }

    /// As in `"x:0", shape=(), dtype=int32`.
    pub(crate) fn describe_graph_tensor(&self, tensor: &Tensor, as_repr: bool) -> Out<String> {
        if self.is_check() || self.machine.traces_an_eager_step.get() {
            return Err(lacks("printing a tensor in an eager step"));
        }
        let (name, dtype) = (self.graph_name(tensor)?, tensor.dtype().ok_or_else(lost)?);
        let shape = self.shape_text(tensor.shape())?;
        Ok(match tensor.rank() {
            _ if as_repr => format!("<tf.Tensor '{name}:0' shape={shape} dtype={dtype}>"),
            Some(_) => format!("Tensor(\"{name}:0\", shape={shape}, dtype={dtype})"),
            None => format!("Tensor(\"{name}:0\", dtype={dtype})"),
        })
    }

    fn graph_name(&self, tensor: &Tensor) -> Out<String> {
        let open = self.vm.extension(OpenArguments::default);
        if let Some(argument) = open.0.borrow().iter().find(|it| it.placeholder.id() == tensor.id())
        {
            return Ok(argument.name.clone());
        }
        if !self.vm.extension(HasExplainedNames::default).0.replace(true) {
            self.announce_stand_in(
                "the names of tensors inside a graph may differ from TensorFlow's",
            )?;
        }
        let open = self.with_producer(tensor, |node, earlier| op_name(node, earlier.iter()));
        let leaked = || {
            let graph = self.vm.extension(LastGraph::default).0.borrow().clone()?;
            let nodes = graph.nodes();
            let makes = |node: &&Node| node.outputs().iter().any(|it| it.id() == tensor.id());
            let position = nodes.iter().position(makes)?;
            Some(op_name(nodes[position], nodes[..position].iter().copied()))
        };
        Ok(open.or_else(leaked).unwrap_or_else(|| "Placeholder".into()))
    }

    /// A variable's initial value, which a function may have computed as part of its graph.
    pub(crate) fn lifted(&self, initial: Tensor) -> Out<Tensor> {
        if self.is_check() || !initial.is_symbolic() {
            return Ok(initial);
        }
        let open = self.vm.extension(OpenArguments::default);
        let given = Vec::from_iter(
            open.0.borrow().iter().map(|it| (it.placeholder.clone(), it.given.clone())),
        );
        Ok(self.lift(&initial, &given)?)
    }
}
