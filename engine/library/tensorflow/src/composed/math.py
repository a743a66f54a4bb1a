"""`tf.math`, and the part of it that `tf` has too."""

import functools
from typing import Any

import tensorflow as tf
from tensorflow._support import tensor


class _Shared:
    def scalar_mul(scalar: Any, x: Any, name: str | None = None) -> Any:
        return tf.multiply(scalar, x)


class _OfTensorFlow:
    def realdiv(x: Any, y: Any, name: str | None = None) -> Any:
        return tf.divide(x, y)

    def truncatediv(x: Any, y: Any, name: str | None = None) -> Any:
        return tf.sign(x) * tf.sign(y) * (tf.abs(x) // tf.abs(y))

    def truncatemod(x: Any, y: Any, name: str | None = None) -> Any:
        return tf.sign(x) * (tf.abs(x) % tf.abs(y))


class _WithNN:
    def softsign(features: Any, name: str | None = None) -> Any:
        return tf.divide(features, 1 + tf.abs(features))

    def zero_fraction(value: Any, name: str | None = None) -> Any:
        return tf.reduce_mean(tf.cast(tf.equal(value, 0), tf.float32))

    def in_top_k(targets: Any, predictions: Any, k: Any, name: str | None = None) -> Any:
        own = tf.gather(predictions, targets, batch_dims=1)
        better = tf.reduce_sum(tf.cast(tensor(predictions) > own[:, None], tf.int32), 1)
        return (better < k) & tf.math.is_finite(own)


class _OfMath:
    def cumprod(
        x: Any,
        axis: Any = 0,
        exclusive: bool = False,
        reverse: bool = False,
        name: str | None = None,
    ) -> Any:
        x = tensor(x)
        if x.shape[axis] == 0:
            return x
        if reverse:
            return tf.reverse(tf.math.cumprod(tf.reverse(x, [axis]), axis, exclusive), [axis])
        rows = tf.unstack(x, axis=axis)
        products = [tf.ones_like(rows[0])]
        for row in rows:
            products.append(products[-1] * row)
        return tf.stack(products[:-1] if exclusive else products[1:], axis)

    def multiply_no_nan(x: Any, y: Any, name: str | None = None) -> Any:
        product = tf.multiply(x, y)
        return tf.where(tensor(y, product) == 0, tf.zeros_like(product), product)

    def reciprocal_no_nan(x: Any, name: str | None = None) -> Any:
        return tf.math.divide_no_nan(tf.ones_like(x), x)

    def xdivy(x: Any, y: Any, name: str | None = None) -> Any:
        return tensor(x) / tf.where(tensor(x) == 0, tf.ones_like(y), y)

    def xlogy(x: Any, y: Any, name: str | None = None) -> Any:
        return tensor(x) * tf.math.log(tf.where(tensor(x) == 0, tf.ones_like(y), y))

    def xlog1py(x: Any, y: Any, name: str | None = None) -> Any:
        return tensor(x) * tf.math.log1p(tf.where(tensor(x) == 0, tf.zeros_like(y), y))

    def accumulate_n(inputs: Any, name: str | None = None) -> Any:
        return tf.add_n(inputs)

    def polyval(coeffs: Any, x: Any, name: str | None = None) -> Any:
        return functools.reduce(
            lambda total, coefficient: total * x + coefficient, coeffs, tf.zeros_like(x)
        )

    def reduce_euclidean_norm(
        input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
    ) -> Any:
        x = tensor(input_tensor)
        squares = tf.reduce_sum(x * x, axis, keepdims)
        return (
            tf.sqrt(squares)
            if x.dtype.is_floating
            else tf.cast(tf.sqrt(tf.cast(squares, tf.float32)), x.dtype)
        )

    def is_non_decreasing(x: Any, name: str | None = None) -> Any:
        x = tf.reshape(x, [-1])
        return tf.reduce_all(x[1:] >= x[:-1])

    def is_strictly_increasing(x: Any, name: str | None = None) -> Any:
        x = tf.reshape(x, [-1])
        return tf.reduce_all(x[1:] > x[:-1])
