"""`tf.nest`, `tf.compat`, and the rarer methods of shapes and specs."""

from typing import Any

import tensorflow as tf


def _keys(structure: Any) -> Any:
    return sorted(structure) if isinstance(structure, dict) else range(len(structure))


def _packed(structure: Any, leaves: Any) -> Any:
    if not tf.nest.is_nested(structure):
        return next(leaves)
    parts = {key: _packed(structure[key], leaves) for key in _keys(structure)}
    if isinstance(structure, dict):
        return type(structure)((key, parts[key]) for key in structure)
    return (
        structure._make(parts.values())
        if hasattr(structure, "_fields")
        else type(structure)(parts.values())
    )


class _Nest:
    def is_nested(seq: Any) -> Any:
        return isinstance(seq, (list, tuple, dict))

    def flatten(structure: Any, expand_composites: bool = False) -> Any:
        if not tf.nest.is_nested(structure):
            return [structure]
        return [leaf for key in _keys(structure) for leaf in tf.nest.flatten(structure[key])]

    def pack_sequence_as(
        structure: Any, flat_sequence: Any, expand_composites: bool = False
    ) -> Any:
        count = len(tf.nest.flatten(structure))
        if count != len(flat_sequence):
            raise ValueError(
                f"Could not pack sequence. Structure had {count} atoms, but flat_sequence had "
                f"{len(flat_sequence)} items."
            )
        return _packed(structure, iter(flat_sequence))

    def assert_same_structure(
        nest1: Any, nest2: Any, check_types: bool = True, expand_composites: bool = False
    ) -> Any:
        message = "The two structures don't have the same nested structure."
        if tf.nest.is_nested(nest1) != tf.nest.is_nested(nest2):
            raise ValueError(message)
        if tf.nest.is_nested(nest1):
            if check_types and any(
                isinstance(nest1, kind) != isinstance(nest2, kind) for kind in (list, dict)
            ):
                raise TypeError(message)
            if list(_keys(nest1)) != list(_keys(nest2)):
                raise ValueError(message)
            for key in _keys(nest1):
                tf.nest.assert_same_structure(nest1[key], nest2[key], check_types)

    def map_structure(
        func: Any, *structures: Any, check_types: bool = True, expand_composites: bool = False
    ) -> Any:
        for other in structures[1:]:
            tf.nest.assert_same_structure(structures[0], other, check_types)
        columns = [tf.nest.flatten(structure) for structure in structures]
        return _packed(structures[0], iter([func(*leaves) for leaves in zip(*columns)]))


class _Compat:
    def as_bytes(bytes_or_text: Any, encoding: Any = "utf-8") -> Any:
        return (
            bytes_or_text.encode(encoding)
            if isinstance(bytes_or_text, str)
            else bytes(bytes_or_text)
        )

    def as_text(bytes_or_text: Any, encoding: Any = "utf-8") -> Any:
        return bytes_or_text if isinstance(bytes_or_text, str) else bytes_or_text.decode(encoding)

    as_str = as_text
