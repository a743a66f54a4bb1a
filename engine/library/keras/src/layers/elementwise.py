"""What a run adds to the layers that keep their input's shape."""

from __future__ import annotations

from typing import Any

import keras
import tensorflow as tf


class ReLU(Partial):
    def call(self, inputs: tf.Tensor) -> Any:
        return keras.activations.relu(inputs, self.negative_slope, self.max_value, self.threshold)


class LeakyReLU(Partial):
    negative_slope: float | None

    def __settle__(self) -> None:
        if self.negative_slope is None:
            self.negative_slope = self.alpha
        elif not self.__is_keras3__:
            raise TypeError("Keyword argument not understood:", "negative_slope")

    def get_config(self) -> dict[str, Any]:
        config = keras.layers.Layer.get_config(self)
        del config["alpha" if self.__is_keras3__ else "negative_slope"]
        return config


class Softmax(Partial):
    def call(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        if mask is not None:
            mask = tf.cast(mask, tf.bool)
            inputs = tf.where(mask, inputs, -3e4 if inputs.dtype == tf.float16 else -1e9)
        if isinstance(self.axis, int):
            outputs = keras.activations.softmax(inputs, self.axis)
        else:
            powers = tf.exp(inputs - tf.reduce_max(inputs, self.axis, keepdims=True))
            outputs = powers / tf.reduce_sum(powers, self.axis, keepdims=True)
        return tf.where(mask, outputs, 0.0) if mask is not None and self.__is_keras3__ else outputs


class Masking(Partial):
    def compute_mask(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        return tf.reduce_any(tf.not_equal(inputs, tf.cast(self.mask_value, inputs.dtype)), -1)

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        return inputs * tf.cast(self.compute_mask(inputs), inputs.dtype)[..., None]


class ActivityRegularization(Partial):
    def __settle__(self) -> None:
        self.activity_regularizer = keras.regularizers.L1L2(self.l1, self.l2)


class Lambda(Partial):
    def __settle__(self) -> None:
        self.supports_masking = self.mask is not None

    def compute_mask(self, inputs: tf.Tensor, mask: tf.Tensor | None = None) -> Any:
        return self.mask(inputs, mask) if callable(self.mask) else self.mask
