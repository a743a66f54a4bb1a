"""What the attention layers compute."""

from __future__ import annotations

import functools
import math
from typing import Any

import keras
import tensorflow as tf


def _causal(scores: tf.Tensor) -> tf.Tensor:
    rows, columns = tf.shape(scores)[-2], tf.shape(scores)[-1]
    return tf.range(rows)[:, None] >= tf.range(columns)


def _distribution(
    layer: keras.Layer, scores: tf.Tensor, masks: list[tf.Tensor], is_fused: bool = False
) -> tf.Tensor:
    """The softmax of the scores that all the masks keep.

    Where they keep none, Keras 3 gives zeros, except in its fused attention.
    """
    if not masks:
        return tf.nn.softmax(scores)
    kept = functools.reduce(tf.logical_and, [tf.cast(mask, tf.bool) for mask in masks])
    lowest = -3e4 if scores.dtype == tf.float16 else -1e9
    if layer.__is_keras3__:
        weights = tf.nn.softmax(tf.where(kept, scores, lowest))
        return weights if is_fused else tf.where(kept, weights, 0.0)
    return tf.nn.softmax(scores + (1 - tf.cast(kept, scores.dtype)) * lowest)


def _thinned(layer: keras.Layer, weights: Any, training: bool | None) -> tf.Tensor:
    return tf.nn.dropout(weights, layer.dropout) if training and layer.dropout else weights


def _sizes(tensor: tf.Tensor) -> Any:
    return [size or tf.shape(tensor)[axis] for axis, size in enumerate(tensor.shape)]


def _as_sequence(tensor: tf.Tensor) -> Any:
    """Attention over an image is attention over the sequence of its pixels."""
    if len(tensor.shape) == 3:
        return tensor
    batch, *middle, features = _sizes(tensor)
    return tf.reshape(tensor, [batch, math.prod(middle), features])


def _heads(layer: keras.Layer, tensor: tf.Tensor, weights: Any) -> tf.Tensor:
    """An input as `[batch, head, step, size]`."""
    kernel, bias = weights
    dtype = layer.compute_dtype
    if tensor.shape[-1] != kernel.shape[0]:
        raise ValueError(
            f"Dimensions must be equal, but are {tensor.shape[-1]} and {kernel.shape[0]}."
        )
    steps = _as_sequence(tf.cast(tensor, dtype))
    flat = tf.matmul(steps, tf.reshape(tf.cast(kernel, dtype), [kernel.shape[0], -1]))
    heads = tf.reshape(flat, [*_sizes(steps)[:2], kernel.shape[1], kernel.shape[2]])
    return tf.transpose(heads if bias is None else heads + tf.cast(bias, dtype), [0, 2, 1, 3])


def _take_mask(layer: keras.Layer, tensor: tf.Tensor) -> None:
    """Keras 3 takes the masks off the inputs themselves."""
    if layer.__is_keras3__ and isinstance(tensor, tf.Tensor):
        tensor._keras_mask = None


class MultiHeadAttention(Partial):
    value_dim: int | None

    def __settle__(self) -> None:
        self.value_dim = self.value_dim or self.key_dim

    def call(
        self,
        query: tf.Tensor,
        value: tf.Tensor,
        key: Any = None,
        attention_mask: Any = None,
        return_attention_scores: bool = False,
        training: bool | None = None,
        use_causal_mask: bool = False,
        query_mask: tf.Tensor | None = None,
        value_mask: tf.Tensor | None = None,
        key_mask: tf.Tensor | None = None,
    ) -> Any:
        key = value if key is None else key
        rank = len(query.shape)
        axes = (
            [self.attention_axes] if isinstance(self.attention_axes, int) else self.attention_axes
        )
        if rank < 3 or axes is not None and list(axes) != list(range(1, rank - 1)):
            lacks("attention over only some of an input's axes")
        for tensor in (query, value, key):
            _take_mask(self, tensor)
        queries = _heads(self, query, self._query) * self.key_dim**-0.5
        scores = tf.matmul(queries, _heads(self, key, self._key), transpose_b=True)

        masks = [mask[:, None, None, :] for mask in (value_mask, key_mask) if mask is not None]
        if query_mask is not None:
            masks.append(query_mask[:, None, :, None])
        if use_causal_mask:
            masks.append(_causal(scores))
        if attention_mask is not None:
            attention_mask = tf.convert_to_tensor(attention_mask)
            masks.append(
                attention_mask[:, None] if len(attention_mask.shape) == 3 else attention_mask
            )
        if masks and rank > 3:
            lacks("masked attention over images")
        scores = _distribution(self, scores, masks, not (self.dropout or return_attention_scores))

        attended = tf.matmul(_thinned(self, scores, training), _heads(self, value, self._value))
        kernel, bias = self._attention_output
        joined = tf.reshape(
            tf.transpose(attended, [0, 2, 1, 3]),
            [*_sizes(query)[:-1], kernel.shape[0] * kernel.shape[1]],
        )
        output = tf.matmul(joined, tf.reshape(tf.cast(kernel, joined.dtype), [-1, kernel.shape[2]]))
        if bias is not None:
            output += tf.cast(bias, joined.dtype)
        if not return_attention_scores:
            return output
        if rank > 3:
            scores = tf.reshape(
                scores, [*_sizes(scores)[:2], *_sizes(query)[1:-1], *_sizes(key)[1:-1]]
            )
        return output, scores


def _scores(layer: keras.Layer, query: tf.Tensor, key: tf.Tensor) -> tf.Tensor:
    scale = 1.0 if layer.scale is None else tf.cast(layer.scale, query.dtype)
    is_additive = isinstance(layer, keras.layers.AdditiveAttention)
    if not is_additive and layer.score_mode == "dot":
        return tf.matmul(query, key, transpose_b=True) * scale
    pairs = query[..., :, None, :] + key[..., None, :, :]
    if is_additive:
        return tf.reduce_sum(scale * tf.tanh(pairs), -1)
    return tf.cast(layer.concat_score_weight, query.dtype) * tf.reduce_sum(
        tf.tanh(scale * pairs), -1
    )


class Attention(Partial):
    def call(
        self,
        inputs: Any,
        mask: Any = None,
        training: bool | None = None,
        return_attention_scores: bool = False,
        use_causal_mask: bool = False,
    ) -> Any:
        if not isinstance(inputs, list) or len(inputs) not in (2, 3):
            raise ValueError(
                f"{type(self).__name__} layer must be called on a list of inputs, namely "
                "[query, value] or [query, value, key]."
            )
        query, value, key = inputs[0], inputs[1], inputs[-1]
        query_mask, value_mask = mask[:2] if mask else (None, None)
        scores = _scores(self, query, key)
        masks = [] if value_mask is None else [tf.expand_dims(value_mask, -2)]
        if use_causal_mask or self.causal:
            masks.append(_causal(scores))
        weights = _thinned(self, _distribution(self, scores, masks), training)
        output = tf.matmul(weights, value)
        if query_mask is not None:
            output *= tf.cast(tf.expand_dims(query_mask, -1), output.dtype)
        return (output, weights) if return_attention_scores else output

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask[0] if mask else None
