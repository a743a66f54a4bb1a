"""Setting, dropping and renaming labels."""

from __future__ import annotations

from typing import Any

import pandas as pd
from pandas._core import (
    NAN,
    UNSET,
    cells_of,
    column_for,
    columns_of,
    deliver,
    index_from,
    is_across,
    is_frame,
    is_listed,
    is_series,
    kind_of,
    level_number,
    levels_of,
    listed,
    make_frame,
    make_index,
    make_series,
    naming,
    positions_in,
    range_index,
    rebuilt,
    restored,
    take,
    take_columns,
    where_true,
)


def _relabelled(table: pd.Series | pd.DataFrame, index: Any = None, names: Any = None) -> Any:
    index = table.index if index is None else index
    if is_series(table):
        return make_series(table, index, table.name)
    return make_frame(columns_of(table), index, table.columns if names is None else names)


def _renamed(labels: Any, mapper: Any) -> Any:
    def rename(label: Any) -> Any:
        return mapper(label) if callable(mapper) else mapper[label] if label in mapper else label

    if mapper is None or len(labels) == 0:
        return labels
    if labels.nlevels > 1:
        return make_index(
            [tuple(rename(part) for part in label) for label in labels], labels.names, "object"
        )
    return make_index([rename(label) for label in labels], labels.name)


def _by_axis(given: Any, axis: Any, index: Any, columns: Any) -> Any:
    if given is None:
        return index, columns
    return (index, given) if axis is not None and is_across(axis) else (given, columns)


def _positions_without(index: Any, labels: Any, errors: Any) -> Any:
    labels = listed(labels)
    own = [(label, label[0] if index.nlevels > 1 else label) for label in index]
    known, dropped = {label for pair in own for label in pair}, set(labels)
    absent = [label for label in labels if label not in known]
    if absent and errors != "ignore":
        raise KeyError(f"{absent} not found in axis")
    return where_true([whole not in dropped and first not in dropped for whole, first in own])


class _Inner:
    positions_without = _positions_without


class _Shared:
    def drop(
        self: pd.Series | pd.DataFrame,
        labels: Any = None,
        *,
        axis: Any = 0,
        index: Any = None,
        columns: Any = None,
        inplace: bool = False,
        errors: str = "raise",
    ) -> pd.Series | pd.DataFrame | None:
        index, columns = _by_axis(labels, axis, index, columns)
        if index is None and columns is None:
            raise ValueError("Need to specify at least one of 'labels', 'index' or 'columns'")
        result = (
            self if index is None else take(self, _positions_without(self.index, index, errors))
        )
        if columns is not None:
            result = take_columns(result, _positions_without(self.columns, columns, errors))
        return deliver(self, result, inplace)

    def reindex(
        self: pd.Series | pd.DataFrame,
        labels: Any = None,
        *,
        index: Any = None,
        columns: Any = None,
        axis: Any = None,
        method: Any = None,
        fill_value: Any = None,
    ) -> Any:
        index, columns = _by_axis(labels, axis, index, columns)
        result = self.copy()
        if index is not None:
            index = (
                index if isinstance(index, pd.Index) else pd.Index(index, name=naming(self.index))
            )
            positions = positions_in(self.index, index)
            if method in ("ffill", "pad"):
                own = self.index.tolist()
                positions = [sum(label <= wanted for label in own) - 1 for wanted in index]
            elif method is not None:
                lacks(f"`method={method!r}` of `reindex`")
            result = take(self, positions, index)
            if fill_value is not None:
                filled = [
                    [fill_value if at < 0 else cells[at] for at in positions]
                    for cells in map(cells_of, columns_of(self))
                ]
                result = rebuilt(
                    result, [restored(old, cells) for old, cells in zip(columns_of(self), filled)]
                )
        if columns is not None:
            names = (
                columns
                if isinstance(columns, pd.Index)
                else pd.Index(columns, name=naming(self.columns))
            )
            own, blank = (
                columns_of(result),
                column_for(NAN if fill_value is None else fill_value, result.index),
            )
            result = make_frame(
                [blank if at < 0 else own[at] for at in positions_in(self.columns, names)],
                result.index,
                names,
            )
        return result

    def align(
        self: pd.Series | pd.DataFrame, other: Any, join: str = "outer", axis: Any = None
    ) -> Any:
        def joined(own: Any, theirs: Any) -> Any:
            if join in ("left", "right"):
                return own if join == "left" else theirs
            return own.union(theirs) if join == "outer" else own.intersection(theirs)

        index = joined(self.index, other.index) if axis is None or not is_across(axis) else None
        has_names = is_frame(self) and is_frame(other) and (axis is None or is_across(axis))
        names = joined(self.columns, other.columns) if has_names else None
        return self.reindex(index=index, columns=names), other.reindex(index=index, columns=names)

    def reset_index(
        self: pd.Series | pd.DataFrame,
        level: Any = None,
        *,
        drop: bool = False,
        inplace: bool = False,
        name: Any = None,
        names: Any = None,
    ) -> pd.Series | pd.DataFrame | None:
        levels = levels_of(self.index)
        moved = (
            range(len(levels))
            if level is None
            else [level_number(self.index, one) for one in listed(level)]
        )
        kept = [column for at, column in enumerate(levels) if at not in moved]
        result = _relabelled(
            self, index_from(kept, [one.name for one in kept]) if kept else range_index(len(self))
        )
        if drop:
            return deliver(self, result, inplace)
        if is_series(result):
            result = result.to_frame() if name is None else result.to_frame(name)
        for place, at in enumerate(moved):
            default = (
                "index" if len(levels) == 1 and "index" not in result.columns else f"level_{at}"
            )
            label = (
                listed(names)[place]
                if names is not None
                else default
                if levels[at].name is None
                else levels[at].name
            )
            result.insert(place, label, make_series(levels[at], result.index))
        return deliver(self, result, inplace)

    def rename_axis(
        self: pd.Series | pd.DataFrame,
        mapper: Any = UNSET,
        *,
        index: Any = UNSET,
        columns: Any = UNSET,
        axis: Any = 0,
        inplace: bool = False,
    ) -> pd.Series | pd.DataFrame | None:
        if mapper is not UNSET:
            index, columns = (index, mapper) if is_across(axis) else (mapper, columns)
        labels = None if index is UNSET else self.index.rename(index)
        return deliver(
            self,
            _relabelled(self, labels, None if columns is UNSET else self.columns.rename(columns)),
            inplace,
        )

    def set_axis(self: pd.Series | pd.DataFrame, labels: Any, *, axis: Any = 0) -> Any:
        labels, old = pd.Index(labels), self.columns if is_across(axis) else self.index
        if len(labels) != len(old):
            raise ValueError(
                f"Length mismatch: Expected axis has {len(old)} elements, new values have "
                f"{len(labels)} elements"
            )
        return _relabelled(self, None, labels) if is_across(axis) else _relabelled(self, labels)

    def droplevel(self: pd.Series | pd.DataFrame, level: Any, axis: Any = 0) -> Any:
        return self.set_axis(
            (self.columns if is_across(axis) else self.index).droplevel(level), axis=axis
        )

    def add_prefix(self: pd.Series | pd.DataFrame, prefix: Any) -> Any:
        return self.rename(lambda label: f"{prefix}{label}", axis=self.ndim - 1)

    def add_suffix(self: pd.Series | pd.DataFrame, suffix: Any) -> Any:
        return self.rename(lambda label: f"{label}{suffix}", axis=self.ndim - 1)


class _Series:
    def rename(
        self: pd.Series, index: Any = None, *, axis: Any = 0, inplace: bool = False
    ) -> pd.Series | pd.DataFrame | None:
        is_mapper = callable(index) or isinstance(index, dict)
        result = (
            _relabelled(self, _renamed(self.index, index))
            if is_mapper
            else make_series(self, self.index, index)
        )
        return deliver(self, result, inplace)

    def to_frame(self: pd.Series, name: Any = UNSET) -> pd.DataFrame:
        name = self.name if name is UNSET else name
        return make_frame([self], self.index, None if name is None else pd.Index([name]))


class _Frame:
    def rename(
        self: pd.DataFrame,
        mapper: Any = None,
        *,
        index: Any = None,
        columns: Any = None,
        axis: Any = None,
        inplace: bool = False,
    ) -> pd.Series | pd.DataFrame | None:
        index, columns = _by_axis(mapper, axis, index, columns)
        return deliver(
            self,
            _relabelled(self, _renamed(self.index, index), _renamed(self.columns, columns)),
            inplace,
        )

    def set_index(
        self: pd.DataFrame,
        keys: Any,
        *,
        drop: bool = True,
        append: bool = False,
        inplace: bool = False,
    ) -> pd.Series | pd.DataFrame | None:
        keys = keys if isinstance(keys, list) else [keys]
        names = [key for key in keys if not is_listed(key)]
        absent = [name for name in names if name not in self.columns]
        if absent:
            raise KeyError(f"None of {absent} are in the columns")
        levels = levels_of(self.index) if append else []
        for key in keys:
            column = pd.Series(key) if is_listed(key) else self[key]
            # Dates in a column have no frequency.
            levels.append(
                make_series(column.tolist(), None, column.name)
                if kind_of(column) == "M"
                else column
            )
        result = self.drop(columns=names) if drop and names else self
        return deliver(
            self, _relabelled(result, index_from(levels, [level.name for level in levels])), inplace
        )

    @property
    def axes(self: pd.DataFrame) -> Any:
        return [self.index, self.columns]
