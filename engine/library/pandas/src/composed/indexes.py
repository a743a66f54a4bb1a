"""What an index does beyond holding labels."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    cells_of,
    index_from,
    inner,
    is_gap,
    is_listed,
    is_series,
    kind_of,
    level_number,
    levels_of,
    listed,
    make_index,
    make_series,
    naming,
    plain,
    positions_in,
)


def _series(index: Any) -> pd.Series:
    return make_series(index, None, index.name)


def _picked(index: Any, positions: list[int]) -> Any:
    return index[np.array(positions, dtype=int)]


def _listed(model: Any, labels: Any) -> pd.Index:
    if not labels:
        return _picked(model, [])
    return make_index(labels, naming(model), "object" if model.nlevels > 1 else None)


def _through_series(name: Any) -> Any:
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        return getattr(_series(self), name)(*args, **kwargs)

    return method


def _elementwise(name: Any) -> Any:
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        result = getattr(_series(self), name)(
            *[_series(one) if isinstance(one, pd.Index) else one for one in args], **kwargs
        )
        return result.values if kind_of(result) == "b" else make_index(result, self.name)

    return method


class _Inner:
    def union_of(indexes: Any, sort: Any) -> Any:
        first = indexes[0]
        if all(first.equals(other) for other in indexes[1:]):
            return first
        labels = list({label: None for index in indexes for label in index})
        if sort and len({isinstance(label, str) for label in labels}) == 1:
            labels.sort()
        united = _listed(first, labels)
        if all(index._is_range for index in indexes) and labels == list(range(len(labels))):
            united = make_index(range(len(labels)), first.name)
        return (
            united
            if all(index.names == first.names for index in indexes)
            else united.rename([None] * first.nlevels)
        )


class _Index:
    @staticmethod
    def __new__(cls, data: Any = None, dtype: Any = None, name: Any = None) -> Any:
        if isinstance(data, pd.Index) and dtype is None:
            return make_index(data, naming(data) if name is None else name)
        if isinstance(data, range) and dtype is None:
            return make_index(data, name)
        if (
            isinstance(data, list)
            and data
            and all(isinstance(label, tuple) and type(label) is tuple for label in data)
        ):
            return pd.MultiIndex.from_tuples(data, names=name)
        if isinstance(data, list) and data and is_listed(data[0]):
            return pd.MultiIndex.from_arrays(data, names=name)
        if not is_listed(data) and not isinstance(data, tuple):
            raise TypeError(
                f"Index(...) must be called with a collection of some kind, {data!r} was passed"
            )
        column = pd.Series(list(data) if isinstance(data, set) else data, dtype=dtype)
        return make_index(column, column.name if name is None else name)

    @property
    def nlevels(self: pd.Index) -> Any:
        return len(self.names)

    @property
    def shape(self: pd.Index) -> Any:
        return (len(self),)

    @property
    def size(self: pd.Index) -> Any:
        return len(self)

    ndim = 1

    @property
    def empty(self: pd.Index) -> Any:
        return len(self) == 0

    @property
    def is_unique(self: pd.Index) -> bool:
        return len(set(self.tolist())) == len(self)

    @property
    def has_duplicates(self: pd.Index) -> Any:
        return not self.is_unique

    @property
    def is_monotonic_increasing(self: pd.Index) -> bool:
        return _series(self).is_monotonic_increasing

    def __getattr__(self: pd.Index, name: Any) -> Any:
        if kind_of(self) in "Mm" and not name.startswith("_"):
            return getattr(inner.DateMethods(_series(self), on_index=True), name)
        if kind_of(self) == "C" and name in ("categories", "codes", "ordered"):
            return getattr(pd.Categorical(_series(self)), name)
        if name in ("numpy", "_fields"):
            raise AttributeError(f"'Index' object has no attribute '{name}'")
        lacks(f"`Index.{name}`")

    def __repr__(self: pd.Index) -> str:
        return inner.index_text(self)

    def __bool__(self: pd.Index) -> None:
        raise ValueError(
            "The truth value of a Index is ambiguous. Use a.empty, a.bool(), a.item(), a.any() "
            "or a.all()."
        )

    def __contains__(self: pd.Index, label: Any) -> bool:
        try:
            inner.locate(self, label)
        except KeyError:
            return False
        return True

    def get_loc(self: pd.Index, key: Any) -> Any:
        found = inner.locate(self, key)[0]
        return found if isinstance(found, int) else lacks("`get_loc` of a label that repeats")

    def get_indexer(self: pd.Index, target: Any) -> np.ndarray:
        return np.array(positions_in(self, pd.Index(target)), dtype=int)

    def get_level_values(self: pd.Index, level: Any) -> pd.Index:
        column = levels_of(self)[level_number(self, level)]
        return make_index(column, column.name)

    def droplevel(self: pd.Index, level: Any = 0) -> pd.Index:
        dropped = [level_number(self, one) for one in listed(level)]
        kept = [column for at, column in enumerate(levels_of(self)) if at not in dropped]
        return index_from(kept, [column.name for column in kept])

    def equals(self: pd.Index, other: Any) -> Any:
        if not isinstance(other, pd.Index) or len(self) != len(other):
            return False
        own, theirs = self.tolist(), other.tolist()
        return own == theirs or all(a == b or is_gap(a) and is_gap(b) for a, b in zip(own, theirs))

    def rename(self: pd.Index, name: Any) -> pd.Index:
        return make_index(
            self, list(name) if self.nlevels > 1 else name[0] if isinstance(name, list) else name
        )

    set_names = rename

    def copy(self: pd.Index) -> pd.Index:
        return make_index(self, naming(self))

    def to_numpy(self: pd.Index, dtype: Any = None) -> Any:
        return _series(self).to_numpy(dtype)

    def to_series(self: pd.Index, index: Any = None, name: Any = None) -> pd.Series:
        return make_series(
            self, self if index is None else index, self.name if name is None else name
        )

    def to_flat_index(self: pd.Index) -> pd.Index:
        return make_index(self.tolist(), self.name)

    def map(self: pd.Index, mapper: Any) -> Any:
        return pd.Index(_series(self).map(mapper).tolist(), name=self.name)

    def unique(self: pd.Index) -> Any:
        return self[~self.duplicated()]

    drop_duplicates = unique

    def dropna(self: pd.Index) -> Any:
        return self[self.notna()]

    def drop(self: pd.Index, labels: Any, errors: str = "raise") -> pd.Index:
        return _picked(self, inner.positions_without(self, labels, errors))

    def sort_values(self: pd.Index, *, ascending: Any = True) -> pd.Index:
        return _picked(self, inner.sorting_order(levels_of(self), ascending))

    def append(self: pd.Index, other: Any) -> Any:
        return inner.joined_index([self] + (other if isinstance(other, list) else [other]))

    def insert(self: pd.Index, loc: Any, item: Any) -> pd.Index:
        labels = self.tolist()
        labels.insert(loc, item)
        return _listed(self, labels)

    def union(self: pd.Index, other: Any, sort: Any = None) -> Any:
        return inner.union_of([self, pd.Index(other)], sort is not False)

    def intersection(self: pd.Index, other: Any) -> Any:
        return self[self.isin(other)].unique()

    def difference(self: pd.Index, other: Any, sort: Any = None) -> Any:
        rest = self[~self.isin(other)].unique()
        return rest if sort is False else rest.sort_values()

    min = _through_series("min")
    max = _through_series("max")
    argmin = _through_series("argmin")
    argmax = _through_series("argmax")
    nunique = _through_series("nunique")
    value_counts = _through_series("value_counts")
    astype = _elementwise("astype")
    isin = _elementwise("isin")
    isna = _elementwise("isna")
    notna = _elementwise("notna")
    fillna = _elementwise("fillna")
    duplicated = _elementwise("duplicated")
    __eq__ = _elementwise("__eq__")
    __ne__ = _elementwise("__ne__")
    __lt__ = _elementwise("__lt__")
    __le__ = _elementwise("__le__")
    __gt__ = _elementwise("__gt__")
    __ge__ = _elementwise("__ge__")
    __add__ = _elementwise("__add__")
    __radd__ = _elementwise("__radd__")
    __sub__ = _elementwise("__sub__")
    __mul__ = _elementwise("__mul__")
    __rmul__ = _elementwise("__rmul__")
    __truediv__ = _elementwise("__truediv__")
    __floordiv__ = _elementwise("__floordiv__")
    __mod__ = _elementwise("__mod__")
    str = property(lambda self: inner.StringMethods(_series(self), on_index=True))


class _RangeIndex:
    @staticmethod
    def __new__(
        cls, start: Any = 0, stop: Any = None, step: Any = 1, *, name: Any = None
    ) -> pd.Index:
        return make_index(range(start) if stop is None else range(start, stop, step), name)


class _MultiIndex:
    @staticmethod
    def from_tuples(tuples: Any, *, names: Any = None) -> pd.Index:
        tuples = [tuple(plain(label) for label in row) for row in tuples]
        return make_index(tuples, list(names or [None] * len(tuples[0])), "object")

    @staticmethod
    def from_arrays(arrays: Any, *, names: Any = None) -> Any:
        names = names or [
            getattr(array, "name", None) if is_series(array) else None for array in arrays
        ]
        return pd.MultiIndex.from_tuples(zip(*[cells_of(array) for array in arrays]), names=names)

    @staticmethod
    def from_product(iterables: Any, *, names: Any = None) -> Any:
        rows = [()]
        for labels in iterables:
            rows = [row + (label,) for row in rows for label in labels]
        return pd.MultiIndex.from_tuples(rows, names=names)
