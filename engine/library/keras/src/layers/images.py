"""What the layers that resize and augment images compute. They take one image or a batch."""

from __future__ import annotations

import math
from typing import Any

import keras
import tensorflow as tf


def _floats(layer: keras.Layer, images: tf.Tensor) -> tf.Tensor:
    return tf.cast(images, layer.compute_dtype)


def _extent(images: tf.Tensor) -> Any:
    return [images.shape[axis] or tf.shape(images)[axis] for axis in (-3, -2)]


def _draws(images: tf.Tensor, factor: Any, trailing: Any = (1, 1, 1)) -> tf.Tensor:
    """A number for each image, between the bounds that `factor` gives or within it of zero."""
    low, high = factor if isinstance(factor, (list, tuple)) else (-factor, factor)
    count = [tf.shape(images)[0]] if len(images.shape) == 4 else []
    return tf.random.uniform([*count, *trailing], low, high)


def _window(images: tf.Tensor, top: Any, left: Any, size: Any) -> tf.Tensor:
    part = images[..., top : top + size[0], left : left + size[1], :]
    return tf.ensure_shape(part, [*images.shape[:-3], *size, images.shape[-1]])


def _static_extent(layer: keras.Layer, images: tf.Tensor) -> Any:
    if None in list(images.shape[-3:-1]):
        lacks(f"`{type(layer).__name__}` of images whose size is not static")
    return images.shape[-3], images.shape[-2]


def _fitted(layer: keras.Layer, images: tf.Tensor, method: str = "bilinear") -> tf.Tensor:
    """The middle of the images that has the layer's proportions, at the layer's size."""
    height, width = _static_extent(layer, images)
    size = (
        min(height, width * layer.height // layer.width),
        min(width, height * layer.width // layer.height),
    )
    middle = _window(images, (height - size[0]) // 2, (width - size[1]) // 2, size)
    return _floats(layer, tf.image.resize(middle, (layer.height, layer.width), method))


def _centre(layer: keras.Layer, images: tf.Tensor) -> Any:
    height, width = _static_extent(layer, images)
    if height < layer.height or width < layer.width:
        return _fitted(layer, images)
    return _window(
        images,
        (height - layer.height) // 2,
        (width - layer.width) // 2,
        (layer.height, layer.width),
    )


class Resizing(Partial):
    def call(self, inputs: tf.Tensor) -> Any:
        images = _floats(self, inputs)
        if self.crop_to_aspect_ratio:
            return _fitted(self, images, self.interpolation)
        return _floats(self, tf.image.resize(images, (self.height, self.width), self.interpolation))


class UpSampling2D(Partial):
    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        factors = [self.size] * 2 if isinstance(self.size, int) else self.size
        size = [length * factor for length, factor in zip(_extent(inputs), factors)]
        return tf.cast(tf.image.resize(inputs, size, self.interpolation), inputs.dtype)


class CenterCrop(Partial):
    def call(self, inputs: tf.Tensor) -> Any:
        return _centre(self, _floats(self, inputs))


class RandomCrop(Partial):
    def call(self, inputs: tf.Tensor, training: bool | None = True) -> Any:
        images = _floats(self, inputs)
        height, width = _static_extent(self, images)
        if not training or height < self.height or width < self.width:
            return _centre(self, images) if self.__is_keras3__ else _fitted(self, images)
        top, left = (
            tf.random.uniform([], 0, spare + 1, tf.int32)
            for spare in (height - self.height, width - self.width)
        )
        return _window(images, top, left, (self.height, self.width))


class RandomFlip(Partial):
    def call(self, inputs: tf.Tensor, training: bool | None = True) -> Any:
        images = _floats(self, inputs)
        if training and "horizontal" in self.mode:
            images = tf.where(_draws(images, 1.0) < 0, images[..., ::-1, :], images)
        if training and "vertical" in self.mode:
            images = tf.where(_draws(images, 1.0) < 0, images[..., ::-1, :, :], images)
        return images


class RandomBrightness(Partial):
    def call(self, inputs: tf.Tensor, training: bool | None = True) -> Any:
        images = _floats(self, inputs)
        if not training:
            return images
        low, high = self.value_range
        return tf.clip_by_value(
            images + _floats(self, _draws(images, self.factor)) * (high - low), low, high
        )


class RandomContrast(Partial):
    def call(self, inputs: tf.Tensor, training: bool | None = True) -> Any:
        images = _floats(self, inputs)
        if not training:
            return images
        less, more = self.factor if isinstance(self.factor, (list, tuple)) else [self.factor] * 2
        mean = tf.reduce_mean(images, [-3, -2], keepdims=True)
        stretched = (images - mean) * _floats(self, _draws(images, (1 - less, 1 + more))) + mean
        return tf.clip_by_value(stretched, *self.value_range)


class Warping(Partial):
    def call(self, inputs: tf.Tensor, training: bool | None = True) -> Any:
        images = _floats(self, inputs)
        if not training:
            return images
        batch = images if len(images.shape) == 4 else images[None]
        height, width = (tf.cast(length, tf.float32) for length in _extent(batch))
        terms = self.__transform__(batch, height, width)
        zeros = tf.zeros([tf.shape(batch)[0]])
        warped = self.__warp__(
            tf.cast(batch, tf.float32), tf.stack([zeros + term for term in terms], 1)
        )
        return _floats(self, warped if len(images.shape) == 4 else warped[0])


class RandomRotation(Partial):
    def __transform__(self, images: tf.Tensor, height: Any, width: Any) -> Any:
        angles = _draws(images, self.factor, ()) * (2 * math.pi)
        cos, sin, right, bottom = tf.cos(angles), tf.sin(angles), width - 1, height - 1
        return (
            cos,
            -sin,
            (right - cos * right + sin * bottom) / 2,
            sin,
            cos,
            (bottom - sin * right - cos * bottom) / 2,
        )


class RandomZoom(Partial):
    def __transform__(self, images: tf.Tensor, height: Any, width: Any) -> Any:
        down = 1 + _draws(images, self.height_factor, ())
        across = down if self.width_factor is None else 1 + _draws(images, self.width_factor, ())
        return across, 0.0, (width - 1) / 2 * (1 - across), 0.0, down, (height - 1) / 2 * (1 - down)


class RandomTranslation(Partial):
    def __transform__(self, images: tf.Tensor, height: Any, width: Any) -> Any:
        across, down = _draws(images, self.width_factor, ()), _draws(images, self.height_factor, ())
        return 1.0, 0.0, -across * width, 0.0, 1.0, -down * height
