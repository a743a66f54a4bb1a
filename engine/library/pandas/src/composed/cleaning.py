"""Missing values, replacements and repeats."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    UNSET,
    cells_of,
    column_for,
    columns_of,
    conformed,
    deliver,
    each_column,
    gaps,
    is_across,
    is_frame,
    is_gap,
    is_listed,
    is_numeric,
    is_series,
    is_table,
    kind_of,
    listed,
    make_series,
    plain,
    rebuilt,
    restored,
    take,
    take_columns,
    where_true,
)


def _for_column(table: pd.Series | pd.DataFrame, column: pd.Series, given: Any) -> Any:
    """What a mapping of column names holds for a column, or else `given` itself."""
    is_mapping = is_frame(table) and (isinstance(given, dict) or is_table(given))
    return given.get(column.name, UNSET) if is_mapping else given


def _replaced_where(column: pd.Series, flags: Any, other: Any) -> Any:
    if other is UNSET or not any(flags):
        return column
    others = column_for(other, column.index).tolist()
    cells = [new if flag else old for old, new, flag in zip(column.tolist(), others, flags)]
    return restored(column, cells)


def _carried(column: pd.Series, step: Any, limit: Any) -> pd.Series | pd.DataFrame:
    positions, last, run = list(range(len(column))), -1, 0
    missing = gaps(column)
    for at in positions[::step]:
        last, run = (last, run + 1) if missing[at] else (at, 0)
        positions[at] = last if last >= 0 and (limit is None or run <= limit) else at
    return take(column, positions)


def _substituted(column: pd.Series, pairs: Any, regex: Any) -> Any:
    import re

    def substitute(cell: Any) -> Any:
        for old, new in pairs:
            if regex and isinstance(cell, str) and isinstance(old, str):
                if isinstance(new, str):
                    cell = re.sub(old, new, cell)
                elif re.search(old, cell):
                    return new
            elif (
                is_gap(cell)
                if is_gap(old)
                else cell == old and isinstance(cell, bool) == isinstance(old, bool)
            ):
                return new
        return cell

    cells = [substitute(cell) for cell in column.tolist()]
    if kind_of(column) == "T" and not all(isinstance(cell, str) or is_gap(cell) for cell in cells):
        return make_series(cells, dtype="object")
    return restored(column, cells)


def _pairs(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        return list(old.items())
    if new is UNSET:
        raise ValueError(
            "Series.replace must specify either 'value', a dict-like 'to_replace', or dict-like "
            "'regex'."
        )
    olds = listed(old)
    if is_listed(new) and len(new) != len(olds):
        raise ValueError(
            f"Replacement lists must match in length. Expecting {len(olds)} got {len(new)} "
        )
    return list(zip(olds, new if is_listed(new) else [new] * len(olds)))


def _flags_for(table: pd.Series | pd.DataFrame, condition: Any) -> Any:
    condition = condition(table) if callable(condition) else condition
    if not is_table(condition):
        condition = type(table)(
            condition, table.index, *([table.columns] if is_frame(table) else [])
        )
    parts = columns_of(conformed(condition, table.index))
    if is_frame(table):
        parts = (
            columns_of(condition.reindex(index=table.index, columns=table.columns))
            if is_frame(condition)
            else parts * table.shape[1]
        )
    return [[cell is True for cell in part.tolist()] for part in parts]


def _choose(
    table: pd.Series | pd.DataFrame, condition: Any, other: Any, replaces_if: Any, inplace: bool
) -> pd.Series | pd.DataFrame | None:
    other = other(table) if callable(other) else other
    if is_frame(table) and not is_frame(other) and is_listed(other):
        lacks("this replacement in `where` or `mask`")
    pairs = zip(columns_of(table), _flags_for(table, condition))
    columns = [
        _replaced_where(
            column, [flag == replaces_if for flag in flags], _for_column(table, column, other)
        )
        for column, flags in pairs
    ]
    return deliver(table, rebuilt(table, columns), inplace)


def _missing(value: Any) -> Any:
    if is_table(value) or isinstance(value, pd.Index):
        return value.isna()
    if is_listed(value):
        return np.array([_missing(cell) for cell in cells_of(value)], dtype=bool)
    return is_gap(value)


class _Pandas:
    isna = _missing
    isnull = isna

    def notna(obj: Any) -> Any:
        missing = _missing(obj)
        return not missing if isinstance(missing, bool) else ~missing

    notnull = notna


class _Shared:
    def isna(self: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
        return each_column(self, lambda column: np.array(gaps(column), dtype=bool))

    def notna(self: pd.Series | pd.DataFrame) -> Any:
        return ~self.isna()

    def fillna(
        self: pd.Series | pd.DataFrame, value: Any, *, inplace: bool = False
    ) -> pd.Series | pd.DataFrame | None:
        def filled(column: pd.Series) -> Any:
            fill, missing = _for_column(self, column, value), gaps(column)
            if (
                kind_of(column) == "T"
                and any(missing)
                and isinstance(fill, (int, float))
                and not is_gap(fill)
            ):
                column = column.astype(object)
            return _replaced_where(column, missing, fill)

        return deliver(self, each_column(self, filled), inplace)

    def ffill(
        self: pd.Series | pd.DataFrame, *, inplace: bool = False, limit: Any = None
    ) -> pd.Series | pd.DataFrame | None:
        return deliver(self, each_column(self, lambda column: _carried(column, 1, limit)), inplace)

    def bfill(
        self: pd.Series | pd.DataFrame, *, inplace: bool = False, limit: Any = None
    ) -> pd.Series | pd.DataFrame | None:
        return deliver(self, each_column(self, lambda column: _carried(column, -1, limit)), inplace)

    def interpolate(
        self: pd.Series | pd.DataFrame,
        method: str = "linear",
        *,
        inplace: bool = False,
        limit_direction: str = "forward",
    ) -> pd.Series | pd.DataFrame | None:
        def bridged(column: pd.Series) -> Any:
            known = np.flatnonzero(column.notna().values)
            if not is_numeric(column) and kind_of(column) != "M":
                raise TypeError(f"Cannot interpolate with {column.dtype} dtype")
            if kind_of(column) != "f" or len(known) == 0:
                return column
            left, right = (
                NAN if limit_direction == "forward" else None,
                NAN if limit_direction == "backward" else None,
            )
            return np.interp(
                np.arange(len(column)), known, column.values[known], left, right
            ).astype(column.dtype)

        if method != "linear":
            lacks(f"`method={method!r}` of `interpolate`")
        return deliver(self, each_column(self, bridged), inplace)

    def dropna(
        self: pd.Series | pd.DataFrame,
        *,
        axis: Any = 0,
        how: str = "any",
        thresh: Any = None,
        subset: Any = None,
        inplace: bool = False,
        ignore_index: bool = False,
    ) -> pd.Series | pd.DataFrame | None:
        looked_at = (
            self
            if subset is None
            else self.loc[listed(subset)]
            if is_across(axis)
            else self[listed(subset)]
        )
        flags = [gaps(column) for column in columns_of(looked_at)]
        lines = flags if is_across(axis) else zip(*flags)
        kept = where_true(
            [
                len(line) - sum(line)
                >= (thresh if thresh is not None else len(line) if how == "any" else 1)
                for line in lines
            ]
        )
        result = take_columns(self, kept) if is_across(axis) else take(self, kept)
        return deliver(self, result.reset_index(drop=True) if ignore_index else result, inplace)

    def replace(
        self: pd.Series | pd.DataFrame,
        to_replace: Any = None,
        value: Any = UNSET,
        *,
        inplace: bool = False,
        regex: Any = False,
    ) -> pd.Series | pd.DataFrame | None:
        def replaced(column: pd.Series) -> Any:
            old, new = to_replace, _for_column(self, column, value)
            if (
                is_frame(self)
                and isinstance(old, dict)
                and (value is not UNSET or any(isinstance(one, dict) for one in old.values()))
            ):
                old = old.get(column.name, UNSET)
            is_left = old is UNSET or new is UNSET and value is not UNSET
            return column if is_left else _substituted(column, _pairs(old, new), regex)

        if not isinstance(regex, bool):
            to_replace, regex = regex, True
        return deliver(self, each_column(self, replaced), inplace)

    def where(
        self: pd.Series | pd.DataFrame, cond: Any, other: Any = NAN, *, inplace: bool = False
    ) -> Any:
        return _choose(self, cond, other, False, inplace)

    def mask(
        self: pd.Series | pd.DataFrame, cond: Any, other: Any = NAN, *, inplace: bool = False
    ) -> Any:
        return _choose(self, cond, other, True, inplace)

    def clip(
        self: pd.Series | pd.DataFrame,
        lower: Any = None,
        upper: Any = None,
        *,
        axis: Any = None,
        inplace: bool = False,
    ) -> pd.Series | pd.DataFrame | None:
        def clipped(column: pd.Series) -> Any:
            low, high = [
                _for_column(self, column, bound) if axis in (1, "columns") else bound
                for bound in (lower, upper)
            ]
            column = column if low is None else column.mask(column < low, low)
            return column if high is None else column.mask(column > high, high)

        return deliver(self, each_column(self, clipped), inplace)

    def combine_first(self: pd.Series | pd.DataFrame, other: Any) -> Any:
        own, theirs = self.align(other)
        return own.fillna(theirs)

    def isin(self: pd.Series | pd.DataFrame, values: Any) -> Any:
        def flags(column: pd.Series) -> np.ndarray:
            wanted = (
                values.get(column.name, [])
                if isinstance(values, dict) and is_frame(self)
                else values
            )
            wanted = {NAN if is_gap(cell) else plain(cell) for cell in wanted}
            return np.array([cell in wanted for cell in column.tolist()], dtype=bool)

        if isinstance(values, (str, int, float)):
            raise TypeError(
                "only list-like objects are allowed to be passed to isin(), you passed a "
                f"`{type(values).__name__}`"
            )
        return (
            lacks("`DataFrame.isin` of a pandas object")
            if is_frame(self) and is_table(values)
            else each_column(self, flags)
        )

    def duplicated(
        self: pd.Series | pd.DataFrame, subset: Any = None, keep: Any = "first"
    ) -> pd.Series:
        rows = list(
            zip(
                *[
                    column.tolist()
                    for column in columns_of(self if subset is None else self[listed(subset)])
                ]
            )
        )
        places: dict[Any, list[int]] = {}
        for at, row in enumerate(rows):
            places.setdefault(row, []).append(at)
        flags = [
            len(places[row]) > 1
            if keep is False
            else at != places[row][0 if keep == "first" else -1]
            for at, row in enumerate(rows)
        ]
        return make_series(
            np.array(flags, dtype=bool), self.index, self.name if is_series(self) else None
        )

    def drop_duplicates(
        self: pd.Series | pd.DataFrame,
        subset: Any = None,
        *,
        keep: Any = "first",
        inplace: bool = False,
        ignore_index: bool = False,
    ) -> pd.Series | pd.DataFrame | None:
        result = take(self, where_true(~self.duplicated(subset, keep)))
        return deliver(self, result.reset_index(drop=True) if ignore_index else result, inplace)


class _Series:
    @property
    def hasnans(self: pd.Series) -> Any:
        return any(gaps(self))
