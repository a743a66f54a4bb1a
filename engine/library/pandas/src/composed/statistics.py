"""Summaries of columns of any kind, and of pairs of columns."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    columns_of,
    conformed,
    each_column,
    factorize,
    gaps,
    inner,
    is_across,
    is_frame,
    is_listed,
    is_numeric,
    is_series,
    kind_of,
    make_frame,
    make_series,
    numeric_part,
    plain,
    present,
    rows_of,
    where_true,
)


def _moment_ratio(values: Any, order: Any) -> Any:
    deviations = values - values.mean()
    spread = (deviations**2).mean()
    return (deviations**order).mean() / spread ** (order / 2) if spread else np.float64(0)


def _skew(values: Any) -> Any:
    n = len(values)
    return _moment_ratio(values, 3) * (n * (n - 1)) ** 0.5 / (n - 2) if n > 2 else NAN


def _kurtosis(values: Any) -> Any:
    n = len(values)
    return (
        ((n + 1) * _moment_ratio(values, 4) - 3 * (n - 1)) * (n - 1) / ((n - 2) * (n - 3))
        if n > 3
        else NAN
    )


_OF_NUMBERS = {
    "sum": np.sum,
    "prod": np.prod,
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "any": np.any,
    "all": np.all,
    "var": np.var,
    "std": np.std,
    "sem": lambda values, ddof: np.std(values, ddof=ddof) / np.sqrt(len(values)),
    "skew": _skew,
    "kurt": _kurtosis,
}


def _reduce(name: Any, column: pd.Series, skipna: bool, options: Any) -> Any:
    known, kind = present(column), kind_of(column)
    if name == "count":
        return np.int64(len(known))
    if (
        len(known) < len(column)
        and not skipna
        or len(known) == 0
        and name not in ("sum", "prod", "any", "all")
    ):
        return np.float64(NAN)
    if kind in "fiub":
        return _OF_NUMBERS[name](known.values, **options)
    cells = known.tolist()
    if kind == "C" and (name not in ("min", "max") or not column.dtype.ordered):
        raise TypeError(
            f"Categorical is not ordered for operation {name}"
            if name in ("min", "max")
            else f"'Categorical' with dtype category does not support operation '{name}'"
        )
    if name in ("min", "max"):
        return cells[factorize(known, True)[1][0 if name == "min" else -1]]
    if name in ("any", "all"):
        return _OF_NUMBERS[name](np.array([bool(cell) for cell in cells], dtype=bool))
    if kind in "Mm":
        return inner.reduce_dates(cells, _OF_NUMBERS[name], options)
    if name == "sum":
        total = cells[0] if cells else 0
        for cell in cells[1:]:
            total = total + cell
        return total
    if kind == "T" or any(isinstance(cell, str) for cell in cells):
        raise TypeError(f"Cannot perform reduction '{name}' with string dtype")
    return _OF_NUMBERS[name](np.array(cells, dtype=float), **options)


def _summarise(table: pd.Series | pd.DataFrame, summary: Any, axis: Any, numeric_only: bool) -> Any:
    if is_series(table):
        return summary(table)
    table = numeric_part(table) if numeric_only else table
    if axis is None:
        return summary(make_series(table.values.ravel()))
    parts, labels = (
        (rows_of(table), table.index) if is_across(axis) else (columns_of(table), table.columns)
    )
    results = [summary(part.infer_objects() if is_across(axis) else part) for part in parts]
    return make_series(results if results else np.zeros(0), labels)


def _reduction(name: Any) -> Any:
    def method(
        self: Any, axis: Any = 0, skipna: bool = True, numeric_only: bool = False, **others: Any
    ) -> Any:
        for other in others:
            lacks(f"the argument `{other}` of `{name}`")
        return _summarise(
            self, lambda column: _reduce(name, column, skipna, {}), axis, numeric_only
        )

    return method


def _spread(name: Any) -> Any:
    def method(
        self: Any, axis: Any = 0, skipna: bool = True, ddof: int = 1, numeric_only: bool = False
    ) -> Any:
        return _summarise(
            self, lambda column: _reduce(name, column, skipna, {"ddof": ddof}), axis, numeric_only
        )

    return method


def _extreme(column: pd.Series, pick: Any) -> Any:
    places = where_true([not gap for gap in gaps(column)])
    if not places:
        raise ValueError(
            "Encountered all NA values"
            if len(column)
            else f"attempt to get arg{pick.__name__} of an empty sequence"
        )
    cells = column.tolist()
    return pick(places, key=lambda at: cells[at])


def _running(step: Any) -> Any:
    def accumulate(column: pd.Series) -> Any:
        if not is_numeric(column):
            lacks("a running total of a pandas column that is not numeric")
        missing = np.array(gaps(column), dtype=bool)
        if not missing.any():
            return step(column.values)
        totals = column.values.copy()
        totals[~missing] = step(totals[~missing])
        return totals

    def method(self: Any, axis: Any = 0) -> Any:
        return (
            each_column(self.T, accumulate).T if is_across(axis) else each_column(self, accumulate)
        )

    return method


def _paired(first: Any, second: Any) -> Any:
    x, y = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    both = ~(np.isnan(x) | np.isnan(y))
    return x[both], y[both]


def _covariance(first: Any, second: Any) -> Any:
    x, y = _paired(first, second)
    return ((x - x.mean()) * (y - y.mean())).sum() / (len(x) - 1) if len(x) > 1 else np.float64(NAN)


def _correlation(first: Any, second: Any, method: Any) -> Any:
    x, y = _paired(first, second)
    if method == "spearman":
        x, y = make_series(x).rank().values, make_series(y).rank().values
    elif method != "pearson":
        lacks(f"`method={method!r}` of `corr`")
    x, y = x - x.mean(), y - y.mean()
    return np.clip((x * y).sum() / np.sqrt((x * x).sum() * (y * y).sum()), -1, 1)


def _pairwise(frame: pd.DataFrame, numeric_only: bool, measure: Any) -> pd.DataFrame:
    frame = numeric_part(frame) if numeric_only else frame
    columns = [column.astype(float).values for column in columns_of(frame)]
    return make_frame(
        [[measure(a, b) for a in columns] for b in columns], frame.columns, frame.columns
    )


def _described(column: pd.Series, percentiles: Any) -> pd.Series:
    if kind_of(column) in "Mm":
        lacks("`describe` of dates")
    if kind_of(column) not in "fiu":
        counts = column.value_counts()
        top = [counts.index[0], counts.iloc[0]] if len(counts) else [NAN, NAN]
        cells = [column.count(), int((counts > 0).sum())] + top
        return make_series(
            cells,
            ["count", "unique", "top", "freq"],
            column.name,
            None if isinstance(plain(top[0]), int) and kind_of(column) == "C" else "object",
        )
    cells = (
        [column.count(), column.mean(), column.std(), column.min()]
        + [column.quantile(q) for q in percentiles]
        + [column.max()]
    )
    labels = ["count", "mean", "std", "min"] + [f"{100 * q:g}%" for q in percentiles] + ["max"]
    return make_series(np.array([float(cell) for cell in cells]), labels, column.name)


class _Shared:
    sum = _reduction("sum")
    prod = _reduction("prod")
    product = prod
    mean = _reduction("mean")
    median = _reduction("median")
    min = _reduction("min")
    max = _reduction("max")
    any = _reduction("any")
    all = _reduction("all")
    count = _reduction("count")
    skew = _reduction("skew")
    kurt = _reduction("kurt")
    kurtosis = kurt
    std = _spread("std")
    var = _spread("var")
    sem = _spread("sem")
    cumsum = _running(np.cumsum)
    cumprod = _running(lambda values: np.cumprod(values))
    cummax = _running(lambda values: np._core.scanned(values, 0, np.maximum))
    cummin = _running(lambda values: np._core.scanned(values, 0, np.minimum))

    def idxmax(self: pd.Series | pd.DataFrame, axis: Any = 0, *, numeric_only: bool = False) -> Any:
        return _summarise(
            self, lambda column: column.index[_extreme(column, max)], axis, numeric_only
        )

    def idxmin(self: pd.Series | pd.DataFrame, axis: Any = 0, *, numeric_only: bool = False) -> Any:
        return _summarise(
            self, lambda column: column.index[_extreme(column, min)], axis, numeric_only
        )

    def quantile(
        self: pd.Series | pd.DataFrame,
        q: Any = 0.5,
        axis: Any = 0,
        numeric_only: bool = False,
        interpolation: str = "linear",
    ) -> Any:
        def one(column: pd.Series) -> Any:
            if not is_numeric(column):
                lacks("quantiles of a pandas column that is not numeric")
            known = present(column).values
            return np.quantile(known, q, method=interpolation) if len(known) else np.float64(NAN)

        if is_listed(q):
            parts = [self.quantile(share, axis, numeric_only, interpolation) for share in q]
            return (
                make_series(parts, list(q), self.name) if is_series(self) else pd.DataFrame(parts)
            )
        result = _summarise(self, one, axis, numeric_only)
        return result.rename(q) if is_frame(self) else result

    def describe(
        self: pd.Series | pd.DataFrame,
        percentiles: Any = None,
        include: Any = None,
        exclude: Any = None,
    ) -> Any:
        percentiles = [0.25, 0.5, 0.75] if percentiles is None else sorted(percentiles)
        if is_series(self):
            return _described(self, percentiles)
        if include is None and exclude is None:
            frame = self.select_dtypes(["number", "datetime"])
            frame = frame if frame.shape[1] else self
        else:
            frame = (
                self
                if isinstance(include, str) and include == "all"
                else self.select_dtypes(include, exclude)
            )
        parts = [_described(column, percentiles) for column in columns_of(frame)]
        index = inner.union_of(sorted([part.index for part in parts], key=len), False)
        return make_frame([conformed(part, index) for part in parts], index, frame.columns)


class _Series:
    def nunique(self: pd.Series, dropna: bool = True) -> Any:
        codes, firsts = factorize(self, False)
        return len(firsts) + (not dropna and -1 in codes)

    def argmax(self: pd.Series) -> Any:
        return np.int64(_extreme(self, max))

    def argmin(self: pd.Series) -> Any:
        return np.int64(_extreme(self, min))

    def corr(self: pd.Series, other: Any, method: str = "pearson") -> Any:
        own, theirs = self.align(other, "inner")
        return _correlation(own, theirs, method)

    def cov(self: pd.Series, other: Any) -> Any:
        return _covariance(*self.align(other, "inner"))

    def autocorr(self: pd.Series, lag: int = 1) -> Any:
        return self.corr(self.shift(lag))


class _Frame:
    def nunique(self: pd.DataFrame, axis: Any = 0, dropna: bool = True) -> Any:
        return _summarise(self, lambda column: column.nunique(dropna), axis, False)

    def corr(self: pd.DataFrame, method: str = "pearson", *, numeric_only: bool = False) -> Any:
        return _pairwise(self, numeric_only, lambda a, b: _correlation(a, b, method))

    def cov(self: pd.DataFrame, *, numeric_only: bool = False) -> Any:
        return _pairwise(self, numeric_only, _covariance)

    def corrwith(
        self: pd.DataFrame, other: Any, *, method: str = "pearson", numeric_only: bool = False
    ) -> Any:
        return _summarise(
            self,
            lambda column: column.corr(other[column.name] if is_frame(other) else other, method),
            0,
            numeric_only,
        )
