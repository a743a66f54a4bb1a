"""Ops that sort, search and count."""

import collections
from typing import Any

import tensorflow as tf
from tensorflow._support import flat, invalid, kernel, take_along, tensor

_Unique = collections.namedtuple("Unique", "y idx")  # type: ignore[name-match]
_UniqueWithCounts = collections.namedtuple("UniqueWithCounts", "y idx count")  # type: ignore[name-match]


def sort(values: Any, axis: Any = -1, direction: Any = "ASCENDING", name: str | None = None) -> Any:
    return take_along(values, tf.argsort(values, axis, direction), axis)


def unique(x: Any, out_idx: Any = tf.int32, name: str | None = None) -> Any:
    x = tensor(x)
    if x.shape.rank not in (1, None):
        raise invalid("unique expects a 1D vector.")

    def number(values: Any) -> Any:
        numbers: dict[Any, int] = {}
        places = [numbers.setdefault(value, len(numbers)) for value in flat(values)]
        return list(numbers), places

    specs = [tf.TensorSpec([None], x.dtype), tf.TensorSpec(x.shape, out_idx)]
    return _Unique(*kernel("Unique", number, [x], specs))


def unique_with_counts(x: Any, out_idx: Any = tf.int32, name: str | None = None) -> Any:
    y, idx = unique(x, out_idx)
    return _UniqueWithCounts(y, idx, tf.math.bincount(idx, dtype=out_idx))


def searchsorted(
    sorted_sequence: Any,
    values: Any,
    side: Any = "left",
    out_type: Any = tf.int32,
    name: str | None = None,
) -> Any:
    edges = tensor(sorted_sequence)
    values = tensor(values, edges)[..., None]
    is_before = edges[..., None, :] < values if side == "left" else edges[..., None, :] <= values
    return tf.reduce_sum(tf.cast(is_before, out_type), -1)


def histogram_fixed_width_bins(
    values: Any, value_range: Any, nbins: Any = 100, dtype: Any = tf.int32, name: str | None = None
) -> Any:
    values = tensor(values)
    low, high = tf.unstack(tensor(value_range, values))
    bins = tf.floor((values - low) / (high - low) * nbins)
    return tf.cast(tf.clip_by_value(bins, 0, nbins - 1), dtype)


def histogram_fixed_width(
    values: Any, value_range: Any, nbins: Any = 100, dtype: Any = tf.int32, name: str | None = None
) -> Any:
    bins = histogram_fixed_width_bins(values, value_range, nbins)
    return tf.math.bincount(bins, minlength=nbins, dtype=dtype)
