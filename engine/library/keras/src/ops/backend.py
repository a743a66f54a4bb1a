"""The functions of Keras 2's `keras.backend` that only a run knows."""

from __future__ import annotations

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf


def _dtype(dtype: Any) -> Any:
    return dtype or keras.backend.floatx()


def variable(value: Any, dtype: Any = None, name: Any = None) -> tf.Tensor:
    return tf.Variable(tf.cast(value, _dtype(dtype)), name=name)


def constant(value: Any, dtype: Any = None, shape: Any = None, name: Any = None) -> tf.Tensor:
    return tf.constant(value, _dtype(dtype), shape)


def zeros(shape: Any, dtype: Any = None, name: Any = None) -> Any:
    return variable(tf.zeros(shape), dtype, name)


def ones(shape: Any, dtype: Any = None, name: Any = None) -> Any:
    return variable(tf.ones(shape), dtype, name)


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = "int32") -> tf.Tensor:
    return tf.cast(tf.range(start, stop, step), dtype)


def cast_to_floatx(x: Any) -> tf.Tensor:
    return (
        tf.cast(x, _dtype(None))
        if isinstance(x, (tf.Tensor, tf.Variable))
        else np.asarray(x, _dtype(None))
    )


def dtype(x: Any) -> tf.Tensor:
    return tf.as_dtype(x.dtype).name


def count_params(x: Any) -> Any:
    return math.prod(x.shape)


def random_normal(
    shape: Any, mean: float = 0.0, stddev: float = 1.0, dtype: Any = None, seed: Any = None
) -> tf.Tensor:
    return tf.random.normal(shape, mean, stddev, _dtype(dtype), seed)


def random_uniform(
    shape: Any, minval: float = 0.0, maxval: float = 1.0, dtype: Any = None, seed: Any = None
) -> tf.Tensor:
    return tf.random.uniform(shape, minval, maxval, _dtype(dtype), seed)


def any(x: Any, axis: Any = None, keepdims: bool = False) -> tf.Tensor:
    return tf.reduce_any(tf.cast(x, tf.bool), axis, keepdims)


def all(x: Any, axis: Any = None, keepdims: bool = False) -> tf.Tensor:
    return tf.reduce_all(tf.cast(x, tf.bool), axis, keepdims)


def argmin(x: Any, axis: Any = -1) -> tf.Tensor:
    return tf.argmin(x, axis)


def cumsum(x: Any, axis: Any = 0) -> tf.Tensor:
    return tf.cumsum(x, axis)


def dot(x: Any, y: tf.Tensor) -> tf.Tensor:
    return tf.tensordot(x, y, [[-1], [max(len(y.shape) - 2, 0)]])


def batch_dot(x: Any, y: tf.Tensor, axes: Any = None) -> Any:
    axes = [len(x.shape) - 1, max(len(y.shape) - 2, 1)] if axes is None else axes
    return keras.layers.Dot(axes, name="batch_dot", dtype=x.dtype)([x, y])


def batch_flatten(x: Any) -> tf.Tensor:
    return tf.reshape(x, [-1, math.prod(x.shape[1:])])


def repeat(x: Any, n: Any) -> tf.Tensor:
    return tf.tile(x[:, None], [1, n, 1])


def repeat_elements(x: Any, rep: int, axis: Any) -> tf.Tensor:
    return tf.repeat(x, rep, axis)


def tile(x: Any, n: Any) -> tf.Tensor:
    return tf.tile(x, [n] if isinstance(n, int) else n)


def reverse(x: Any, axes: Any) -> tf.Tensor:
    return tf.reverse(x, [axes] if isinstance(axes, int) else axes)


def switch(condition: tf.Tensor, then_expression: Any, else_expression: Any) -> tf.Tensor:
    first, second = (
        branch() if callable(branch) else branch for branch in (then_expression, else_expression)
    )
    condition = tf.cast(condition, tf.bool)
    for _ in range(len(first.shape) - len(condition.shape)):
        condition = condition[..., None]
    return tf.where(condition, first, second)


def bias_add(x: Any, bias: Any) -> tf.Tensor:
    return tf.add(x, bias)


def dropout(x: Any, level: float) -> tf.Tensor:
    return tf.nn.dropout(x, level)


def binary_crossentropy(target: tf.Tensor, output: tf.Tensor, from_logits: bool = False) -> Any:
    return keras.losses.binary_crossentropy(
        tf.expand_dims(target, -1), tf.expand_dims(output, -1), from_logits
    )


def categorical_crossentropy(
    target: tf.Tensor, output: tf.Tensor, from_logits: bool = False
) -> Any:
    return keras.losses.categorical_crossentropy(target, output, from_logits)


def sparse_categorical_crossentropy(
    target: tf.Tensor, output: tf.Tensor, from_logits: bool = False
) -> Any:
    return keras.losses.sparse_categorical_crossentropy(target, output, from_logits)
