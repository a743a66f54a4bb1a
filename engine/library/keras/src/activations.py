"""The activations, and the arguments of activations, that only a run knows."""

from __future__ import annotations

import math
from typing import Any

import tensorflow as tf


def relu(
    x: tf.Tensor,
    negative_slope: float = 0.0,
    max_value: float | None = None,
    threshold: float = 0.0,
    *,
    alpha: float = 0.0,
) -> Any:
    x = tf.convert_to_tensor(x)
    kept = x * tf.cast(x > threshold, x.dtype) if threshold else tf.nn.relu(x)
    if max_value is not None:
        kept = tf.clip_by_value(kept, 0, max_value)
    slope = negative_slope or alpha
    return kept - slope * tf.nn.relu(threshold - x) if slope else kept


def gelu(x: tf.Tensor, approximate: bool = False) -> Any:
    if not approximate:
        return tf.nn.gelu(x)
    x = tf.convert_to_tensor(x)
    return 0.5 * x * (1 + tf.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))


def softsign(x: tf.Tensor) -> Any:
    return x / (tf.abs(x) + 1)


def mish(x: tf.Tensor) -> tf.Tensor:
    return tf.tanh(tf.math.softplus(x)) * x


def log_softmax(x: tf.Tensor, axis: Any = -1) -> tf.Tensor:
    return tf.nn.log_softmax(x, axis)


def log_sigmoid(x: tf.Tensor) -> tf.Tensor:
    return tf.math.log_sigmoid(x)


def hard_silu(x: tf.Tensor) -> tf.Tensor:
    return tf.clip_by_value(x / 6 + 0.5, 0, 1) * x


hard_swish = hard_silu


def hard_tanh(x: tf.Tensor) -> tf.Tensor:
    return tf.clip_by_value(x, -1, 1)


def celu(x: tf.Tensor, alpha: float = 1.0) -> tf.Tensor:
    return tf.nn.relu(x) + alpha * tf.math.expm1(tf.minimum(x, 0) / alpha)


def squareplus(x: tf.Tensor, b: Any = 4) -> Any:
    return (tf.sqrt(tf.square(x) + b) + x) / 2


def tanh_shrink(x: tf.Tensor) -> Any:
    return x - tf.tanh(x)


def hard_shrink(x: tf.Tensor, threshold: float = 0.5) -> tf.Tensor:
    return tf.where(tf.abs(x) > threshold, x, 0.0)


def soft_shrink(x: tf.Tensor, threshold: float = 0.5) -> Any:
    return x - tf.clip_by_value(x, -threshold, threshold)
