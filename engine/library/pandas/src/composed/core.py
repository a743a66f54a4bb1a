"""What the other files share: kinds of columns, and ways to take a table apart and rebuild it."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    columns_of,
    gaps_of,
    is_gap,
    make_frame,
    make_index,
    make_series,
    store,
    take,
)

NAN = float("nan")
UNSET = object()


class ExtensionDtype(Partial):
    kind = "O"

    def __eq__(self, other: Any) -> Any:
        return other == self.name if isinstance(other, str) else type(other) is type(self)

    def __ne__(self, other: Any) -> Any:
        return not self == other

    def __hash__(self) -> Any:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name


class StringDtype(ExtensionDtype):
    __module__ = "pandas"
    name = "str"
    letter = "T"

    def __eq__(self, other: Any) -> Any:
        return (
            other is str
            or isinstance(other, StringDtype)
            or isinstance(other, str)
            and other in ("str", "string")
        )

    def __hash__(self) -> Any:
        return hash(self.name)

    def __repr__(self) -> str:
        return "<StringDtype(storage='python', na_value=nan)>"


TEXT = StringDtype()


def kind_of(column: pd.Series) -> Any:
    """NumPy's letter, or T for text, C for categories, I for intervals, M for dates, m for "
    "spans."""
    dtype = column.dtype
    return dtype.letter if isinstance(dtype, ExtensionDtype) else dtype.kind


def is_numeric(column: pd.Series) -> bool:
    return kind_of(column) in "fiub"


def is_series(value: Any) -> bool:
    return isinstance(value, pd.Series)


def is_frame(value: Any) -> bool:
    return isinstance(value, pd.DataFrame)


def is_table(value: Any) -> bool:
    return isinstance(value, (pd.Series, pd.DataFrame))


def is_listed(value: Any) -> bool:
    """Whether it holds several values. A tuple may also be one label."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return (
        isinstance(value, (list, set, range, pd.Series, pd.Index, Sequence))
        or type(value).__name__ in _VIEWS
    )


_VIEWS = ("dict_keys", "dict_values", "generator", "map", "zip", "filter")


class Sequence(Partial):
    """An array that a series stands behind."""


def cells_of(values: Any) -> Any:
    return (
        values.tolist() if isinstance(values, (np.ndarray, pd.Series, pd.Index)) else list(values)
    )


def listed(value: Any) -> Any:
    return cells_of(value) if is_listed(value) else [value]


def plain(cell: Any) -> Any:
    return cell.item() if isinstance(cell, (np.generic, np.str_)) else cell


def is_across(axis: Any) -> bool:
    if axis not in (0, 1, "index", "columns", "rows"):
        raise ValueError(f"No axis named {axis} for object type DataFrame")
    return axis in (1, "columns")


def naming(index: Any) -> Any:
    """The `name` for `make_index`."""
    return index.names if index.nlevels > 1 else index.name


def range_index(length: int) -> pd.Index:
    return make_index(range(length))


def deliver(target: Any, result: Any, inplace: bool) -> Any:
    return store(target, result) if inplace else result


def rebuilt(model: Any, columns: Any, index: Any = None) -> Any:
    """A series or a frame like `model`, with other columns."""
    index = model.index if index is None else index
    if is_series(model):
        return make_series(columns[0], index, model.name)
    return make_frame(columns, index, model.columns)


def each_column(table: pd.Series | pd.DataFrame, change: Any) -> pd.Series | pd.DataFrame:
    return rebuilt(table, [change(column) for column in columns_of(table)])


def take_columns(frame: pd.DataFrame, positions: list[int], names: Any = None) -> pd.DataFrame:
    columns = columns_of(frame)
    names = frame.columns[np.array(positions, dtype=int)] if names is None else names
    return make_frame([columns[at] for at in positions], frame.index, names)


def where_true(flags: Any) -> Any:
    return [at for at, flag in enumerate(flags) if flag]


def restored(model: Any, cells: list[Any]) -> Any:
    """A column of `cells`, with the dtype of `model` if that can hold them."""
    kind = kind_of(model)
    if not cells:
        return take(make_series(model), [])
    if kind == "O":
        return make_series(cells, dtype="object")
    if kind == "C":
        known = set(model.dtype.categories)
        for cell in cells:
            if cell not in known and not is_gap(cell):
                raise TypeError(
                    f"Cannot setitem on a Categorical with a new category ({cell}), set the "
                    "categories first"
                )
        return make_series([NAN if is_gap(cell) else cell for cell in cells], dtype=model.dtype)
    if kind in "TMm" and all(gaps_of(cells)):
        return make_series([NAN] * len(cells), dtype="str" if kind == "T" else model.dtype)
    found = make_series(cells)
    own = kind_of(found)
    is_whole = own in "iu" or own == "f" and all(cell % 1 == 0 for cell in cells)
    if kind == "f" and own in "fiu" or kind in "iu" and is_whole:
        narrowed = found.values.astype(model.dtype)
        if kind == "f" or (narrowed == found.values).all():
            return make_series(narrowed)
    return found


def factorize(column: pd.Series, sort: Any) -> Any:
    """The code of each cell, -1 for a gap; and the first position of each code."""
    cells, firsts = column.tolist(), {}
    gaps = gaps_of(cells)
    for at, cell in enumerate(cells):
        if not gaps[at] and cell not in firsts:
            firsts[cell] = at
    distinct = list(firsts)
    if sort and kind_of(column) == "C":
        distinct = [cell for cell in column.dtype.categories if cell in firsts]
    elif sort:
        distinct.sort()
    codes = {cell: code for code, cell in enumerate(distinct)}
    return [codes.get(cell, -1) for cell in cells], [firsts[cell] for cell in distinct]


def index_from(levels: Any, names: Any) -> pd.Index:
    """An index with a level for each of these columns."""
    if len(levels) == 1:
        return make_index(levels[0], names[0])
    return make_index(list(zip(*[level.tolist() for level in levels])), list(names), "object")


def levels_of(index: Any) -> Any:
    """Each level of an index as a series."""
    if index.nlevels == 1:
        return [make_series(index, None, index.name)]
    rows = index.tolist()
    return [
        make_series([row[at] for row in rows], None, name) for at, name in enumerate(index.names)
    ]


def level_number(index: Any, level: Any) -> Any:
    if level in index.names:
        return index.names.index(level)
    if isinstance(level, int) and -index.nlevels <= level < index.nlevels:
        return level % index.nlevels
    raise KeyError(f"Level {level} not found")


def positions_in(index: Any, labels: Any) -> Any:
    """Where each of `labels` is in an index that has no repeats, or -1."""
    places = {label: at for at, label in enumerate(index.tolist())}
    if len(places) < len(index):
        raise ValueError("cannot reindex on an axis with duplicate labels")
    return [places.get(label, -1) for label in labels.tolist()]


def conformed(table: pd.Series | pd.DataFrame, index: Any) -> pd.Series | pd.DataFrame:
    """The rows of `table` under these labels."""
    if table.index.equals(index):
        return rebuilt(table, columns_of(table), index)
    return take(table, positions_in(table.index, index), index)


def column_for(value: Any, index: Any) -> Any:
    """`value` as a column beside `index`."""
    if is_frame(value) and value.shape[1] == 1:
        value = columns_of(value)[0]
    if isinstance(value, dict):
        value = pd.Series(value)
    if is_series(value):
        return conformed(value, index)
    if is_frame(value):
        raise ValueError("Cannot set a DataFrame with multiple columns to the single column")
    if isinstance(value, np.ndarray) and value.ndim > 1:
        if value.shape[1:] != (1,):
            raise ValueError(f"Expected a 1D array, got an array with shape {value.shape}")
        value = value[:, 0]
    if isinstance(value, (np.ndarray, pd.Index, Sequence)) and is_listed(value):
        return make_series(value, index)
    if is_listed(value) or isinstance(value, tuple):
        return make_series(list(value), index)
    return take(make_series([value]), [0] * len(index), index)


def gaps(column: pd.Series) -> Any:
    return gaps_of(column.tolist())


def present(column: pd.Series) -> pd.Series | pd.DataFrame:
    return take(column, [at for at, gap in enumerate(gaps(column)) if not gap])


def rows_of(frame: pd.DataFrame) -> Any:
    """Each row as a series."""
    names, columns = frame.columns, columns_of(frame)
    kinds = {kind_of(column) for column in columns}
    if kinds <= set("fiu") or kinds == {"b"}:
        return [make_series(row, names, label) for label, row in zip(frame.index, frame.values)]
    dtype = "str" if kinds == {"T"} else None if kinds == {"M"} else "object"
    rows = zip(*[column.tolist() for column in columns])
    return [make_series(list(row), names, label, dtype) for label, row in zip(frame.index, rows)]


def numeric_part(frame: pd.DataFrame) -> Any:
    return take_columns(frame, where_true([is_numeric(column) for column in columns_of(frame)]))
