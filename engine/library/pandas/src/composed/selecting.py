"""Subscripts in general: labels that repeat, levels, masks, and assignments that enlarge."""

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
    gaps_of,
    inner,
    is_across,
    is_frame,
    is_gap,
    is_listed,
    is_numeric,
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
    rows_of,
    store,
    take,
    take_columns,
    where_true,
)


def _mask(index: Any, key: Any) -> Any:
    """The positions that `key` picks, if it is a mask."""
    if not is_listed(key) or len(key) == 0 and not is_series(key):
        return None
    cells = cells_of(key)
    if not (
        kind_of(key) == "b"
        if is_series(key) and not cells
        else all(isinstance(plain(cell), bool) for cell in cells)
    ):
        if any(isinstance(cell, bool) for cell in cells) and any(gaps_of(cells)):
            raise ValueError("Cannot mask with non-boolean array containing NA / NaN values")
        return None
    if is_series(key) and not key.index.equals(index):
        cells = conformed(key, index).tolist()
        if any(gaps_of(cells)):
            raise pd.errors.IndexingError(
                "Unalignable boolean Series provided as indexer (index of the boolean Series "
                "and of the indexed object do not match)."
            )
    if len(cells) != len(index):
        raise IndexError(f"Boolean index has wrong length: {len(cells)} instead of {len(index)}")
    return where_true(cells)


def _by_position(index: Any, key: Any) -> Any:
    length, mask = len(index), _mask(index, key)
    if mask is not None:
        return mask
    if isinstance(key, slice):
        return list(range(length))[key]
    for at in listed(key):
        if not isinstance(plain(at), int):
            raise TypeError("Cannot index by location index with a non-integer key")
        if not -length <= at < length:
            raise IndexError(
                "positional indexers are out-of-bounds"
                if is_listed(key)
                else "single positional indexer is out-of-bounds"
            )
    return [int(at) % length for at in key] if is_listed(key) else int(key) % length


def _matches(index: Any, labels: Any, key: Any) -> Any:
    """The positions of a label, and whether it names them only in part."""
    if kind_of(index) == "M" and isinstance(key, str):
        return inner.dates_within(labels, key)
    if index.nlevels > 1:
        key = key if type(key) is tuple else (key,)
        return where_true([label[: len(key)] == key for label in labels]), len(key) < index.nlevels
    return where_true(gaps_of(labels) if is_gap(key) else [label == key for label in labels]), False


def _label_range(index: Any, labels: Any, key: Any) -> Any:
    def bound(label: Any, is_end: Any) -> Any:
        found = _matches(index, labels, label)[0]
        if found:
            return found[-1] + 1 if is_end else found[0]
        if not index.is_monotonic_increasing:
            raise KeyError(label)
        return sum(own < label for own in labels)

    if key.step is not None and key.step < 0 and (key.start, key.stop) != (None, None):
        lacks("a slice of labels that runs backwards")
    start = None if key.start is None else bound(key.start, False)
    return list(range(len(labels)))[
        start : None if key.stop is None else bound(key.stop, True) : key.step
    ]


def _locate(index: Any, key: Any, axis: Any = "index") -> Any:
    """One position or a list of them, and their labels if a level has been used up."""
    labels, mask = index.tolist(), _mask(index, key)
    if mask is not None:
        return mask, None
    if isinstance(key, slice):
        return _label_range(index, labels, key), None
    if is_listed(key):
        wanted = cells_of(key)
        places: dict[Any, list[int]] = {}
        for at, label in enumerate(labels):
            places.setdefault(label, []).append(at)
        found = [places.get(label) or _matches(index, labels, label)[0] for label in wanted]
        absent = [label for label, places in zip(wanted, found) if not places]
        if absent and len(absent) == len(wanted):
            raise KeyError(f"None of [{pd.Index(wanted)}] are in the [{axis}]")
        if absent:
            raise KeyError(f"{absent} not in index")
        return [at for places in found for at in places], None
    found, is_partial = _matches(index, labels, plain(key))
    if not found:
        raise KeyError(key)
    if is_partial and index.nlevels > 1:
        return found, index[np.array(found)].droplevel(
            list(range(len(key) if type(key) is tuple else 1))
        )
    return found if is_partial or len(found) > 1 else found[0], None


def _find(index: Any, key: Any, by_label: bool, axis: Any = "index") -> Any:
    return _locate(index, key, axis) if by_label else (_by_position(index, key), None)


def _cell(column: pd.Series, at: Any) -> Any:
    return column.values[at] if is_numeric(column) else column.tolist()[at]


def _rows(table: pd.Series | pd.DataFrame, key: Any, by_label: bool) -> Any:
    found, labels = _find(table.index, key, by_label)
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
    found, labels = _find(frame.columns, key, by_label, "columns")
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


def _assign(target: Any, row_key: Any, column_key: Any, value: Any, by_label: bool) -> None:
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
        and _mask(table.columns, column_key) is None
    ):
        new_names = [name for name in listed(column_key) if name not in table.columns]
        for name in new_names:
            table[name] = NAN
    rows = _find(table.index, row_key, by_label)[0]
    chosen = listed(_find(table.columns, column_key, by_label)[0]) if is_frame(table) else [0]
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
        for at in listed(_locate(names, name)[0]):
            columns[at] = column
    else:
        label = (
            (name,) + ("",) * (names.nlevels - 1)
            if names.nlevels > 1 and type(name) is not tuple
            else name
        )
        names, columns = names.insert(len(names), label), columns + [column]
    return make_frame(columns, frame.index, names)


def _is_positional(key: Any) -> bool:
    return all(
        bound is None or isinstance(plain(bound), int) and type(plain(bound)) is int
        for bound in (key.start, key.stop)
    )


class _Inner:
    locate = _locate


class _Indexer:
    def __getitem__(self: Any, key: Any) -> Any:
        table, by_label = self._table, self._by_label
        rows, columns = _split(table, key, by_label)
        if not _is_whole(columns):
            table = _columns(table, columns, by_label)
        return table.copy() if _is_whole(rows) else _rows(table, rows, by_label)

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        rows, columns = _split(self._table, key, self._by_label)
        _assign(self._table, rows, columns, value, self._by_label)


class _Shared:
    def __getitem__(self: pd.Series | pd.DataFrame, key: Any) -> Any:
        key = key(self) if callable(key) else key
        if isinstance(key, slice):
            return _rows(self, key, not _is_positional(key))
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
            if is_mask or _mask(self.index, key) is not None
            else _columns(self, key, True)
        )

    def __setitem__(self: pd.Series | pd.DataFrame, key: Any, value: Any) -> None:
        if is_frame(key):
            store(self, self.mask(key, value))
        elif isinstance(key, slice):
            _assign(self, key, slice(None), value, not _is_positional(key))
        elif is_series(self) or _mask(self.index, key) is not None:
            _assign(self, key, slice(None), value, True)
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

    def __setattr__(self: pd.DataFrame, name: Any, value: Any) -> None:
        if name in ("columns", "index"):
            store(self, self.set_axis(value, axis=name))
        else:
            self[name] = value

    def pop(self: pd.DataFrame, item: Any) -> Any:
        column = self[item]
        store(self, self.drop(columns=item))
        return column

    def __delitem__(self: pd.DataFrame, item: Any) -> None:
        self.pop(item)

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
