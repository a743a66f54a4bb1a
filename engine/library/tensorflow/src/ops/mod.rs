//! TensorFlow's ops, as Python calls them.

pub(crate) mod array;
pub(crate) mod assignment;
pub(crate) mod create;
pub(crate) mod csv;
pub(crate) mod debugging;
pub mod image;
pub mod io;
pub(crate) mod linear;
pub mod math;
pub mod nn;
pub(crate) mod operators;
pub(crate) mod parsing;
pub(crate) mod pictures;
pub(crate) mod positions;
pub(crate) mod print;
pub(crate) mod python;
pub(crate) mod random;
pub(crate) mod rearrange;
pub mod recorded;
pub(crate) mod scatter;
pub(crate) mod statistics;
pub(crate) mod strings;
pub(crate) mod structure;

use tpulab_python::Value;

use crate::{Out, Tf};

impl Tf {
    /// One integer or several; `None` for Python's.
    pub fn axes(&self, value: &Value) -> Out<Option<Vec<i64>>> {
        let Ok(items) = self.vm.sequence(value) else {
            return Ok(value.to::<Option<i64>>()?.map(|axis| vec![axis]));
        };
        Ok(Some(items.iter().map(Value::to).collect::<Result<_, _>>()?))
    }
}
