"""Finding, counting and selecting elements, and sets of them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _pointing(indices: Any, shape: Any, axis: Any) -> Any:
    grids = list(np.ix_(*[np.arange(length) for length in shape]))
    grids[axis] = indices
    return tuple(grids)


def _unique_rows(array: ArrayLike, axis: Any) -> Any:
    rows = np.moveaxis(array, axis, 0)
    keys = [tuple(row) for row in rows.reshape(len(rows), -1).tolist()]
    codes = {key: code for code, key in enumerate(sorted(set(keys)))}
    _, firsts, inverse, counts = np.unique([codes[key] for key in keys], True, True, True)
    return np.take(array, firsts, axis), firsts, inverse, counts


def _bin_edges(values: Any, bins: Any, limits: Any) -> Any:
    if isinstance(bins, str):
        lacks(f"`bins={bins!r}`")
    if np.ndim(bins):
        return np.asarray(bins)
    low, high = limits or ((values.min(), values.max()) if values.size else (0, 1))
    if not np.isfinite([low, high]).all():
        raise ValueError(f"autodetected range of [{low}, {high}] is not finite")
    margin = 0.5 if low == high else 0
    return np.linspace(
        float(low) - margin,
        float(high) + margin,
        bins + 1,
        dtype=values.dtype if values.dtype.kind == "f" else float,
    )


class _Methods:
    def searchsorted(a: ArrayLike, v: ArrayLike, side: str = "left") -> Any:
        a, wanted = np.asarray(a), np.ravel(v)
        order = np.argsort(
            np.concatenate([wanted, a] if side == "left" else [a, wanted]), kind="stable"
        )
        is_wanted = order < len(wanted) if side == "left" else order >= len(a)
        found = np.zeros(len(wanted), int)
        found[order[is_wanted] - (0 if side == "left" else len(a))] = np.cumsum(~is_wanted)[
            is_wanted
        ]
        return found.reshape(np.shape(v))[()]

    def argpartition(a: ArrayLike, kth: Any, axis: Any = -1) -> Any:
        """A full sort is one of the orders that NumPy allows."""
        return np.argsort(a, axis)

    def put(a: ArrayLike, ind: Any, v: ArrayLike) -> None:
        a[np.unravel_index(np.ravel(ind) % a.size, a.shape)] = np.resize(v, np.size(ind))


class _Numpy:
    def flatnonzero(a: ArrayLike) -> Any:
        return np.nonzero(np.ravel(a))[0]

    def partition(a: ArrayLike, kth: Any, axis: Any = -1) -> Any:
        return np.sort(a, axis)

    def argwhere(a: ArrayLike) -> np.ndarray:
        return np.stack(np.nonzero(a), 1)

    def compress(condition: Any, a: ArrayLike, axis: Any = None) -> np.ndarray:
        return np.take(a, np.flatnonzero(condition), axis)

    def extract(condition: Any, arr: ArrayLike) -> Any:
        return np.compress(condition, arr)

    def select(condlist: Any, choicelist: Any, default: int = 0) -> Any:
        has_text = [np.asarray(choice).dtype.kind == "U" for choice in list(choicelist) + [default]]
        if any(has_text) and not all(has_text) and np.__version__ >= "2":
            raise TypeError(
                "Choicelist and default value do not have a common dtype: The DType <class "
                "'numpy.dtypes._PyLongDType'> could not be promoted by <class "
                "'numpy.dtypes.StrDType'>."
            )
        result = str(default) if any(has_text) else default
        for condition, choice in list(zip(condlist, choicelist))[::-1]:
            result = np.where(condition, choice, result)
        return result

    def choose(a: ArrayLike, choices: Any) -> Any:
        return np.select([np.asarray(a) == at for at in range(len(choices))], choices)

    def putmask(a: ArrayLike, mask: Any, values: Any) -> None:
        a[mask] = np.resize(values, a.shape)[mask]

    def copyto(dst: Any, src: Any) -> None:
        dst[...] = src

    def take_along_axis(arr: ArrayLike, indices: Any, axis: Any) -> Any:
        return arr[_pointing(indices, arr.shape, axis)]

    def put_along_axis(arr: ArrayLike, indices: Any, values: Any, axis: Any) -> None:
        arr[_pointing(indices, arr.shape, axis)] = values

    def unravel_index(indices: Any, shape: Any) -> Any:
        rest = np.asarray(indices)
        parts: list[np.ndarray] = []
        if np.any(rest >= np.prod(shape)):
            raise ValueError(
                f"index {rest.max()} is out of bounds for array with size {np.prod(shape)}"
            )
        for length in tuple(shape)[::-1]:
            parts.insert(0, rest % length)
            rest = rest // length
        return tuple(parts)

    def ravel_multi_index(multi_index: Any, dims: Any) -> Any:
        return np.arange(np.prod(dims)).reshape(dims)[tuple(multi_index)]

    def ndindex(*shape: Any) -> Any:
        shape = shape[0] if isinstance(shape[0], tuple) else shape
        return zip(*[part.tolist() for part in np.unravel_index(np.arange(np.prod(shape)), shape)])

    def ndenumerate(arr: ArrayLike) -> Any:
        return zip(np.ndindex(np.shape(arr)), np.ravel(arr))

    def lexsort(keys: Any) -> Any:
        order = np.arange(len(keys[0]))
        for key in keys:
            order = order[np.argsort(np.asarray(key)[order], kind="stable")]
        return order

    def unique(
        ar: ArrayLike,
        return_index: bool = False,
        return_inverse: bool = False,
        return_counts: bool = False,
        axis: Any = None,
    ) -> Any:
        ar = np.asarray(ar)
        found = _unique_rows(ar.ravel() if axis is None else ar, axis or 0)
        wanted = [
            part
            for part, flag in zip(found, (True, return_index, return_inverse, return_counts))
            if flag
        ]
        return tuple(wanted) if len(wanted) > 1 else wanted[0]

    def isin(
        element: Any, test_elements: Any, assume_unique: bool = False, invert: bool = False
    ) -> Any:
        known = set(np.ravel(test_elements).tolist())
        return np.array(
            [(cell in known) != invert for cell in np.ravel(element).tolist()], bool
        ).reshape(np.shape(element))

    def in1d(
        ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, invert: bool = False
    ) -> Any:
        return np.isin(np.ravel(ar1), ar2) != invert

    def intersect1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Any:
        return np.unique(ar1)[np.isin(np.unique(ar1), ar2)]

    def setdiff1d(ar1: ArrayLike, ar2: ArrayLike) -> Any:
        return np.unique(ar1)[~np.isin(np.unique(ar1), ar2)]

    def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Any:
        return np.unique(np.concatenate([np.ravel(ar1), np.ravel(ar2)]))

    def setxor1d(ar1: ArrayLike, ar2: ArrayLike) -> Any:
        return np.setdiff1d(np.union1d(ar1, ar2), np.intersect1d(ar1, ar2))

    def digitize(x: ArrayLike, bins: Any, right: bool = False) -> Any:
        side = "left" if right else "right"
        return (
            np.searchsorted(bins, x, side)
            if bins[0] <= bins[-1]
            else len(bins) - np.searchsorted(bins[::-1], x, side)
        )

    def bincount(x: ArrayLike, weights: Any = None, minlength: int = 0) -> np.ndarray:
        totals = [0.0] * len(np.bincount(x, minlength=minlength))
        for at, weight in zip(np.asarray(x).tolist(), np.asarray(weights).tolist()):
            totals[at] += weight
        return np.array(totals)

    def histogram_bin_edges(a: ArrayLike, bins: Any = 10, range: Any = None) -> Any:
        return _bin_edges(np.ravel(a), bins, range)

    def histogram(
        a: ArrayLike, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
    ) -> Any:
        values = np.ravel(a)
        edges = _bin_edges(values, bins, range)
        inside = (values >= edges[0]) & (values <= edges[-1])
        places = np.minimum(np.searchsorted(edges, values[inside], "right"), len(edges) - 1) - 1
        counts = np.bincount(
            places, None if weights is None else np.ravel(weights)[inside], len(edges) - 1
        )
        return counts / np.diff(edges) / counts.sum() if density else counts, edges

    def isclose(
        a: ArrayLike, b: ArrayLike, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False
    ) -> Any:
        close = np.isclose(np.asarray(a, float), np.asarray(b, float), rtol, atol)
        return close | np.isnan(a) & np.isnan(b) if equal_nan else close

    def allclose(
        a: ArrayLike, b: ArrayLike, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False
    ) -> Any:
        return (
            bool(np.isclose(a, b, rtol, atol, equal_nan=bool(equal_nan)).all())
            if equal_nan
            else np.allclose(np.asarray(a, float), np.asarray(b, float), rtol, atol)
        )

    def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> Any:
        if not equal_nan:
            return np.asarray(a1).tolist() == np.asarray(a2).tolist()
        return np.shape(a1) == np.shape(a2) and bool(np.isclose(a1, a2, 0, 0, True).all())
