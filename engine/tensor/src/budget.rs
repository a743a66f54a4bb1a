//! Limits on memory and work. Both are counted, never timed, so they are the same everywhere.

use std::cell::Cell;

use crate::{DType, Error, Result, Spec};

/// No single buffer may be larger, whatever the runtime's limit: wasm32 could not hold it.
const LARGEST_BUFFER: u64 = 1 << 30;

/// An array that is filled with one value takes no room, but no machine would hold a larger one.
const LARGEST_NOMINAL_ARRAY: u64 = 512 << 30;

thread_local! {
    static LIVE_BYTES: Cell<u64> = const { Cell::new(0) };
}

/// Counts an array's bytes as live until its last clone is dropped.
#[derive(Debug)]
pub(crate) struct Allocation(u64);

impl Allocation {
    pub fn new(bytes: u64) -> Allocation {
        LIVE_BYTES.set(LIVE_BYTES.get() + bytes);
        Allocation(bytes)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        LIVE_BYTES.set(LIVE_BYTES.get().saturating_sub(self.0));
    }
}

fn over_memory_limit(bytes: u64, limit: u64) -> Error {
    Error::Limit(format!(
        "allocating {bytes} more bytes would pass tpulab's memory limit of {limit} bytes"
    ))
}

/// `count` as a `usize`, if a buffer of that many elements is possible at all.
pub(crate) fn check_single_allocation(count: u64, element_size: u64) -> Result<usize> {
    match count.saturating_mul(element_size) {
        bytes if bytes > LARGEST_BUFFER => Err(over_memory_limit(bytes, LARGEST_BUFFER)),
        bytes => tpulab_heap::admit(bytes).map(|()| count as usize).map_err(Error::Limit),
    }
}

pub(crate) fn check_nominal_size(Spec { dtype, shape }: &Spec) -> Result<()> {
    let element_size = dtype.map_or(1, DType::size);
    if shape.element_count().unwrap_or(0).saturating_mul(element_size) > LARGEST_NOMINAL_ARRAY {
        let limit = LARGEST_NOMINAL_ARRAY >> 30;
        return Err(Error::Limit(format!(
            "shape {shape} passes tpulab's memory limit of {limit} GiB for one array"
        )));
    }
    Ok(())
}

/// A runtime's allowance. One unit of fuel is about one element touched, or 64 multiply-adds.
pub struct Budget {
    byte_limit: Cell<u64>,
    /// What other runtimes on this thread held when this one was made.
    bytes_before: u64,
    fuel_limit: Cell<u64>,
    fuel_used: Cell<u64>,
}

impl Budget {
    pub(crate) fn new() -> Budget {
        Budget {
            byte_limit: LARGEST_BUFFER.into(),
            bytes_before: LIVE_BYTES.get(),
            fuel_limit: u64::MAX.into(),
            fuel_used: 0.into(),
        }
    }

    /// Limits the bytes of all live arrays together. The default is 1 GiB.
    pub fn set_byte_limit(&self, bytes: u64) {
        self.byte_limit.set(bytes);
    }

    /// Limits the fuel used since the runtime was made. There is no limit by default.
    pub fn set_fuel_limit(&self, fuel: u64) {
        self.fuel_limit.set(fuel);
    }

    pub fn fuel_used(&self) -> u64 {
        self.fuel_used.get()
    }

    /// Does `work` that is paid for in another way, and gives the fuel that it would have used.
    /// The whole limit bounds it.
    pub fn free_of_charge<T>(&self, work: impl FnOnce() -> T) -> (T, u64) {
        let before = self.fuel_used.replace(0);
        let result = work();
        (result, self.fuel_used.replace(before))
    }

    pub fn live_bytes(&self) -> u64 {
        LIVE_BYTES.get().saturating_sub(self.bytes_before)
    }

    /// Checks that there is room for `count` more elements, and gives the count as a `usize`.
    pub fn reserve(&self, count: u64, element_size: u64) -> Result<usize> {
        let (bytes, limit) = (count.saturating_mul(element_size), self.byte_limit.get());
        if bytes.saturating_add(self.live_bytes()) > limit {
            return Err(over_memory_limit(bytes, limit));
        }
        check_single_allocation(count, element_size)
    }

    pub fn spend(&self, fuel: u64) -> Result<()> {
        self.fuel_used.set(self.fuel_used.get().saturating_add(fuel));
        match self.fuel_limit.get() {
            limit if self.fuel_used.get() > limit => Err(Error::Limit(format!(
                "the tensor work passed tpulab's limit of {limit} units of fuel"
            ))),
            _ => Ok(()),
        }
    }
}
