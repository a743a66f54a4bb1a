//! The elementwise ops that the device has, by TensorFlow's names, as WGSL.

use tpulab_tensor::DType;

/// Those that are right for integers too.
const EXACT: &[(&str, &str)] = &[
    ("AddV2", "$0 + $1"),
    ("Sub", "$0 - $1"),
    ("Neg", "-$0"),
    ("Abs", "abs($0)"),
    ("Sign", "select(sign($0), $0, is_nan($0))"),
    ("Maximum", "greater($0, $1)"),
    ("Minimum", "lesser($0, $1)"),
    ("SelectV2", "select($2, $1, $0 != 0.0)"),
];

const OTHERS: &[(&str, &str)] = &[
    ("Mul", "$0 * $1"),
    ("RealDiv", "$0 / $1"),
    ("DivNoNan", "select($0 / $1, 0.0, $1 == 0.0)"),
    ("Pow", "power($0, $1)"),
    ("Square", "$0 * $0"),
    ("Sqrt", "sqrt($0)"),
    ("Rsqrt", "1.0 / sqrt($0)"),
    ("Reciprocal", "1.0 / $0"),
    ("Round", "round($0)"),
    ("Floor", "floor($0)"),
    ("Ceil", "ceil($0)"),
    ("Exp", "exp($0)"),
    ("Expm1", "expm1($0)"),
    ("Log", "log($0)"),
    ("Log1p", "log1p($0)"),
    ("Sin", "sin($0)"),
    ("Cos", "cos($0)"),
    ("Erf", "erf($0)"),
    ("Relu", "relu($0)"),
    ("ReluGrad", "select(0.0, $0, $1 > 0.0)"),
    ("Tanh", "stable_tanh($0)"),
    ("Sigmoid", "sigmoid($0)"),
    ("Softplus", "relu($0) + log1p(exp(-abs($0)))"),
    ("IsNan", "f32(is_nan($0))"),
    ("IsInf", "f32(is_inf($0))"),
    ("IsFinite", "f32(!is_nan($0) && !is_inf($0))"),
    ("Equal", "f32($0 == $1 && !is_nan($0))"),
    ("NotEqual", "f32($0 != $1 || is_nan($0))"),
    ("Less", "f32($0 < $1)"),
    ("LessEqual", "f32($0 <= $1)"),
    ("Greater", "f32($0 > $1)"),
    ("GreaterEqual", "f32($0 >= $1)"),
    ("LogicalNot", "1.0 - $0"),
    ("LogicalAnd", "min($0, $1)"),
    ("LogicalOr", "max($0, $1)"),
    ("LogicalXor", "abs($0 - $1)"),
];

/// The formula of the op `name`, whose result has this dtype.
pub fn formula(name: &str, result: DType) -> Option<&'static str> {
    match (name, result) {
        ("Cast", DType::Bool) => return Some("f32($0 != 0.0)"),
        ("Cast", DType::I32 | DType::I64) => return Some("trunc($0)"),
        ("Cast", DType::F32 | DType::BF16) => return Some("$0"),
        _ => {}
    }
    let mut known = EXACT.iter().chain(if result.is_integer() { &[] } else { OTHERS });
    known.find(|(known, _)| *known == name).map(|&(_, formula)| formula)
}
