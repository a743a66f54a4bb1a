"""`tf.lookup`: tables that never change."""

from typing import Any

import tensorflow as tf
from tensorflow._support import fingerprint, flat, invalid, kernel, shaped_like


class KeyValueTensorInitializer(Partial):
    def __init__(
        self,
        keys: Any,
        values: Any,
        key_dtype: Any = None,
        value_dtype: Any = None,
        name: str | None = None,
    ) -> None:
        keys, values = (
            tf.convert_to_tensor(keys, key_dtype),
            tf.convert_to_tensor(values, value_dtype),
        )
        if keys.shape != values.shape:
            raise invalid("Keys and values must have the same size")
        self.key_dtype, self.value_dtype = keys.dtype, values.dtype
        self._entries = dict(zip(flat(keys), flat(values)))


class StaticHashTable(Partial):
    def __init__(self, initializer: Any, default_value: Any, name: str | None = None) -> None:
        self.key_dtype, self.value_dtype = initializer.key_dtype, initializer.value_dtype
        self.default_value = tf.convert_to_tensor(default_value, self.value_dtype)
        self._entries, self._default = initializer._entries, flat(self.default_value)[0]

    def _missing(self, key: Any) -> Any:
        return self._default

    def lookup(self, keys: Any, name: str | None = None) -> Any:
        if isinstance(keys, tf.RaggedTensor):
            return keys.with_flat_values(self.lookup(keys.flat_values))
        if keys.dtype != self.key_dtype:
            raise TypeError(
                f"Dtype of argument `keys` must be {self.key_dtype}, received: {keys.dtype}"
            )

        def find(keys: Any) -> Any:
            found = [
                self._entries[key] if key in self._entries else self._missing(key)
                for key in flat(keys)
            ]
            return [shaped_like(keys, found, self.value_dtype)]

        return kernel(
            "LookupTableFindV2", find, [keys], [tf.TensorSpec(keys.shape, self.value_dtype)]
        )[0]

    def __getitem__(self, keys: Any) -> Any:
        return self.lookup(keys)

    def size(self, name: str | None = None) -> Any:
        return tf.constant(len(self._entries), tf.int64)


class StaticVocabularyTable(StaticHashTable):
    def __init__(self, initializer: Any, num_oov_buckets: Any, name: str | None = None) -> None:
        if num_oov_buckets <= 0:
            raise ValueError("`num_oov_buckets` must be > 0; use StaticHashTable.")
        if initializer.value_dtype != tf.int64:
            raise TypeError(
                f"Invalid `value_dtype`, expected {tf.int64} but got {initializer.value_dtype}."
            )
        super().__init__(initializer, -1)
        self._buckets = num_oov_buckets

    def _missing(self, key: Any) -> Any:
        text = key if isinstance(key, bytes) else str(key).encode()
        return len(self._entries) + fingerprint(text) % self._buckets

    def size(self, name: str | None = None) -> Any:
        return super().size() + self._buckets
