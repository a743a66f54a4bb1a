"""Cells and labels as text, with the digits and the width that a column shares."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    UNSET,
    inner,
    kind_of,
    levels_of,
    make_index,
    make_series,
    plain,
)


def _widest(texts: list[str]) -> Any:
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
        if is_small or _widest(fixed) > digits + 6 and any(abs(cell) > 1e6 for cell in cells)
        else fixed
    )


def _cell_text(cell: Any, quotes: bool = False) -> Any:
    if isinstance(cell, str):
        text = cell.replace("\t", "\\t").replace("\r", "\\r").replace("\n", "\\n")
        return f"'{text}'" if quotes else text
    if type(cell) in (list, tuple) or isinstance(cell, np.ndarray):
        items = ", ".join(_cell_text(item, quotes) for item in cell)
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
            return sign + _cell_text(cell, quotes)
        if cell != cell or formatter:
            return sign + "NaN" if cell != cell else formatter(cell)
        trimmed = format(cell, f" .{inner.settings['precision']}f").rstrip("0")
        return trimmed + "0" * trimmed.endswith(".")

    return [text(cell) for cell in cells]


def _label_texts(index: Any) -> Any:
    texts = _cell_texts(make_series(index))
    if kind_of(index) in "fiub":
        texts = [text.ljust(_widest(texts)) for text in texts]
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


def _justified(
    texts: list[str], least: int = 0, limit: Any = UNSET, justify: Any = str.rjust
) -> Any:
    limit = inner.settings["max_colwidth"] if limit is UNSET else limit
    width = max(_widest(texts), least)
    width = width if limit is None else min(width, limit)
    return [
        text[: width - 3] + "..." if len(text) > width else justify(text, width) for text in texts
    ]


def _frequency_text(index: Any) -> Any:
    return inner.frequency_of(index) if kind_of(index) == "M" else None


class _Inner:
    MAX_ITEMS = 100
    TERMINAL_WIDTH = 80

    cell_text = _cell_text
    cell_texts = _cell_texts
    frequency_text = _frequency_text
    justified = _justified
    label_texts = _label_texts
    level_texts = _level_texts
    widest = _widest
