"""Keras's helpers for padding, windowing and scaling sequences."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow as tf
from keras.utils import Sequence


def pad_sequences(
    sequences: Any,
    maxlen: int | None = None,
    dtype: Any = "int32",
    padding: str = "pre",
    truncating: str = "pre",
    value: Any = 0.0,
) -> Any:
    if not hasattr(sequences, "__len__"):
        raise ValueError("`sequences` must be iterable.")
    for kind, side in (("Padding", padding), ("Truncating", truncating)):
        if side not in ("pre", "post"):
            raise ValueError(f'{kind} type "{side}" not understood')
    rows = []
    for row in sequences:
        if isinstance(row, (int, float)) or getattr(row, "ndim", 1) == 0:
            raise ValueError(f"`sequences` must be a list of iterables. Found non-iterable: {row}")
        rows.append(row if isinstance(row, list) else np.asarray(row).tolist())
    length = max(len(row) for row in rows) if maxlen is None else maxlen
    first = next((row[0] for row in rows if row), 0)
    filler = np.full(np.shape(first), value, dtype).tolist()
    padded = []
    for row in rows:
        kept = row[max(len(row) - length, 0) :] if truncating == "pre" else row[:length]
        blank = [filler] * (length - len(kept))
        padded.append(blank + kept if padding == "pre" else kept + blank)
    return np.array(padded, dtype=dtype).reshape((len(rows), length) + np.shape(first))


def normalize(x: Any, axis: int = -1, order: int = 2) -> Any:
    x = np.asarray(x)
    values = x if x.dtype.kind == "f" else x.astype("float64")
    norms = (np.abs(values) ** order).sum(axis=axis, keepdims=True) ** (1 / order)
    return x / np.where(norms == 0, np.ones_like(norms), norms)


def timeseries_dataset_from_array(
    data: Any,
    targets: Any,
    sequence_length: int,
    sequence_stride: int = 1,
    sampling_rate: int = 1,
    batch_size: int | None = 128,
    shuffle: bool = False,
    seed: int | None = None,
    start_index: int | None = None,
    end_index: int | None = None,
) -> Any:
    for name, step in (("sampling_rate", sampling_rate), ("sequence_stride", sequence_stride)):
        if not 0 < step < len(data):
            bound = "higher than 0" if step <= 0 else "lower than the length of the data"
            raise ValueError(f"`{name}` must be {bound}. Received: {name}={step}")
    first, end = start_index or 0, len(data) if end_index is None else end_index
    count = end - first - (sequence_length - 1) * sampling_rate
    if targets is not None:
        count = min(count, len(targets))
    starts = np.arange(0, max(count, 0), sequence_stride)
    if shuffle:
        np.random.RandomState(np.random.randint(1000000) if seed is None else seed).shuffle(starts)
    values = tf.constant(np.asarray(data)[first:end])
    labels = None if targets is None else tf.constant(np.asarray(targets)[first:])

    def window(start: Any) -> Any:
        inputs = tf.gather(
            values, tf.range(start, start + sequence_length * sampling_rate, sampling_rate)
        )
        return inputs if labels is None else (inputs, tf.gather(labels, start))

    dataset = tf.data.Dataset.from_tensor_slices(starts)
    if shuffle:
        dataset = dataset.shuffle(1024 if batch_size is None else batch_size * 8, seed=seed)
    dataset = dataset.map(window)
    return dataset if batch_size is None else dataset.batch(batch_size)


class TimeseriesGenerator(Sequence):
    def __init__(
        self,
        data: Any,
        targets: Any,
        length: int,
        sampling_rate: int = 1,
        stride: int = 1,
        start_index: int = 0,
        end_index: int | None = None,
        *,
        reverse: bool = False,
        batch_size: int = 128,
    ) -> None:
        if len(data) != len(targets):
            raise ValueError(
                "Data and targets have to be of same length. "
                f"Data length is {len(data)} while target length is {len(targets)}"
            )
        self.data, self.targets, self.length = data, targets, length
        self.sampling_rate, self.reverse, self.batch_size = sampling_rate, reverse, batch_size
        last = len(data) - 1 if end_index is None else end_index
        self._rows = list(range(start_index + length, last + 1, stride))

    def __len__(self) -> int:
        return -(-len(self._rows) // self.batch_size)

    def __getitem__(self, index: int) -> Any:
        rows = self._rows[index * self.batch_size : (index + 1) * self.batch_size]
        windows = np.array(
            [self.data[row - self.length : row : self.sampling_rate] for row in rows]
        )
        targets = np.array([self.targets[row] for row in rows])
        return windows[:, ::-1] if self.reverse else windows, targets


def unpack_x_y_sample_weight(data: Any) -> Any:
    parts = tuple(data) if isinstance(data, (tuple, list)) else (data,)
    if not 1 <= len(parts) <= 3:
        raise ValueError(
            "Data is expected to be in format `x`, `(x,)`, `(x, y)`, or `(x, y, sample_weight)`, "
            f"found: {data}"
        )
    return parts + (None,) * (3 - len(parts))


def pack_x_y_sample_weight(x: Any, y: Any = None, sample_weight: Any = None) -> Any:
    if y is None:
        return (x,) if isinstance(x, (tuple, list)) else x
    return (x, y) if sample_weight is None else (x, y, sample_weight)
