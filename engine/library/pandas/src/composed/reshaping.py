"""Turning rows into columns and back, and indicator columns."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    columns_of,
    factorize,
    index_from,
    inner,
    is_across,
    is_frame,
    is_listed,
    is_series,
    kind_of,
    level_number,
    levels_of,
    listed,
    make_frame,
    positions_in,
    range_index,
    restored,
    rows_of,
    take,
)


def _distinct(levels: Any) -> Any:
    """The sorted index of the distinct rows of these columns, and the place of each row in it."""
    names = [level.name for level in levels]
    whole = index_from(levels, names)
    distinct = whole[np.array(inner.sorting_order(levels), dtype=int)].unique()
    return distinct, positions_in(distinct, whole)


def _unstack(table: pd.Series | pd.DataFrame, level: Any, fill_value: Any) -> Any:
    levels, moved = (
        levels_of(table.index),
        [level_number(table.index, one) for one in listed(level)],
    )
    if len(levels) == 1:
        if is_series(table):
            raise ValueError(
                f"index must be a MultiIndex to unstack, {type(table.index)} was passed"
            )
        return table.T.stack()
    index, rows = _distinct([one for at, one in enumerate(levels) if at not in moved])
    names, columns = _distinct([levels[at] for at in moved])
    places = [[-1] * len(index) for _ in names]
    for at, (row, column) in enumerate(zip(rows, columns)):
        if places[column][row] >= 0:
            raise ValueError("Index contains duplicate entries, cannot reshape")
        places[column][row] = at

    def spread(column: pd.Series) -> pd.DataFrame:
        # One block holds them all, so a gap anywhere changes every dtype.
        flat = [at for part in places for at in part]
        if fill_value is not None and -1 in flat:
            column, flat = (
                restored(column, column.tolist() + [fill_value]),
                [len(column) if at < 0 else at for at in flat],
            )
        block = take(column, flat, range_index(len(flat)))
        return make_frame(
            [block.iloc[at * len(index) : (at + 1) * len(index)] for at in range(len(names))],
            index,
            names,
        )

    if is_series(table):
        return spread(table)
    return pd.concat([spread(column) for column in columns_of(table)], axis=1, keys=table.columns)


def _with_margins(
    table: pd.Series | pd.DataFrame, data: Any, rows: Any, columns: Any, summarise: Any, name: Any
) -> Any:
    if len(rows) != 1 or len(columns) > 1 or table.columns.nlevels > 1:
        lacks("margins of a table with several levels")
    table = table.set_axis(pd.Index(table.index.tolist(), name=table.index.name))
    if columns:
        table = table.set_axis(pd.Index(table.columns.tolist(), name=table.columns.name), axis=1)
        table[name] = summarise(data.groupby(rows)).tolist()
        last = summarise(data.groupby(columns)).tolist() + [summarise(data)]
    else:
        last = summarise(data).tolist()
    table.loc[name] = last
    return table


def pivot_table(
    data: Any,
    values: Any = None,
    index: Any = None,
    columns: Any = None,
    aggfunc: Any = "mean",
    fill_value: Any = None,
    margins: bool = False,
    *,
    margins_name: str = "All",
    observed: bool = True,
) -> Any:
    if isinstance(aggfunc, list):
        parts = {
            inner.name_of(one): pivot_table(data, values, index, columns, one, fill_value, margins)
            for one in aggfunc
        }
        return pd.concat(parts, axis=1)
    rows, across = [
        [] if keys is None else keys if isinstance(keys, list) else [keys]
        for keys in (index, columns)
    ]
    if values is None:
        values = (
            list(aggfunc)
            if isinstance(aggfunc, dict)
            else [name for name in data.columns if name not in rows + across]
        )
    chosen = (
        values
        if across and rows and not is_listed(values) and not isinstance(aggfunc, dict)
        else sorted(listed(values))
    )
    table = data.groupby(rows + across, observed=observed)[chosen].agg(aggfunc).dropna(how="all")
    if across:
        table = (
            table.unstack(list(range(len(rows), len(rows + across))), fill_value)
            if rows
            else table.T
        )
    if fill_value is not None:
        table = table.fillna(fill_value)
    if margins:
        table = _with_margins(
            table,
            data.dropna(subset=listed(chosen)),
            rows,
            across,
            lambda part: part[chosen].agg(aggfunc),
            margins_name,
        )
    return table


def melt(
    frame: pd.DataFrame,
    id_vars: Any = None,
    value_vars: Any = None,
    var_name: Any = None,
    value_name: str = "value",
) -> Any:
    kept = [] if id_vars is None else listed(id_vars)
    melted = (
        [name for name in frame.columns if name not in kept]
        if value_vars is None
        else listed(value_vars)
    )
    result = take(
        frame[kept], list(range(len(frame))) * len(melted), range_index(len(frame) * len(melted))
    )
    result[var_name or frame.columns.name or "variable"] = [
        name for name in melted for _ in range(len(frame))
    ]
    result[value_name] = inner.stacked([frame[name] for name in melted])
    return result


def pivot(data: Any, *, columns: Any, index: Any = None, values: Any = None) -> Any:
    table = (
        data.set_index(listed(columns), append=True)
        if index is None
        else data.set_index(listed(index) + listed(columns))
    )
    return (table if values is None else table[values]).unstack(listed(columns))


def _indicators(
    column: pd.Series, prefix: Any, separator: Any, dummy_na: Any, drop_first: Any, dtype: Any
) -> pd.DataFrame:
    kinds = (
        column.dtype.categories
        if kind_of(column) == "C"
        else take(column, factorize(column, True)[1])
    ).tolist()
    codes = np.array(positions_in(pd.Index(kinds), column), dtype=int)
    pairs = (list(enumerate(kinds)) + ([(-1, NAN)] if dummy_na else []))[int(drop_first) :]
    names = [kind if prefix is None else f"{prefix}{separator}{kind}" for _, kind in pairs]
    return make_frame(
        [(codes == code).astype(dtype or bool) for code, _ in pairs], column.index, names
    )


class _Pandas:
    pivot_table = pivot_table
    pivot = pivot
    melt = melt

    def get_dummies(
        data: Any,
        prefix: Any = None,
        prefix_sep: str = "_",
        dummy_na: bool = False,
        columns: Any = None,
        *,
        drop_first: bool = False,
        dtype: Any = None,
    ) -> Any:
        if not is_frame(data):
            return _indicators(pd.Series(data), prefix, prefix_sep, dummy_na, drop_first, dtype)
        if columns is not None and not is_listed(columns):
            raise TypeError("Input must be a list-like for parameter `columns`")
        encoded = data.select_dtypes(["object", "category"]) if columns is None else data[columns]
        parts = [data.drop(columns=encoded.columns)]
        for at, column in enumerate(columns_of(encoded)):
            own = (
                column.name
                if prefix is None
                else prefix
                if isinstance(prefix, str)
                else prefix[column.name if isinstance(prefix, dict) else at]
            )
            parts.append(_indicators(column, own, prefix_sep, dummy_na, drop_first, dtype))
        return pd.concat(parts, axis=1)

    def crosstab(
        index: Any,
        columns: Any,
        values: Any = None,
        rownames: Any = None,
        colnames: Any = None,
        aggfunc: Any = None,
        margins: bool = False,
        margins_name: str = "All",
        *,
        normalize: Any = False,
    ) -> Any:
        def keys(given: Any, names: Any, stem: Any) -> Any:
            given = given if isinstance(given, list) and is_listed(given[0]) else [given]
            own = [
                one.name if is_series(one) and one.name is not None else f"{stem}_{at}"
                for at, one in enumerate(given)
            ]
            return dict(zip(names or own, given))

        rows, across = keys(index, rownames, "row"), keys(columns, colnames, "col")
        data = pd.DataFrame({**rows, **across, "": 0 if values is None else values})
        summary, fill = ("count", 0) if values is None else (aggfunc, None)
        table = pivot_table(
            data, "", list(rows), list(across), summary, fill, margins, margins_name=margins_name
        )
        if normalize is False:
            return table
        if margins:
            lacks("`crosstab` with both `margins` and `normalize`")
        if normalize is True or normalize == "all":
            return table / table.values.sum()
        return table / table.sum() if is_across(normalize) else table.div(table.sum(axis=1), axis=0)


class _Shared:
    def unstack(self: pd.Series | pd.DataFrame, level: Any = -1, fill_value: Any = None) -> Any:
        return _unstack(self, level, fill_value)

    def transpose(self: pd.Series | pd.DataFrame) -> Any:
        return self if is_series(self) else make_frame(rows_of(self), self.columns, self.index)

    T = property(transpose)


class _Frame:
    pivot_table = pivot_table
    pivot = pivot
    melt = melt

    def stack(self: pd.DataFrame) -> pd.Series:
        frame: pd.DataFrame = self
        if frame.columns.nlevels > 1:
            lacks("`stack` of columns with several levels")
        return pd.concat(rows_of(frame), keys=frame.index).rename(None)
