//! The inner loops. They know nothing of ops or budgets.
//!
//! They are plain loops over slices and small arrays, shaped so that the compiler turns them into
//! SIMD on any target. None fuses a multiply with an add or reorders a sum, so each gives the same
//! bits on every machine.

pub(crate) mod elementwise;
pub(crate) mod lstm;
pub(crate) mod math;
pub(crate) mod product;
