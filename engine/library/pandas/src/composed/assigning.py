"""Assignments to cells and columns, including those that enlarge a table."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    cells_of,
    column_for,
    columns_of,
    conformed,
    inner,
    is_frame,
    is_gap,
    is_listed,
    is_series,
    kind_of,
    listed,
    make_frame,
    make_index,
    make_series,
    plain,
    range_index,
    rebuilt,
    restored,
    store,
    take,
    take_columns,
)
from pandas._core.inner import find_positions, is_positional, locate, masked_positions


def _written(column: pd.Series, positions: list[int], values: Any, may_widen: Any) -> Any:
    cells = column.tolist()
    for at, value in zip(positions, values):
        cells[at] = plain(value)
    result = restored(column, cells)
    is_gapped_integer = kind_of(column) in "iu" and all(
        is_gap(value) or isinstance(plain(value), int) for value in values
    )
    if positions and result.dtype != column.dtype and not may_widen and not is_gapped_integer:
        shown = values[0] if len(set(values)) == 1 else np.array(values)
        advice = (
            ". Value should be a string or missing value, got '"
            + type(shown).__name__
            + "' instead."
            if kind_of(column) == "T"
            else ""
        )
        raise TypeError(f"Invalid value '{shown}' for dtype '{column.dtype}'{advice}")
    return result


def _spread(
    value: Any,
    table: pd.Series | pd.DataFrame,
    rows: Any,
    columns: Any,
    one_row: Any,
    by_label: bool,
) -> Any:
    """What each of the chosen columns gets in the chosen rows."""
    labels = table.index[np.array(rows, dtype=int)]
    names = [table.columns[at] for at in columns] if is_frame(table) else [None]
    if isinstance(value, dict) and one_row and is_frame(table):
        value = pd.Series(value)
    if is_frame(value) and by_label:
        value = value.reindex(index=labels, columns=names)
    if is_series(value) and by_label:
        value = conformed(value, pd.Index(names) if one_row and is_frame(table) else labels)
    if is_frame(value):
        return [column.tolist() for column in columns_of(value)]
    if not is_listed(value) and not (isinstance(value, tuple) and len(columns) > 1):
        return [[value] * len(rows)] * len(columns)
    cells = cells_of(value)
    if cells and is_listed(cells[0]) and len(cells) == len(rows) and len(cells[0]) == len(columns):
        return [list(part) for part in zip(*cells)]
    if len(columns) == 1 and len(cells) == len(rows):
        return [cells]
    if len(cells) == len(columns):
        return [[cell] * len(rows) for cell in cells]
    raise ValueError("Must have equal len keys and value when setting with an iterable")


def _assign_cells(target: Any, row_key: Any, column_key: Any, value: Any, by_label: bool) -> None:
    table, is_new_row, new_names = target.copy(), False, []
    if (
        by_label
        and not is_listed(row_key)
        and not isinstance(row_key, slice)
        and row_key not in table.index
    ):
        is_new_row = True
        labels = table.index.insert(len(table), row_key)
        if labels.tolist() == list(range(len(labels))):
            labels = make_index(range(len(labels)), labels.name)
        table = take(table, list(range(len(table))) + [-1], labels)
    if (
        by_label
        and is_frame(table)
        and not isinstance(column_key, slice)
        and masked_positions(table.columns, column_key) is None
    ):
        new_names = [name for name in listed(column_key) if name not in table.columns]
        for name in new_names:
            table[name] = NAN
    rows = find_positions(table.index, row_key, by_label)[0]
    chosen = (
        listed(find_positions(table.columns, column_key, by_label)[0]) if is_frame(table) else [0]
    )
    columns = columns_of(table)
    for at, values in zip(
        chosen, _spread(value, table, listed(rows), chosen, isinstance(rows, int), by_label)
    ):
        is_new = is_frame(table) and columns[at].name in new_names
        if is_new_row and not is_new:
            old = columns_of(target)[at]
            columns[at] = inner.stacked([old, make_series(values)]) if len(old) else values
        elif is_new and len(values) == len(table):
            columns[at] = values
        else:
            columns[at] = _written(columns[at], listed(rows), values, is_new)
    store(target, rebuilt(table, columns))


def _set_column(frame: pd.DataFrame, name: Any, value: Any) -> pd.DataFrame:
    if len(frame.index) == 0 and (is_listed(value) or isinstance(value, tuple)) and len(value):
        frame = take(
            frame, [-1] * len(value), value.index if is_series(value) else range_index(len(value))
        )
    names, columns = frame.columns, columns_of(frame)
    if is_frame(value) and value.shape[1] > 1:
        raise ValueError(
            f"Cannot set a DataFrame with multiple columns to the single column {name}"
        )
    column = column_for(value, frame.index)
    if name in names:
        for at in listed(locate(names, name)[0]):
            columns[at] = column
    else:
        label = (
            (name,) + ("",) * (names.nlevels - 1)
            if names.nlevels > 1 and type(name) is not tuple
            else name
        )
        names, columns = names.insert(len(names), label), columns + [column]
    return make_frame(columns, frame.index, names)


class _Inner:
    assign_cells = _assign_cells


class _Shared:
    def __setitem__(self: pd.Series | pd.DataFrame, key: Any, value: Any) -> None:
        if is_frame(key):
            store(self, self.mask(key, value))
        elif isinstance(key, slice):
            _assign_cells(self, key, slice(None), value, not is_positional(key))
        elif is_series(self) or masked_positions(self.index, key) is not None:
            _assign_cells(self, key, slice(None), value, True)
        elif not is_listed(key):
            store(self, _set_column(self, key, value))
        else:
            if is_listed(value):
                value = np.asarray(value) if is_listed(cells_of(value)[0]) else list(value)
            parts = (
                columns_of(value)
                if is_frame(value)
                else list(value.T)
                if isinstance(value, np.ndarray)
                else value
            )
            parts = parts if isinstance(parts, list) else [parts] * len(key)
            if len(parts) != len(key):
                raise ValueError("Columns must be same length as key")
            for name, part in zip(key, parts):
                store(self, _set_column(self, name, part))


class _Frame:
    def __setattr__(self: pd.DataFrame, name: Any, value: Any) -> None:
        if name in ("columns", "index"):
            store(self, self.set_axis(value, axis=name))
        else:
            self[name] = value

    def insert(self: pd.DataFrame, loc: Any, column: Any, value: Any) -> None:
        if column in self.columns:
            raise ValueError(f"cannot insert {column}, already exists")
        wider, order = _set_column(self, column, value), list(range(self.shape[1]))
        order.insert(loc, self.shape[1])
        store(self, take_columns(wider, order))

    def assign(self: pd.DataFrame, **columns: Any) -> Any:
        frame = self.copy()
        for name, value in columns.items():
            frame[name] = value(frame) if callable(value) else value
        return frame
