//! Tensors, ops, graphs and gradients. This crate knows nothing of Python.
//!
//! One API serves three uses. A [`Runtime`] in [`Mode::Cpu`] computes. In [`Mode::Shapes`] it only
//! infers, beyond results of up to [`SMALL_ELEMENTS`] elements. In either mode it can trace ops into
//! a [`Graph`] to replay later.
//!
//! ```
//! use tpulab_tensor::{Array, DType, Dim, Mode, Runtime, Spec, Tape};
//!
//! let rt = Runtime::new(Mode::Cpu);
//! let weights = rt.variable(&rt.constant(Array::from_f32(&[2, 1], vec![1.0, 2.0])?), true)?;
//!
//! // Trace one step of gradient descent, for any batch size.
//! rt.begin_trace();
//! let x = rt.placeholder(Spec::new(DType::F32, vec![Dim::Dynamic, Dim::Known(2)]))?;
//! let tape = Tape::default();
//! rt.start_recording(&tape);
//! let loss = rt.mean(&rt.matmul(&x, &rt.read(&weights)?)?, None, false)?;
//! rt.stop_recording(&tape);
//! for slope in tape.gradient(&rt, &[loss.clone()], &[(&weights).into()])?.iter().flatten() {
//!     rt.assign_sub(&weights, &rt.mul(slope, &rt.scalar_like(0.5, slope))?)?;
//! }
//! let step = rt.end_trace(&[loss])?;
//!
//! let outputs = rt.call(&step, &[rt.constant(Array::full(DType::F32, &[4, 2], 1.0))])?;
//! assert_eq!(outputs[0].data().and_then(Array::item_f64), Some(3.0));
//! assert_eq!(weights.value().unwrap().to_f64_vec()?, [0.5, 1.5]);
//! # Ok::<(), tpulab_tensor::Error>(())
//! ```
//!
//! # A tour
//!
//! | To | Use |
//! |---|---|
//! | describe a tensor | [`Spec`]: a [`DType`] and a [`Shape`] of [`Dim`]s, each known, dynamic or opaque |
//! | make or read data | [`Array`], then [`Runtime::constant`] and [`Tensor::data`] |
//! | stand in for data | [`Runtime::abstract_tensor`] |
//! | compute | a method of [`Runtime`] for each op; dtypes are strict, with no promotion |
//! | index | [`Runtime::slice`] with [`Index`], [`Runtime::gather`], [`Runtime::scatter_update`] |
//! | build a network | [`Runtime::conv2d`], [`Runtime::max_pool2d`], [`Runtime::lstm`], [`Runtime::replica_mean`] |
//! | keep state | [`Runtime::variable`], [`Runtime::read`], [`Runtime::assign`] |
//! | differentiate | [`Tape`], [`Runtime::start_recording`] |
//! | trace | [`Runtime::begin_trace`], [`Runtime::placeholder`], [`Runtime::end_trace`], [`Runtime::call`] |
//! | step out of a trace | [`Runtime::eagerly`] |
//! | branch, loop, replicate | [`Runtime::cond`], [`Runtime::while_loop`], [`Runtime::replicate`] |
//! | inspect a graph | [`Graph::nodes`], [`Node::kind`] |
//! | record what has no kernel | [`Runtime::unemulated`] |
//! | add an op | implement [`Op`] and pass it to [`Runtime::apply`] |
//! | say where things happen | [`Runtime::set_site`], [`Tensor::dtype_origin`], [`Node::site`] |
//! | limit memory and work | [`Runtime::budget`] |
//!
//! Inference never fails on a fact that is opaque, and never turns an opaque fact into a dynamic
//! one. Short integer vectors keep a [partly known value](Tensor::partial_value), so that a shape
//! computed from another infers well.

mod accelerator;
mod apply;
mod array;
mod budget;
mod buffers;
mod compile;
mod dtype;
mod error;
mod graph;
mod kernels;
mod kind;
mod lift;
mod op;
mod ops;
mod replay;
mod runtime;
mod shape;
mod streams;
mod tape;
mod tensor;
mod variable;

pub use accelerator::{Accelerator, Pending, STEPS_AHEAD, StepResult};
pub use apply::SMALL_ELEMENTS;
pub use array::{Array, Bytes};
pub use budget::Budget;
pub use dtype::DType;
pub use error::{Error, Result};
pub use graph::{Graph, Node};
pub use kind::Kind;
pub use lift::GraphKey;
pub use op::{Backward, Call, Effect, Gradients, Inputs, Op};
pub use ops::{
    Activation, Binary, Bound, Callback, Comparison, Index, LstmOptions, Observer, Padding,
    Reduction, Unary,
};
pub use ops::{Interpolation, Pairwise, Special};
pub use runtime::{EagerGuard, Generator, Mode, Runtime};
pub use shape::{Dim, Shape, Spec, resolve_axis};
pub use streams::SeedGuard;
pub use tape::{Source, Tape};
pub use tensor::{Site, Tensor};
pub use variable::{Aggregation, Update, Variable};

/// False in the build that only checks, which leaves out the fast kernels and the compiler.
pub const CAN_RUN: bool = !cfg!(feature = "check-only");
