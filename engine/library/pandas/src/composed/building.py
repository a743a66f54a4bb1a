"""Frames and series from data of any kind, and casts."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    TEXT,
    ExtensionDtype,
    column_for,
    columns_of,
    each_column,
    gaps_of,
    inner,
    is_frame,
    is_gap,
    is_listed,
    is_numeric,
    is_series,
    kind_of,
    listed,
    make_frame,
    make_series,
    range_index,
    store,
    take_columns,
    where_true,
)


def _as_index(labels: Any) -> Any:
    return labels if labels is None or isinstance(labels, pd.Index) else pd.Index(labels)


def _implied_index(values: Any) -> Any:
    values = [pd.Series(value) if isinstance(value, dict) else value for value in values]
    labelled = [value.index for value in values if is_series(value)]
    lengths = {
        len(value)
        for value in values
        if not is_series(value) and (is_listed(value) or isinstance(value, tuple))
    }
    if len(lengths) > 1:
        raise ValueError("All arrays must be of the same length")
    if labelled:
        return labelled
    if values and not lengths:
        raise ValueError("If using all scalar values, you must pass an index")
    return [range_index(lengths.pop() if lengths else 0)]


def _from_columns(data: Any, index: Any, names: Any) -> pd.DataFrame:
    names = (
        pd.Index(list(data))
        if names is None and data
        else range_index(0)
        if names is None
        else names
    )
    given = [data[name] for name in names if name in data]
    for value in given:
        if isinstance(value, np.ndarray) and value.ndim > 1:
            raise ValueError("Per-column arrays must each be 1-dimensional")
    if index is None:
        index = inner.union_of(_implied_index(given), sort=any(is_series(value) for value in given))
    blank = make_series([NAN] * len(index), dtype="object")
    return make_frame(
        [column_for(data[name], index) if name in data else blank for name in names], index, names
    )


def _from_rows(rows: Any, index: Any, names: Any) -> Any:
    first = rows[0]
    if is_series(first) and index is None and all(row.name is not None for row in rows):
        index = pd.Index([row.name for row in rows])
    if isinstance(first, dict) or is_series(first):
        rows = [row.to_dict() if is_series(row) else row for row in rows]
        if names is None:
            names = pd.Index(list({name: None for row in rows for name in row}))
        return make_frame([[row.get(name, NAN) for row in rows] for name in names], index, names)
    if names is None and isinstance(first, tuple) and hasattr(first, "_fields"):
        names = pd.Index(list(first._fields))
    if isinstance(first, (list, tuple, range)) or isinstance(first, np.ndarray) and first.ndim == 1:
        rows = [list(row) for row in rows]
    elif isinstance(first, np.ndarray) or type(first).__name__.endswith("Tensor"):
        return _from_matrix(np.array(rows), index, names)
    else:
        return _from_matrix(make_series(rows), index, names)
    width = max(len(row) for row in rows)
    if names is not None and len(names) != width:
        raise ValueError(f"{len(names)} columns passed, passed data had {width} columns")
    return make_frame(
        [[row[at] if at < len(row) else None for row in rows] for at in range(width)], index, names
    )


def _from_matrix(matrix: Any, index: Any, names: Any) -> pd.DataFrame:
    if matrix.ndim > 2:
        raise ValueError(f"Must pass 2-d input. shape={matrix.shape}")
    columns = [matrix] if matrix.ndim == 1 else [matrix[:, at] for at in range(matrix.shape[1])]
    passed = (len(matrix), len(columns))
    implied = (len(matrix if index is None else index), len(columns if names is None else names))
    if passed != implied:
        raise ValueError(f"Shape of passed values is {passed}, indices imply {implied}")
    return make_frame(columns, index, names)


def _frame(data: Any, index: Any, names: Any) -> Any:
    if is_series(data):
        data = {0 if data.name is None else data.name: data}
    if is_frame(data):
        return data.reindex(index=index, columns=names)
    if data is None or isinstance(data, dict):
        return _from_columns(data or {}, index, names)
    if isinstance(data, (int, float, str)):
        if index is None or names is None:
            raise ValueError("DataFrame constructor not properly called!")
        return make_frame([[data] * len(index) for _ in names], index, names)
    if isinstance(data, np.ndarray) or hasattr(data, "__array__"):
        return _from_matrix(np.asarray(data), index, names)
    rows = list(data)
    return _from_rows(rows, index, names) if rows else _from_columns({}, index, names)


def _is_one_of(dtype: Any, *options: Any) -> bool:
    return any(dtype is option or isinstance(dtype, str) and dtype == option for option in options)


def _cast(column: pd.Series, dtype: Any) -> Any:
    cells, kind = column.tolist(), kind_of(column)
    if _is_one_of(dtype, "category") or isinstance(dtype, ExtensionDtype) and dtype.letter == "C":
        return inner.categorized(column, None if isinstance(dtype, str) else dtype)
    if _is_one_of(dtype, str, "str", TEXT):
        shown = (
            inner.date_texts(cells)
            if kind in "Mm"
            else [str(cell) for cell in (column.values if kind == "f" else cells)]
        )
        return make_series(
            [NAN if gap else text for gap, text in zip(gaps_of(cells), shown)], dtype="str"
        )
    if isinstance(dtype, str) and dtype.startswith("datetime64[us"):
        return pd.to_datetime(column)
    if (
        isinstance(dtype, ExtensionDtype)
        or isinstance(dtype, str)
        and (dtype[:2] in ("In", "Fl", "UI") or dtype in ("string", "boolean"))
    ):
        lacks(f"the pandas dtype `{dtype}`")
    dtype = np.dtype(dtype)
    if dtype.kind == "O":
        return make_series(cells, dtype="object")
    if kind in "Mm":
        cells = [NAN if is_gap(cell) else cell.microseconds_in_all() for cell in cells]
    if dtype.kind == "b":
        return np.array([bool(cell) for cell in cells], dtype=bool)
    if dtype.kind == "f":
        return np.array([NAN if cell is None else float(cell) for cell in cells], dtype=dtype)
    if kind == "f" and not np.isfinite(column.values).all():
        raise pd.errors.IntCastingNaNError(
            "Cannot convert non-finite values (NA or inf) to integer.Replace or remove "
            "non-finite values or cast to an "
            "integer typethat supports these values (e.g. 'Int64')"
        )
    return np.array([int(cell) for cell in cells], dtype=np.int64).astype(dtype)


class _Frame:
    def __init__(
        self: pd.DataFrame,
        data: Any = None,
        index: Any = None,
        columns: Any = None,
        dtype: Any = None,
        copy: Any = None,
    ) -> None:
        frame = _frame(data, _as_index(index), _as_index(columns))
        store(self, frame if dtype is None else frame.astype(dtype))

    @staticmethod
    def from_dict(
        data: Any, orient: str = "columns", dtype: Any = None, columns: Any = None
    ) -> Any:
        if orient == "index":
            return pd.DataFrame(list(data.values()), list(data), columns, dtype)
        return (
            pd.DataFrame(data, dtype=dtype)
            if orient == "columns"
            else lacks(f"`orient={orient!r}`")
        )

    @staticmethod
    def from_records(data: Any, index: Any = None, *, columns: Any = None) -> Any:
        frame = pd.DataFrame(data, columns=columns)
        return frame if index is None else frame.set_index(index)

    def select_dtypes(self: pd.DataFrame, include: Any = None, exclude: Any = None) -> Any:
        def matches(column: pd.Series, wanted: Any) -> Any:
            kind = kind_of(column)
            if _is_one_of(wanted, "number", np.number):
                return kind in "fium"
            for names, kinds in _FAMILIES:
                if _is_one_of(wanted, *names):
                    return kind in kinds
            return kind in "fiub" and np.issubdtype(column.dtype, wanted)

        def is_kept(column: pd.Series) -> bool:
            def any_of(given: Any) -> Any:
                return any(
                    matches(column, one)
                    for one in (list(given) if isinstance(given, tuple) else listed(given))
                )

            return (include is None or any_of(include)) and (exclude is None or not any_of(exclude))

        if include is None and exclude is None:
            raise ValueError("at least one of include or exclude must be nonempty")
        return take_columns(self, where_true([is_kept(column) for column in columns_of(self)]))


_FAMILIES = [
    (("object", "O", object, np.object_), "OT"),
    (("str", "string", str), "T"),
    (("category",), "C"),
    (("datetime", "datetime64"), "M"),
    (("int", int, "integer"), "i"),
    (("float", float, "floating"), "f"),
]


class _Series:
    def __init__(
        self: pd.Series,
        data: Any = None,
        index: Any = None,
        dtype: Any = None,
        name: Any = None,
        copy: Any = None,
    ) -> None:
        index = _as_index(index)
        if name is None and isinstance(data, (pd.Series, pd.Index)):
            name = data.name
        if isinstance(data, dict):
            data = make_series(list(data.values()), pd.Index(list(data)))
        elif isinstance(data, set):
            raise TypeError("'set' type is unordered")
        elif is_frame(data) or isinstance(data, np.ndarray) and data.ndim > 1:
            raise ValueError(
                f"Data must be 1-dimensional, got ndarray of shape {data.shape} instead"
            )
        elif data is None:
            data = [] if index is None else NAN
        elif type(data).__name__.endswith(("Tensor", "Variable")):
            data = data.numpy()
        elif is_listed(data) and not hasattr(data, "__len__"):
            data = list(data)
        if index is None:
            index = (
                data.index
                if is_series(data)
                else range_index(len(data) if is_listed(data) or isinstance(data, tuple) else 1)
            )
        if isinstance(data, list) and _is_one_of(dtype, object, "object", "O"):
            data = make_series(data, index, None, "object")
        column = column_for(data, index)
        store(self, make_series(column if dtype is None else _cast(column, dtype), index, name))


class _Shared:
    def astype(
        self: pd.Series | pd.DataFrame, dtype: Any, copy: Any = None
    ) -> pd.Series | pd.DataFrame:
        if not isinstance(dtype, dict) and not is_series(dtype):
            return each_column(self, lambda column: _cast(column, dtype))
        for name in dtype.keys():
            if name not in self.columns:
                raise KeyError(
                    "Only a column name can be used for the key in a dtype mappings argument. "
                    f"'{name}' not found in columns."
                )
        return each_column(
            self,
            lambda column: _cast(column, dtype[column.name]) if column.name in dtype else column,
        )

    def infer_objects(self: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
        return each_column(
            self, lambda column: column.tolist() if kind_of(column) == "O" else column
        )


def _number(cell: Any, coerces: Any, at: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    for kind in (int, float):
        try:
            return kind(cell)
        except ValueError:
            pass
    if coerces or cell == "":
        return NAN
    raise ValueError(f'Unable to parse string "{cell}" at position {at}')


class _Pandas:
    def to_numeric(arg: Any, errors: str = "raise", downcast: Any = None) -> Any:
        if errors not in ("raise", "coerce"):
            raise ValueError("invalid error value specified")
        source = arg if is_series(arg) else make_series(listed(arg))
        cells = [_number(cell, errors == "coerce", at) for at, cell in enumerate(source.tolist())]
        values = (
            source.values
            if is_numeric(source)
            else make_series([NAN if cell is None else cell for cell in cells]).values
        )
        narrower = {
            "integer": "int8 int16 int32 int64",
            "signed": "int8 int16 int32 int64",
            "unsigned": "uint8 uint16 uint32 uint64",
            "float": "float32",
        }
        for dtype in narrower[downcast].split() if downcast else []:
            if np.allclose(
                values.astype(dtype),
                values,
                rtol=0,
                atol=5e-4 if downcast == "float" else 0,
                equal_nan=True,
            ):
                values = values.astype(dtype)
                break
        return (
            make_series(values, arg.index, arg.name)
            if is_series(arg)
            else values
            if is_listed(arg)
            else values[0]
        )
