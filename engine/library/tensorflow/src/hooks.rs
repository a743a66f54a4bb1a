//! TensorFlow's view of what a check cannot follow. The engine wires these to the evaluator.

use tpulab_python::{Call, Res, Unknown, Value, Vm};

use crate::{TensorObject, Tf};
pub use crate::{
    absent::is_absent,
    distribute::{
        ambient_strategy, exception_caught, forget_scope, none_attribute, observe, unknown_scope,
    },
};

/// What results of unknown code remember.
pub fn context(vm: &Vm) -> Value {
    Tf::new(vm).making(None, false)
}

pub fn unknown_call(vm: &Vm, callee: &Unknown, call: &Call) -> Res<Option<Value>> {
    let tf = Tf::new(vm);
    tf.settle(crate::foreign::follow(&tf, callee, call))
}

/// A notebook line.
pub fn magic(vm: &Vm, line: &str) {
    if let Some(install) = crate::install::parse(line, vm.site()) {
        crate::distribute::note_install(&Tf::new(vm), install);
    }
}

/// One tensor for two that different arms of a branch computed.
pub fn join(vm: &Vm, first: &Value, second: &Value) -> Option<Value> {
    let tf = Tf::new(vm);
    let [first, second] = [first, second].map(|value| {
        value.payload::<TensorObject>().filter(|object| object.history.is_none())?;
        tf.tensor(value).ok()
    });
    let (first, second) = (first?, second?);
    if first.dtype() != second.dtype() || !tf.is_in_scope(&first) || !tf.is_in_scope(&second) {
        return None;
    }
    let shape = if first.shape() == second.shape() {
        first.shape().clone()
    } else {
        tpulab_tensor::Shape::Opaque
    };
    let joined =
        tf.opaque_op("If", &[&first, &second], tpulab_tensor::Spec::new(first.dtype(), shape));
    Some(tf.wrap(joined.ok()?))
}
