"""The part of `keras.ops` that makes and rearranges tensors."""

from __future__ import annotations

from typing import Any

import keras
import numpy as np
import tensorflow as tf


def _sizes(shape: Any) -> Any:
    return [shape] if isinstance(shape, int) else shape


def _axes(x: Any, axis: Any) -> Any:
    return [one % len(x.shape) for one in _sizes(axis)]


def convert_to_tensor(x: Any, dtype: Any = None) -> Any:
    tensor = tf.convert_to_tensor(x)
    if dtype is None or tensor.dtype == dtype:
        return tensor
    return tf.cast(np.asarray(x) if isinstance(x, (float, list, tuple)) else tensor, dtype)


array = convert_to_tensor


def cast(x: Any, dtype: Any) -> tf.Tensor:
    return tf.cast(x, dtype)


def convert_to_numpy(x: Any) -> Any:
    return np.array(x.numpy() if is_tensor(x) else x)


def is_tensor(x: Any) -> Any:
    return isinstance(x, (tf.Tensor, tf.Variable))


def shape(x: Any) -> Any:
    x = x if is_tensor(x) else tf.convert_to_tensor(x)
    # The sizes that a symbolic tensor lacks are `None`.
    if None not in list(x.shape) or isinstance(x.shape, tuple):
        return tuple(x.shape)
    return tuple(tf.shape(x)[axis] if size is None else size for axis, size in enumerate(x.shape))


def ndim(x: Any) -> Any:
    return len(shape(x))


def size(x: Any) -> tf.Tensor:
    return tf.size(x)


def zeros(shape: Any, dtype: Any = None) -> tf.Tensor:
    return tf.zeros(_sizes(shape), dtype or keras.backend.floatx())


def ones(shape: Any, dtype: Any = None) -> tf.Tensor:
    return tf.ones(_sizes(shape), dtype or keras.backend.floatx())


def full(shape: Any, fill_value: Any, dtype: Any = None) -> tf.Tensor:
    return tf.broadcast_to(tf.cast(fill_value, dtype or keras.backend.floatx()), _sizes(shape))


def zeros_like(x: Any, dtype: Any = None) -> tf.Tensor:
    return tf.zeros_like(x, dtype)


def ones_like(x: Any, dtype: Any = None) -> tf.Tensor:
    return tf.ones_like(x, dtype)


def eye(N: Any, M: Any = None, *, dtype: Any = None) -> tf.Tensor:  # noqa: N803 (Keras's names)
    return tf.eye(N, M, dtype=dtype or keras.backend.floatx())


def arange(start: Any, stop: Any = None, step: Any = None, dtype: Any = None) -> tf.Tensor:
    bounds = [0, start] if stop is None else [start, stop]
    bounds.append(1 if step is None else step)
    kind = keras.ops.stack(bounds).dtype
    return tf.cast(tf.range(*(tf.cast(bound, kind) for bound in bounds)), dtype or kind)


def linspace(
    start: Any, stop: Any, num: Any = 50, endpoint: bool = True, *, dtype: Any = None
) -> tf.Tensor:
    return tf.cast(np.linspace(start, stop, num, endpoint), dtype or keras.backend.floatx())


def reshape(x: Any, newshape: Any) -> tf.Tensor:
    return tf.reshape(x, _sizes(newshape))


def ravel(x: Any) -> tf.Tensor:
    return tf.reshape(x, [-1])


def expand_dims(x: Any, axis: Any) -> Any:
    rank = ndim(x) + len(_sizes(axis))
    for one in sorted(one % rank for one in _sizes(axis)):
        x = tf.expand_dims(x, one)
    return x


def squeeze(x: Any, axis: Any = None) -> tf.Tensor:
    return tf.squeeze(x, axis)


def transpose(x: Any, axes: Any = None) -> tf.Tensor:
    return tf.transpose(x, axes)


def swapaxes(x: Any, axis1: int, axis2: int) -> tf.Tensor:
    order = list(range(ndim(x)))
    order[axis1], order[axis2] = order[axis2], order[axis1]
    return tf.transpose(x, order)


def broadcast_to(x: Any, shape: Any) -> tf.Tensor:
    return tf.broadcast_to(x, shape)


def flip(x: Any, axis: Any = None) -> tf.Tensor:
    return tf.reverse(x, list(range(ndim(x))) if axis is None else _axes(x, axis))


def tile(x: Any, repeats: Any) -> tf.Tensor:
    repeats = [1] * (ndim(x) - len(_sizes(repeats))) + list(
        tf.unstack(repeats) if is_tensor(repeats) else _sizes(repeats)
    )
    return tf.tile(expand_dims(x, list(range(len(repeats) - ndim(x)))), repeats)


def repeat(x: Any, repeats: Any, axis: Any = None) -> tf.Tensor:
    return tf.repeat(x, repeats, axis)


def roll(x: Any, shift: Any, axis: Any) -> tf.Tensor:
    return tf.roll(x, shift, axis)


def pad(x: Any, pad_width: Any, mode: str = "constant", constant_values: Any = None) -> tf.Tensor:
    return tf.pad(x, pad_width, mode.upper(), constant_values or 0)


def split(x: Any, indices_or_sections: Any, axis: Any = 0) -> tf.Tensor:
    if isinstance(indices_or_sections, int):
        return tf.split(x, indices_or_sections, axis)
    cuts = [0, *indices_or_sections]
    return tf.split(x, [end - start for start, end in zip(cuts, cuts[1:])] + [-1], axis)


def unstack(x: Any, num: Any = None, axis: Any = 0) -> tf.Tensor:
    return tf.unstack(x, num, axis)


def take(x: Any, indices: tf.Tensor, axis: Any = None) -> tf.Tensor:
    x, axis = (ravel(x), 0) if axis is None else (x, axis)
    indices = tf.cast(indices, tf.int32)
    return tf.gather(x, tf.where(indices < 0, indices + shape(x)[axis], indices), axis=axis)


def _diagonals(x: Any) -> tf.Tensor:
    return tf.range(shape(x)[-1]) - tf.range(shape(x)[-2])[:, None]


def tril(x: Any, k: int = 0) -> tf.Tensor:
    return tf.where(_diagonals(x) <= k, x, tf.zeros_like(x))


def triu(x: Any, k: int = 0) -> tf.Tensor:
    return tf.where(_diagonals(x) >= k, x, tf.zeros_like(x))


def sort(x: Any, axis: Any = -1) -> tf.Tensor:
    return tf.sort(x, axis)


def argsort(x: Any, axis: Any = -1) -> tf.Tensor:
    return tf.argsort(x, axis)


def top_k(x: Any, k: int) -> tf.Tensor:
    return tf.math.top_k(x, k)


def one_hot(x: Any, num_classes: int, axis: Any = -1, dtype: Any = None) -> tf.Tensor:
    return tf.one_hot(
        tf.cast(x, tf.int64), num_classes, axis=axis, dtype=dtype or keras.backend.floatx()
    )


def stop_gradient(variable: tf.Tensor) -> tf.Tensor:
    return tf.stop_gradient(variable)


def cond(pred: Any, true_fn: Any, false_fn: Any) -> tf.Tensor:
    return tf.cond(pred, true_fn, false_fn)
