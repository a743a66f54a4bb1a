"""Categorical columns, and cutting numbers into intervals."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    ExtensionDtype,
    Sequence,
    factorize,
    inner,
    is_series,
    kind_of,
    listed,
    make_index,
    make_series,
    positions_in,
    take,
)


class CategoricalDtype(ExtensionDtype):
    __module__ = "pandas"
    name = "category"
    letter = "C"

    def __init__(self, categories: Any = None, ordered: bool = False) -> None:
        self.categories: Any = None if categories is None else pd.Index(categories).rename(None)
        self.ordered = ordered

    def __repr__(self) -> str:
        return (
            f"CategoricalDtype(categories={self.categories.tolist()}, ordered={self.ordered}, "
            f"categories_dtype={self.categories.dtype})"
        )


class IntervalDtype(ExtensionDtype):
    letter = "I"

    def __init__(self, subtype: Any, closed: Any) -> None:
        self.name = f"interval[{subtype}, {closed}]"


class Interval(tuple):
    __module__ = "pandas"

    def __new__(cls, left: Any, right: Any, closed: str = "right") -> Any:
        return super().__new__(cls, (left, right, closed))

    left = property(lambda self: self[0])
    right = property(lambda self: self[1])
    closed = property(lambda self: self[2])
    mid = property(lambda self: (self[0] + self[1]) / 2)

    def __str__(self) -> str:
        return f"({self[0]}, {self[1]}]" if self.closed == "right" else f"[{self[0]}, {self[1]})"

    def __format__(self, spec: Any) -> Any:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"Interval({self[0]}, {self[1]}, closed={self.closed!r})"


def _categorized(column: pd.Series, dtype: Any) -> Any:
    if dtype is None and kind_of(column) == "C":
        return column
    if dtype is None or dtype.categories is None:
        dtype = CategoricalDtype(
            take(column, factorize(column, True)[1]), dtype is not None and dtype.ordered
        )
    known = {cell: cell for cell in dtype.categories}
    return make_series(
        [known.get(cell, NAN) for cell in column.tolist()], column.index, column.name, dtype
    )


class _Accessor(Partial):
    def __init__(self, series: pd.Series) -> None:
        self._series = series
        self.categories, self.ordered = series.dtype.categories, series.dtype.ordered

    def _wrap(self, series: pd.Series) -> Any:
        return series

    @property
    def codes(self) -> Any:
        codes = np.array(
            positions_in(self.categories, self._series),
            dtype=np.int8
            if len(self.categories) < 127
            else np.int16
            if len(self.categories) < 32767
            else np.int32,
        )
        return codes if isinstance(self, Categorical) else make_series(codes, self._series.index)

    def set_categories(self, new_categories: Any, ordered: Any = None) -> Any:
        return self._wrap(
            _categorized(
                self._series,
                CategoricalDtype(new_categories, self.ordered if ordered is None else ordered),
            )
        )

    reorder_categories = set_categories

    def add_categories(self, new_categories: Any) -> Any:
        return self.set_categories(self.categories.tolist() + listed(new_categories))

    def remove_categories(self, removals: Any) -> Any:
        return self.set_categories(self.categories.drop(removals))

    def remove_unused_categories(self) -> Any:
        return self.set_categories(self.categories[self.categories.isin(self._series)])

    def as_ordered(self) -> Any:
        return self.set_categories(self.categories, True)

    def rename_categories(self, new_categories: Any) -> Any:
        old, new = self.categories.tolist(), new_categories
        new = (
            [new.get(one, one) for one in old]
            if isinstance(new, dict)
            else [new(one) for one in old]
            if callable(new)
            else list(new)
        )
        renamed, series = dict(zip(old, new)), self._series
        return self._wrap(
            make_series(
                [renamed.get(cell, NAN) for cell in series],
                series.index,
                series.name,
                CategoricalDtype(new, self.ordered),
            )
        )


class Categorical(_Accessor, Sequence):
    __module__ = "pandas"

    def __init__(self, values: Any, categories: Any = None, ordered: bool = False) -> None:
        is_given = categories is not None or ordered
        super().__init__(
            _categorized(
                make_series(pd.Series(values)),
                CategoricalDtype(categories, ordered) if is_given else None,
            )
        )
        self.dtype = self._series.dtype

    def _wrap(self, series: pd.Series) -> Any:
        return Categorical(series)

    def __len__(self) -> int:
        return len(self._series)

    def __iter__(self) -> Any:
        return iter(self._series)

    def __getitem__(self, key: Any) -> Any:
        picked = self._series.iloc[key]
        return Categorical(picked) if is_series(picked) else picked

    def tolist(self) -> Any:
        return self._series.tolist()

    def astype(self, dtype: Any) -> Any:
        return self._series.astype(dtype).values

    def value_counts(self) -> Any:
        return self._series.value_counts(sort=False)

    def __repr__(self) -> str:
        return inner.categorical_text(self._series)


def _rounded(edge: Any, precision: Any) -> Any:
    if not math.isfinite(edge) or edge == 0:
        return edge
    return float(
        np.round(
            edge, precision if abs(edge) >= 1 else precision - 1 - math.floor(math.log10(abs(edge)))
        )
    )


def _intervals(edges: Any, right: Any, precision: Any, include_lowest: Any) -> pd.Index:
    shown = edges
    if isinstance(edges[0], float):
        while len({_rounded(edge, precision) for edge in edges}) < len(edges):
            precision += 1
        shown = [_rounded(edge, precision) for edge in edges]
    if include_lowest and right:
        shown = [shown[0] - 10**-precision] + [float(edge) for edge in shown[1:]]
    closed = "right" if right else "left"
    dtype = IntervalDtype("float64" if isinstance(shown[0], float) else "int64", closed)
    return make_index(
        [Interval(low, high, closed) for low, high in zip(shown, shown[1:])], None, dtype
    )


def _binned(
    x: Any,
    edges: Any,
    right: Any,
    labels: Any,
    retbins: Any,
    precision: Any,
    include_lowest: Any,
    duplicates: Any,
) -> Any:
    column, edges = pd.Series(x), np.asarray(edges)
    if len(np.unique(edges)) < len(edges):
        if duplicates == "raise":
            raise ValueError(
                f"Bin edges must be unique: {pd.Index(edges)!r}.\nYou can drop duplicate edges "
                "by setting the 'duplicates' kwarg"
            )
        edges = np.unique(edges)
    codes = np.searchsorted(edges, column.values, "left" if right else "right") - 1
    codes[(column.values == edges[0]) & include_lowest] = 0
    codes[(codes >= len(edges) - 1) | column.isna().values] = -1
    if labels is False:
        result = make_series(
            np.where(codes < 0, NAN, codes) if (codes < 0).any() else codes,
            column.index,
            column.name,
        )
    else:
        kinds = (
            _intervals(edges.tolist(), right, precision, include_lowest)
            if labels is None
            else pd.Index(labels)
        )
        if len(kinds) != len(edges) - 1:
            raise ValueError("Bin labels must be one fewer than the number of bin edges")
        cells = kinds.tolist() + [NAN]
        result = make_series(
            [cells[code] for code in codes.tolist()],
            column.index,
            column.name,
            CategoricalDtype(kinds, True),
        )
    if not is_series(x):
        result = result.values if labels is False else Categorical(result)
    return (result, edges) if retbins else result


class _Inner:
    categorized = _categorized


class _Pandas:
    Categorical = Categorical
    CategoricalDtype = CategoricalDtype
    Interval = Interval

    def cut(
        x: Any,
        bins: Any,
        right: bool = True,
        labels: Any = None,
        retbins: bool = False,
        precision: int = 3,
        include_lowest: bool = False,
        duplicates: str = "raise",
    ) -> Any:
        if isinstance(bins, int):
            low, high = float(pd.Series(x).min()), float(pd.Series(x).max())
            if low == high:
                margin = 0.001 * abs(low) if low else 0.001
                bins = np.linspace(low - margin, high + margin, bins + 1)
            else:
                bins = np.linspace(low, high, bins + 1)
                bins[0 if right else -1] += (high - low) * (-0.001 if right else 0.001)
        elif (np.diff(np.asarray(bins, dtype=float)) < 0).any():
            raise ValueError("bins must increase monotonically.")
        return _binned(x, bins, right, labels, retbins, precision, include_lowest, duplicates)

    def qcut(
        x: Any,
        q: Any,
        labels: Any = None,
        retbins: bool = False,
        precision: int = 3,
        duplicates: str = "raise",
    ) -> Any:
        edges = np.quantile(
            pd.Series(x).dropna().values, np.linspace(0, 1, q + 1) if isinstance(q, int) else q
        )
        return _binned(x, edges, True, labels, retbins, precision, True, duplicates)


class _Series:
    @property
    def cat(self: pd.Series) -> Any:
        if kind_of(self) != "C":
            raise AttributeError("Can only use .cat accessor with a 'category' dtype")
        return _Accessor(self)
