"""Tables as Python's containers and as JSON, and what they take in memory."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    UNSET,
    columns_of,
    each_column,
    inner,
    is_frame,
    is_gap,
    is_series,
    kind_of,
    make_series,
    plain,
    take,
)

_RANGE_INDEX_BYTES = 132


def _bytes_of(column: pd.Series) -> Any:
    kind = kind_of(column)
    if kind == "C":
        return column.cat.codes.values.nbytes + _bytes_of(make_series(column.dtype.categories))
    return column.values.nbytes if kind in "fiub" else len(column) * (16 if kind == "I" else 8)


def _index_bytes(index: Any) -> Any:
    if index.nlevels > 1:
        lacks("the memory of a `MultiIndex`")
    return (
        _RANGE_INDEX_BYTES if inner.as_range(index) is not None else _bytes_of(make_series(index))
    )


def _size_text(size: Any, qualifier: Any) -> str:
    steps = sum(size >= 1024**power for power in (1, 2, 3))
    return f"{size / 1024**steps:3.1f}{qualifier} {('bytes', 'KB', 'MB', 'GB')[steps]}"


def _ruled(rows: Any) -> Any:
    widths = [max(len(row[at]) for row in rows) for at in range(len(rows[0]))]
    rule = ["-" * len(heading) for heading in rows[0]]
    return [
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths))
        for row in [rows[0], rule] + rows[1:]
    ]


def _info(frame: pd.DataFrame) -> None:
    index, columns = frame.index, columns_of(frame)
    ends = inner.label_texts(index[np.array([0, -1])]) if len(index) else None
    lines = [
        "<class 'pandas.DataFrame'>",
        f"{inner.index_kind(index)}: {len(index)} entries"
        + (f", {ends[0].strip()} to {ends[1].strip()}" if ends else ""),
    ]
    if inner.frequency_text(index):
        lines.append(f"Freq: {inner.frequency_text(index)}")
    if len(columns) > 100:
        lines.append(f"Columns: {len(columns)} entries, {columns[0].name} to {columns[-1].name}")
    else:
        lines.append(f"Data columns (total {len(columns)} columns):")
        rows = [
            [f" {at}", str(column.name), f"{column.count()} non-null", str(column.dtype)]
            for at, column in enumerate(columns)
        ]
        lines += _ruled([[" # ", "Column", "Non-Null Count", "Dtype"]] + rows)
    dtypes = [str(column.dtype) for column in columns]
    lines.append(
        "dtypes: " + ", ".join(f"{name}({dtypes.count(name)})" for name in sorted(set(dtypes)))
    )
    is_estimate = "object" in dtypes or kind_of(index) in "OT"
    lines.append(
        f"memory usage: {_size_text(frame.memory_usage().sum(), '+' if is_estimate else '')}"
    )
    print("\n".join(lines))


def _for_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _for_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_for_json(item) for item in value]
    if type(plain(value)) not in (str, int, float, bool, type(None)):
        lacks(f"a `{type(value).__name__}` in JSON")
    return (
        None
        if is_gap(value)
        else round(plain(value), 10)
        if isinstance(value, float)
        else plain(value)
    )


class _Pandas:
    def read_json(
        path_or_buf: Any, *, orient: Any = None, lines: bool = False
    ) -> pd.Series | pd.DataFrame:
        import json

        text = inner.read_bytes(path_or_buf).decode()
        data = (
            [json.loads(line) for line in text.splitlines() if line.strip()]
            if lines
            else json.loads(text)
        )
        if orient not in (None, "records", "columns"):
            lacks(f"`orient={orient!r}` of `read_json`")
        frame = pd.DataFrame(data)
        if any(
            "date" in str(name).lower() or str(name).endswith(("_at", "_time"))
            for name in frame.columns
        ):
            lacks("dates in `read_json`")
        if kind_of(frame.index) == "T" and all(label.isdigit() for label in frame.index):
            frame.index = frame.index.astype(int)
        return each_column(
            frame,
            lambda column: (
                column.astype(int) if kind_of(column) == "f" and (column % 1 == 0).all() else column
            ),
        )


class _Shared:
    def to_numpy(
        self: pd.Series | pd.DataFrame, dtype: Any = None, copy: Any = False, na_value: Any = UNSET
    ) -> np.ndarray:
        table = self if na_value is UNSET else self.fillna(na_value)
        return np.array(table.to_numpy(), dtype=dtype)

    def copy(self: pd.Series | pd.DataFrame, deep: bool = True) -> Any:
        return self.copy()

    def info(self: pd.Series | pd.DataFrame) -> None:
        _info(self) if is_frame(self) else lacks("`Series.info`")

    def to_json(
        self: pd.Series | pd.DataFrame,
        path_or_buf: Any = None,
        *,
        orient: Any = None,
        lines: bool = False,
        indent: Any = None,
    ) -> Any:
        import json

        data = (
            self.to_dict()
            if orient in (None, "columns")
            else self.tolist()
            if is_series(self) and orient == "records"
            else self.to_dict(orient)
        )
        texts = [
            json.dumps(_for_json(part), separators=(",", ":"), indent=indent).replace("/", "\\/")
            for part in (data if lines else [data])
        ]
        text = "\n".join(texts) + "\n" * lines
        return text if path_or_buf is None else inner.write_text(path_or_buf, text)


class _Series:
    def to_dict(self: pd.Series) -> Any:
        return {label: plain(cell) for label, cell in zip(self.index, self)}

    def item(self: pd.Series) -> Any:
        if len(self) != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        return self.tolist()[0]

    def repeat(self: pd.Series, repeats: Any) -> pd.Series | pd.DataFrame:
        return take(self, np.repeat(np.arange(len(self)), repeats).tolist())

    nbytes = property(_bytes_of)

    def memory_usage(self: pd.Series, index: Any = True) -> Any:
        return _bytes_of(self) + (_index_bytes(self.index) if index else 0)


class _Frame:
    def to_dict(self: pd.DataFrame, orient: str = "dict") -> Any:
        names, columns = (
            self.columns.tolist(),
            [[plain(cell) for cell in column] for column in columns_of(self)],
        )
        if orient in ("dict", "list", "series"):
            return {
                name: cells
                if orient == "list"
                else self[name]
                if orient == "series"
                else dict(zip(self.index, cells))
                for name, cells in zip(names, columns)
            }
        if orient == "split":
            return {
                "index": self.index.tolist(),
                "columns": names,
                "data": [list(row) for row in zip(*columns)],
            }
        records = [dict(zip(names, row)) for row in zip(*columns)]
        if orient not in ("records", "index"):
            raise ValueError(f"orient '{orient}' not understood")
        return records if orient == "records" else dict(zip(self.index, records))

    def memory_usage(self: pd.DataFrame, index: Any = True) -> Any:
        sizes = {column.name: _bytes_of(column) for column in columns_of(self)}
        return pd.Series({"Index": _index_bytes(self.index), **sizes} if index else sizes)
