"""Vocabularies, and the layers that look tokens up in them."""

from __future__ import annotations

import collections
import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf


def _plain(token: Any) -> Any:
    return token.decode() if isinstance(token, bytes) else token


def _is_text(layer: keras.Layer) -> Any:
    return not isinstance(layer, keras.layers.IntegerLookup)


def _special_tokens(layer: keras.Layer) -> Any:
    is_masked = layer.mask_token is not None and layer.output_mode == "int"
    return [layer.mask_token] * is_masked + [layer.oov_token] * layer.num_oov_indices


def _looked_up(layer: keras.Layer, keys: tf.Tensor) -> Any:
    special = len(_special_tokens(layer))
    if layer.vocabulary is None and layer.output_mode != "int" and not layer.pad_to_max_tokens:
        raise RuntimeError(
            f"When using `output_mode={layer.output_mode}` and `pad_to_max_tokens=False`, you must "
            "set the layer's vocabulary before calling it."
        )
    positions = layer.__find__(layer._table, keys)
    unknown = special - layer.num_oov_indices
    if layer.num_oov_indices == 0:
        is_known = (
            positions >= 0
            if layer.mask_token is None
            else (positions >= 0) | tf.equal(keys, layer.mask_token)
        )
        message = "When `num_oov_indices=0` all inputs should be in vocabulary"
        tf.debugging.assert_equal(tf.reduce_all(is_known), True, message)
    elif layer.num_oov_indices > 1:
        buckets = layer.num_oov_indices
        unknown += (
            tf.strings.to_hash_bucket_fast(keys, buckets) if _is_text(layer) else keys % buckets
        )
    indices = tf.where(positions >= 0, positions + special, unknown)
    if layer.mask_token is not None:
        indices = tf.where(
            tf.equal(keys, layer.mask_token), 0 if layer.output_mode == "int" else -1, indices
        )
    return indices


def _depth(layer: keras.Layer) -> Any:
    return layer.max_tokens if layer.pad_to_max_tokens else layer.vocabulary_size()


def _term_weights(layer: keras.Layer) -> Any:
    if layer.output_mode != "tf_idf":
        return None
    return [*layer.idf_weights, *[0.0] * (_depth(layer) - len(layer.idf_weights))]


def _encoded(layer: keras.Layer, indices: tf.Tensor) -> Any:
    outputs = layer.__encode__(indices, _depth(layer), _term_weights(layer))
    is_counted = layer.__is_keras3__ and layer.output_mode != "tf_idf"
    return tf.cast(outputs, tf.int64) if is_counted else outputs


class Vocabulary(Partial):
    def __settle__(self) -> None:
        if isinstance(self, keras.layers.TextVectorization):
            self.mask_token, self.oov_token, self.num_oov_indices, self.invert = (
                "",
                "[UNK]",
                1,
                False,
            )
        self.__check_mode__("int", "tf_idf")
        if self.max_tokens is not None and self.max_tokens <= 1:
            raise ValueError(
                "If set, `max_tokens` must be greater than 1. Received: "
                f"max_tokens={self.max_tokens}"
            )
        if self.pad_to_max_tokens and self.max_tokens is None:
            raise ValueError(
                "If pad_to_max_tokens is True, must set `max_tokens`. Received: max_tokens=None"
            )
        self._table = self.__table__([])
        if self.vocabulary is not None:
            self.set_vocabulary(self.vocabulary, self.idf_weights)

    def __documents__(self, batch: Any) -> Any:
        """The rows of tokens in a batch."""
        tokens = tf.convert_to_tensor(batch)
        return tokens if len(tokens.shape) == 2 else tf.reshape(tokens, [-1, 1])

    def adapt(self, data: Any, batch_size: Any = None) -> None:
        counts: collections.Counter = collections.Counter()
        spread: collections.Counter = collections.Counter()
        documents = 0
        for batch in self.__batches__(data):
            rows = self.__documents__(batch).numpy().tolist()
            documents += len(rows)
            for row in rows:
                counts.update(row)
                if self.output_mode == "tf_idf":
                    spread.update(set(row))
        ranked = sorted(counts, key=lambda token: (counts[token], token), reverse=True)
        ranked = [
            token for token in ranked if _plain(token) not in (self.mask_token, self.oov_token)
        ]
        if self.max_tokens is not None:
            ranked = ranked[: self.max_tokens - len(_special_tokens(self))]
        weights = [math.log(1 + documents / (1 + spread[token])) for token in ranked]
        self.set_vocabulary(ranked, weights if self.output_mode == "tf_idf" else None)

    def set_vocabulary(self, vocabulary: Any, idf_weights: Any = None) -> None:
        if isinstance(vocabulary, str):
            with open(vocabulary) as file:
                vocabulary = [
                    line if _is_text(self) else int(line) for line in file.read().splitlines()
                ]
        if isinstance(vocabulary, tf.Tensor):
            vocabulary = vocabulary.numpy()
        tokens = [str(_plain(token)) if _is_text(self) else int(token) for token in vocabulary]
        special = _special_tokens(self)
        has_special = tokens[: len(special)] == special
        tokens = tokens[len(special) :] if has_special else tokens
        repeated = [token for token, count in collections.Counter(tokens).items() if count > 1]
        if repeated:
            raise ValueError(
                "The passed vocabulary has at least one repeated term. Please uniquify your "
                f"dataset. The repeated terms are: {repeated}"
            )
        if self.max_tokens is not None and len(special + tokens) > self.max_tokens:
            raise ValueError("Attempted to set a vocabulary larger than the maximum vocab size.")
        if self.output_mode == "tf_idf":
            if idf_weights is None:
                raise ValueError("`idf_weights` must be set if output_mode is 'tf_idf'.")
            weights = [float(weight) for weight in idf_weights]
            mean = sum(weights) / max(len(weights), 1)
            self.idf_weights = [mean] * (len(special + tokens) - len(weights)) + weights
        self.vocabulary, self._table = tokens, self.__table__(tokens)

    def get_vocabulary(self, include_special_tokens: bool = True) -> Any:
        tokens = list(self.vocabulary or [])
        if self.__is_keras3__:
            tokens = list(np.array(tokens))
        return _special_tokens(self) * include_special_tokens + tokens

    def vocabulary_size(self) -> int:
        return len(_special_tokens(self)) + len(self.vocabulary or [])

    def call(self, inputs: Any) -> Any:
        inputs = tf.convert_to_tensor(inputs)
        if self.invert:
            tokens = [*_special_tokens(self), *(self.vocabulary or []), self.oov_token]
            is_known = (inputs >= 0) & (inputs < len(tokens))
            table = tf.constant(tokens, tf.string if _is_text(self) else tf.int64)
            return tf.gather(table, tf.where(is_known, inputs, len(tokens) - 1))
        keys = tf.cast(inputs, tf.string if _is_text(self) else tf.int64)
        return _encoded(self, _looked_up(self, keys))


class TextVectorization(Partial):
    def __documents__(self, batch: Any) -> Any:
        text = tf.convert_to_tensor(batch)
        if callable(self.split):
            lacks("a `split` function of the program's own")
        if len(text.shape) > 1 and text.shape[-1] != 1 or len(text.shape) > 2:
            if self.split is None:
                lacks("`TextVectorization` of text that is already split")
            raise ValueError(
                "When using `TextVectorization` to tokenize strings, the input rank must be 1 or "
                f"the last shape dimension must be 1. Received: inputs.shape={text.shape} with "
                f"rank={len(text.shape)}"
            )
        steps = self.standardize if isinstance(self.standardize, str) else ""
        if callable(self.standardize):
            text = self.standardize(text)
        lengths = range(1, self.ngrams + 1) if isinstance(self.ngrams, int) else self.ngrams or [1]
        return self.__tokens__(
            tf.reshape(text, [-1]), "lower" in steps, "strip" in steps, self.split, list(lengths)
        )

    def call(self, inputs: Any) -> Any:
        text = tf.convert_to_tensor(inputs)
        indices = _looked_up(self, self.__documents__(text))
        length = self.output_sequence_length
        if self.output_mode == "int" and length is not None:
            indices = tf.ensure_shape(
                tf.pad(indices, [[0, 0], [0, length]])[:, :length], [indices.shape[0], length]
            )
        outputs = _encoded(self, indices)
        return outputs if len(text.shape) else outputs[0]
