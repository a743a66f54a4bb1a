//! What Python does with any value: attributes, operators, iteration and printing. Builtin values
//! take direct paths; objects go through their special methods.

mod arithmetic;
mod attribute;
mod compare;
mod cursor;
mod hash;
mod items;
mod iterate;
mod lookup;
mod operators;
mod own_hash;
mod repr;
mod set_attribute;
mod truth;

pub(crate) use arithmetic::integer;
pub use cursor::Cursor;
pub(crate) use hash::hash;
pub(crate) use iterate::Iter;
pub use iterate::{Iterate, Next};
pub(crate) use lookup::Super;
pub(crate) use operators::{operator_of, unsupported};
pub(crate) use repr::{atom_repr, decimal, escape};
pub use repr::{bytes_repr, float_repr, str_repr};
