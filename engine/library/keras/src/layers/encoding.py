"""The encodings of indices, and the layers that find indices without a vocabulary."""

from __future__ import annotations

from typing import Any

import keras
import numpy as np
import tensorflow as tf


class Encoding(Partial):
    output_mode: str

    def __encode__(self, indices: tf.Tensor, depth: int, weights: Any = None) -> Any:
        """The indices in the layer's `output_mode`. A negative one counts for nothing."""
        if self.output_mode == "int":
            return indices
        if len(indices.shape) == 0:
            indices = indices[None]
        if self.output_mode == "one_hot" and indices.shape[-1] != 1:
            indices = indices[..., None]
        if len(indices.shape) > 2 and not self.__is_keras3__:
            raise ValueError(
                "When output_mode is not `'int'`, maximum supported output rank is 2. "
                f"Received output_mode {self.output_mode} and input shape {indices.shape}."
            )
        each = tf.one_hot(indices, depth, dtype=self.compute_dtype)
        if weights is not None:
            return tf.reduce_sum(each * tf.cast(weights, each.dtype), -2)
        counts = tf.reduce_sum(each, -2)
        return counts if self.output_mode == "count" else tf.minimum(counts, 1)

    def __check_mode__(self, *modes: Any) -> None:
        self.output_mode = {"binary": "multi_hot", "tf-idf": "tf_idf"}.get(
            self.output_mode, self.output_mode
        )
        if self.output_mode not in ("one_hot", "multi_hot", "count", *modes):
            raise ValueError(
                "Unknown value for `output_mode` argument. Received: "
                f"output_mode={self.output_mode}"
            )

    def __batches__(self, data: Any) -> Any:
        return data if isinstance(data, tf.data.Dataset) else [data]


class CategoryEncoding(Partial):
    def __settle__(self) -> None:
        self.__check_mode__()
        if self.num_tokens is None:
            raise ValueError("num_tokens must be set to use this layer.")

    def call(self, inputs: tf.Tensor) -> Any:
        indices = tf.cast(inputs, tf.int64)
        if not self.__is_keras3__:
            is_valid = tf.reduce_all((indices >= 0) & (indices < self.num_tokens))
            message = "Input values must be in the range 0 <= values < num_tokens"
            message += f" with num_tokens={self.num_tokens}"
            tf.debugging.Assert(is_valid, [message])
        return self.__encode__(indices, self.num_tokens)


def _compressed(values: Any, weights: Any, epsilon: float) -> Any:
    """Keras's summary of weighted values by about `1 / epsilon` quantiles."""
    if len(values) * epsilon < 1:
        return values, weights
    shares = epsilon + np.arange(0.0, 1.0, epsilon)
    totals = np.cumsum(weights)
    reached = np.interp(shares, totals / totals[-1], totals)
    quantiles = np.interp(shares, totals / totals[-1], values)
    return quantiles.astype("float32"), (reached - np.concatenate([[0], reached[:-1]])).astype(
        "float32"
    )


class Discretization(Partial):
    def __settle__(self) -> None:
        self.__check_mode__("int")
        if self.num_bins is not None and self.bin_boundaries is not None:
            raise ValueError("Both `num_bins` and `bin_boundaries` should not be set.")

    def adapt(self, data: Any, batch_size: Any = None) -> None:
        if self.num_bins is None:
            raise ValueError(
                "Cannot adapt a Discretization layer that has been initialized with "
                "`bin_boundaries`."
            )
        batches = self.__batches__(data)
        if not self.__is_keras3__ and not isinstance(data, tf.data.Dataset):
            size = batch_size or 32
            batches = [data[start : start + size] for start in range(0, len(data), size)]
        values = weights = np.zeros(0, "float32")
        for batch in batches:
            ordered = np.sort(np.asarray(batch, "float32").reshape(-1))
            stride = max(len(ordered) / (1 / self.epsilon), 1)
            first = stride if len(ordered) * self.epsilon >= 1 else 0
            sample = ordered[int(stride - 1 if self.__is_keras3__ else first) :: int(stride)]
            values = np.concatenate([sample, values])
            weights = np.concatenate([np.full(len(sample), int(stride), "float32"), weights])
            order = np.argsort(values)
            values, weights = _compressed(values[order], weights[order], self.epsilon)
        self.bin_boundaries = _compressed(values, weights, 1 / self.num_bins)[0][:-1].tolist()

    def call(self, inputs: tf.Tensor) -> Any:
        if self.bin_boundaries is None:
            raise ValueError(
                "You need to either pass the `bin_boundaries` argument or call "
                "`adapt(dataset)` first."
            )
        kind = tf.int32 if self.__is_keras3__ else tf.int64
        is_past = tf.cast(inputs, tf.float32)[..., None] >= tf.cast(self.bin_boundaries, tf.float32)
        return self.__encode__(
            tf.reduce_sum(tf.cast(is_past, kind), -1), len(self.bin_boundaries) + 1
        )

    def get_config(self) -> dict[str, Any]:
        config = keras.layers.Layer.get_config(self)
        return config if self.bin_boundaries is None else {**config, "num_bins": None}


class Hashing(Partial):
    def call(self, inputs: tf.Tensor) -> Any:
        keys = tf.convert_to_tensor(inputs)
        text = keys if keys.dtype == tf.string else tf.strings.as_string(keys)
        return self.__encode__(tf.strings.to_hash_bucket_fast(text, self.num_bins), self.num_bins)
