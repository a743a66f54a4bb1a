"""`tf.image`: resizing, cropping, padding, turning and flipping."""

from typing import Any

import tensorflow as tf
from tensorflow._support import resample, sizes, static, tensor


def _images(image: Any) -> Any:
    x = tensor(image)
    if x.shape.rank is None:
        raise ValueError("'images' contains no shape.")
    if x.shape.rank not in (3, 4):
        raise ValueError("'images' must have either 3 or 4 dimensions.")
    return x, *sizes(x)[-3:-1]


def _float(number: Any) -> Any:
    return tf.cast(number, tf.float32)


def _int(number: Any) -> Any:
    return static(tf.cast(number, tf.int32))


def resize(
    images: Any,
    size: Any,
    method: Any = "bilinear",
    preserve_aspect_ratio: bool = False,
    antialias: bool = False,
    name: str | None = None,
) -> Any:
    x, rows, columns = _images(images)
    if tensor(size).dtype.is_floating or not tensor(size).shape.is_compatible_with([2]):
        raise ValueError("'size' must be a 1-D int32 Tensor")
    height, width = _int(size[0]), _int(size[1])
    if preserve_aspect_ratio:
        scale = tf.minimum(_float(height) / _float(rows), _float(width) / _float(columns))
        height, width = (
            _int(tf.round(scale * _float(rows))),
            _int(tf.round(scale * _float(columns))),
        )
    for axis, old, new in [(-3, rows, height), (-2, columns, width)]:
        if method == "nearest":
            centres = (_float(tf.range(new)) + 0.5) * (_float(old) / _float(new))
            x = tf.gather(x, tf.minimum(tf.cast(centres, tf.int32), old - 1), axis=axis)
        else:
            x = resample(_float(x), axis, new, method, antialias)
    return x


def crop_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Any:
    x, rows, columns = _images(image)
    for axis, word, start, count, size in [
        (-3, "height", offset_height, target_height, rows),
        (-2, "width", offset_width, target_width, columns),
    ]:
        if not tf.is_tensor(size - start - count) and (start < 0 or size < start + count):
            raise ValueError(
                f"offset_{word} must be >= 0."
                if start < 0
                else f"{word} must be >= target + offset."
            )
        x = tf.gather(x, start + tf.range(count), axis=axis)
    return x


def pad_to_bounding_box(
    image: Any, offset_height: Any, offset_width: Any, target_height: Any, target_width: Any
) -> Any:
    x, rows, columns = _images(image)
    below, right = target_height - offset_height - rows, target_width - offset_width - columns
    for word, after in [("height", below), ("width", right)]:
        if not tf.is_tensor(after) and after < 0:
            raise ValueError(f"{word} must be <= target - offset")
    padded = tf.pad(
        x, [[0, 0], [offset_height, below], [offset_width, right], [0, 0]][4 - x.shape.rank :]
    )
    known = [None if tf.is_tensor(size) else size for size in (target_height, target_width)]
    return tf.ensure_shape(padded, [*x.shape[:-3], *known, x.shape[-1]])


def resize_with_crop_or_pad(image: Any, target_height: Any, target_width: Any) -> Any:
    x, rows, columns = _images(image)
    spare = [target_height - rows, target_width - columns]
    kept = [_int(tf.minimum(rows, target_height)), _int(tf.minimum(columns, target_width))]
    x = crop_to_bounding_box(x, *[_int(tf.maximum(-extra // 2, 0)) for extra in spare], *kept)
    top, left = [_int(tf.maximum(extra // 2, 0)) for extra in spare]
    return pad_to_bounding_box(x, top, left, target_height, target_width)


def resize_with_pad(
    image: Any,
    target_height: Any,
    target_width: Any,
    method: Any = "bilinear",
    antialias: bool = False,
) -> Any:
    x, rows, columns = _images(image)
    old, target = _float([rows, columns]), _float([target_height, target_width])
    new = old / tf.reduce_max(old / target)
    top, left = [_int(margin) for margin in tf.unstack(tf.maximum((target - new) / 2, 0))]
    x = resize(x, tf.cast(new, tf.int32), method, antialias=antialias)
    return pad_to_bounding_box(x, top, left, target_height, target_width)


def central_crop(image: Any, central_fraction: Any) -> Any:
    if not 0 < central_fraction <= 1:
        raise ValueError("central_fraction must be within (0, 1]")
    x, rows, columns = _images(image)
    top, left = [
        _int(_float(size) * (1 - central_fraction) / 2)
        if tf.is_tensor(size)
        else int((size - size * central_fraction) / 2)
        for size in (rows, columns)
    ]
    return crop_to_bounding_box(x, top, left, rows - 2 * top, columns - 2 * left)


def transpose(image: Any, name: str | None = None) -> Any:
    x = _images(image)[0]
    return tf.transpose(x, [1, 0, 2] if x.shape.rank == 3 else [0, 2, 1, 3])


def rot90(image: Any, k: Any = 1, name: str | None = None) -> Any:
    turns = [_images(image)[0]]
    k = static(k)
    for _ in range(3 if tf.is_tensor(k) else k % 4):
        turns.append(transpose(tf.image.flip_left_right(turns[-1])))
    if not tf.is_tensor(k):
        return turns[-1]
    even = tf.where(k % 4 == 0, turns[0], turns[2])
    odd = tf.where(k % 4 == 1, turns[1], turns[3])
    return tf.cond(k % 2 == 0, lambda: even, lambda: odd)


def extract_patches(
    images: Any, sizes: Any, strides: Any, rates: Any, padding: Any, name: str | None = None
) -> Any:
    x = tensor(images)
    depth = sizes[1] * sizes[2] * x.shape[-1]
    picker = tf.reshape(tf.eye(depth), [sizes[1], sizes[2], x.shape[-1], depth])
    return tf.cast(tf.nn.conv2d(_float(x), picker, strides, padding, dilations=rates), x.dtype)


def _cropped(value: Any, size: Any, draws: Any) -> Any:
    x, size = tensor(value), tf.cast(size, tf.int32)
    spare = tf.shape(x) - size
    tf.debugging.assert_non_negative(spare, message="Need value.shape >= size")
    return tf.slice(x, tf.minimum(tf.cast(draws * _float(spare + 1), tf.int32), spare), size)


def random_crop(value: Any, size: Any, seed: Any = None, name: str | None = None) -> Any:
    return _cropped(value, size, tf.random.uniform(tf.shape(size), 0.0, 1.0, seed=seed))


def stateless_random_crop(value: Any, size: Any, seed: Any, name: str | None = None) -> Any:
    return _cropped(value, size, tf.random.stateless_uniform(tf.shape(size), seed))


def _flipped(image: Any, flip: Any, seed: Any, is_stateless: Any) -> Any:
    x = tensor(image)
    shape = [sizes(x)[0], 1, 1, 1] if x.shape.rank == 4 else []
    draws = (
        tf.random.stateless_uniform(shape, seed)
        if is_stateless
        else tf.random.uniform(shape, 0.0, 1.0, seed=seed)
    )
    return tf.where(draws < 0.5, flip(x), x)


def random_flip_left_right(image: Any, seed: Any = None) -> Any:
    return _flipped(image, tf.image.flip_left_right, seed, False)


def random_flip_up_down(image: Any, seed: Any = None) -> Any:
    return _flipped(image, tf.image.flip_up_down, seed, False)


def stateless_random_flip_left_right(image: Any, seed: Any) -> Any:
    return _flipped(image, tf.image.flip_left_right, seed, True)


def stateless_random_flip_up_down(image: Any, seed: Any) -> Any:
    return _flipped(image, tf.image.flip_up_down, seed, True)
