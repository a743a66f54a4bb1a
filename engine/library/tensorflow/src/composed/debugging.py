"""`tf.debugging`: checks of numbers, shapes and dtypes."""

from typing import Any

import tensorflow as tf
from tensorflow._support import sizes, tensor

_EPSILONS = {"float16": 2**-10, "bfloat16": 2**-7, "float32": 2**-23, "float64": 2**-52}


def assert_near(
    x: Any,
    y: Any,
    rtol: Any = None,
    atol: Any = None,
    message: Any = None,
    summarize: Any = None,
    name: str | None = None,
) -> Any:
    x = tensor(x)
    y = tensor(y, x)
    rtol, atol = [
        10 * _EPSILONS[x.dtype.name] if given is None else given for given in (rtol, atol)
    ]
    tf.debugging.assert_less(
        tf.abs(x - y), atol + rtol * tf.abs(y), message or "x and y not equal to tolerance"
    )


def check_numerics(tensor: Any, message: Any, name: str | None = None) -> Any:
    for word, is_bad in [("NaN", tf.math.is_nan), ("Inf", tf.math.is_inf)]:
        tf.debugging.assert_equal(is_bad(tensor), False, f"{message} : Tensor had {word} values")
    return tf.identity(tensor)


def assert_all_finite(x: Any, message: Any, name: str | None = None) -> Any:
    return check_numerics(x, message)


def assert_rank(x: Any, rank: Any, message: Any = None, name: str | None = None) -> Any:
    shape = tensor(x).shape
    if shape.rank is None:
        tf.debugging.assert_equal(tf.size(tf.shape(x)), rank, message)
    elif shape.rank != rank:
        raise ValueError(
            f"{message or ''}.  Tensor  must have rank {rank}.  Received rank {shape.rank}, "
            f"shape {shape}"
        )


def assert_type(tensor: Any, tf_type: Any, message: Any = None, name: str | None = None) -> Any:
    found, wanted = tf.convert_to_tensor(tensor).dtype, tf.as_dtype(tf_type)
    if found != wanted:
        raise TypeError(f"{message or ''}tensor must be of type {wanted!r}; got {found!r}")


def assert_shapes(
    shapes: Any,
    data: Any = None,
    summarize: Any = None,
    message: Any = None,
    name: str | None = None,
) -> Any:
    named: dict[Any, Any] = {}
    for x, symbols in shapes:
        found, symbols = sizes(tensor(x)) or [1], list(symbols) or [1]
        if symbols[0] in (..., "*"):
            symbols = symbols[1:]
            found = found[max(len(found) - len(symbols), 0) :]
        if len(found) != len(symbols):
            raise ValueError(
                f"{message or ''}.  Tensor must have rank {len(symbols)}.  Received rank "
                f"{len(found)}"
            )
        for axis, (size, symbol) in enumerate(zip(found, symbols)):
            wanted = (
                symbol
                if isinstance(symbol, int)
                else size
                if symbol in (None, ".")
                else named.setdefault(symbol, size)
            )
            if tf.is_tensor(size) or tf.is_tensor(wanted):
                tf.debugging.assert_equal(size, wanted, message)
            elif size != wanted:
                raise ValueError(
                    f"{message or ''}.  Tensor dimension {axis} must have size {wanted}.  "
                    f"Received size {size}"
                )


def assert_scalar(tensor: Any, message: Any = None, name: str | None = None) -> Any:
    assert_rank(tensor, 0, message)
