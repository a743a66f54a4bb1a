"""New arrays: from data, filled, evenly spaced, diagonal or as a grid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy._core import objects

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike


def _nested_cells(value: Any) -> Any:
    """The shape of the evenly nested part of `value`, and what lies inside it."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, (list, tuple, range)):
        return (), [value]
    parts = [_nested_cells(item) for item in value]
    if len({shape for shape, _ in parts}) > 1:
        lacks("a NumPy array of sequences")
    return (len(parts),) + (parts[0][0] if parts else ()), [
        cell for _, cells in parts for cell in cells
    ]


def _array(value: Any, dtype: DTypeLike) -> Any:
    if type(value).__name__ == "Categorical":
        return np.array(value._series, dtype)
    if isinstance(dtype, str) and dtype.lstrip("<")[:1] == "U" and dtype[-1].isdigit():
        lacks(f"the NumPy dtype `{dtype}`")
    shape, cells = _nested_cells(value)
    boxed = objects(cells, shape)
    return boxed if dtype is None or np.dtype(dtype) == object else boxed.astype(dtype)


def _filled(shape: Any, cell: Any, dtype: DTypeLike) -> Any:
    if not isinstance(cell, str) and np.dtype(dtype or object) != object:
        lacks(f"a new NumPy array of dtype `{dtype}`")
    shape = tuple(np.atleast_1d(shape).tolist())
    return objects([cell] * int(np.prod(shape)), shape)


def _steps(key: Any) -> Any:
    if isinstance(key, str):
        lacks("a string in `numpy.r_` or `numpy.c_`")
    return np.arange(key.start or 0, key.stop, key.step or 1) if isinstance(key, slice) else key


class _Builder:
    def __init__(self, build: Any) -> None:
        self._build = build

    def __getitem__(self, key: Any) -> Any:
        return self._build([_steps(part) for part in (key if isinstance(key, tuple) else (key,))])


class _Numpy:
    r_ = _Builder(lambda parts: np.concatenate([np.atleast_1d(part) for part in parts]))
    c_ = _Builder(lambda parts: np.column_stack([np.atleast_1d(part) for part in parts]))
    mgrid = _Builder(
        lambda parts: np.array(np.meshgrid(*parts, indexing="ij")) if len(parts) > 1 else parts[0]
    )

    def array(object: Any, dtype: DTypeLike = None, *, copy: Any = True, ndmin: int = 0) -> Any:
        if copy is True and not ndmin:
            return _array(object, dtype)
        made = np.array(object, dtype) if copy else np.asarray(object, dtype)
        return made[(None,) * (ndmin - made.ndim)] if ndmin > made.ndim else made

    def asarray(a: ArrayLike, dtype: DTypeLike = None) -> Any:
        return _array(a, dtype)

    def ascontiguousarray(a: ArrayLike, dtype: DTypeLike = None) -> np.ndarray:
        return np.array(a, dtype, ndmin=1)

    def fromiter(iter: Any, dtype: DTypeLike, count: Any = -1) -> np.ndarray:
        return np.array(
            list(iter) if count < 0 else [item for _, item in zip(range(count), iter)], dtype
        )

    def fromfunction(function: Any, shape: Any, *, dtype: DTypeLike = float) -> Any:
        return function(*np.indices(shape, dtype))

    def indices(dimensions: Any, dtype: DTypeLike = int) -> np.ndarray:
        return np.array(
            np.meshgrid(*[np.arange(length, dtype=dtype) for length in dimensions], indexing="ij")
        )

    def empty(shape: Any, dtype: DTypeLike = None) -> Any:
        return _filled(shape, None, dtype)

    def zeros(shape: Any, dtype: DTypeLike = None) -> Any:
        return _filled(shape, 0, dtype)

    def linspace(
        start: Any,
        stop: Any,
        num: int = 50,
        endpoint: bool = True,
        retstep: bool = False,
        dtype: DTypeLike = None,
    ) -> Any:
        start, stop = np.asarray(start, float), np.asarray(stop, float)
        step = (stop - start) / (num - 1 if endpoint else num)
        points = (np.arange(num).reshape((-1,) + (1,) * np.ndim(step)) * step + start).astype(
            dtype or float
        )
        return (points, step) if retstep else points

    def logspace(
        start: Any,
        stop: Any,
        num: int = 50,
        endpoint: bool = True,
        base: float = 10.0,
        dtype: DTypeLike = None,
    ) -> Any:
        return np.power(base, np.linspace(start, stop, num, endpoint)).astype(dtype or float)

    def geomspace(
        start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: DTypeLike = None
    ) -> Any:
        points = np.sign(start) * np.logspace(
            np.log10(abs(start)), np.log10(abs(stop)), num, endpoint
        )
        points[0] = start
        if endpoint:
            points[-1] = stop
        return points.astype(dtype or float)

    def tri(N: Any, M: Any = None, k: int = 0, dtype: DTypeLike = float) -> Any:
        return np.tril(np.ones((N, N if M is None else M), dtype), k)

    def diag(v: ArrayLike, k: int = 0) -> Any:
        v = np.asarray(v)
        if v.ndim == 2:
            return np.diagonal(v, k)
        if v.ndim != 1:
            raise ValueError("Input must be 1- or 2-d.")
        matrix, at = np.zeros((len(v) + abs(k),) * 2, v.dtype), np.arange(len(v))
        matrix[at + max(-k, 0), at + max(k, 0)] = v
        return matrix

    def fill_diagonal(a: ArrayLike, val: Any) -> None:
        at = np.arange(min(a.shape))
        a[(at,) * a.ndim] = val

    def triu_indices(n: Any, k: int = 0, m: ArrayLike = None) -> Any:
        return np.nonzero(~np.tri(n, m, k - 1, bool))

    def tril_indices(n: Any, k: int = 0, m: ArrayLike = None) -> Any:
        return np.nonzero(np.tri(n, m, k, bool))

    def meshgrid(*xi: Any, indexing: str = "xy", sparse: bool = False) -> Any:
        axes = [1, 0, *range(2, len(xi))] if indexing == "xy" and len(xi) > 1 else range(len(xi))
        lines = [
            np.reshape(x, [-1 if at == axis else 1 for at in range(len(xi))])
            for axis, x in zip(axes, xi)
        ]
        grids = lines if sparse else [grid.copy() for grid in np.broadcast_arrays(*lines)]
        return grids if np.__version__ < "2" else tuple(grids)

    def ix_(*args: Any) -> Any:
        lines = [np.flatnonzero(line) if np.asarray(line).dtype == bool else line for line in args]
        return tuple(np.meshgrid(*lines, indexing="ij", sparse=True))
