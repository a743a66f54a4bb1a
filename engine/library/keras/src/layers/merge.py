"""The checks and masks of the layers that combine a list of inputs, and `Dot`."""

from __future__ import annotations

import functools
from typing import Any

import keras
import tensorflow as tf


def _shapes(layer: keras.Layer, input_shape: Any) -> Any:
    if not isinstance(input_shape, (list, tuple)) or isinstance(input_shape[0], (int, type(None))):
        kind = "`Concatenate`" if isinstance(layer, keras.layers.Concatenate) else "merge"
        raise ValueError(
            f"A {kind} layer should be called on a list of inputs. Received: "
            f"input_shape={input_shape}"
        )
    layer.built = True
    return [tuple(shape) for shape in input_shape]


class Elementwise(Partial):
    def build(self, input_shape: Any) -> None:
        first, *others = [shape[1:] for shape in _shapes(self, input_shape)]
        if isinstance(self, keras.layers.Subtract) and len(others) != 1:
            raise ValueError(
                "A `Subtract` layer should be called on exactly 2 inputs. Received: "
                f"input_shape={input_shape}"
            )
        for other in others:
            if any(len({a, b} - {1, None}) > 1 for a, b in zip(first[::-1], other[::-1])):
                raise ValueError(
                    f"Inputs have incompatible shapes. Received shapes {first} and {other}"
                )

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        given = [one for one in mask or [] if one is not None]
        if not given or self.__is_keras3__ and len(given) < len(mask):
            return None
        return functools.reduce(tf.logical_or if self.__is_keras3__ else tf.logical_and, given)


class Concatenate(Partial):
    def build(self, input_shape: Any) -> None:
        shapes = _shapes(self, input_shape)
        others = [
            shape[: self.axis % len(shape)] + shape[self.axis % len(shape) + 1 :]
            for shape in shapes
        ]
        if len({len(shape) for shape in shapes}) > 1 or any(
            len(set(sizes) - {None}) > 1 for sizes in zip(*others)
        ):
            raise ValueError(
                "A `Concatenate` layer requires inputs with matching shapes except for the "
                f"concatenation axis. Received: input_shape={shapes}"
            )

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        if all(one is None for one in mask or []):
            return None
        spread = []
        for tensor, one in zip(inputs, mask):
            whole = tf.ones_like(tensor, dtype=tf.bool)
            if one is not None:
                whole = tf.logical_and(
                    whole, one[..., None] if len(one.shape) < len(tensor.shape) else one
                )
            spread.append(whole)
        return (tf.reduce_any if self.__is_keras3__ else tf.reduce_all)(
            tf.concat(spread, self.axis), -1
        )


def _as_matrices(tensor: tf.Tensor, axis: Any) -> Any:
    """The tensor as `[batch, others, axis]`, and the sizes of the others."""
    others = [other for other in range(1, len(tensor.shape)) if other != axis]
    sizes = [tensor.shape[other] or tf.shape(tensor)[other] for other in others]
    moved = tf.transpose(tensor, [0, *others, axis])
    if len(others) > 1:
        return tf.reshape(moved, [tf.shape(tensor)[0], -1, tf.shape(tensor)[axis]]), sizes
    return (moved if others else moved[:, None]), sizes


class Dot(Partial):
    def call(self, inputs: Any) -> tf.Tensor:
        if not isinstance(inputs, (list, tuple)) or len(inputs) != 2:
            raise ValueError("A `Dot` layer should be called on a list of 2 inputs.")
        axes = [self.axes] * 2 if isinstance(self.axes, int) else self.axes
        axes = [axis % len(tensor.shape) for axis, tensor in zip(axes, inputs)]
        lengths = [tensor.shape[axis] for axis, tensor in zip(axes, inputs)]
        if len(set(lengths) - {None}) > 1:
            raise ValueError(
                f"Incompatible input shapes: axis values {lengths[0]} (at axis {axes[0]}) != "
                f"{lengths[1]} (at axis {axes[1]})."
            )
        if self.normalize:
            inputs = [tf.math.l2_normalize(tensor, axis) for axis, tensor in zip(axes, inputs)]
        (left, rows), (right, columns) = map(_as_matrices, inputs, axes)
        product = tf.matmul(left, right, transpose_b=True)
        return tf.reshape(product, [inputs[0].shape[0] or -1, *(rows + columns or [1])])
