"""Indexes and arrays of strings as a script prints them: items between brackets."""

from __future__ import annotations

from typing import Any

from pandas._core import (
    inner,
    kind_of,
)
from pandas._core.inner import (
    MAX_ITEMS,
    TERMINAL_WIDTH,
    cell_text,
    frequency_text,
    justified,
    widest,
)


def _as_range(index: Any) -> Any:
    labels = index.tolist() if index._is_range else None
    if labels is None:
        return None
    step = labels[1] - labels[0] if len(labels) > 1 else 1
    found = range(labels[0], labels[-1] + step, step) if labels and step else range(0)
    return found if list(found) == labels else None


def _summary(texts: Any, indent: Any, justifies: Any, is_cut: Any) -> Any:
    """Items between brackets, wrapped. Of a long list, `texts` has ten from each end."""
    width = inner.settings["width"] or TERMINAL_WIDTH
    if len(texts) < 2:
        return f"[{''.join(texts)}], "
    if justifies and (is_cut or len(", ".join(texts)) >= width):
        texts = [text.rjust(widest(texts)) for text in texts]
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
    return (cells[:10] + cells[-10:], True) if len(cells) > MAX_ITEMS else (cells, False)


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
    facts = ([f"name={cell_text(index.name, True)}"] if index.name is not None else []) + [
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
            justified([cell_text(label, True) for label in level], 0, None) for level in zip(*cells)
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
            f"categories={cell_text(index.dtype.categories.tolist(), True)}, "
            f"ordered={index.dtype.ordered}",
        )
    if kind_of(index) in "Mm":
        cells = inner.date_texts(cells)
        facts.append(f"freq={frequency_text(index)!r}")
    is_text = (
        kind_of(index.dtype.categories) if kind == "CategoricalIndex" else kind_of(index)
    ) == "T"
    body = _summary([cell_text(cell, True) for cell in cells], len(kind) + 1, not is_text, is_cut)
    return f"{kind}({body}{', '.join(facts)})"


class _StringArray:
    def __repr__(self: Any) -> str:
        cells, is_cut = _items(self.tolist())
        body = _summary([repr(cell) for cell in cells], 0, True, is_cut).rstrip(", \n")
        return f"<StringArray>\n{body}\nLength: {len(self)}, dtype: str"

    __str__ = __repr__


class _Inner:
    as_range = _as_range
    index_kind = _index_kind
    index_text = _index_text
