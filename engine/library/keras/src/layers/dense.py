"""What a run adds to `Dense` and `Embedding`, and `EinsumDense`."""

from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf


class Dense(Partial):
    units: int

    def __settle__(self) -> None:
        if not self.__is_keras3__:
            self.units = int(self.units)
        if not isinstance(self.units, int) or self.units < self.__is_keras3__:
            raise ValueError(
                "Received an invalid value for `units`, expected a positive integer. "
                f"Received: units={self.units}"
            )


class Embedding(Partial):
    def __settle__(self) -> None:
        self.supports_masking = self.mask_zero
        if self.__is_keras3__ and self._initial_weights is not None:
            weights = self._initial_weights
            self.build()
            self.set_weights(
                weights if isinstance(weights, list) and len(weights) == 1 else [weights]
            )

    def compute_mask(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> Any:
        return self.__nonzero__(inputs) if self.mask_zero else None


class EinsumDense(Partial):
    def __settle__(self) -> None:
        shape = self.output_shape
        self._sizes = [shape] if isinstance(shape, int) else list(shape)

    def build(self, input_shape: Any) -> None:
        operands, result = self.equation.split("->")
        source, weight = operands.split(",")
        sizes = dict(zip(reversed(source.replace("...", "")), reversed(list(input_shape))))
        if source.endswith("..."):
            lacks("an `EinsumDense` equation that ends in an ellipsis")
        result = result.replace("...", "")
        for letter, size in zip(reversed(result), reversed(self._sizes)):
            if size is not None:
                sizes[letter] = size
        self.kernel = _weight(self, "kernel", [sizes[letter] for letter in weight])
        self.bias = None
        if self.bias_axes is not None:
            first = min(result.index(letter) for letter in self.bias_axes)
            shape = [sizes[letter] if letter in self.bias_axes else 1 for letter in result[first:]]
            self.bias = _weight(self, "bias", shape)
        self.built = True

    def call(self, inputs: tf.Tensor) -> Any:
        product = tf.einsum(self.equation, inputs, tf.convert_to_tensor(self.kernel))
        return self.activation(product if self.bias is None else product + self.bias)


def _weight(layer: keras.Layer, name: Any, shape: Any) -> Any:
    settings = {
        kind: getattr(layer, f"{name}_{kind}")
        for kind in ("initializer", "regularizer", "constraint")
    }
    return layer.add_weight(name=name, shape=shape, **settings)
