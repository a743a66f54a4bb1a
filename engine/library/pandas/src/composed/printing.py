"""Frames, series and indexes as a script prints them, on a terminal of 80 columns."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    UNSET,
    columns_of,
    inner,
    is_numeric,
    kind_of,
    levels_of,
    make_index,
    make_series,
    plain,
    take,
    take_columns,
)

_TERMINAL = 80
_MAX_ITEMS = 100


def _width(texts: list[str]) -> Any:
    return max(map(len, texts), default=0)


def _is_number(text: str) -> bool:
    return text[-1].isdigit()


def _float_texts(cells: list[Any], sign: Any, formatter: Any) -> Any:
    digits = inner.settings["precision"]

    def texts(kind: Any) -> Any:
        return [
            "NaN"
            if cell != cell
            else formatter(cell)
            if formatter
            else format(cell, f"{sign}.{digits}{kind}")
            for cell in cells
        ]

    fixed = texts("f")
    if formatter:
        return fixed
    spare = min(
        (len(text) - len(text.rstrip("0")) for text in fixed if _is_number(text)), default=0
    )
    spare = min(spare, max(digits - 1, 0))
    fixed = [text[: len(text) - spare] if _is_number(text) else text for text in fixed]
    is_small = any(0 < abs(cell) < 10**-digits for cell in cells)
    return (
        texts("e")
        if is_small or _width(fixed) > digits + 6 and any(abs(cell) > 1e6 for cell in cells)
        else fixed
    )


def _thing(cell: Any, quotes: bool = False) -> Any:
    if isinstance(cell, str):
        text = cell.replace("\t", "\\t").replace("\r", "\\r").replace("\n", "\\n")
        return f"'{text}'" if quotes else text
    if type(cell) in (list, tuple) or isinstance(cell, np.ndarray):
        items = ", ".join(_thing(item, quotes) for item in cell)
        return f"({items}{',' * (len(cell) == 1)})" if type(cell) is tuple else f"[{items}]"
    return str(cell)


def _cell_texts(
    column: pd.Series, sign: str = " ", formatter: Any = None, quotes: bool = False
) -> Any:
    """`sign` is the room that a number leaves for one."""
    cells, kind = column.tolist(), kind_of(column)
    formatter = formatter or inner.settings["float_format"]
    if kind == "C" and kind_of(column.dtype.categories) == "f":
        kind = "f"
    if kind == "f":
        return _float_texts(cells, sign, formatter)
    if kind in "iu":
        return [format(cell, f"{sign}d") for cell in cells]
    if kind in "Mm":
        return inner.date_texts(cells)

    def text(cell: Any) -> Any:
        if not isinstance(plain(cell), float):
            return sign + _thing(cell, quotes)
        if cell != cell or formatter:
            return sign + "NaN" if cell != cell else formatter(cell)
        trimmed = format(cell, f" .{inner.settings['precision']}f").rstrip("0")
        return trimmed + "0" * trimmed.endswith(".")

    return [text(cell) for cell in cells]


def _label_texts(index: Any) -> Any:
    texts = _cell_texts(make_series(index))
    if kind_of(index) in "fiub":
        texts = [text.ljust(_width(texts)) for text in texts]
    while texts and all(text.startswith(" ") for text in texts):
        texts = [text[1:] for text in texts]
    return texts


def _level_texts(index: Any) -> Any:
    """A list of texts for each level, blank where a label repeats the one before it."""
    if index.nlevels == 1:
        return [_label_texts(index)]
    labels, levels = index.tolist(), [_label_texts(make_index(level)) for level in levels_of(index)]
    for depth, texts in enumerate(levels[:-1], 1):
        for at in range(1, len(labels)):
            if labels[at][:depth] == labels[at - 1][:depth]:
                texts[at] = ""
    return levels


def _name(name: Any) -> Any:
    return "" if name is None else _thing(name)


def _fixed(texts: list[str], least: int = 0, limit: Any = UNSET, justify: Any = str.rjust) -> Any:
    limit = inner.settings["max_colwidth"] if limit is UNSET else limit
    width = max(_width(texts), least)
    width = width if limit is None else min(width, limit)
    return [
        text[: width - 3] + "..." if len(text) > width else justify(text, width) for text in texts
    ]


def _adjoin(gap: Any, columns: Any) -> Any:
    widths = [_width(column) for column in columns]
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


def _as_range(index: Any) -> Any:
    labels = index.tolist() if index._is_range else None
    if labels is None:
        return None
    step = labels[1] - labels[0] if len(labels) > 1 else 1
    found = range(labels[0], labels[-1] + step, step) if labels and step else range(0)
    return found if list(found) == labels else None


def _frequency(index: Any) -> Any:
    return inner.frequency_of(index) if kind_of(index) == "M" else None


def _categories_text(dtype: Any) -> str:
    kinds = dtype.categories
    shown, cut = _edges(len(kinds), 8, 8)
    texts = [text.strip() for text in _cell_texts(take(make_series(kinds), shown), quotes=True)]
    if cut:
        texts.insert(cut, "...")
    heading, gap = f"Categories ({len(kinds)}, {kinds.dtype}): ", " < " if dtype.ordered else ", "
    body, used = "", len(heading)
    for text in texts:
        if used + len(gap) + len(text) > (inner.settings["width"] or _TERMINAL):
            body, used = body + gap.rstrip() + "\n" + " " * (len(heading) + 1), len(heading) + 1
        elif body:
            body, used = body + gap, used + len(gap)
        body, used = body + text, used + len(text)
    return f"{heading}[{body.replace(' < ... < ', ' ... ')}]"


def _series_text(
    series: pd.Series, max_rows: Any, has_footer: Any, index: Any = True, float_format: Any = None
) -> str:
    rows, cut = _edges(len(series), max_rows, inner.settings["min_rows"])
    facts = [f"Freq: {_frequency(series.index)}"] if _frequency(series.index) else []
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
    values = _fixed(_cell_texts(shown, " " if index else "", float_format))
    levels = [
        [_name(name)] + texts for name, texts in zip(shown.index.names, _level_texts(shown.index))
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
    headings, columns = list(zip(*_level_texts(frame.columns))), []
    for heading, column in zip(headings, columns_of(frame)):
        margin = " " if is_numeric(column) and len(heading) == 1 else ""
        top = [margin + text for text in heading] + [""] * is_named if header else []
        cells = _fixed(_cell_texts(column, " " if index else "", float_format), _width(top), limit)
        columns.append([text.rjust(len(cells[0])) for text in top] + cells)
    if index:
        levels = [
            _fixed([_name(name)] * is_named + texts, 0, limit, str.ljust)
            for name, texts in zip(frame.index.names, _level_texts(frame.index))
        ]
        columns.insert(
            0, [_name(name) for name in frame.columns.names] * header + _adjoin(1, levels)
        )
    return columns


def _fitting(columns: Any) -> Any:
    """How many of a frame's columns fit on the terminal."""
    widths = [_width(column) + 1 for column in columns]
    # pandas 3.1 leaves room for the dots.
    room = _TERMINAL - (5 if sum(widths) > _TERMINAL and pd.__version__ >= "3.1" else 0)
    while len(widths) > 1 and sum(widths) > room:
        widths.pop(round(len(widths) / 2))
    return max(len(widths) - 1, 2)


def _wrapped(columns: Any, width: Any) -> Any:
    labels, used = columns[0], 0
    blocks: list[list[list[str]]] = [[]]
    room = width - _width(labels) - 1
    for at, column in enumerate(columns[1:], 2):
        used += _width(column) + 1
        if blocks[-1] and used + (1 if at == len(columns) else 2) > room:
            blocks.append([])
            used = _width(column) + 1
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
                [_thing(label) for label in labels[:_MAX_ITEMS]]
                + ["..."] * (len(labels) > _MAX_ITEMS)
            )
            for labels in (frame.columns.tolist(), frame.index.tolist())
        ]
        return f"Empty DataFrame\nColumns: [{names}]\nIndex: [{labels}]", False
    rows, row_cut = _edges(len(frame), max_rows, inner.settings["min_rows"])
    shown, cut = _edges(frame.shape[1], _TERMINAL if max_columns == 0 else max_columns, None)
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


def _summary(texts: Any, indent: Any, justifies: Any, is_cut: Any) -> Any:
    """Items between brackets, wrapped. Of a long list, `texts` has ten from each end."""
    width = inner.settings["width"] or _TERMINAL
    if len(texts) < 2:
        return f"[{''.join(texts)}], "
    if justifies and (is_cut or len(", ".join(texts)) >= width):
        texts = [text.rjust(_width(texts)) for text in texts]
    margin = "\n" + " " * (indent + 1)
    done, line = "", margin
    for at, text in enumerate(texts):
        is_last = at == len(texts) - 1
        if is_cut and at == 10:
            done, line = done + line.rstrip() + margin + "...", margin
        if len(line.rstrip()) + len(text) + (not is_last) >= width - 2 * is_last:
            done, line = done + line.rstrip(), margin
        line += text if is_last else text + ", "
    done += line + "],"
    return "[" + done[len(margin) :] + (margin[:-1] if len(done) > width else " ")


def _items(cells: list[Any]) -> Any:
    return (cells[:10] + cells[-10:], True) if len(cells) > _MAX_ITEMS else (cells, False)


def _index_kind(index: Any) -> Any:
    if index.nlevels > 1 or _as_range(index) is not None:
        return "MultiIndex" if index.nlevels > 1 else "RangeIndex"
    return {
        "M": "DatetimeIndex",
        "m": "TimedeltaIndex",
        "C": "CategoricalIndex",
        "I": "IntervalIndex",
    }.get(kind_of(index), "Index")


def _index_text(index: Any) -> str:
    kind, (cells, is_cut) = _index_kind(index), _items(index.tolist())
    facts = ([f"name={_thing(index.name, True)}"] if index.name is not None else []) + [
        f"length={len(index)}"
    ] * is_cut
    if kind == "RangeIndex":
        found = _as_range(index)
        return (
            "RangeIndex("
            + ", ".join(
                [f"start={found.start}", f"stop={found.stop}", f"step={found.step}"]
                + facts[: index.name is not None]
            )
            + ")"
        )
    if kind == "MultiIndex":
        levels = [
            _fixed([_thing(label, True) for label in level], 0, None) for level in zip(*cells)
        ]
        rows = ["(" + ", ".join(row) + ")" for row in zip(*levels)]
        body = (
            (",\n" + " " * 12)
            .join(rows[:10] + ["..."] + rows[10:] if is_cut else rows)
            .replace("...,", "...")
        )
        facts = [f"names={index.names}"] * any(name is not None for name in index.names) + facts
        return f"MultiIndex([{body}],\n{' ' * 11}{', '.join(facts)})"
    facts.insert(0, f"dtype='{index.dtype}'")
    if kind == "CategoricalIndex":
        facts.insert(
            0,
            f"categories={_thing(index.dtype.categories.tolist(), True)}, "
            f"ordered={index.dtype.ordered}",
        )
    if kind_of(index) in "Mm":
        cells = inner.date_texts(cells)
        facts.append(f"freq={_frequency(index)!r}")
    is_text = (
        kind_of(index.dtype.categories) if kind == "CategoricalIndex" else kind_of(index)
    ) == "T"
    body = _summary([_thing(cell, True) for cell in cells], len(kind) + 1, not is_text, is_cut)
    return f"{kind}({body}{', '.join(facts)})"


class _StringArray:
    def __repr__(self: Any) -> str:
        cells, is_cut = _items(self.tolist())
        body = _summary([repr(cell) for cell in cells], 0, True, is_cut).rstrip(", \n")
        return f"<StringArray>\n{body}\nLength: {len(self)}, dtype: str"

    __str__ = __repr__


class _Inner:
    as_range = _as_range
    frequency_text = _frequency
    index_kind = _index_kind
    index_text = _index_text
    label_texts = _label_texts

    def categorical_text(series: pd.Series) -> str:
        shown, cut = _edges(len(series), 10, 10)
        texts = [text.strip() for text in _cell_texts(take(series, shown), quotes=True)]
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
        width = (settings["width"] or _TERMINAL) if settings["expand_frame_repr"] else None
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
