"""`numpy.testing`, questions about types, and arrays as text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _fail_unless(
    actual: ArrayLike, desired: ArrayLike, agree: Any, heading: Any, message: Any
) -> None:
    actual, desired = np.asarray(actual), np.asarray(desired)
    opening = f"\n{heading}\n{message}\n"
    if actual.ndim and desired.ndim and actual.shape != desired.shape:
        raise AssertionError(f"{opening}(shapes {actual.shape}, {desired.shape} mismatch)")
    agrees = np.asarray(agree(actual, desired))
    if actual.dtype.kind == desired.dtype.kind == "f":
        agrees = agrees | np.isnan(actual) & np.isnan(desired) | (actual == desired)
    if not np.all(agrees):
        count = int(np.size(agrees) - np.sum(agrees))
        raise AssertionError(
            f"{opening}Mismatched elements: {count} / {np.size(agrees)} "
            f"({100 * count / np.size(agrees):.3g}%)"
        )


def _to_decimals(actual: ArrayLike, desired: ArrayLike, decimal: Any, message: Any) -> None:
    _fail_unless(
        actual,
        desired,
        lambda a, b: np.abs(a - b) < 1.5 * 10.0**-decimal,
        f"Arrays are not almost equal to {decimal} decimals",
        message,
    )


class _Testing:
    def assert_allclose(
        actual: ArrayLike,
        desired: ArrayLike,
        rtol: Any = 1e-07,
        atol: Any = 0,
        *,
        err_msg: str = "",
    ) -> None:
        _fail_unless(
            actual,
            desired,
            lambda a, b: np.isclose(a, b, rtol, atol),
            f"Not equal to tolerance rtol={rtol:g}, atol={atol:g}",
            err_msg,
        )

    def assert_array_equal(actual: ArrayLike, desired: ArrayLike, err_msg: str = "") -> None:
        _fail_unless(actual, desired, lambda a, b: a == b, "Arrays are not equal", err_msg)

    def assert_array_less(x: ArrayLike, y: Any, err_msg: str = "") -> None:
        if not np.all(np.less(x, y)):
            raise AssertionError(
                "\nArrays are not "
                + ("less-ordered" if np.__version__ < "2" else "strictly ordered `x < y`")
                + f"\n{err_msg}"
            )

    def assert_almost_equal(
        actual: ArrayLike, desired: ArrayLike, decimal: int = 7, err_msg: str = ""
    ) -> None:
        _to_decimals(actual, desired, decimal, err_msg)

    def assert_array_almost_equal(
        actual: ArrayLike, desired: ArrayLike, decimal: int = 6, err_msg: str = ""
    ) -> None:
        _to_decimals(actual, desired, decimal, err_msg)

    def assert_equal(actual: ArrayLike, desired: ArrayLike, err_msg: str = "") -> None:
        if (
            isinstance(actual, np.ndarray)
            or hasattr(actual, "__array__")
            or isinstance(desired, np.ndarray)
        ):
            np.testing.assert_array_equal(actual, desired, err_msg)
        elif (
            isinstance(actual, dict)
            and isinstance(desired, dict)
            and actual.keys() == desired.keys()
        ):
            for key in actual:
                np.testing.assert_equal(actual[key], desired[key], err_msg)
        elif (
            isinstance(actual, (list, tuple))
            and isinstance(desired, (list, tuple))
            and len(actual) == len(desired)
        ):
            for own, theirs in zip(actual, desired):
                np.testing.assert_equal(own, theirs, err_msg)
        elif actual != desired and (actual == actual or desired == desired):
            raise AssertionError(
                f"\nItems are not equal:{err_msg and ' ' + err_msg}\n ACTUAL: {actual!r}\n "
                f"DESIRED: {desired!r}"
            )


class _PrintOptions:
    def __init__(self, **options: Any) -> None:
        self._options = options

    def __enter__(self) -> None:
        self._saved = np.get_printoptions()
        np.set_printoptions(**self._options)

    def __exit__(self, *exception: Any) -> None:
        np.set_printoptions(**self._saved)


def _sample(value: Any) -> Any:
    is_dtype = isinstance(value, (type, str, np.dtype))
    return np.zeros(1, value) if is_dtype else value


class _Numpy:
    printoptions = _PrintOptions

    def array2string(
        a: ArrayLike,
        max_line_width: Any = None,
        precision: Any = None,
        suppress_small: Any = None,
        separator: str = " ",
        *,
        threshold: Any = None,
    ) -> Any:
        with _PrintOptions(
            linewidth=max_line_width,
            precision=precision,
            suppress=suppress_small,
            threshold=threshold,
        ):
            return np._core.laid_out(a, separator)

    def array_str(
        a: ArrayLike, max_line_width: Any = None, precision: Any = None, suppress_small: Any = None
    ) -> Any:
        return np.array2string(a, max_line_width, precision, suppress_small)

    def isscalar(element: Any) -> Any:
        return isinstance(element, (int, float, str, bytes, np.generic))

    def iterable(y: Any) -> Any:
        try:
            iter(y)
        except TypeError:
            return False
        return True

    def result_type(*arrays_and_dtypes: Any) -> Any:
        total = _sample(arrays_and_dtypes[0])
        for other in arrays_and_dtypes[1:]:
            total = np.add(
                total if np.ndim(total) == 0 else np.ravel(total)[:1],
                _sample(other) if np.ndim(_sample(other)) == 0 else np.ravel(_sample(other))[:1],
            )
        return np.asarray(total).dtype

    def promote_types(type1: Any, type2: Any) -> Any:
        return np.result_type(type1, type2)

    def can_cast(from_: Any, to: Any) -> Any:
        return np.result_type(np.dtype(from_), to) == to


def _mapped(name: Any) -> Any:
    return lambda a, *args: np.array(
        [getattr(text, name)(*args) for text in np.ravel(a).tolist()]
    ).reshape(np.shape(a))


class _Char:
    lower = _mapped("lower")
    upper = _mapped("upper")
    capitalize = _mapped("capitalize")
    strip = _mapped("strip")
    replace = _mapped("replace")
    startswith = _mapped("startswith")
    endswith = _mapped("endswith")
    find = _mapped("find")
    str_len = _mapped("__len__")

    def add(x1: ArrayLike, x2: ArrayLike) -> Any:
        return np.vectorize(lambda a, b: a + b)(x1, x2)
