"""The normalisations that only a run knows."""

from __future__ import annotations

from typing import Any

import tensorflow as tf


class GroupNormalization(Partial):
    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        channels = inputs.shape[-1]
        groups = channels if self.groups == -1 else self.groups
        if channels < groups:
            raise ValueError(
                f"Number of groups ({groups}) cannot be more than the number of channels "
                f"({channels})."
            )
        if channels % groups:
            raise ValueError(
                f"Number of groups ({groups}) must be a multiple of the number of channels "
                f"({channels})."
            )
        sizes = tf.shape(inputs)
        grouped = tf.reshape(
            tf.cast(inputs, self.dtype), [sizes[0], -1, groups, channels // groups]
        )
        mean, variance = tf.nn.moments(grouped, [1, 3], keepdims=True)
        outputs = tf.reshape((grouped - mean) * tf.math.rsqrt(variance + self.epsilon), sizes)
        if self.scale:
            outputs *= self.gamma
        if self.center:
            outputs += self.beta
        return tf.cast(outputs, self.compute_dtype)


class UnitNormalization(Partial):
    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        return tf.math.l2_normalize(tf.cast(inputs, self.compute_dtype), self.axis)


class RMSNormalization(Partial):
    def build(self, input_shape: Any) -> None:
        self.scale = self.add_weight(
            name="scale", shape=input_shape[-1:], initializer="ones", autocast=False
        )
        self.built = True

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        inputs = tf.cast(inputs, self.dtype)
        inverse = tf.math.rsqrt(tf.reduce_mean(tf.square(inputs), -1, keepdims=True) + self.epsilon)
        return tf.cast(inputs * inverse * self.scale, self.compute_dtype)
