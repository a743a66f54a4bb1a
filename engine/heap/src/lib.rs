//! Counts the bytes that each thread holds, so that one limit covers all that a program can pile
//! up: values, frames, graphs, tapes and buffers. It counts what was asked for, not what the system
//! gave, so one build stops a program at the same place on every machine.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

/// What an allocator spends on each block, which matters for millions of small ones.
const BLOCK_OVERHEAD: i64 = 16;

#[derive(Clone, Copy)]
struct Limit {
    bytes: u64,
    /// What [`HELD`] may reach.
    ceiling: i64,
}

thread_local! {
    /// Negative if the thread has freed what others made.
    static HELD: Cell<i64> = const { Cell::new(0) };
    static LIMIT: Cell<Option<Limit>> = const { Cell::new(None) };
}

/// The system's allocator, counted. Nothing is limited unless it is the global allocator.
pub struct Counted;

fn count(change: i64) {
    HELD.with(|held| held.set(held.get().wrapping_add(change)));
}

// SAFETY: every call goes to `System` unchanged. The count is a constant-initialised cell with no
// destructor, so reaching it neither allocates nor fails.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64 + BLOCK_OVERHEAD);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64 + BLOCK_OVERHEAD);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as i64) - BLOCK_OVERHEAD);
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as i64 - layout.size() as i64);
        unsafe { System.realloc(block, layout, size) }
    }
}

/// While it lives, [`admit`] lets this thread hold only so much more than it did at the start.
pub struct Allowance {
    outer: Option<Limit>,
}

impl Allowance {
    pub fn of(bytes: u64) -> Allowance {
        let ceiling = HELD.get().saturating_add_unsigned(bytes);
        Allowance { outer: LIMIT.replace(Some(Limit { bytes, ceiling })) }
    }
}

impl Drop for Allowance {
    fn drop(&mut self) {
        LIMIT.set(self.outer);
    }
}

/// Fails, naming the limit, unless there is room for `more` bytes.
pub fn admit(more: u64) -> Result<(), String> {
    match LIMIT.get() {
        Some(Limit { bytes, ceiling }) if HELD.get().saturating_add_unsigned(more) > ceiling => {
            Err(format!("the program would hold more than {} MiB of memory", bytes >> 20))
        }
        _ => Ok(()),
    }
}
