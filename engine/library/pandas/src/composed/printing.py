"""Frames and series as a script prints them, on a terminal of 80 columns."""

from __future__ import annotations

from typing import Any

import pandas as pd
from pandas._core import (
    columns_of,
    inner,
    is_numeric,
    kind_of,
    make_series,
    take,
    take_columns,
)
from pandas._core.inner import (
    MAX_ITEMS,
    TERMINAL_WIDTH,
    cell_text,
    cell_texts,
    frequency_text,
    justified,
    level_texts,
    widest,
)


def _name(name: Any) -> Any:
    return "" if name is None else cell_text(name)


def _adjoin(gap: Any, columns: Any) -> Any:
    widths = [widest(column) for column in columns]
    return [
        (" " * gap).join(text.ljust(width) for text, width in zip(row, widths))
        for row in zip(*columns)
    ]


def _edges(length: int, most: Any, least: Any) -> Any:
    """The positions to show, and where the dots go among them."""
    if not most or length <= most:
        return list(range(length)), None
    half = max(min(least or most, most) // 2, 1)
    return list(range(half)) + list(range(length - half, length)), half


def _categories_text(dtype: Any) -> str:
    kinds = dtype.categories
    shown, cut = _edges(len(kinds), 8, 8)
    texts = [text.strip() for text in cell_texts(take(make_series(kinds), shown), quotes=True)]
    if cut:
        texts.insert(cut, "...")
    heading, gap = f"Categories ({len(kinds)}, {kinds.dtype}): ", " < " if dtype.ordered else ", "
    body, used = "", len(heading)
    for text in texts:
        if used + len(gap) + len(text) > (inner.settings["width"] or TERMINAL_WIDTH):
            body, used = body + gap.rstrip() + "\n" + " " * (len(heading) + 1), len(heading) + 1
        elif body:
            body, used = body + gap, used + len(gap)
        body, used = body + text, used + len(text)
    return f"{heading}[{body.replace(' < ... < ', ' ... ')}]"


def _series_text(
    series: pd.Series, max_rows: Any, has_footer: Any, index: Any = True, float_format: Any = None
) -> str:
    rows, cut = _edges(len(series), max_rows, inner.settings["min_rows"])
    facts = [f"Freq: {frequency_text(series.index)}"] if frequency_text(series.index) else []
    if has_footer:
        facts += (
            [f"Name: {_name(series.name)}"] * (series.name is not None)
            + [f"Length: {len(series)}"] * bool(cut)
            + [f"dtype: {series.dtype}"]
        )
    footer = [", ".join(facts)] * bool(facts) + (
        [_categories_text(series.dtype)] if kind_of(series) == "C" else []
    )
    if not rows:
        return "Series([], " + "\n".join(footer) + ")"
    shown = take(series, rows)
    values = justified(cell_texts(shown, " " if index else "", float_format))
    levels = [
        [_name(name)] + texts for name, texts in zip(shown.index.names, level_texts(shown.index))
    ]
    heading, *labels = _adjoin(2, levels) if len(levels) > 1 else levels[0]
    if cut:
        values.insert(cut, ("..." if len(values[0]) > 3 else "..").center(len(values[0])))
        labels.insert(cut, "")
    has_heading = any(name is not None for name in shown.index.names)
    return "\n".join(
        [heading] * has_heading + _adjoin(3, [labels, values] if index else [values]) + footer
    )


def _frame_columns(
    frame: pd.DataFrame, index: Any, header: Any, float_format: Any, limit: Any
) -> Any:
    is_named = index and any(name is not None for name in frame.index.names)
    headings, columns = list(zip(*level_texts(frame.columns))), []
    for heading, column in zip(headings, columns_of(frame)):
        margin = " " if is_numeric(column) and len(heading) == 1 else ""
        top = [margin + text for text in heading] + [""] * is_named if header else []
        cells = justified(
            cell_texts(column, " " if index else "", float_format), widest(top), limit
        )
        columns.append([text.rjust(len(cells[0])) for text in top] + cells)
    if index:
        levels = [
            justified([_name(name)] * is_named + texts, 0, limit, str.ljust)
            for name, texts in zip(frame.index.names, level_texts(frame.index))
        ]
        columns.insert(
            0, [_name(name) for name in frame.columns.names] * header + _adjoin(1, levels)
        )
    return columns


def _fitting(columns: Any) -> Any:
    """How many of a frame's columns fit on the terminal."""
    widths = [widest(column) + 1 for column in columns]
    # pandas 3.1 leaves room for the dots.
    room = TERMINAL_WIDTH - (5 if sum(widths) > TERMINAL_WIDTH and pd.__version__ >= "3.1" else 0)
    while len(widths) > 1 and sum(widths) > room:
        widths.pop(round(len(widths) / 2))
    return max(len(widths) - 1, 2)


def _wrapped(columns: Any, width: Any) -> Any:
    labels, used = columns[0], 0
    blocks: list[list[list[str]]] = [[]]
    room = width - widest(labels) - 1
    for at, column in enumerate(columns[1:], 2):
        used += widest(column) + 1
        if blocks[-1] and used + (1 if at == len(columns) else 2) > room:
            blocks.append([])
            used = widest(column) + 1
        blocks[-1].append(column)
    for block in blocks if len(blocks) > 1 else []:
        block.append(
            [" "] * len(labels) if block is blocks[-1] else [" \\"] + [""] * (len(labels) - 1)
        )
    return "\n\n".join("\n".join(_adjoin(1, [labels] + block)) for block in blocks)


def _frame_text(
    frame: pd.DataFrame,
    max_rows: Any,
    max_columns: Any,
    width: Any,
    limit: Any,
    index: Any = True,
    header: Any = True,
    float_format: Any = None,
) -> Any:
    if frame.empty:
        names, labels = [
            ", ".join(
                [cell_text(label) for label in labels[:MAX_ITEMS]]
                + ["..."] * (len(labels) > MAX_ITEMS)
            )
            for labels in (frame.columns.tolist(), frame.index.tolist())
        ]
        return f"Empty DataFrame\nColumns: [{names}]\nIndex: [{labels}]", False
    rows, row_cut = _edges(len(frame), max_rows, inner.settings["min_rows"])
    shown, cut = _edges(frame.shape[1], TERMINAL_WIDTH if max_columns == 0 else max_columns, None)
    columns = _frame_columns(
        take_columns(take(frame, rows), shown), index, header, float_format, limit
    )
    for at, column in enumerate(columns if row_cut else []):
        room = len(column[row_cut])
        dots = "..." if room > 3 else ".."
        column.insert(
            row_cut + len(column) - len(rows),
            dots.ljust(room) if at == 0 and index else dots.rjust(room),
        )
    gap = [" ..."] * len(columns[0])
    if cut:
        columns.insert(cut + index, gap)
    if width is not None and max_columns == 0 and _fitting(columns) < len(columns) - 1:
        cut = _fitting(columns) // 2
        columns = columns[: cut + 1] + [gap] + columns[-cut:]
    text = (
        _wrapped(columns, width)
        if width is not None and max_columns != 0
        else "\n".join(_adjoin(1, columns))
    )
    return text, bool(cut or row_cut)


class _Inner:
    def categorical_text(series: pd.Series) -> str:
        shown, cut = _edges(len(series), 10, 10)
        texts = [text.strip() for text in cell_texts(take(series, shown), quotes=True)]
        body = ", ".join(texts[:cut] + ["..."] + texts[cut:] if cut else texts)
        return (
            f"[{body}]\n" + f"Length: {len(series)}\n" * bool(cut) + _categories_text(series.dtype)
        )


class _Series:
    def __repr__(self: pd.Series) -> str:
        return _series_text(self, inner.settings["max_rows"], True)

    def to_string(self: pd.Series, *, float_format: Any = None, index: Any = True) -> str:
        return _series_text(self, None, False, index, float_format)


class _Frame:
    def __repr__(self: pd.DataFrame) -> str:
        settings = inner.settings
        width = (settings["width"] or TERMINAL_WIDTH) if settings["expand_frame_repr"] else None
        text, is_cut = _frame_text(
            self, settings["max_rows"], settings["max_columns"], width, settings["max_colwidth"]
        )
        return text + f"\n\n[{len(self)} rows x {self.shape[1]} columns]" * is_cut

    def to_string(
        self: pd.DataFrame,
        *,
        columns: Any = None,
        header: Any = True,
        index: Any = True,
        float_format: Any = None,
        max_rows: Any = None,
    ) -> str:
        formatter = (
            (lambda cell: float_format % cell)
            if isinstance(float_format, str) and "%" in float_format
            else float_format.format
            if isinstance(float_format, str)
            else float_format
        )
        return _frame_text(
            self if columns is None else self[columns],
            max_rows,
            None,
            None,
            None,
            index,
            header,
            formatter,
        )[0]
