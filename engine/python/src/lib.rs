//! A Python evaluator with two modes. A *run* executes a program. A *check* executes it without
//! its data: what cannot be known is the value [`Unknown`], and a branch on it takes both arms.
//!
//! The crate knows nothing of TensorFlow. Libraries plug in through [`Library`], and declare
//! their modules and classes as tables of [`Member`]s.

mod builtins;
mod eval;
mod files;
mod format;
mod io;
mod library;
mod limits;
mod native;
mod protocol;
mod signal;
mod state;
mod trampoline;
mod values;
mod vm;

pub use builtins::{BUILTINS, exceptions, types};
pub use eval::{Catch, Ending, Fork, Traceback, missing_arguments};
pub use eval::{Composed, Source};
pub use eval::{EXPRESSION, Held, StagedArm, StagedLoop, Stager};
pub use files::{Files, WORKING_FOLDER, absolute_path};
pub use format::format_scalar;
pub use io::{FsPath, IO, Stream, Terminal};
pub use library::{Console, Library, OwnFile};
pub use native::{
    Args, Body, BoxFuture, Call, ClassDef, FromValue, Member, ModuleDef, Native, Property,
};
pub use protocol::{Cursor, Iterate, Next, bytes_repr, float_repr, str_repr};
pub use signal::{
    Res, Signal, attribute_error, index_error, not_emulated, runtime_error, type_error, value_error,
};
pub use state::{Join, Maybe, Slot, State, release};
pub use tpulab_syntax::{
    Span,
    ast::{BinaryOp, CompareOp, Handler, Name, ParamKind, UnaryOp},
};
pub use values::{
    Cause, Class, Dict, Entries, Function, Items, Key, List, Module, Namespace, Object, Payload,
    Range, Slice, Unknown, Value, Wrapped,
};
pub use vm::{CAN_RUN, Mode, Vm};
