//! Tracing ops into a graph.

use std::rc::Rc;

use super::{Graph, Node, Plan, Trace};
use crate::op::Op;
use crate::runtime::Frame;
use crate::tensor::{Contents, fresh_id};
use crate::{Error, Result, Runtime, Site, Spec, Tensor};

/// Replay and drop recurse into subgraphs, so their nesting is bounded.
const DEEPEST_NESTING: usize = 48;

const MOST_NODES: usize = 500_000;

fn no_open_trace() -> Error {
    Error::invalid("Placeholder", "no trace is open")
}

impl Runtime {
    /// Starts a trace, which may be inside another. Tapes that are open do not see into it.
    pub fn begin_trace(&self) {
        let trace = Trace { id: fresh_id(), placeholders: Vec::new(), nodes: Vec::new() };
        self.0.frames.borrow_mut().push(Frame { trace: Some(trace), tapes: Vec::new() });
    }

    pub fn is_tracing(&self) -> bool {
        self.current_trace().is_some()
    }

    /// Adds an input to the innermost trace.
    pub fn placeholder(&self, spec: Spec) -> Result<Tensor> {
        self.placeholder_from(spec, self.site())
    }

    /// Adds an input whose dtype was decided at `dtype_origin`.
    pub fn placeholder_from(&self, spec: Spec, dtype_origin: Site) -> Result<Tensor> {
        self.with_frame(|frame| {
            let trace = frame.trace.as_mut().ok_or_else(no_open_trace)?;
            let tensor = Tensor::new(spec, Contents::Dynamic, Some(trace.id), dtype_origin);
            trace.placeholders.push(tensor.clone());
            Ok(tensor)
        })
    }

    /// Ends the innermost trace, even if it fails.
    pub fn end_trace(&self, outputs: &[Tensor]) -> Result<Graph> {
        let in_scope = self.check_scope(outputs);
        let trace = self.pop_trace().ok_or_else(no_open_trace)?;
        in_scope?;
        let plan = Plan::new(trace, outputs);
        if plan.depth > DEEPEST_NESTING {
            return Err(Error::Limit(format!(
                "control flow passes tpulab's limit of {DEEPEST_NESTING} nested graphs"
            )));
        }
        Ok(Graph(Rc::new(plan)))
    }

    /// Drops the innermost trace, after an error in the traced code.
    pub fn abandon_trace(&self) {
        self.pop_trace();
    }

    fn pop_trace(&self) -> Option<Trace> {
        self.0.frames.borrow_mut().pop_if(|frame| frame.trace.is_some())?.trace
    }

    pub(crate) fn current_trace(&self) -> Option<u64> {
        self.with_frame(|frame| frame.trace.as_ref().map(|trace| trace.id))
    }

    /// Whether ops may use this tensor now: it is eager, or its trace is open and not suspended.
    pub fn is_in_scope(&self, tensor: &Tensor) -> bool {
        tensor.trace().is_none_or(|id| {
            self.0
                .frames
                .borrow()
                .iter()
                .rev()
                .map_while(|frame| frame.trace.as_ref())
                .any(|trace| trace.id == id)
        })
    }

    pub(crate) fn check_scope(&self, tensors: &[Tensor]) -> Result<()> {
        if tensors.iter().all(|tensor| self.is_in_scope(tensor)) {
            Ok(())
        } else {
            Err(Error::OutOfScope)
        }
    }

    pub(crate) fn add_node(
        &self,
        op: &Rc<dyn Op>,
        inputs: Vec<Tensor>,
        outputs: &[Tensor],
    ) -> Result<()> {
        self.with_frame(|frame| {
            let Some(trace) = &mut frame.trace else { return Ok(()) };
            if trace.nodes.len() >= MOST_NODES {
                return Err(Error::Limit(format!(
                    "the graph passes tpulab's limit of {MOST_NODES} nodes"
                )));
            }
            let (site, device_numerics) = (self.site(), self.device_numerics());
            trace.nodes.push(Node {
                op: op.clone(),
                inputs,
                outputs: outputs.to_vec(),
                site,
                device_numerics,
            });
            Ok(())
        })
    }
}
