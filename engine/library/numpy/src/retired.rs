//! Names that NumPy has removed, which old tutorials still use.

use tpulab_python::attribute_error;

use crate::{context::settings, prelude::*};

macro_rules! retired {
    ([$($builtin:literal)*] [$($name:literal $successor:literal)*]) => {&[
        $(Member::Constant($builtin, |_| Err(attribute_error(concat!(
            "module 'numpy' has no attribute '", $builtin, "'.\n`np.", $builtin,
            "` was a deprecated alias for the builtin `", $builtin, "`."
        )))),)*
        $(Member::Constant($name, |vm| until_version_2(vm, $name, $successor)),)*
    ]};
}

pub(crate) static NAMES: &[Member] = retired! {
    ["float" "int" "object" "str"]
    ["NaN" "nan" "Inf" "inf" "Infinity" "inf" "infty" "inf" "float_" "float64" "round_" "round"
     "product" "prod" "alltrue" "all"]
};

fn until_version_2(vm: &Vm, name: &str, successor: &str) -> Res<Value> {
    if settings(vm).is_legacy.get() {
        return vm.plain_attr(&vm.module(&crate::NUMPY), successor);
    }
    Err(attribute_error(format!(
        "`np.{name}` was removed in the NumPy 2.0 release. Use `np.{successor}` instead."
    )))
}
