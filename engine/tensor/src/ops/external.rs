//! Ops whose work is not done here: those without a kernel, and the caller's own side effects.

use super::prelude::*;

struct Unemulated {
    name: String,
    outputs: Vec<Spec>,
    effect: Effect,
}

impl Op for Unemulated {
    fn name(&self) -> &str {
        &self.name
    }
    fn infer(&self, _: &Inputs) -> Result<Vec<Spec>> {
        Ok(self.outputs.clone())
    }
    fn run(&self, _: &Call) -> Result<Vec<Array>> {
        Err(Error::NotEmulated(self.name.clone()))
    }
    fn is_free(&self, _: &[Array]) -> bool {
        true
    }

    fn effect(&self) -> Effect {
        self.effect
    }
}

/// A side effect that sees the data of its inputs.
pub type Callback = Rc<dyn Fn(&[Array])>;

struct Notify {
    name: String,
    callback: Callback,
}

impl Op for Notify {
    fn name(&self) -> &str {
        &self.name
    }
    fn infer(&self, _: &Inputs) -> Result<Vec<Spec>> {
        Ok(Vec::new())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        (self.callback)(call.inputs);
        Ok(Vec::new())
    }

    fn is_free(&self, _: &[Array]) -> bool {
        true
    }
    fn effect(&self) -> Effect {
        Effect::Writes
    }
}

struct Assert(String);

impl Op for Assert {
    fn name(&self) -> &str {
        "Assert"
    }
    fn infer(&self, _: &Inputs) -> Result<Vec<Spec>> {
        Ok(Vec::new())
    }

    fn run(&self, call: &Call) -> Result<Vec<Array>> {
        if call.inputs[0].item_f64() == Some(0.0) && !call.rt.device_numerics() {
            return Err(Error::InvalidValue { op: call.op.into(), message: self.0.clone() });
        }
        Ok(Vec::new())
    }

    fn effect(&self) -> Effect {
        Effect::Writes
    }
}

impl Runtime {
    /// Runs a graph whose enclosing trace has ended. `arguments` ends with a value for each capture.
    pub fn call_with_captures(
        &self,
        graph: &crate::Graph,
        arguments: &[Array],
    ) -> Result<Vec<Array>> {
        self.replay_arrays(graph, arguments)
    }

    /// An op that a check can record and infer through, and that stops a run.
    pub fn unemulated(
        &self,
        tf_name: &str,
        inputs: &[&Tensor],
        outputs: Vec<Spec>,
    ) -> Result<Vec<Tensor>> {
        // Without outputs, its side effect is all there is to it.
        let effect = if outputs.is_empty() { Effect::Writes } else { Effect::Pure };
        self.apply(Rc::new(Unemulated { name: tf_name.into(), outputs, effect }), inputs)
    }

    /// As [`unemulated`](Self::unemulated), for an op that runs even if nothing uses its outputs.
    pub fn unemulated_effect(
        &self,
        tf_name: &str,
        inputs: &[&Tensor],
        outputs: Vec<Spec>,
    ) -> Result<Vec<Tensor>> {
        self.apply(
            Rc::new(Unemulated { name: tf_name.into(), outputs, effect: Effect::Writes }),
            inputs,
        )
    }

    /// Fails with `message` if the scalar `condition` is false, except on a device, whose
    /// compiler drops assertions.
    pub fn assert(&self, condition: &Tensor, message: &str) -> Result<()> {
        self.apply(Rc::new(Assert(message.into())), &[condition]).map(drop)
    }

    /// Calls `callback` now, or at each replay if a trace is open. A check never calls it.
    pub fn callback(&self, tf_name: &str, inputs: &[&Tensor], callback: Callback) -> Result<()> {
        self.apply(Rc::new(Notify { name: tf_name.into(), callback }), inputs).map(drop)
    }
}
