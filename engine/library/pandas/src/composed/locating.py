"""The positions that a key picks in an index: labels that repeat, levels, ranges and masks."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    cells_of,
    conformed,
    gaps_of,
    inner,
    is_gap,
    is_listed,
    is_series,
    kind_of,
    listed,
    plain,
    where_true,
)


def _masked_positions(index: Any, key: Any) -> Any:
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
    length, mask = len(index), _masked_positions(index, key)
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
    labels, mask = index.tolist(), _masked_positions(index, key)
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


def _find_positions(index: Any, key: Any, by_label: bool, axis: Any = "index") -> Any:
    return _locate(index, key, axis) if by_label else (_by_position(index, key), None)


def _is_positional(key: Any) -> bool:
    return all(
        bound is None or isinstance(plain(bound), int) and type(plain(bound)) is int
        for bound in (key.start, key.stop)
    )


class _Inner:
    find_positions = _find_positions
    is_positional = _is_positional
    locate = _locate
    masked_positions = _masked_positions
