"""Reading and writing delimited text."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    columns_of,
    gaps_of,
    index_from,
    inner,
    is_listed,
    is_numeric,
    is_series,
    kind_of,
    levels_of,
    listed,
    make_frame,
    make_series,
    where_true,
)

_MISSING = [
    "",
    "#N/A",
    "#N/A N/A",
    "#NA",
    "-1.#IND",
    "-1.#QNAN",
    "-NaN",
    "-nan",
    "1.#IND",
    "1.#QNAN",
    "<NA>",
    "N/A",
    "NA",
    "NULL",
    "NaN",
    "None",
    "n/a",
    "nan",
    "null",
]


def _records(
    source: Any,
    sep: Any,
    encoding: Any,
    encoding_errors: Any,
    quotechar: Any,
    comment: Any,
    skipinitialspace: Any,
    skiprows: Any,
    skip_blank_lines: Any,
) -> Any:
    """Each record with its line number."""
    if isinstance(source, str) and source.endswith((".gz", ".zip", ".bz2", ".xz")):
        lacks("reading a compressed file")
    text = inner.read_bytes(source).decode(encoding or "utf-8", encoding_errors)
    text = text.removeprefix("\ufeff")
    if sep is None or len(sep) > 1 and sep not in (r"\s+", r"\t"):
        lacks(f"`sep={sep!r}` of `read_csv`")
    records = inner.split_records(
        text, {r"\s+": None, r"\t": "\t"}.get(sep, sep), quotechar, comment, skipinitialspace
    )
    if records and records[-1] == [None]:
        raise pd.errors.ParserError(
            f"Error tokenizing data. C error: EOF inside string starting at row {len(records) - 1}"
        )
    skipped = (
        skiprows
        if callable(skiprows)
        else (range(skiprows) if isinstance(skiprows, int) else set(skiprows or [])).__contains__
    )
    return [
        (at + 1, record)
        for at, record in enumerate(records)
        if (record or not skip_blank_lines) and not skipped(at)
    ]


def _headings(fields: Any) -> Any:
    names = []
    for at, field in enumerate(fields):
        name, repeats = field or f"Unnamed: {at}", 0
        while (f"{name}.{repeats}" if repeats else name) in names:
            repeats += 1
        names.append(f"{name}.{repeats}" if repeats else name)
    return names


def _rectangular(records: Any, width: Any, on_bad_lines: Any) -> Any:
    rows = []
    for line, record in records:
        if len(record) <= width:
            rows.append(record if len(record) == width else record + [""] * (width - len(record)))
        elif on_bad_lines == "error":
            raise pd.errors.ParserError(
                f"Error tokenizing data. C error: Expected {width} fields in line {line}, saw "
                f"{len(record)}\n"
            )
    return rows


def _used(names: Any, usecols: Any) -> Any:
    if callable(usecols):
        return where_true([usecols(name) for name in names])
    absent = [
        one
        for one in usecols
        if one not in names and not (isinstance(one, int) and one < len(names))
    ]
    if absent:
        raise ValueError(f"Usecols do not match columns, columns expected but not found: {absent}")
    return where_true([name in usecols or at in usecols for at, name in enumerate(names)])


def _parsed(fields: Any, missing: Any, dtype: Any, thousands: Any, decimal: Any) -> Any:
    if dtype is not None and (
        dtype in (str, object)
        if isinstance(dtype, type)
        else str(dtype) in ("str", "object", "category")
    ):
        return inner.parse_fields(fields, missing, True).astype(dtype)
    column = inner.parse_fields(fields, missing, False)
    if (thousands or decimal != ".") and kind_of(column) == "T":
        numbers = inner.parse_fields(
            [field.replace(thousands or "", "").replace(decimal, ".") for field in fields],
            missing,
            False,
        )
        column = numbers if is_numeric(numbers) else column
    return column if dtype is None else column.astype(dtype)


def read_csv(
    filepath_or_buffer: Any,
    *,
    sep: str = ",",
    delimiter: Any = None,
    header: Any = "infer",
    names: Any = None,
    index_col: Any = None,
    usecols: Any = None,
    dtype: Any = None,
    engine: Any = None,
    converters: Any = None,
    skipinitialspace: bool = False,
    skiprows: Any = None,
    skipfooter: int = 0,
    nrows: Any = None,
    na_values: Any = None,
    keep_default_na: bool = True,
    na_filter: bool = True,
    skip_blank_lines: bool = True,
    parse_dates: Any = None,
    date_format: Any = None,
    dayfirst: bool = False,
    chunksize: Any = None,
    thousands: Any = None,
    decimal: str = ".",
    quotechar: Any = '"',
    quoting: int = 0,
    comment: Any = None,
    encoding: Any = None,
    encoding_errors: str = "strict",
    on_bad_lines: str = "error",
    low_memory: bool = True,
) -> Any:
    quotechar = None if quoting == 3 else quotechar
    records = _records(
        filepath_or_buffer,
        delimiter or sep,
        encoding,
        encoding_errors,
        quotechar,
        comment,
        skipinitialspace,
        skiprows,
        skip_blank_lines,
    )
    header = (0 if names is None else None) if header == "infer" else header
    if not records and names is None:
        raise pd.errors.EmptyDataError("No columns to parse from file")
    if is_listed(header) or quoting == 2:
        lacks("a `header` of several rows, or `QUOTE_NONNUMERIC`")
    unnamed = []
    if header is not None:
        unnamed = [f"Unnamed: {at}" for at, field in enumerate(records[header][1]) if not field]
        names, records = (
            _headings(records[header][1]) if names is None else names,
            records[header + 1 :],
        )
    names = list(range(len(records[0][1])) if names is None else names)
    records = records[: len(records) - skipfooter][:nrows]
    if (
        usecols is not None
        and records
        and not callable(usecols)
        and len(names) == len(usecols) < len(records[0][1])
    ):
        records, usecols = (
            [(line, [record[at] for at in sorted(usecols)]) for line, record in records],
            None,
        )
    # Fields that have no heading come first, and are the index.
    extra = max(len(records[0][1]) - len(names), 0) if records else 0
    rows = _rectangular(records, len(names) + extra, on_bad_lines)
    fields = [list(column) for column in zip(*rows)] or [[] for _ in names]
    levels, fields = ([], fields) if index_col is False else (fields[:extra], fields[extra:])

    def for_column(given: Any, at: Any) -> Any:
        return given.get(names[at], given.get(at)) if isinstance(given, dict) else given

    def column(at: Any) -> Any:
        if converters and for_column(converters, at):
            return make_series([for_column(converters, at)(field) for field in fields[at]])
        own = for_column(na_values, at)
        missing = (_MISSING if keep_default_na else []) + [
            str(one) for one in ([] if own is None else listed(own))
        ]
        missing += [text + ".0" for text in missing if text.lstrip("-").isdigit()]
        if isinstance(parse_dates, list) and (names[at] in parse_dates or at in parse_dates):
            return pd.to_datetime(
                inner.parse_fields(fields[at], missing, True), format=date_format, dayfirst=dayfirst
            )
        return _parsed(
            fields[at], missing if na_filter else [], for_column(dtype, at), thousands, decimal
        )

    used = range(len(names)) if usecols is None else _used(names, usecols)
    index = (
        index_from([inner.parse_fields(level, _MISSING, False) for level in levels], [None] * extra)
        if levels
        else None
    )
    frame = make_frame([column(at) for at in used], index, [names[at] for at in used])
    if index_col is not None and index_col is not False and not levels:
        frame = frame.set_index(
            [frame.columns[one] if isinstance(one, int) else one for one in listed(index_col)]
        )
        frame.index.names = [None if name in unnamed else name for name in frame.index.names]
    if parse_dates is True and kind_of(frame.index) == "T":
        frame.index = pd.to_datetime(frame.index, format=date_format, dayfirst=dayfirst)
    return (
        frame
        if chunksize is None
        else (frame.iloc[at : at + chunksize] for at in range(0, len(frame), chunksize))
    )


def _fields(column: pd.Series, na_rep: Any, float_format: Any) -> Any:
    cells, kind = column.tolist(), kind_of(column)
    if kind == "f" and float_format is not None:
        texts = [
            float_format(cell) if callable(float_format) else float_format % cell for cell in cells
        ]
    else:
        texts = (
            inner.date_texts(cells)
            if kind in "Mm"
            else [str(cell) for cell in (column.values if column.dtype == np.float32 else cells)]
        )
    return [na_rep if gap else text for gap, text in zip(gaps_of(cells), texts)]


class _Pandas:
    read_csv = read_csv

    def read_table(filepath_or_buffer: Any, *, sep: str = "\t", **options: Any) -> Any:
        return read_csv(filepath_or_buffer, sep=sep, **options)


class _Shared:
    def to_csv(
        self: pd.Series | pd.DataFrame,
        path_or_buf: Any = None,
        *,
        sep: str = ",",
        na_rep: str = "",
        float_format: Any = None,
        columns: Any = None,
        header: Any = True,
        index: Any = True,
        index_label: Any = None,
        mode: str = "w",
        encoding: str = "utf-8",
        lineterminator: str = "\n",
    ) -> Any:
        def quoted(text: str) -> Any:
            needs_quotes = sep in text or '"' in text or "\n" in text or "\r" in text
            return '"' + text.replace('"', '""') + '"' if needs_quotes else text

        frame = self.to_frame() if is_series(self) else self if columns is None else self[columns]
        if frame.columns.nlevels > 1:
            lacks("writing columns with several levels")
        levels = levels_of(frame.index) if index else []
        rows: list[Any] = list(
            zip(*[_fields(column, na_rep, float_format) for column in levels + columns_of(frame)])
        )
        if header:
            labels = (
                listed(index_label)
                if index and index_label
                else ["" if level.name is None else level.name for level in levels]
            )
            rows.insert(
                0,
                [
                    str(name)
                    for name in labels + list(header if is_listed(header) else frame.columns)
                ],
            )
        text = "".join((sep.join(map(quoted, row)) or '""') + lineterminator for row in rows)
        if path_or_buf is None:
            return text
        is_open = type(path_or_buf).__name__.startswith(("StringIO", "TextIO"))
        if is_open or mode == "w" and encoding in ("utf-8", "utf8", None):
            return inner.write_text(path_or_buf, text)
        with open(path_or_buf, mode, encoding=encoding, newline="") as file:
            file.write(text)
