"""Statistics, with and without NaN, and other functions of whole arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike


def _lanes(a: ArrayLike, axis: Any) -> Any:
    """`a` with the axes to reduce merged into its last."""
    a = np.asarray(a)
    axes = range(a.ndim) if axis is None else [at % a.ndim for at in np.atleast_1d(axis).tolist()]
    kept = [at for at in range(a.ndim) if at not in axes]
    return a.transpose(kept + list(axes)).reshape([a.shape[at] for at in kept] + [-1])


def _keeping(result: Any, a: ArrayLike, axis: Any, keepdims: bool, leading: int = 0) -> Any:
    if not keepdims:
        return result
    axes = (
        range(np.ndim(a))
        if axis is None
        else [at % np.ndim(a) for at in np.atleast_1d(axis).tolist()]
    )
    return np.reshape(
        result,
        np.shape(result)[:leading]
        + tuple(1 if at in axes else length for at, length in enumerate(np.shape(a))),
    )


def _without_nan(a: ArrayLike, axis: Any, keepdims: bool, summary: Any, leading: int = 0) -> Any:
    lanes = _lanes(a, axis)
    results = [
        summary(lane[~np.isnan(lane)]) if not np.isnan(lane).all() else summary(lane)
        for lane in lanes.reshape(-1, lanes.shape[-1])
    ]
    result = np.array(results).T.reshape(np.shape(results[0]) + lanes.shape[:-1])
    return _keeping(result[()], a, axis, keepdims, leading)


def _filling(a: ArrayLike, fill: Any) -> Any:
    a = np.asarray(a)
    return np.where(np.isnan(a), a.dtype.type(fill), a) if a.dtype.kind == "f" else a


def _is_labelled(value: Any) -> bool:
    return type(value).__name__ in ("Series", "DataFrame")


def _reduction(name: Any) -> Any:
    def reduce(
        a: ArrayLike,
        axis: Any = None,
        *,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = None,
        **options: Any,
    ) -> Any:
        if _is_labelled(a):
            is_spread = name in ("std", "var")
            is_total = axis is None and name in ("mean", "min", "max", "any", "all", "sum", "prod")
            return getattr(a, name)(
                axis=None if is_total and a.ndim > 1 else axis or 0,
                **({"ddof": 0} if is_spread else {}) | options,
            )
        a = np.asarray(a)
        if (
            options.get("out") is not None
            or where is not None
            or a.dtype.kind in "UO"
            and name not in ("min", "max")
            and isinstance(a.ravel()[0], str)
        ):
            lacks(f"this call of `numpy.{name}`")
        if a.dtype.kind in "UO" and isinstance(a.ravel()[0], str):
            return {"min": min, "max": max}[name](a.ravel().tolist())
        if initial is None:
            return (
                getattr(np, name)(np.array(a.tolist()), axis, keepdims=keepdims, **options)
                if a.dtype == object
                else lacks(f"this call of `numpy.{name}`")
            )
        lanes = _lanes(a, axis)
        lanes = np.concatenate([lanes, np.full(lanes.shape[:-1] + (1,), initial, a.dtype)], -1)
        return _keeping(getattr(np, name)(lanes, -1, **options), a, axis, keepdims)

    return reduce


def _quantile(a: ArrayLike, q: Any, axis: Any, method: Any, keepdims: bool) -> Any:
    lanes = _lanes(a, axis)
    if method == "linear":
        result = (
            np.quantile(lanes, np.ravel(q), -1).reshape(np.shape(q) + lanes.shape[:-1])[()]
            if np.ndim(q)
            else np.quantile(lanes, q, -1)
        )
        return _keeping(result, a, axis, keepdims, np.ndim(q))
    ordered, place = np.moveaxis(np.sort(lanes), -1, 0), np.asarray(q) * (lanes.shape[-1] - 1)
    picks = {
        "lower": [np.floor],
        "higher": [np.ceil],
        "nearest": [np.rint],
        "midpoint": [np.floor, np.ceil],
    }.get(method) or lacks(f"`method={method!r}`")
    found = [ordered[pick(place).astype(int)] for pick in picks]
    return _keeping(
        found[0] if len(found) == 1 else (found[0] + found[1]) / 2, a, axis, keepdims, np.ndim(q)
    )


def _scanned(a: ArrayLike, axis: Any, step: Any) -> np.ndarray:
    """A running result in a logarithmic number of passes."""
    result, reach = np.moveaxis(np.array(a), axis, 0).copy(), 1
    while reach < len(result):
        result[reach:] = step(result[:-reach], result[reach:])
        reach *= 2
    return np.moveaxis(result, 0, axis)


class _Core:
    is_labelled = _is_labelled
    scanned = _scanned


class _Methods:
    def cumprod(a: ArrayLike, axis: Any = None, dtype: DTypeLike = None) -> Any:
        a = np.asarray(a, dtype or np.prod(np.ravel(a)[:0]).dtype)
        return _scanned(a.ravel() if axis is None else a, axis or 0, np.multiply)


class _Numpy:
    sum = _reduction("sum")
    prod = _reduction("prod")
    mean = _reduction("mean")
    std = _reduction("std")
    var = _reduction("var")
    min = _reduction("min")
    max = _reduction("max")
    any = _reduction("any")
    all = _reduction("all")

    def ptp(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        a = np.asarray(a)
        return a.max(axis, keepdims=keepdims) - a.min(axis, keepdims=keepdims)

    def count_nonzero(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        return np.sum(np.asarray(a).astype(bool), axis, keepdims=keepdims)

    def average(
        a: ArrayLike,
        axis: Any = None,
        weights: Any = None,
        returned: bool = False,
        *,
        keepdims: bool = False,
    ) -> Any:
        a = np.asarray(a)
        weights = np.ones_like(a) if weights is None else np.asarray(weights)
        if weights.shape != a.shape:
            if axis is None:
                raise TypeError("Axis must be specified when shapes of a and weights differ.")
            weights = np.broadcast_to(
                weights.reshape([-1 if at == axis % a.ndim else 1 for at in range(a.ndim)]), a.shape
            )
        total = weights.sum(axis, keepdims=keepdims)
        if np.any(total == 0):
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        mean = (a * weights).sum(axis, keepdims=keepdims) / total
        return (mean, total.astype(mean.dtype)) if returned else mean

    def median(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _keeping(np.median(_lanes(a, axis), -1), a, axis, keepdims)

    def quantile(
        a: ArrayLike, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
    ) -> Any:
        return _quantile(a, q, axis, method, keepdims)

    def percentile(
        a: ArrayLike, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
    ) -> Any:
        return _quantile(a, np.asarray(q) / 100 if np.ndim(q) else q / 100, axis, method, keepdims)

    def nansum(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _filling(a, 0).sum(axis, keepdims=keepdims)

    def nanprod(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _filling(a, 1).prod(axis, keepdims=keepdims)

    def nancumsum(a: ArrayLike, axis: Any = None) -> Any:
        return _filling(a, 0).cumsum(axis)

    def nanmean(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        total = np.nansum(a, axis, keepdims=keepdims)
        count = (~np.isnan(np.asarray(a))).sum(axis, keepdims=keepdims)
        return total / (count.astype(total.dtype) if total.dtype.kind == "f" else count)

    def nanvar(a: ArrayLike, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
        return _without_nan(a, axis, keepdims, lambda lane: lane.var(ddof=ddof))

    def nanstd(a: ArrayLike, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
        return np.sqrt(np.nanvar(a, axis, ddof=ddof, keepdims=keepdims))

    def nanmin(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _without_nan(a, axis, keepdims, np.min)

    def nanmax(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _without_nan(a, axis, keepdims, np.max)

    def nanmedian(a: ArrayLike, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _without_nan(a, axis, keepdims, np.median)

    def nanquantile(a: ArrayLike, q: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _without_nan(a, axis, keepdims, lambda lane: np.quantile(lane, q), np.ndim(q))

    def nanpercentile(a: ArrayLike, q: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
        return _without_nan(a, axis, keepdims, lambda lane: np.percentile(lane, q), np.ndim(q))

    def nanargmax(a: ArrayLike, axis: Any = None) -> Any:
        return _filling(a, -np.inf).argmax(axis)

    def nanargmin(a: ArrayLike, axis: Any = None) -> Any:
        return _filling(a, np.inf).argmin(axis)

    def cov(
        m: ArrayLike, y: Any = None, rowvar: bool = True, bias: Any = False, ddof: Any = None
    ) -> Any:
        parts = [np.asarray(part, float) for part in ((m,) if y is None else (m, y))]
        rows = np.concatenate([np.atleast_2d(part if rowvar else part.T) for part in parts])
        rows = rows - rows.mean(1, keepdims=True)
        return (
            rows @ rows.T / (rows.shape[1] - (int(not bias) if ddof is None else ddof))
        ).squeeze()

    def corrcoef(x: ArrayLike, y: Any = None, rowvar: bool = True) -> Any:
        covariance = np.cov(x, y, rowvar)
        if covariance.ndim == 0:
            return covariance / covariance
        spread = np.sqrt(np.diag(covariance))
        return np.clip(covariance / spread[:, None] / spread, -1, 1)

    def apply_along_axis(func1d: Any, axis: Any, arr: ArrayLike, *args: Any, **kwargs: Any) -> Any:
        lanes = np.moveaxis(np.asarray(arr), axis, -1)
        results = np.array(
            [func1d(lane, *args, **kwargs) for lane in lanes.reshape(-1, lanes.shape[-1])]
        )
        results, outer, axis = (
            results.reshape(lanes.shape[:-1] + results.shape[1:]),
            list(range(lanes.ndim - 1)),
            axis % lanes.ndim,
        )
        return results.transpose(
            outer[:axis] + list(range(len(outer), results.ndim)) + outer[axis:]
        )
