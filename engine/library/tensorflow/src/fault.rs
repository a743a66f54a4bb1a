//! Failures, and TensorFlow's wording for those of the tensor runtime.

use tpulab_events::Event;
use tpulab_python::{Args, ClassDef, Res, Signal, not_emulated, type_error, value_error};
use tpulab_tensor::{DType, Error, Shape, Tensor};

use crate::{Nest, Tf, errors};

pub type Out<T> = Result<T, Fault>;

/// Lets `?` pass on the evaluator's failures and the tensor runtime's alike.
pub enum Fault {
    Signal(Signal),
    Tensor(Error),
}

impl From<Signal> for Fault {
    fn from(signal: Signal) -> Fault {
        Fault::Signal(signal)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Tensor(error)
    }
}

/// `what` completes the sentence "tpulab does not emulate …".
pub fn lacks(what: impl Into<String>) -> Fault {
    not_emulated(what).into()
}

/// A check lacks a fact that the call needs.
pub fn lost() -> Fault {
    Signal::Unknown.into()
}

pub fn raise(class: &'static ClassDef, message: impl Into<String>) -> Fault {
    Signal::Error(class, message.into()).into()
}

pub fn invalid_argument(message: impl Into<String>) -> Fault {
    raise(&errors::INVALID_ARGUMENT, message)
}

impl Tf {
    /// Call it while the trace in which the fault arose is still open: the wording depends on it.
    pub fn settle<T>(&self, result: Out<T>) -> Res<T> {
        result.map_err(|fault| match fault {
            Fault::Signal(signal) => signal,
            Fault::Tensor(Error::OutOfScope)
                if self.is_tracing()
                    && let Some(signal) = self.leak_from_subgraph() =>
            {
                signal
            }
            Fault::Tensor(error) => {
                self.failure_behind(&error).unwrap_or_else(|| word(error, self.is_tracing()))
            }
        })
    }

    /// Tells the rules if the fault is that the program gave an op two dtypes.
    pub(crate) fn explain(&self, fault: Fault, args: &Args) -> Fault {
        if !self.is_check()
            && !self.is_tracing()
            && let Fault::Tensor(error) = &fault
            && let Some(worded) = crate::wording::of_eager_op(self, args, error)
        {
            return worded;
        }
        let Fault::Tensor(error @ Error::DTypeMismatch { op, expected, found, .. }) = &fault else {
            return fault;
        };
        let leaves = args
            .values()
            .filter_map(|value| Nest::of(&self.vm, value).ok())
            .flat_map(|nest| Vec::from_iter(nest.leaves().into_iter().cloned()));
        let tensors: Vec<Tensor> = leaves
            .filter(|leaf| self.is_tensor(leaf))
            .filter_map(|leaf| self.tensor(&leaf).ok())
            .collect();
        let with_dtype =
            |dtype: &DType| tensors.iter().find(|tensor| tensor.dtype() == Some(*dtype));
        let Some((first, second)) = with_dtype(expected).zip(with_dtype(found)) else {
            return fault;
        };
        let is_mixed =
            [expected, found].iter().any(|dtype| matches!(dtype, DType::BF16 | DType::F16));
        let is_symbolic =
            self.histories(args.values()).is_ok_and(|histories| !histories.is_empty());
        if is_mixed && op.contains("MatMul")
            || (is_mixed || self.has_keras3()) && self.derives_from_variable(&tensors)
            || self.has_keras3() && is_symbolic
        {
            return lacks("the casts that TensorFlow or Keras may make here");
        }
        let Signal::Error(_, message) = word(error.clone(), self.is_tracing()) else {
            return fault;
        };
        self.emit(&Event::DTypesDiffer {
            operands: [first, second],
            is_tracing: self.is_tracing(),
            message: &message,
        })
        .err()
        .unwrap_or_else(lost)
    }

    /// `None` if a check cannot tell.
    pub fn if_known<T>(&self, result: Out<T>) -> Out<Option<T>> {
        Ok(self.vm.if_known(self.settle(result))?)
    }
}

fn word(error: Error, is_tracing: bool) -> Signal {
    let invalid = |message: String| Signal::Error(&errors::INVALID_ARGUMENT, message);
    match error {
        Error::NotEmulated(what) => not_emulated(what),
        Error::Limit(what) => Signal::Limit(what),
        Error::DTypeMismatch { op, expected, found, .. } if is_tracing => type_error(format!(
            "Input 'y' of '{op}' Op has type {found} that does not match type {expected} of \
             argument 'x'."
        )),
        Error::DTypeMismatch { op, input, expected, found } => invalid(format!(
            "cannot compute {op} as input #{input}(zero-based) was expected to be a {} tensor \
             but is a {} tensor [Op:{op}] name: ",
            expected.core_name(),
            found.core_name()
        )),
        Error::UnsupportedDType { op, dtype } if is_tracing => type_error(format!(
            "Value passed to '{op}' has DataType {dtype} not in list of allowed values"
        )),
        Error::UnsupportedDType { op, dtype } => invalid(format!(
            "Value for attr 'T' of {} is not in the list of allowed values [Op:{op}]",
            dtype.core_name()
        )),
        Error::Broadcast { op, a, b } if is_tracing => value_error(format!(
            "Dimensions must be equal for '{op}' with input shapes: {}, {}.",
            core_shape(&a),
            core_shape(&b)
        )),
        Error::Broadcast { op, a, b } => invalid(format!(
            "Incompatible shapes: {} vs. {} [Op:{op}]",
            core_shape(&a),
            core_shape(&b)
        )),
        Error::Shape { op, message } | Error::InvalidValue { op, message } => {
            if is_tracing {
                value_error(format!("{message} for '{op}'"))
            } else {
                invalid(format!("{message} [Op:{op}]"))
            }
        }
        Error::IndexOutOfRange { op, index, size, .. } => {
            let message = format!("index {index} is not in [0, {size}) [Op:{op}]");
            if is_tracing { value_error(message) } else { invalid(message) }
        }
        error @ Error::StringCast { .. } => {
            Signal::Error(&errors::UNIMPLEMENTED, error.to_string())
        }
        Error::OutOfScope => type_error("A graph tensor is out of scope and cannot be used here."),
    }
}

/// A shape as TensorFlow's C++ core prints it.
pub(crate) fn core_shape(shape: &Shape) -> String {
    let dim = |dim: &tpulab_tensor::Dim| dim.known().map_or("?".into(), |size| size.to_string());
    shape.dims().map_or("?".into(), |dims| {
        format!("[{}]", dims.iter().map(dim).collect::<Vec<_>>().join(","))
    })
}
