//! The limit on all the memory of one evaluation.

use tpulab_heap::Allowance;

use crate::Limits;

/// Room for the 1 GiB of arrays and the rest of a program, in a process capped at 2 GB.
const USUAL_BYTES: u64 = 1280 << 20;

// Declared here so that no program that links the engine goes without the limit by accident.
#[cfg(feature = "counted-allocator")]
#[global_allocator]
static ALLOCATOR: tpulab_heap::Counted = tpulab_heap::Counted;

pub(crate) fn allowance(limits: Option<Limits>) -> Allowance {
    Allowance::of(limits.map_or(USUAL_BYTES, |limits| limits.memory_bytes))
}
