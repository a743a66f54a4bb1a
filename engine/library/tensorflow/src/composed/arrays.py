"""Ops that repeat, pad, cut and pick."""

import math
from typing import Any

import tensorflow as tf
from tensorflow._support import invalid, kernel, sizes, static, take_along, tensor


def _listed(numbers: Any) -> Any:
    numbers = static(numbers)
    if tf.is_tensor(numbers):
        return tf.unstack(tf.reshape(numbers, [-1]))
    return list(numbers) if isinstance(numbers, (list, tuple)) else [numbers]


def _require(condition: Any, message: str) -> None:
    """A kernel's check of its arguments. As an `Assert`, it would pass for the program's own."""

    def verify(holds: Any) -> list[Any]:
        if not holds:
            raise invalid(message)
        return []

    kernel("CheckArguments", verify, [tf.reduce_all(condition)], [])


def roll(input: Any, shift: Any, axis: Any, name: str | None = None) -> Any:
    x = tensor(input)
    for steps, along in zip(_listed(shift), _listed(axis)):
        size = sizes(x)[along]
        x = tf.gather(x, (tf.range(size) - tf.cast(steps, tf.int32)) % size, axis=along)
    return x


def repeat(input: Any, repeats: Any, axis: Any = None, name: str | None = None) -> Any:
    x, repeats = tensor(input), tf.cast(repeats, tf.int32)
    _require(repeats >= 0, "repeats must not be negative")
    if axis is None or x.shape.rank == 0:
        x, axis = tf.reshape(x, [-1]), 0
    size = sizes(x)[axis]
    if repeats.shape.num_elements() == 1:
        times = tf.reshape(repeats, [])
        return tf.gather(x, tf.range(size * times) // tf.maximum(times, 1), axis=axis)
    ends = tf.cumsum(tf.broadcast_to(repeats, [size]))
    return tf.gather(x, tf.searchsorted(ends, tf.range(tf.reduce_sum(repeats)), "right"), axis=axis)


def pad(
    tensor: Any,
    paddings: Any,
    mode: Any = "CONSTANT",
    constant_values: Any = 0,
    name: str | None = None,
) -> Any:
    x, mode = tf.convert_to_tensor(tensor), mode.upper()
    if mode not in ("CONSTANT", "REFLECT", "SYMMETRIC"):
        raise ValueError(
            "Value of argument `mode` expected to be one of CONSTANT, REFLECT, or SYMMETRIC. "
            f"Received `mode` = {mode}"
        )
    if not tf.convert_to_tensor(paddings).shape.is_compatible_with([x.shape.rank, 2]):
        raise invalid("The first dimension of paddings must be the rank of inputs")
    for axis, size in enumerate(sizes(x)):
        before, after = static(paddings[axis][0]), static(paddings[axis][1])
        known = [number for number in (before, after) if not tf.is_tensor(number)]
        if known == [0, 0]:
            continue
        at = tf.range(-tf.cast(before, tf.int32), size + tf.cast(after, tf.int32))
        if mode == "CONSTANT":
            _require(tf.minimum(before, after) >= 0, "Paddings must be non-negative")
            x = tf.pad(
                x,
                [[0, int(other == axis)] for other in range(x.shape.rank)],
                constant_values=constant_values,
            )
            at = tf.where((at < 0) | (at >= size), size, at)
        else:
            edge = int(mode == "SYMMETRIC")
            if isinstance(size, int) and max(known, default=0) >= size + edge:
                raise invalid("paddings must be less than the dimension size")
            at = tf.where(at < 0, -at - edge, tf.where(at >= size, 2 * size - 2 + edge - at, at))
        x = tf.gather(x, at, axis=axis)
    return x


def slice(input_: Any, begin: Any, size: Any, name: str | None = None) -> Any:
    x = tensor(input_)
    for axis, (start, count, length) in enumerate(zip(_listed(begin), _listed(size), sizes(x))):
        start, count = tf.cast(start, tf.int32), static(count)
        if tf.is_tensor(count):
            count = tf.where(count < 0, length - start, tf.cast(count, tf.int32))
        elif count < 0:
            count = length - start
        x = tf.gather(x, start + tf.range(count), axis=axis)
    return x


def strided_slice(
    input_: Any, begin: Any, end: Any, strides: Any = None, name: str | None = None
) -> Any:
    x, begin = tensor(input_), _listed(begin)
    steps = [1] * len(begin) if strides is None else _listed(strides)
    for axis, (start, stop, step) in enumerate(zip(begin, _listed(end), steps)):
        x = tf.gather(x, tf.range(sizes(x)[axis])[start:stop:step], axis=axis)
    return x


def gather(
    params: Any,
    indices: Any,
    validate_indices: Any = None,
    axis: Any = None,
    batch_dims: Any = 0,
    name: str | None = None,
) -> Any:
    x, indices = tensor(params), tensor(indices)
    shared = batch_dims + indices.shape.rank if batch_dims < 0 else batch_dims
    axis = shared if axis is None else axis % x.shape.rank
    outer, picked, inner = sizes(x)[:axis], sizes(indices)[shared:], sizes(x)[axis + 1 :]
    _require(indices < tf.cast(sizes(x)[axis], indices.dtype), "indices are not in range")
    spread = tf.reshape(indices, outer[:shared] + [1] * (axis - shared) + [-1] + [1] * len(inner))
    spread = tf.broadcast_to(spread, outer + [math.prod(picked)] + inner)
    return tf.reshape(take_along(x, spread, axis), outer + picked + inner)


def boolean_mask(tensor: Any, mask: Any, axis: Any = None, name: str | None = None) -> Any:
    x, mask, axis = tf.convert_to_tensor(tensor), tf.convert_to_tensor(mask), axis or 0
    merged = sizes(x)[:axis] + [-1] + sizes(x)[axis + mask.shape.rank :]
    return tf.boolean_mask(tf.reshape(x, merged), tf.reshape(mask, [-1]), axis)


def meshgrid(*args: Any, indexing: Any = "xy", name: str | None = None) -> Any:
    vectors = [tf.reshape(vector, [-1]) for vector in args]
    axes = list(range(len(vectors)))
    if indexing == "xy" and len(axes) > 1:
        axes[:2] = 1, 0
    shape = [sizes(vectors[axis])[0] for axis in axes]
    spread = [[-1 if axis == own else 1 for axis in range(len(axes))] for own in axes]
    return [tf.broadcast_to(tf.reshape(vector, own), shape) for vector, own in zip(vectors, spread)]


def reverse_sequence(
    input: Any,
    seq_lengths: Any,
    seq_axis: Any = None,
    batch_axis: Any = None,
    name: str | None = None,
) -> Any:
    x = tensor(input)

    def along(vector: Any, own: Any) -> Any:
        return tf.reshape(
            vector, [-1 if axis == own % x.shape.rank else 1 for axis in range(x.shape.rank)]
        )

    steps = along(tf.range(sizes(x)[seq_axis]), seq_axis)
    lengths = along(tf.cast(seq_lengths, tf.int32), batch_axis or 0)
    order = tf.where(steps < lengths, lengths - 1 - steps, steps)
    return take_along(x, tf.broadcast_to(order, sizes(x)), seq_axis)


def linspace(start: Any, stop: Any, num: Any, name: str | None = None, axis: Any = 0) -> Any:
    start = tensor(start)
    start, stop = tf.expand_dims(start, -1), tf.expand_dims(tensor(stop, start), -1)
    step = (stop - start) / tf.cast(tf.maximum(num - 1, 1), start.dtype)
    points = tf.cast(start, step.dtype) + step * tf.cast(tf.range(num), step.dtype)
    order = list(range(points.shape.rank - 1))
    order.insert(axis % points.shape.rank, len(order))
    return tf.transpose(points, order)


def saturate_cast(value: Any, dtype: Any, name: str | None = None) -> Any:
    x, dtype = tensor(value), tf.as_dtype(dtype)
    return tf.cast(
        tf.clip_by_value(x, max(x.dtype.min, dtype.min), min(x.dtype.max, dtype.max)), dtype
    )


def broadcast_static_shape(shape_x: Any, shape_y: Any) -> Any:
    return tf.TensorShape(tf.broadcast_dynamic_shape(list(shape_x), list(shape_y)).numpy().tolist())


def broadcast_dynamic_shape(shape_x: Any, shape_y: Any) -> Any:
    return tf.shape(tf.zeros(shape_x) + tf.zeros(shape_y))


def dynamic_partition(
    data: Any, partitions: Any, num_partitions: Any, name: str | None = None
) -> Any:
    return [tf.boolean_mask(data, tf.equal(partitions, part)) for part in range(num_partitions)]


def dynamic_stitch(indices: Any, data: Any, name: str | None = None) -> Any:
    inner = sizes(tensor(data[0]))[tensor(indices[0]).shape.rank :]
    places = tf.concat([tf.reshape(part, [-1, 1]) for part in indices], 0)
    rows = tf.concat([tf.reshape(part, [-1, *inner]) for part in data], 0)
    return tf.tensor_scatter_nd_update(
        tf.zeros([tf.reduce_max(places) + 1, *inner], rows.dtype), places, rows
    )


def convert_to_tensor(
    value: Any, dtype: Any = None, dtype_hint: Any = None, name: str | None = None
) -> Any:
    try:
        return tf.convert_to_tensor(value, dtype or dtype_hint)
    except (TypeError, ValueError):
        return tf.convert_to_tensor(value, dtype)
