"""Rows, columns and cells, picked by a subscript or an attribute."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    cells_of,
    columns_of,
    inner,
    is_across,
    is_frame,
    is_listed,
    is_numeric,
    is_series,
    kind_of,
    make_series,
    plain,
    rows_of,
    store,
    take,
    take_columns,
    where_true,
)
from pandas._core.inner import find_positions, is_positional, masked_positions


def _cell(column: pd.Series, at: Any) -> Any:
    return column.values[at] if is_numeric(column) else column.tolist()[at]


def _rows(table: pd.Series | pd.DataFrame, key: Any, by_label: bool) -> Any:
    found, labels = find_positions(table.index, key, by_label)
    if isinstance(found, list):
        return take(table, found, labels)
    if is_series(table):
        return _cell(table, found)
    row = rows_of(take(table, [found]))[0]
    if kind_of(row) == "O":
        return make_series(
            [_cell(column, found) for column in columns_of(table)], row.index, row.name, "object"
        )
    return row


def _columns(frame: pd.DataFrame, key: Any, by_label: bool) -> Any:
    found, labels = find_positions(frame.columns, key, by_label, "columns")
    if labels is not None and labels.tolist() == [""]:
        return columns_of(frame)[found[0]].rename(key)
    return (
        take_columns(frame, found, labels) if isinstance(found, list) else columns_of(frame)[found]
    )


def _split(table: pd.Series | pd.DataFrame, key: Any, by_label: bool) -> Any:
    """The keys for the rows and for the columns."""
    if type(key) is not tuple:
        return key(table) if callable(key) else key, slice(None)
    key = tuple(part(table) if callable(part) else part for part in key)
    names_row = (
        by_label
        and table.index.nlevels > 1
        and not any(is_listed(part) or isinstance(part, (slice, tuple)) for part in key)
    )
    if names_row and (is_series(table) or key in table.index):
        return key, slice(None)
    if len(key) != table.ndim:
        raise pd.errors.IndexingError("Too many indexers")
    return key if table.ndim == 2 else (key[0], slice(None))


def _is_whole(key: Any) -> bool:
    return isinstance(key, slice) and (key.start, key.stop, key.step) == (None, None, None)


class _Indexer:
    def __getitem__(self: Any, key: Any) -> Any:
        table, by_label = self._table, self._by_label
        rows, columns = _split(table, key, by_label)
        if not _is_whole(columns):
            table = _columns(table, columns, by_label)
        return table.copy() if _is_whole(rows) else _rows(table, rows, by_label)

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        rows, columns = _split(self._table, key, self._by_label)
        inner.assign_cells(self._table, rows, columns, value, self._by_label)


class _Shared:
    def __getitem__(self: pd.Series | pd.DataFrame, key: Any) -> Any:
        key = key(self) if callable(key) else key
        if isinstance(key, slice):
            return _rows(self, key, not is_positional(key))
        if is_frame(key):
            return self.where(key)
        if type(key) is tuple and any(isinstance(part, slice) for part in key):
            if is_frame(self):
                raise pd.errors.InvalidIndexError(key)
            lacks("a tuple with a slice as the subscript of a series")
        if is_series(self):
            return _rows(self, key, True)
        is_mask = is_listed(key) and len(key) > 0 and isinstance(plain(cells_of(key)[0]), bool)
        if is_mask and not is_series(key) and len(key) != len(self):
            raise ValueError(f"Item wrong length {len(key)} instead of {len(self)}.")
        return (
            _rows(self, key, True)
            if is_mask or masked_positions(self.index, key) is not None
            else _columns(self, key, True)
        )

    def get(self: pd.Series | pd.DataFrame, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def take(self: pd.Series | pd.DataFrame, indices: Any, axis: Any = 0) -> Any:
        return self.iloc[:, indices] if is_across(axis) else self.iloc[indices]

    def xs(self: pd.Series | pd.DataFrame, key: Any, axis: Any = 0, level: Any = None) -> Any:
        if level is None:
            return self[key] if is_across(axis) else self.loc[key]
        labels = self.columns if is_across(axis) else self.index
        found = where_true([label == key for label in labels.get_level_values(level)])
        rest = labels[np.array(found, dtype=int)].droplevel(level)
        return take_columns(self, found, rest) if is_across(axis) else take(self, found, rest)

    def squeeze(self: pd.Series | pd.DataFrame, axis: Any = None) -> Any:
        table = (
            columns_of(self)[0]
            if is_frame(self) and self.shape[1] == 1 and axis not in (0, "index")
            else self
        )
        return table.iloc[0] if len(table) == 1 and axis not in (1, "columns") else table


class _Series:
    def __contains__(self: pd.Series, label: Any) -> bool:
        return label in self.index

    def __getattr__(self: pd.Series, name: Any) -> Any:
        if name in (
            "numpy",
            "_fields",
            "columns",
            "reshape",
            "flatten",
            "ravel",
            "append",
            "lower",
            "upper",
            "split",
            "strip",
            "iterrows",
        ):
            raise AttributeError(f"'Series' object has no attribute '{name}'")
        return (
            self.loc[name]
            if kind_of(self.index) in "TO" and name in self.index
            else lacks(f"`Series.{name}`")
        )

    def pop(self: pd.Series, item: Any) -> Any:
        value = self[item]
        store(self, self.drop(item))
        return value


class _Frame:
    def __contains__(self: pd.DataFrame, name: Any) -> bool:
        return name in self.columns

    def __getattr__(self: pd.DataFrame, name: Any) -> Any:
        if name in (
            "numpy",
            "_fields",
            "name",
            "dtype",
            "reshape",
            "append",
            "tolist",
            "unique",
            "str",
            "ix",
            "as_matrix",
            "sort",
        ):
            if name not in self.columns:
                raise AttributeError(f"'DataFrame' object has no attribute '{name}'")
        return self.loc[:, name] if name in self.columns else lacks(f"`DataFrame.{name}`")

    def pop(self: pd.DataFrame, item: Any) -> Any:
        column = self[item]
        store(self, self.drop(columns=item))
        return column

    def __delitem__(self: pd.DataFrame, item: Any) -> None:
        self.pop(item)

    def filter(
        self: pd.DataFrame, items: Any = None, like: Any = None, regex: Any = None, axis: Any = 1
    ) -> Any:
        import re

        labels = self.columns if is_across(axis) else self.index
        if items is not None:
            kept = [item for item in items if item in labels]
        else:
            kept = [
                label
                for label in labels
                if (like in str(label) if regex is None else re.search(regex, str(label)))
            ]
        return self.loc[:, kept] if is_across(axis) else self.loc[kept]
