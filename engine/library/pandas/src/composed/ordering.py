"""Sorting, ranking, counting and sampling."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    deliver,
    each_column,
    factorize,
    gaps,
    inner,
    is_across,
    is_frame,
    is_listed,
    is_series,
    kind_of,
    level_number,
    levels_of,
    listed,
    make_index,
    make_series,
    numeric_part,
    plain,
    range_index,
    restored,
    take,
    take_columns,
)


def _sorting_order(keys: Any, ascending: Any = True, na_position: str = "last") -> Any:
    directions = listed(ascending) if is_listed(ascending) else [ascending] * len(keys)
    if len(directions) != len(keys):
        raise ValueError(f"Length of ascending ({len(directions)}) != length of by ({len(keys)})")
    order = np.arange(len(keys[0]))
    for key, upwards in list(zip(keys, directions))[::-1]:
        codes = np.array(factorize(key, True)[0], dtype=int)
        ranks = np.where(
            codes < 0,
            len(codes) * (1 if na_position == "last" else -1),
            codes if upwards else -codes,
        )
        order = order[np.argsort(ranks[order], kind="stable")]
    return order.tolist()


def _finish(
    table: pd.Series | pd.DataFrame, order: Any, ignore_index: bool, inplace: bool
) -> pd.Series | pd.DataFrame | None:
    return deliver(
        table, take(table, order, range_index(len(order)) if ignore_index else None), inplace
    )


def _ranks(column: pd.Series, method: Any, ascending: Any, pct: Any) -> Any:
    codes, firsts = factorize(column, True)
    members: list[list[int]] = [[] for _ in firsts]
    for at, code in enumerate(codes):
        if code >= 0:
            members[code].append(at)
    ranks, below = [NAN] * len(codes), 0
    for dense, ties in enumerate(members if ascending else members[::-1]):
        for place, at in enumerate(ties):
            ways = {
                "average": below + (len(ties) + 1) / 2,
                "min": below + 1,
                "max": below + len(ties),
                "first": below + place + 1,
                "dense": dense + 1,
            }
            ranks[at] = ways[method]
        below += len(ties)
    return np.array(ranks, dtype=float) / (
        (len(members) if method == "dense" else below) if pct else 1
    )


def _distinct(column: pd.Series) -> Any:
    """The first position of each value, a missing one too."""
    codes, firsts = factorize(column, False)
    return sorted(firsts + [codes.index(-1)]) if -1 in codes else firsts


def _counted(index: Any, counts: Any, normalize: Any, sort: Any, ascending: Any) -> Any:
    counts = np.array(counts, dtype=int)
    result = (
        make_series(counts / counts.sum(), index, "proportion")
        if normalize
        else make_series(counts, index, "count")
    )
    return take(result, _sorting_order([result], ascending)) if sort else result


class _Pandas:
    def unique(values: Any) -> Any:
        return values.unique() if is_series(values) else np.asarray(pd.Series(values).unique())

    def factorize(values: Any, sort: bool = False) -> Any:
        codes, distinct = pd.Series(values).factorize(sort)
        return codes, distinct if is_series(values) else distinct.values


class _Shared:
    def sort_values(
        self: pd.Series | pd.DataFrame,
        by: Any = None,
        *,
        axis: Any = 0,
        ascending: Any = True,
        inplace: bool = False,
        kind: Any = None,
        na_position: str = "last",
        ignore_index: bool = False,
        key: Any = None,
    ) -> Any:
        if is_across(axis):
            lacks("sorting the columns by values")
        if is_frame(self) and by is None:
            raise TypeError("DataFrame.sort_values() missing 1 required positional argument: 'by'")
        keys = [self] if is_series(self) else [inner.key_column(self, name) for name in listed(by)]
        keys = keys if key is None else [pd.Series(key(one)) for one in keys]
        return _finish(self, _sorting_order(keys, ascending, na_position), ignore_index, inplace)

    def sort_index(
        self: pd.Series | pd.DataFrame,
        *,
        axis: Any = 0,
        level: Any = None,
        ascending: Any = True,
        inplace: bool = False,
        ignore_index: bool = False,
    ) -> Any:
        labels = self.columns if is_across(axis) else self.index
        levels = levels_of(labels)
        if level is not None:
            levels.insert(0, levels.pop(level_number(labels, level)))
        order = _sorting_order(levels, ascending)
        return (
            deliver(self, take_columns(self, order), inplace)
            if is_across(axis)
            else _finish(self, order, ignore_index, inplace)
        )

    def nlargest(self: pd.Series | pd.DataFrame, n: int = 5, columns: Any = None) -> Any:
        return self.sort_values(columns, ascending=False).head(n)

    def nsmallest(self: pd.Series | pd.DataFrame, n: int = 5, columns: Any = None) -> Any:
        return self.sort_values(columns).head(n)

    def rank(
        self: pd.Series | pd.DataFrame,
        *,
        method: str = "average",
        ascending: Any = True,
        pct: bool = False,
    ) -> pd.Series | pd.DataFrame:
        return each_column(self, lambda column: _ranks(column, method, ascending, pct))

    def sample(
        self: pd.Series | pd.DataFrame,
        n: Any = None,
        frac: Any = None,
        replace: bool = False,
        weights: Any = None,
        random_state: Any = None,
        axis: Any = 0,
        ignore_index: bool = False,
    ) -> Any:
        if n is not None and frac is not None:
            raise ValueError("Please enter a value for `frac` OR `n`, not both")
        length = self.shape[int(is_across(axis))]
        count = round(frac * length) if frac is not None else 1 if n is None else n
        if weights is not None:
            weights = np.nan_to_num(
                np.asarray(self[weights] if isinstance(weights, str) else weights, dtype=float)
            )
            weights = weights / weights.sum()
        order = (
            inner.random_source(random_state)
            .choice(length, size=count, replace=replace, p=weights)
            .tolist()
        )
        return (
            take_columns(self, order)
            if is_across(axis)
            else _finish(self, order, ignore_index, False)
        )


class _Inner:
    sorting_order = _sorting_order

    def random_source(seed: Any) -> Any:
        return (
            np.random
            if seed is None
            else np.random.RandomState(seed)
            if isinstance(plain(seed), int)
            else seed
        )

    def key_column(frame: pd.DataFrame, name: Any) -> Any:
        """A column, or else a level of the index."""
        if (
            name is not None
            and name in frame.index.names
            and (is_series(frame) or name not in frame.columns)
        ):
            return make_series(frame.index.get_level_values(name), frame.index, name)
        if is_series(frame):
            raise KeyError(name)
        return frame[name]


class _Series:
    def unique(self: pd.Series) -> Any:
        distinct = take(self, _distinct(self))
        return pd.Categorical(distinct) if kind_of(self) == "C" else distinct.values

    def factorize(self: pd.Series, sort: bool = False) -> Any:
        codes, firsts = factorize(self, sort)
        return np.array(codes, dtype=int), make_index(take(self, firsts))

    def value_counts(
        self: pd.Series,
        normalize: Any = False,
        sort: bool = True,
        ascending: Any = False,
        bins: Any = None,
        dropna: bool = True,
    ) -> Any:
        if bins is not None:
            return (
                pd.cut(self, bins, include_lowest=True)
                .rename(None)
                .value_counts(normalize, sort, ascending)
            )
        counts = {cell: 0 for cell in self.dtype.categories} if kind_of(self) == "C" else {}
        for cell, is_missing in zip(self.tolist(), gaps(self)):
            if not (is_missing and dropna):
                counts[cell] = counts.get(cell, 0) + 1
        return _counted(
            make_index(restored(self, list(counts)), self.name),
            list(counts.values()),
            normalize,
            sort,
            ascending,
        )

    def mode(self: pd.Series, dropna: bool = True) -> Any:
        counts = self.value_counts(dropna=dropna)
        commonest = make_series(counts.index[counts.values == counts.max()], None, self.name)
        return commonest.sort_values(ignore_index=True)

    def argsort(self: pd.Series) -> pd.Series:
        return make_series(np.argsort(self.values), self.index, self.name)

    @property
    def is_unique(self: pd.Series) -> bool:
        return len(_distinct(self)) == len(self)

    @property
    def is_monotonic_increasing(self: pd.Series) -> bool:
        cells = self.tolist()
        return all(a <= b for a, b in zip(cells, cells[1:]))

    @property
    def is_monotonic_decreasing(self: pd.Series) -> bool:
        return self[::-1].is_monotonic_increasing


class _Frame:
    def value_counts(
        self: pd.DataFrame,
        subset: Any = None,
        normalize: Any = False,
        sort: bool = True,
        ascending: Any = False,
        dropna: bool = True,
    ) -> Any:
        sizes = self.groupby(
            list(self.columns) if subset is None else subset, sort=False, dropna=dropna
        ).size()
        return _counted(sizes.index, sizes.tolist(), normalize, sort, ascending)

    def mode(self: pd.DataFrame, *, numeric_only: bool = False, dropna: bool = True) -> Any:
        return (numeric_part(self) if numeric_only else self).apply(
            lambda column: column.mode(dropna)
        )
