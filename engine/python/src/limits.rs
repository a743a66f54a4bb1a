//! What a program may spend. Limits count steps and bytes, never time, so that a result is the
//! same on every machine.

use crate::{Mode, Res, Signal, Value, Vm};

/// Python's own default.
pub(crate) const MAX_CALL_DEPTH: usize = 1000;
/// How deep `repr` and `==` follow containers.
pub(crate) const MAX_NESTING: usize = 200;

const RUN_STEPS: u64 = 100_000_000;
const CHECK_STEPS: u64 = 2_000_000;
const MAX_ALLOCATION: u64 = 256 << 20;
const MAX_OUTPUT: u64 = 16 << 20;
/// Each costs a system call or a message, however short it is.
const MAX_WRITES: u64 = 500_000;
const BYTES_PER_STEP: u64 = 256;

pub(crate) fn steps_for(mode: Mode) -> u64 {
    if mode == Mode::Run { RUN_STEPS } else { CHECK_STEPS }
}

impl Vm {
    pub fn set_step_limit(&self, steps: u64) {
        self.step_limit.set(steps);
    }

    /// Counts `steps` against the program's budget. Every loop in a builtin calls this.
    pub fn spend(&self, steps: u64) -> Res<()> {
        let spent = self.spent.get().saturating_add(steps);
        self.spent.set(spent);
        let budget = self.step_limit.get();
        if spent > budget {
            return Err(Signal::Limit(format!("the program took more than {budget} steps")));
        }
        tpulab_heap::admit(0).map_err(Signal::Limit)
    }

    /// Pays for one quick pass over a string, bytes or a large integer, as to compare or copy it.
    pub(crate) fn spend_on(&self, value: &Value) -> Res<()> {
        let bytes = match value {
            Value::Str(text) => text.len() as u64,
            Value::Bytes(bytes) => bytes.len() as u64,
            Value::BigInt(number) => number.bits() / 8,
            _ => return Ok(()),
        };
        self.spend(bytes / BYTES_PER_STEP)
    }

    /// Pays for hashing `key`. A tuple that holds one tuple twice, and so on, is small but has
    /// very many parts.
    pub(crate) fn spend_on_key(&self, key: &Value) -> Res<()> {
        let (mut next, mut pending, mut parts) = (Some(key), Vec::new(), 0);
        while let Some(part) = next.take().or_else(|| pending.pop()) {
            match part.plain() {
                Value::Tuple(items) => {
                    parts += items.len() as u64;
                    self.require_room(parts, size_of::<Value>())?;
                    self.spend(items.len() as u64 / 4)?;
                    pending.extend(items.iter());
                }
                Value::Set(members) => self.spend(members.count().unwrap_or(0) as u64)?,
                scalar => self.spend_on(scalar)?,
            }
        }
        Ok(())
    }

    /// Call before making a string or a container of `count` elements of `size` bytes each.
    pub fn reserve(&self, count: u64, size: usize) -> Res<()> {
        self.require_room(count, size)?;
        self.spend(count * size as u64 / BYTES_PER_STEP)
    }

    fn require_room(&self, count: u64, size: usize) -> Res<()> {
        let bytes = count.saturating_mul(size as u64);
        if self.is_check() && bytes > CHECK_STEPS {
            return Err(Signal::Unknown);
        }
        if bytes > MAX_ALLOCATION {
            let limit = MAX_ALLOCATION >> 20;
            return Err(Signal::Limit(format!("one value would take more than {limit} MiB")));
        }
        // Most values are built, and then copied into their place.
        tpulab_heap::admit(2 * bytes).map_err(Signal::Limit)
    }

    /// Call before pushing onto a list of `length` values.
    pub fn grow(&self, length: usize) -> Res<()> {
        if length.is_power_of_two() {
            self.reserve(2 * length as u64, size_of::<Value>())
        } else {
            Ok(())
        }
    }

    /// Adds to a text that the program controls the length of.
    pub fn append(&self, text: &mut String, more: &str) -> Res<()> {
        if more.len() > text.capacity() - text.len() {
            self.reserve(text.len() as u64 + more.len() as u64, 1)?;
        }
        text.push_str(more);
        Ok(())
    }

    pub(crate) fn count_output(&self, text: &str) -> Res<()> {
        self.printed.set(self.printed.get() + text.len() as u64);
        if self.printed.get() > MAX_OUTPUT {
            let limit = MAX_OUTPUT >> 20;
            return Err(Signal::Limit(format!("the program printed more than {limit} MiB")));
        }
        self.writes.update(|writes| writes + 1);
        if self.writes.get() > MAX_WRITES {
            return Err(Signal::Limit(format!("the program printed more than {MAX_WRITES} times")));
        }
        Ok(())
    }
}
