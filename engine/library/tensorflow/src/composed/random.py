"""`tf.random`: shuffles, choices, and numbers that depend on a seed alone."""

from typing import Any

import tensorflow as tf
from tensorflow._support import invalid, kernel, seeded, sizes, tensor


def shuffle(value: Any, seed: Any = None, name: str | None = None) -> Any:
    x = tensor(value)
    return (
        tf.gather(x, tf.argsort(tf.random.uniform(sizes(x)[:1], 0.0, 1.0, seed=seed)))
        if sizes(x)
        else x
    )


def _chosen(logits: Any, draws: Any, dtype: Any) -> Any:
    ends = tf.cumsum(tf.nn.softmax(tf.cast(logits, tf.float32)), -1)
    return tf.searchsorted(ends, draws * ends[:, -1:], "right", dtype or tf.int64)


def _draws_for(logits: Any, count: Any) -> Any:
    if tensor(logits).shape.rank != 2:
        raise invalid("logits should be a matrix")
    return [sizes(tensor(logits))[0], count]


def categorical(
    logits: Any, num_samples: Any, dtype: Any = None, seed: Any = None, name: str | None = None
) -> Any:
    return _chosen(
        logits, tf.random.uniform(_draws_for(logits, num_samples), 0.0, 1.0, seed=seed), dtype
    )


def stateless_categorical(
    logits: Any, num_samples: Any, seed: Any, dtype: Any = tf.int64, name: str | None = None
) -> Any:
    return _chosen(logits, stateless_uniform(_draws_for(logits, num_samples), seed), dtype)


def _stateless(
    op: Any, draw: Any, shape: Any, seed: Any, first: Any, second: Any, dtype: Any
) -> Any:
    if not tensor(seed).shape.is_compatible_with([2]):
        raise invalid(f"seed must have shape [2], not {tensor(seed).shape}")
    like = tf.zeros(shape, dtype)

    def compute(like: Any, seed: Any, first: Any, second: Any) -> Any:
        return [seeded(seed, lambda: draw(like.shape, first, second, dtype))]

    inputs = [like, seed, tensor(first, like), tensor(second, like)]
    return kernel(op, compute, inputs, [tf.TensorSpec(like.shape, dtype)])[0]


def stateless_uniform(
    shape: Any,
    seed: Any,
    minval: Any = 0,
    maxval: Any = None,
    dtype: Any = tf.float32,
    name: str | None = None,
) -> Any:
    if maxval is None and tf.as_dtype(dtype).is_integer:
        if minval is not None:
            raise ValueError("Must specify maxval for integer dtype")
        minval, maxval = tf.as_dtype(dtype).min, tf.as_dtype(dtype).max
    return _stateless(
        "StatelessRandomUniformV2",
        tf.random.uniform,
        shape,
        seed,
        minval,
        1 if maxval is None else maxval,
        dtype,
    )


def stateless_normal(
    shape: Any,
    seed: Any,
    mean: Any = 0.0,
    stddev: Any = 1.0,
    dtype: Any = tf.float32,
    name: str | None = None,
) -> Any:
    return _stateless("StatelessRandomNormalV2", tf.random.normal, shape, seed, mean, stddev, dtype)


def stateless_truncated_normal(
    shape: Any,
    seed: Any,
    mean: Any = 0.0,
    stddev: Any = 1.0,
    dtype: Any = tf.float32,
    name: str | None = None,
) -> Any:
    return _stateless(
        "StatelessTruncatedNormalV2", tf.random.truncated_normal, shape, seed, mean, stddev, dtype
    )


def split(seed: Any, num: Any = 2) -> Any:
    return stateless_uniform([num, 2], seed, None, None, tensor(seed).dtype)


class Generator(tf.Module):
    def __init__(self, *, _seed: Any) -> None:
        self._state = tf.Variable([_seed, 0], dtype=tf.int64, trainable=False)

    @classmethod
    def from_seed(cls, seed: Any) -> Any:
        return cls(_seed=seed)

    @classmethod
    def from_non_deterministic_state(cls) -> Any:
        return cls(_seed=int(tf.random.uniform([], 0, 2**31 - 1, tf.int32)))

    def reset_from_seed(self, seed: Any) -> Any:
        self._state.assign([seed, 0])

    def _next_seed(self) -> Any:
        return self._state.assign_add([0, 1]).read_value()

    def uniform(
        self,
        shape: Any,
        minval: Any = 0,
        maxval: Any = None,
        dtype: Any = tf.float32,
        name: str | None = None,
    ) -> Any:
        return stateless_uniform(shape, self._next_seed(), minval, maxval, dtype)

    def normal(
        self,
        shape: Any,
        mean: Any = 0.0,
        stddev: Any = 1.0,
        dtype: Any = tf.float32,
        name: str | None = None,
    ) -> Any:
        return stateless_normal(shape, self._next_seed(), mean, stddev, dtype)

    def truncated_normal(
        self,
        shape: Any,
        mean: Any = 0.0,
        stddev: Any = 1.0,
        dtype: Any = tf.float32,
        name: str | None = None,
    ) -> Any:
        return stateless_truncated_normal(shape, self._next_seed(), mean, stddev, dtype)

    def make_seeds(self, count: Any = 1) -> Any:
        return self.uniform([2, count], None, None, tf.int64)

    def split(self, count: Any = 1) -> Any:
        return [self.from_seed(int(seed)) for seed in self.make_seeds(count)[0]]
