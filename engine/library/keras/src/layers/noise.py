"""The noise that layers add in training."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

# The value towards which SELU saturates.
_SELU_FLOOR = -1.7580993408473766


def _kept(inputs: tf.Tensor, rate: float, noise_shape: Any) -> tf.Tensor:
    sizes = tf.shape(inputs)
    if noise_shape is not None:
        sizes = [sizes[axis] if size is None else size for axis, size in enumerate(noise_shape)]
    return tf.cast(tf.random.uniform(sizes) >= rate, inputs.dtype)


def _dropped(inputs: tf.Tensor, rate: float, noise_shape: Any) -> tf.Tensor:
    return inputs * (_kept(inputs, rate, noise_shape) * (1 / (1 - rate) if rate < 1 else 0.0))


class Dropout(Partial):
    def __settle__(self) -> None:
        if isinstance(self.rate, (int, float)) and not 0 <= self.rate <= 1:
            if self.__is_keras3__:
                raise ValueError(
                    "Invalid value received for argument `rate`. Expected a float value between "
                    f"0 and 1. Received: rate={self.rate}"
                )
            raise ValueError(
                f"Invalid value {self.rate} received for `rate`, expected a value between 0 and 1."
            )

    def call(self, inputs: tf.Tensor, training: bool | None = None) -> tf.Tensor:
        return _dropped(inputs, self.rate, self.noise_shape) if training and self.rate else inputs


class SpatialDropout(Partial):
    def call(self, inputs: tf.Tensor, training: bool | None = None) -> tf.Tensor:
        whole_channels = [None] + [1] * (len(inputs.shape) - 2) + [None]
        return _dropped(inputs, self.rate, whole_channels) if training and self.rate else inputs


class AlphaDropout(Partial):
    def call(self, inputs: tf.Tensor, training: bool | None = None) -> Any:
        if not (training and self.rate):
            return inputs
        kept = _kept(inputs, self.rate, self.noise_shape)
        scale = ((1 - self.rate) * (1 + self.rate * _SELU_FLOOR**2)) ** -0.5
        return (inputs * kept + _SELU_FLOOR * (1 - kept) - _SELU_FLOOR * self.rate) * scale


class GaussianDropout(Partial):
    def call(self, inputs: tf.Tensor, training: bool | None = None) -> tf.Tensor:
        if not (training and self.rate):
            return inputs
        deviation = (self.rate / (1 - self.rate)) ** 0.5
        return inputs * tf.random.normal(tf.shape(inputs), 1.0, deviation, inputs.dtype)


class GaussianNoise(Partial):
    def call(self, inputs: tf.Tensor, training: bool | None = None) -> tf.Tensor:
        if not training:
            return inputs
        return inputs + tf.random.normal(tf.shape(inputs), 0.0, self.stddev, inputs.dtype)
