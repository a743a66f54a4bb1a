//! What a check or a run tells its caller. The serialised form of these types is the JSON
//! interface, so fields may be added but never renamed or removed.

mod backend;
mod check;
mod record;
mod run;

pub use backend::{Backend, BackendChoice, BackendReport, GpuWork};
pub use check::{
    Cell, Decoded, Device, Edit, FileReport, Finding, Fix, Location, Remark, Severity,
};
pub use record::{
    BatchSplit, Compilation, DeviceRecord, MemoryEstimate, MemoryPart, MemoryRole, OpRecord, Place,
    Record, StepRecord, StrategyRecord, TensorRecord, VariableRecord,
};
pub use run::{Figure, Progress, RunError, RunErrorKind, RunReport, World};
