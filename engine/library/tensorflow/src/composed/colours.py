"""`tf.image`: dtypes, colour spaces, adjustments and measures."""

import math
from typing import Any

import tensorflow as tf
from tensorflow._support import tensor


def convert_image_dtype(
    image: Any, dtype: Any, saturate: bool = False, name: str | None = None
) -> Any:
    x, dtype = tensor(image), tf.as_dtype(dtype)
    cast = tf.saturate_cast if saturate else tf.cast
    if x.dtype == dtype or x.dtype.is_floating and dtype.is_floating:
        return tf.cast(x, dtype)
    if dtype.is_floating:
        return tf.cast(x, dtype) * (1 / x.dtype.max)
    if x.dtype.is_floating:
        return cast(x * (dtype.max + 0.5), dtype)
    if x.dtype.max > dtype.max:
        return cast(x // ((x.dtype.max + 1) // (dtype.max + 1)), dtype)
    return cast(x, dtype) * ((dtype.max + 1) // (x.dtype.max + 1))


def _as_floats(image: Any, change: Any) -> Any:
    x = tensor(image)
    return convert_image_dtype(change(convert_image_dtype(x, tf.float32)), x.dtype, saturate=True)


def rgb_to_grayscale(images: Any, name: str | None = None) -> Any:
    return _as_floats(
        images, lambda x: tf.reduce_sum(x * [0.2989, 0.5870, 0.1140], -1, keepdims=True)
    )


def grayscale_to_rgb(images: Any, name: str | None = None) -> Any:
    x = tensor(images)
    if x.shape[-1] not in (1, None):
        raise ValueError("Last dimension of a grayscale image should be size 1.")
    return tf.concat([x] * 3, -1)


def rgb_to_hsv(images: Any, name: str | None = None) -> Any:
    red, green, blue = tf.unstack(images, 3, -1)
    value = tf.reduce_max(images, -1)
    spread = value - tf.reduce_min(images, -1)
    sixths = tf.where(
        red == value,
        green - blue,
        tf.where(green == value, blue - red + 2 * spread, red - green + 4 * spread),
    )
    hue = tf.math.divide_no_nan(sixths, 6 * spread) % 1
    return tf.stack([hue, tf.math.divide_no_nan(spread, value), value], -1)


def hsv_to_rgb(images: Any, name: str | None = None) -> Any:
    hue, saturation, value = tf.split(images, 3, -1)
    pure = tf.clip_by_value(tf.abs(hue * 6 - [3, 2, 4]) * [1, -1, -1] + [-1, 2, 2], 0, 1)
    return (1 - saturation + saturation * pure) * value


def per_image_standardization(image: Any) -> Any:
    x = tf.cast(image, tf.float32)
    least = tf.math.rsqrt(tf.cast(tf.reduce_prod(tf.shape(x)[-3:]), tf.float32))
    spread = tf.math.reduce_std(x, [-1, -2, -3], keepdims=True)
    return (x - tf.reduce_mean(x, [-1, -2, -3], keepdims=True)) / tf.maximum(spread, least)


def adjust_brightness(image: Any, delta: Any) -> Any:
    return _as_floats(image, lambda x: x + tf.cast(delta, tf.float32))


def adjust_contrast(images: Any, contrast_factor: Any) -> Any:
    def stretch(x: Any) -> Any:
        mean = tf.reduce_mean(x, [-3, -2], keepdims=True)
        return (x - mean) * contrast_factor + mean

    return _as_floats(images, stretch)


def adjust_gamma(image: Any, gamma: Any = 1, gain: Any = 1) -> Any:
    return _as_floats(image, lambda x: gain * x**gamma)


def _in_hsv(image: Any, shift: Any, factor: Any) -> Any:
    def change(x: Any) -> Any:
        hue, saturation, value = tf.unstack(rgb_to_hsv(x), 3, -1)
        return hsv_to_rgb(
            tf.stack([(hue + shift) % 1, tf.clip_by_value(saturation * factor, 0, 1), value], -1)
        )

    return _as_floats(image, change)


def adjust_saturation(image: Any, saturation_factor: Any, name: str | None = None) -> Any:
    return _in_hsv(image, 0, saturation_factor)


def adjust_hue(image: Any, delta: Any, name: str | None = None) -> Any:
    return _in_hsv(image, delta, 1)


def random_brightness(image: Any, max_delta: Any, seed: Any = None) -> Any:
    return adjust_brightness(image, tf.random.uniform([], -max_delta, max_delta, seed=seed))


def random_contrast(image: Any, lower: Any, upper: Any, seed: Any = None) -> Any:
    return adjust_contrast(image, tf.random.uniform([], lower, upper, seed=seed))


def random_saturation(image: Any, lower: Any, upper: Any, seed: Any = None) -> Any:
    return adjust_saturation(image, tf.random.uniform([], lower, upper, seed=seed))


def random_hue(image: Any, max_delta: Any, seed: Any = None) -> Any:
    return adjust_hue(image, tf.random.uniform([], -max_delta, max_delta, seed=seed))


def stateless_random_brightness(image: Any, max_delta: Any, seed: Any) -> Any:
    return adjust_brightness(image, tf.random.stateless_uniform([], seed, -max_delta, max_delta))


def stateless_random_contrast(image: Any, lower: Any, upper: Any, seed: Any) -> Any:
    return adjust_contrast(image, tf.random.stateless_uniform([], seed, lower, upper))


def stateless_random_saturation(image: Any, lower: Any, upper: Any, seed: Any = None) -> Any:
    return adjust_saturation(image, tf.random.stateless_uniform([], seed, lower, upper))


def stateless_random_hue(image: Any, max_delta: Any, seed: Any) -> Any:
    return adjust_hue(image, tf.random.stateless_uniform([], seed, -max_delta, max_delta))


def total_variation(images: Any, name: str | None = None) -> Any:
    x = tensor(images)
    steps = [x[..., 1:, :, :] - x[..., :-1, :, :], x[..., 1:, :] - x[..., :-1, :]]
    return tf.add_n([tf.reduce_sum(tf.abs(step), [-3, -2, -1]) for step in steps])


def psnr(a: Any, b: Any, max_val: Any, name: str | None = None) -> Any:
    peak, a, b = [
        convert_image_dtype(x, tf.float32) for x in (tf.cast(max_val, tensor(a).dtype), a, b)
    ]
    return 10 / math.log(10) * tf.math.log(peak**2 / tf.reduce_mean((a - b) ** 2, [-3, -2, -1]))
