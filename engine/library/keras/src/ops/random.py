"""`keras.random`. The distributions are Keras's; the numbers drawn for a seed are not."""

from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf


class SeedGenerator(Partial):
    def __init__(self, seed: Any = None, name: Any = None) -> None:
        self.name = name


def _draw(draw: Any, stateless_draw: Any, shape: Any, seed: Any, *settings: Any) -> Any:
    """A number for a seed gives the same values at each call, and a generator new ones."""
    return (
        stateless_draw(shape, [seed, 0], *settings)
        if isinstance(seed, int)
        else draw(shape, *settings)
    )


def normal(
    shape: Any, mean: float = 0.0, stddev: float = 1.0, dtype: Any = None, seed: Any = None
) -> Any:
    return _draw(
        tf.random.normal,
        tf.random.stateless_normal,
        shape,
        seed,
        mean,
        stddev,
        dtype or keras.backend.floatx(),
    )


def uniform(
    shape: Any, minval: float = 0.0, maxval: float = 1.0, dtype: Any = None, seed: Any = None
) -> Any:
    return _draw(
        tf.random.uniform,
        tf.random.stateless_uniform,
        shape,
        seed,
        minval,
        maxval,
        dtype or keras.backend.floatx(),
    )


def randint(
    shape: Any, minval: float, maxval: float, dtype: Any = "int32", seed: Any = None
) -> Any:
    return _draw(tf.random.uniform, tf.random.stateless_uniform, shape, seed, minval, maxval, dtype)


def categorical(
    logits: tf.Tensor, num_samples: int, dtype: Any = "int32", seed: Any = None
) -> tf.Tensor:
    noise = uniform([tf.shape(logits)[0], num_samples, tf.shape(logits)[1]], 1e-20, seed=seed)
    return tf.cast(
        tf.argmax(tf.cast(logits, noise.dtype)[:, None] - tf.math.log(-tf.math.log(noise)), -1),
        dtype,
    )


def dropout(inputs: Any, rate: float, *, seed: Any = None) -> tf.Tensor:
    return tf.where(uniform(tf.shape(inputs), seed=seed) >= rate, inputs / (1 - rate), 0.0)
