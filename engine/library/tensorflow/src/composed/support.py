"""What the composed ops share."""

from typing import Any

import tensorflow as tf


def tensor(value: Any, like: Any = None) -> Any:
    """A tensor, of the dtype of `like` unless it has one."""
    if like is None or tf.is_tensor(value):
        return tf.convert_to_tensor(value)
    return tf.convert_to_tensor(value, like.dtype)


def sizes(x: Any) -> Any:
    """Each size as a number, or as a tensor where a graph does not know it."""
    if x.shape.rank is None:
        lacks("this op on a tensor of unknown rank")
    return [tf.shape(x)[axis] if size is None else size for axis, size in enumerate(x.shape)]


def static(value: Any) -> Any:
    """A number as Python has it, unless only its graph can compute it."""
    known = tf.get_static_value(value) if tf.is_tensor(value) else None
    return value if known is None else known.tolist()


def flat(x: Any) -> Any:
    """The elements of an eager tensor as a list."""
    return tf.reshape(x, [-1]).numpy().tolist()


def shaped_like(x: Any, items: Any, dtype: Any) -> Any:
    return tf.reshape(tf.constant(items, dtype), x.shape)


def invalid(message: Any) -> Any:
    return tf.errors.InvalidArgumentError(None, None, message)
