"""`concat`, `merge` and `join`."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    columns_of,
    conformed,
    index_from,
    inner,
    is_across,
    is_frame,
    is_numeric,
    is_series,
    is_table,
    kind_of,
    levels_of,
    listed,
    make_frame,
    make_index,
    make_series,
    naming,
    range_index,
    restored,
    take,
)


def _stacked(columns: Any) -> Any:
    """Columns end to end, under a dtype that holds them all."""
    kinds = {kind_of(column) for column in columns}
    if kinds <= set("fiu") or kinds == {"b"}:
        return make_series(np.concatenate([column.values for column in columns]))
    cells = [cell for column in columns for cell in column.tolist()]
    first = columns[0]
    if len(kinds) == 1 and (
        kinds != {"C"}
        or all(column.dtype.categories.equals(first.dtype.categories) for column in columns)
    ):
        return restored(first, cells)
    return make_series(cells, dtype=None if kinds <= set("CT") else "object")


def _joined_index(indexes: Any) -> pd.Index:
    first = indexes[0]
    name = (
        naming(first)
        if all(index.names == first.names for index in indexes)
        else [None] * first.nlevels
        if first.nlevels > 1
        else None
    )
    return make_index(
        _stacked([make_series(index) for index in indexes if len(index)] or [make_series(first)]),
        name,
    )


def _under_keys(indexes: Any, keys: Any, names: Any) -> pd.Index:
    def parts(label: Any, depth: int) -> Any:
        return label if depth > 1 else (label,)

    keys = pd.Index(keys)
    labels = [
        parts(key, keys.nlevels) + parts(label, index.nlevels)
        for key, index in zip(keys, indexes)
        for label in index
    ]
    own = keys.names + _joined_index(indexes).names
    return make_index(labels, list(names) + own[len(names) :] if names else own, "object")


def _shared(indexes: Any, join: Any, sort: Any) -> Any:
    if join == "inner":
        shared = indexes[0]
        for index in indexes[1:]:
            shared = shared.intersection(index)
    else:
        shared = inner.union_of(indexes, False)
    return shared.sort_values() if sort else shared


def _side_by_side(
    tables: Any, join: Any, sort: Any, ignore_index: bool, keys: Any, names: Any
) -> pd.DataFrame:
    index, unnamed = _shared([table.index for table in tables], join, sort), 0
    labels: Any = []
    for table in tables:
        labels.append(
            table.columns
            if is_frame(table)
            else pd.Index([unnamed if table.name is None else table.name])
        )
        unnamed += is_series(table) and table.name is None
    columns = [column for table in tables for column in columns_of(conformed(table, index))]
    if keys is not None:
        labels = (
            pd.Index(keys)
            if all(is_series(table) for table in tables)
            else _under_keys(labels, keys, names)
        )
    else:
        labels = None if ignore_index or unnamed == len(columns) else _joined_index(labels)
    return make_frame(columns, index, labels)


def _end_to_end(frames: Any, name: Any) -> pd.Series | pd.DataFrame:
    """The column `name` of each frame, with gaps for those that lack it."""
    whole = _stacked([frame[name] for frame in frames if name in frame.columns])
    places: list[int] = []
    count = 0
    for frame in frames:
        has_it = name in frame.columns
        places += range(count, count + len(frame)) if has_it else [-1] * len(frame)
        count += len(frame) * has_it
    return take(whole, places, range_index(len(places)))


def _matches(left: Any, right: Any, how: Any) -> Any:
    """The positions of the pairs of rows, with -1 for a row that has no partner."""
    if how == "right":
        return _matches(right, left, "left")[::-1]
    places: dict[Any, list[int]] = {}
    pairs = []
    for at, key in enumerate(right):
        places.setdefault(key, []).append(at)
    for at, key in enumerate(left):
        pairs += [(at, other) for other in places.get(key, [] if how == "inner" else [-1])]
    if how == "outer":
        known = set(left)
        pairs += [(-1, at) for at, key in enumerate(right) if key not in known]
    return [at for at, _ in pairs], [at for _, at in pairs]


def _key_columns(frame: pd.DataFrame, names: Any, on_index: Any) -> Any:
    return levels_of(frame.index) if on_index else [inner.key_column(frame, name) for name in names]


def _either(own: Any, theirs: Any, own_places: Any, their_places: Any) -> Any:
    places = [at if at >= 0 else len(own) + other for at, other in zip(own_places, their_places)]
    return take(_stacked([own, theirs]), places) if -1 in own_places else take(own, own_places)


def merge(
    left: Any,
    right: Any,
    how: Any = "inner",
    on: Any = None,
    left_on: Any = None,
    right_on: Any = None,
    left_index: bool = False,
    right_index: bool = False,
    sort: bool = False,
    suffixes: Any = ("_x", "_y"),
    *,
    indicator: Any = False,
) -> Any:
    left, right = [table.to_frame() if is_series(table) else table for table in (left, right)]
    if how not in ("inner", "left", "right", "outer", "cross"):
        lacks(f"`how={how!r}` of `merge`")
    if how == "cross":
        on, how = [], "inner"
    elif on is None and left_on is None and not left_index:
        on = [name for name in left.columns if name in right.columns]
        if not on:
            raise pd.errors.MergeError(
                f"No common columns to perform merge on. Merge options: left_on={left_on}, "
                f"right_on={right_on}, left_index={left_index}, right_index={right_index}"
            )
    left_on, right_on = (
        listed(left_on if on is None else on),
        listed(right_on if on is None else on),
    )
    own, theirs = (
        _key_columns(left, left_on, left_index),
        _key_columns(right, right_on, right_index),
    )
    for a, b in zip(own, theirs):
        if is_numeric(a) != is_numeric(b) and "T" in (kind_of(a), kind_of(b)):
            raise ValueError(
                f"You are trying to merge on {a.dtype} and {b.dtype} columns for key '{a.name}'. "
                "If you wish to proceed you should use pd.concat"
            )
    rows = [
        list(zip(*keys)) if keys else [()] * len(frame)
        for keys, frame in ((own, left), (theirs, right))
    ]
    places = _matches(rows[0], rows[1], how)
    keys = [_either(a, b, *places) for a, b in zip(own, theirs)]
    if sort or how == "outer":
        order = inner.sorting_order(keys)
        places, keys = (
            [[side[at] for at in order] for side in places],
            [take(key, order) for key in keys],
        )
    index = range_index(len(places[0]))
    if left_index and right_index:
        index = index_from(keys, left.index.names)
    elif left_index or right_index:
        labels, side = (right.index, places[1]) if left_index else (left.index, places[0])
        index = make_index(take(make_series(labels), side, index), naming(labels))
    shared = {a: key for a, b, key in zip(left_on, right_on, keys) if a == b and a is not None}
    if right_index and not left_index:
        left_keys = dict(zip(left_on, keys))
    else:
        left_keys = shared
    right = right.drop(columns=[name for name in shared if name in right.columns])
    overlap = [name for name in left.columns if name in right.columns]
    if overlap and not any(suffixes):
        raise ValueError(f"columns overlap but no suffix specified: {pd.Index(overlap)}")
    names = [
        f"{name}{suffix}" if name in overlap and suffix else name
        for frame, suffix in zip((left, right), suffixes)
        for name in frame.columns
    ]
    columns = [
        left_keys.get(column.name, column) for column in columns_of(take(left, places[0], index))
    ] + columns_of(take(right, places[1], index))
    merged = make_frame(columns, index, names)
    if indicator:
        sides = [
            "right_only" if a < 0 else "left_only" if b < 0 else "both" for a, b in zip(*places)
        ]
        merged["_merge" if indicator is True else indicator] = pd.Categorical(
            sides, ["left_only", "right_only", "both"]
        )
    return merged


class _Inner:
    stacked = _stacked
    joined_index = _joined_index


class _Pandas:
    merge = merge

    def concat(
        objs: Any,
        *,
        axis: Any = 0,
        join: str = "outer",
        ignore_index: bool = False,
        keys: Any = None,
        names: Any = None,
        sort: bool = False,
    ) -> Any:
        if is_table(objs):
            raise TypeError(
                f"first argument must be an iterable of pandas objects, "
                f'you passed an object of type "{type(objs).__name__}"'
            )
        if isinstance(objs, dict):
            keys, objs = list(objs), objs.values()
        tables = [table for table in objs if table is not None]
        if not tables:
            raise ValueError("No objects to concatenate")
        for table in tables:
            if not is_table(table):
                raise TypeError(
                    f"cannot concatenate object of type '{type(table)}'; only Series and "
                    "DataFrame objs are valid"
                )
        if is_across(axis):
            return _side_by_side(tables, join, sort, ignore_index, keys, names)
        indexes = [table.index for table in tables]
        index = (
            None
            if ignore_index
            else _joined_index(indexes)
            if keys is None
            else _under_keys(indexes, keys, names)
        )
        if all(is_series(table) for table in tables):
            return make_series(
                _stacked(tables),
                index,
                tables[0].name if len({table.name for table in tables}) == 1 else None,
            )
        frames = [table.to_frame() if is_series(table) else table for table in tables]
        labels = _shared(
            [frame.columns for frame in frames if frame.shape != (0, 0)] or [frames[0].columns],
            join,
            sort,
        )
        return make_frame([_end_to_end(frames, name) for name in labels], index, labels)


class _Frame:
    merge = merge

    def join(
        self: pd.DataFrame,
        other: Any,
        on: Any = None,
        how: str = "left",
        lsuffix: str = "",
        rsuffix: str = "",
        sort: bool = False,
    ) -> Any:
        for table in other if isinstance(other, list) else [other]:
            if is_series(table) and table.name is None:
                raise ValueError("Other Series must have a name")
            self = merge(
                self, table, how, None, on, None, on is None, True, sort, (lsuffix, rsuffix)
            )
        return self
