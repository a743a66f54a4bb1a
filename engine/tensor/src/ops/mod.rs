//! The built-in ops. Each file declares a family: its TensorFlow names, inference, kernels and
//! gradients, and the methods of `Runtime` that apply it.

mod binary;
mod cast;
mod compare;
mod control;
mod conv;
mod create;
mod external;
mod gather;
mod join;
mod lanes;
mod layout;
mod like;
mod list;
mod lstm;
mod matmul;
mod pool;
mod random;
mod reduce;
mod replica;
mod resample;
mod reshape;
mod slice;
mod special;
mod unary;
mod unwind;
pub(crate) mod window;

pub use binary::Binary;
pub use compare::Comparison;
pub use external::Callback;
pub use lstm::{Activation, LstmOptions};
pub use reduce::Reduction;
pub use replica::Observer;
pub use resample::Interpolation;
pub use slice::{Bound, Index};
pub use special::{Pairwise, Special};
pub use unary::Unary;
pub use window::Padding;

/// What nearly every op needs.
pub(crate) mod prelude {
    pub(crate) use std::rc::Rc;

    pub(crate) use crate::array::{Elements, Real, on_floats, walk};
    pub(crate) use crate::op::{Backward, Call, Effect, Gradients, Inputs, Op};
    pub(crate) use crate::{Array, DType, Dim, Error, Kind, Result, Runtime, Shape, Spec, Tensor};

    pub(crate) fn any_dtype(_: DType) -> bool {
        true
    }
}

/// Declares a family of ops: an enum with each member's TensorFlow name, the dtypes it takes, and
/// a method of `Runtime` that passes the member to `$apply`.
macro_rules! family {
    ($(#[$doc:meta])* $family:ident via $apply:ident $parameters:tt { $($(#[$member_doc:meta])* $member:ident $method:ident $name:literal $allowed:expr;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $family { $($(#[$member_doc])* $member,)* }

        impl $family {
            pub const ALL: &[$family] = &[$($family::$member,)*];

            /// TensorFlow's name for the op.
            pub fn op_name(self) -> &'static str { match self { $($family::$member => $name,)* } }

            fn allowed(self) -> fn(DType) -> bool { match self { $($family::$member => $allowed,)* } }
        }

        impl Runtime { $($crate::ops::family!(@method $method $apply $family $member $parameters);)* }
    };
    (@method $method:ident $apply:ident $family:ident $member:ident ($($parameter:ident: $type:ty),*)) => {
        pub fn $method(&self, $($parameter: $type),*) -> Result<Tensor> { self.$apply($family::$member, $($parameter),*) }
    };
}
use family;
