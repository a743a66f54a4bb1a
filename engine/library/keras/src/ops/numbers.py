"""The arithmetic of `keras.ops`, which promotes dtypes as TensorFlow's own ops do not."""

from __future__ import annotations

import builtins
import math
from typing import Any

import tensorflow as tf


def _is_weak(value: Any) -> Any:
    return type(value) in (bool, int, float)


def _width(dtype: Any) -> Any:
    return (not dtype.is_bool) + dtype.is_floating, dtype.size


def _promoted(*values: Any) -> Any:
    """The values as tensors of one dtype.

    A Python number takes the others' if it fits their kind.
    """
    tensors = [tf.convert_to_tensor(value) for value in values]
    dtypes = [tensor.dtype for tensor, value in zip(tensors, values) if not _is_weak(value)]
    widest = builtins.max(dtypes or [tensors[0].dtype], key=_width)
    for tensor in tensors:
        if _width(tensor.dtype)[0] > _width(widest)[0]:
            widest = tensor.dtype
    if tf.float16 in dtypes and tf.bfloat16 in dtypes and widest.size == 2:
        widest = tf.float32
    return [
        tf.constant(value, widest)
        if _is_weak(value) and widest.is_floating
        else _as(tensor, widest)
        for tensor, value in zip(tensors, values)
    ]


def _as(tensor: tf.Tensor, dtype: Any) -> Any:
    return tensor if tensor.dtype == dtype else tf.cast(tensor, dtype)


def _floats(x: Any) -> Any:
    return _promoted(x, 1.0)[0]


def _of_floats(op: Any) -> Any:
    return lambda x: op(_floats(x))


def _of_any(op: Any) -> Any:
    return lambda x: op(tf.convert_to_tensor(x))


def _of_pair(op: Any) -> Any:
    return lambda x1, x2: op(*_promoted(x1, x2))


def _of_flags(op: Any) -> Any:
    return lambda *flags: op(*(tf.cast(flag, tf.bool) for flag in flags))


def _counted(x: Any) -> tf.Tensor:
    x = _promoted(x)[0]
    return tf.cast(x, tf.int32) if x.dtype.is_bool or x.dtype.is_integer and x.dtype.size < 4 else x


def _reduction(op: Any, prepare: Any) -> Any:
    return lambda x, axis=None, keepdims=False: op(prepare(x), axis, keepdims)


def _lanes(x: Any, axis: Any) -> Any:
    """Without an axis, NumPy's functions work on the flattened tensor."""
    return (tf.reshape(x, [-1]), 0) if axis is None else (x, axis)


exp = _of_floats(tf.exp)
expm1 = _of_floats(tf.math.expm1)
log = _of_floats(tf.math.log)
log1p = _of_floats(tf.math.log1p)
sqrt = _of_floats(tf.sqrt)
rsqrt = _of_floats(tf.math.rsqrt)
sin = _of_floats(tf.sin)
cos = _of_floats(tf.cos)
tan = _of_floats(tf.tan)
arctan = _of_floats(tf.atan)
erf = _of_floats(tf.math.erf)
floor = _of_floats(tf.floor)
ceil = _of_floats(tf.math.ceil)
reciprocal = _of_floats(tf.math.reciprocal)
isnan = _of_floats(tf.math.is_nan)
isinf = _of_floats(tf.math.is_inf)
isfinite = _of_floats(tf.math.is_finite)
abs = _of_any(tf.abs)
absolute = _of_any(tf.abs)
sign = _of_any(tf.sign)
square = _of_any(tf.square)
negative = _of_any(tf.negative)
add = _of_pair(tf.add)
subtract = _of_pair(tf.subtract)
multiply = _of_pair(tf.multiply)
power = _of_pair(tf.pow)
maximum = _of_pair(tf.maximum)
minimum = _of_pair(tf.minimum)
mod = _of_pair(tf.math.floormod)
floor_divide = _of_pair(tf.math.floordiv)
divide_no_nan = _of_pair(tf.math.divide_no_nan)
equal = _of_pair(tf.equal)
not_equal = _of_pair(tf.not_equal)
less = _of_pair(tf.less)
less_equal = _of_pair(tf.less_equal)
greater = _of_pair(tf.greater)
greater_equal = _of_pair(tf.greater_equal)
logical_and = _of_flags(tf.logical_and)
logical_or = _of_flags(tf.logical_or)
logical_xor = _of_flags(tf.math.logical_xor)
logical_not = _of_flags(tf.logical_not)
sum = _reduction(tf.reduce_sum, _counted)
prod = _reduction(tf.reduce_prod, _counted)
mean = _reduction(tf.reduce_mean, _floats)
var = _reduction(tf.math.reduce_variance, _floats)
std = _reduction(tf.math.reduce_std, _floats)
max = _reduction(tf.reduce_max, tf.convert_to_tensor)
min = _reduction(tf.reduce_min, tf.convert_to_tensor)
amax = _reduction(tf.reduce_max, tf.convert_to_tensor)
amin = _reduction(tf.reduce_min, tf.convert_to_tensor)
any = _reduction(tf.reduce_any, _of_flags(tf.identity))
all = _reduction(tf.reduce_all, _of_flags(tf.identity))


def divide(x1: Any, x2: Any) -> tf.Tensor:
    return tf.divide(*_promoted(x1, x2, 1.0)[:2])


true_divide = divide


def log2(x: Any) -> Any:
    return log(x) / math.log(2)


def log10(x: Any) -> Any:
    return log(x) / math.log(10)


def round(x: Any, decimals: int = 0) -> tf.Tensor:
    return tf.round(_floats(x) * 10**decimals) / 10**decimals if decimals else tf.round(x)


def clip(x: Any, x_min: Any, x_max: Any) -> tf.Tensor:
    return tf.clip_by_value(*_promoted(x, x_min, x_max))


def where(condition: tf.Tensor, x1: Any, x2: Any) -> tf.Tensor:
    return tf.where(tf.cast(condition, tf.bool), *_promoted(x1, x2))


def logsumexp(x: Any, axis: Any = None, keepdims: bool = False) -> tf.Tensor:
    return tf.reduce_logsumexp(_floats(x), axis, keepdims)


def cumsum(x: Any, axis: Any = None) -> tf.Tensor:
    return tf.cumsum(*_lanes(_counted(x), axis))


def argmax(x: Any, axis: Any = None) -> tf.Tensor:
    return tf.argmax(*_lanes(x, axis), output_type=tf.int32)


def argmin(x: Any, axis: Any = None) -> tf.Tensor:
    return tf.argmin(*_lanes(x, axis), output_type=tf.int32)


def count_nonzero(x: Any, axis: Any = None) -> Any:
    return sum(not_equal(x, 0), axis)


def norm(x: Any, *, axis: Any = None, keepdims: bool = False) -> tf.Tensor:
    return tf.sqrt(tf.reduce_sum(tf.square(_floats(x)), axis, keepdims))


def normalize(x: Any, axis: Any = -1) -> Any:
    return x / tf.maximum(norm(x, axis=axis, keepdims=True), 1e-7)


def moments(x: Any, axes: Any, keepdims: bool = False) -> tf.Tensor:
    return tf.nn.moments(_floats(x), axes, keepdims=keepdims)


def matmul(x1: Any, x2: Any) -> tf.Tensor:
    left, right = _promoted(x1, x2)
    if len(right.shape) == 1:
        return tf.reduce_sum(left * right, -1)
    return (
        tf.matmul(left[None], right)[..., 0, :] if len(left.shape) == 1 else tf.matmul(left, right)
    )


def dot(x1: Any, x2: Any) -> Any:
    left, right = _promoted(x1, x2)
    if not len(left.shape) or not len(right.shape):
        return left * right
    return matmul(left, right) if len(right.shape) <= 2 else tf.tensordot(left, right, [[-1], [-2]])


def outer(x1: Any, x2: Any) -> tf.Tensor:
    left, right = _promoted(x1, x2)
    return tf.reshape(left, [-1, 1]) * tf.reshape(right, [-1])


def tensordot(x1: Any, x2: Any, axes: Any = 2) -> tf.Tensor:
    return tf.tensordot(*_promoted(x1, x2), axes)


def einsum(subscripts: str, *operands: Any) -> tf.Tensor:
    return tf.einsum(subscripts, *_promoted(*operands))


def concatenate(xs: Any, axis: Any = 0) -> tf.Tensor:
    return tf.concat(_promoted(*xs), axis)


def stack(x: Any, axis: Any = 0) -> tf.Tensor:
    return tf.stack(_promoted(*x), axis)
