"""`groupby`: split the rows by keys, work on each part, and put the results together."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    column_for,
    columns_of,
    each_column,
    factorize,
    index_from,
    inner,
    is_frame,
    is_listed,
    is_series,
    is_table,
    kind_of,
    listed,
    make_frame,
    make_index,
    make_series,
    numeric_part,
    positions_in,
    present,
    rebuilt,
    take,
)

_SUMMARIES = (
    "sum prod mean median min max std var sem skew count nunique any all idxmax idxmin quantile"
).split()
_ROW_BY_ROW = "cumsum cumprod cummax cummin shift diff pct_change rank ffill bfill".split()


def _key(table: pd.Series | pd.DataFrame, by: Any) -> Any:
    if callable(by) or isinstance(by, dict):
        return make_series(table.index.map(by), table.index, table.index.name)
    if is_listed(by):
        return column_for(by, table.index)
    return inner.key_column(table, by)


def _split(keys: Any, sort: Any, dropna: Any, observed: Any) -> Any:
    """The labels of the groups, and the positions in each."""
    coded = [factorize(key, sort) for key in keys]
    members: dict[tuple[int, ...], list[int]] = {}
    last = len(keys[0])
    for at, row in enumerate(zip(*[codes for codes, _ in coded])):
        if -1 not in row or not dropna:
            members.setdefault(tuple(last if code < 0 else code for code in row), []).append(at)
    groups = [members[row] for row in (sorted(members) if sort else members)]
    firsts = [group[0] for group in groups]
    index = index_from([take(key, firsts) for key in keys], [key.name for key in keys])
    if observed or not any(kind_of(key) == "C" for key in keys):
        return index, groups
    choices = [
        key.dtype.categories if kind_of(key) == "C" else take(key, places)
        for key, (_, places) in zip(keys, coded)
    ]
    whole = (
        pd.MultiIndex.from_product(choices, names=index.names)
        if len(keys) > 1
        else make_index(list(choices[0]), index.name, keys[0].dtype)
    )
    return whole, [[] if at < 0 else groups[at] for at in positions_in(index, whole)]


def _edge(at: Any) -> Any:
    def pick(column: pd.Series) -> Any:
        known = present(column)
        return known.iloc[at] if len(known) else NAN

    return pick


_OWN = {"first": _edge(0), "last": _edge(-1), "size": len}


class GroupBy(Partial):
    def __init__(
        self,
        whole: Any,
        chosen: Any,
        index: Any,
        groups: Any,
        key_names: Any,
        as_index: Any,
        group_keys: Any,
        keys_are_tuples: Any,
    ) -> None:
        self._whole, self._chosen, self._index, self._groups = whole, chosen, index, groups
        self._key_names, self._as_index, self._group_keys, self._keys_are_tuples = (
            key_names,
            as_index,
            group_keys,
            keys_are_tuples,
        )

    def _over(self, chosen: Any, as_index: Any = None) -> Any:
        kind = SeriesGroupBy if is_series(chosen) else DataFrameGroupBy
        as_index = self._as_index if as_index is None else as_index
        return kind(
            self._whole,
            chosen,
            self._index,
            self._groups,
            self._key_names,
            as_index,
            self._group_keys,
            self._keys_are_tuples,
        )

    def _parts(self, table: pd.Series | pd.DataFrame) -> Any:
        return [take(table, group) for group in self._groups]

    def _labelled(self, result: Any) -> Any:
        return result if self._as_index else result.reset_index()

    def _summary(self, column: pd.Series, function: Any, *args: Any, **kwargs: Any) -> pd.Series:
        if kind_of(column) == "T" and function in (
            "mean",
            "median",
            "std",
            "var",
            "prod",
            "sem",
            "skew",
        ):
            raise TypeError(f"dtype 'str' does not support operation '{function}'")
        function = _OWN.get(function, function) if isinstance(function, str) else function
        cells = [inner.call_on(part, function, *args, **kwargs) for part in self._parts(column)]
        if cells and is_table(cells[0]):
            raise ValueError("Must produce aggregated value")
        return make_series(cells if cells else take(column, []), self._index, column.name)

    def _summarise(
        self, function: Any, *args: Any, numeric_only: bool = False, **kwargs: Any
    ) -> Any:
        if function == "quantile" and is_listed(args[0] if args else kwargs.get("q")):
            return self._over(self._chosen, True).apply(lambda part: part.quantile(*args, **kwargs))
        table = (
            numeric_part(self._chosen) if numeric_only and is_frame(self._chosen) else self._chosen
        )
        columns = [self._summary(column, function, *args, **kwargs) for column in columns_of(table)]
        return self._labelled(rebuilt(table, columns, self._index))

    def _in_place_of_rows(self, column: pd.Series, change: Any) -> Any:
        """What `change` makes of each group, back in the order of the rows."""
        parts, places = [], [-1] * len(column)
        for part in self._parts(column):
            parts.append(column_for(change(part), part.index))
        for place, at in enumerate(at for group in self._groups for at in group):
            places[at] = place
        return take(inner.stacked(parts), places, column.index) if parts else column

    def __getattr__(self, name: Any) -> Any:
        if name in _SUMMARIES or name in ("first", "last"):
            return lambda *args, **kwargs: self._summarise(name, *args, **kwargs)
        if name in _ROW_BY_ROW:
            return lambda *args, **kwargs: self.transform(name, *args, **kwargs)
        if is_frame(self._whole) and name in self._whole.columns:
            return self[name]
        lacks(f"`GroupBy.{name}`")

    def __getitem__(self, key: Any) -> Any:
        if type(key) is tuple:
            raise ValueError(
                "Cannot subset columns with a tuple with more than one element. Use a list instead."
            )
        if not is_listed(key) and key not in self._whole.columns:
            raise KeyError(f"Column not found: {key}")
        return self._over(self._whole[key])

    def _shown(self) -> Any:
        """Iterating gives the key columns too, unless some columns were chosen."""
        is_default = (
            is_frame(self._chosen)
            and self._chosen.shape[1] + len(self._key_names) == self._whole.shape[1]
        )
        return self._whole if is_default else self._chosen

    def __iter__(self) -> Any:
        labels = [
            (label,) if self._keys_are_tuples and self._index.nlevels == 1 else label
            for label in self._index
        ]
        return zip(labels, self._parts(self._shown()))

    def __len__(self) -> int:
        return len(self._groups)

    @property
    def ngroups(self) -> Any:
        return len(self._groups)

    @property
    def groups(self) -> Any:
        return _Groups(
            {
                label: self._whole.index[np.array(group)]
                for label, group in zip(self._index, self._groups)
            }
        )

    def get_group(self, name: Any) -> pd.Series | pd.DataFrame:
        return take(self._shown(), self._groups[self._index.get_loc(name)])

    def size(self) -> Any:
        sizes = make_series(
            [len(group) for group in self._groups],
            self._index,
            self._chosen.name if is_series(self._chosen) else None,
        )
        return sizes if self._as_index else sizes.reset_index(name="size")

    def _rows(self, pick: Any) -> pd.Series | pd.DataFrame:
        return take(self._shown(), sorted(at for group in self._groups for at in pick(group)))

    def head(self, n: int = 5) -> Any:
        return self._rows(lambda group: group[:n])

    def tail(self, n: int = 5) -> Any:
        return self._rows(lambda group: group[-n:])

    def nth(self, n: Any) -> Any:
        return self._rows(lambda group: group[n:][:1] if n >= -len(group) else [])

    def filter(self, func: Any) -> Any:
        return self._rows(lambda group: group if func(take(self._shown(), group)) else [])

    def sample(
        self, n: Any = None, frac: Any = None, replace: bool = False, random_state: Any = None
    ) -> Any:
        source = inner.random_source(random_state)
        return pd.concat(
            [
                part.sample(n, frac, replace, random_state=source)
                for part in self._parts(self._shown())
            ]
        )

    def cumcount(self) -> pd.Series | pd.DataFrame:
        return rebuilt(
            make_series(self._whole.index, self._whole.index),
            [self._in_place_of_rows(columns_of(self._whole)[0], lambda part: range(len(part)))],
        )

    def ngroup(self) -> pd.Series:
        numbers = iter(range(len(self._groups)))
        return make_series(
            self._in_place_of_rows(columns_of(self._whole)[0], lambda _: next(numbers)),
            self._whole.index,
        )

    def transform(self, func: Any, *args: Any, **kwargs: Any) -> pd.Series | pd.DataFrame:
        func = _OWN.get(func, func) if isinstance(func, str) else func
        return each_column(
            self._chosen,
            lambda column: self._in_place_of_rows(
                column, lambda part: inner.call_on(part, func, *args, **kwargs)
            ),
        )

    def apply(self, func: Any, *args: Any, include_groups: bool = False, **kwargs: Any) -> Any:
        if include_groups:
            raise ValueError("include_groups=True is no longer allowed.")
        parts, name = (
            self._parts(self._chosen),
            self._chosen.name if is_series(self._chosen) else None,
        )
        results = [func(part, *args, **kwargs) for part in parts]
        if not results or not is_table(results[0]):
            return self._labelled(make_series(results, self._index, name))
        if (
            is_frame(self._chosen)
            and is_series(results[0])
            and all(one.index.equals(results[0].index) for one in results)
        ):
            return self._labelled(pd.DataFrame([one.to_dict() for one in results], self._index))
        if self._group_keys:
            result = pd.concat(results, keys=self._index if self._as_index else range(len(results)))
        else:
            result = pd.concat(results)
            if all(one.index.equals(part.index) for one, part in zip(results, parts)):
                order = [at for group in self._groups for at in group]
                result = take(result, np.argsort(order).tolist())
        return result.rename(name) if is_series(result) else result

    def describe(self) -> Any:
        def table(column: pd.Series) -> Any:
            return pd.DataFrame(
                [part.describe().to_dict() for part in self._parts(column)], self._index
            )

        if is_series(self._chosen):
            return table(self._chosen)
        return pd.concat(
            {column.name: table(column) for column in columns_of(numeric_part(self._chosen))},
            axis=1,
        )

    def rolling(self, *args: Any, **kwargs: Any) -> Any:
        return _Windows(self, lambda part: part.rolling(*args, **kwargs))

    def aggregate(self, *args: Any, **kwargs: Any) -> Any:
        return self.agg(*args, **kwargs)


class _Groups(dict):
    def __repr__(self) -> str:
        return repr({label: index.tolist() for label, index in self.items()})


class _Windows(Partial):
    def __init__(self, groups: Any, window: Any) -> None:
        self._groups, self._window = groups, window

    def __getattr__(self, name: Any) -> Any:
        return lambda *args, **kwargs: self._groups.apply(
            lambda part: getattr(self._window(part), name)(*args, **kwargs)
        )


def _names_for(functions: Any) -> Any:
    names = [inner.name_of(function) for function in functions]
    numbers = iter(range(len(names)))
    return [
        f"<lambda_{next(numbers)}>" if name == "<lambda>" and len(names) > 1 else name
        for name in names
    ]


class SeriesGroupBy(GroupBy):
    def agg(self, func: Any = None, *args: Any, **named: Any) -> Any:
        if func is not None and not isinstance(func, list):
            return self._summarise(func, *args, **named)
        names, functions = (
            (list(named), named.values()) if func is None else (_names_for(func), func)
        )
        return self._labelled(
            make_frame([self._summary(self._chosen, one) for one in functions], self._index, names)
        )

    def value_counts(
        self, normalize: Any = False, sort: bool = True, ascending: Any = False, dropna: bool = True
    ) -> Any:
        counts = self._over(self._chosen, True).apply(
            lambda part: part.value_counts(normalize, sort, ascending, dropna=dropna)
        )
        return self._labelled(counts.rename("proportion" if normalize else "count"))

    def unique(self) -> Any:
        return self._summarise(lambda part: part.unique())

    def nlargest(self, n: int = 5) -> Any:
        return self.apply(lambda part: part.nlargest(n))

    def nsmallest(self, n: int = 5) -> Any:
        return self.apply(lambda part: part.nsmallest(n))


class DataFrameGroupBy(GroupBy):
    def agg(self, func: Any = None, *args: Any, **named: Any) -> Any:
        if isinstance(func, list):
            func = {name: func for name in self._chosen.columns}
        plan: list[tuple[Any, Any, Any]]
        if func is None:
            plan = [(label, name, function) for label, (name, function) in named.items()]
        elif not isinstance(func, dict):
            return self._summarise(func, *args, **named)
        elif any(isinstance(one, list) for one in func.values()):
            plan = [
                ((name, label), name, one)
                for name, given in func.items()
                for label, one in zip(_names_for(listed(given)), listed(given))
            ]
        else:
            plan = [(name, name, function) for name, function in func.items()]
        absent = sorted({name for _, name, _ in plan if name not in self._whole.columns})
        if absent:
            raise KeyError(f"Label(s) {absent} do not exist")
        columns = [self._summary(self._whole[name], function) for _, name, function in plan]
        return self._labelled(
            make_frame(columns, self._index, pd.Index([label for label, _, _ in plan]))
        )


class _Pandas:
    def NamedAgg(column: pd.Series, aggfunc: Any) -> Any:
        return column, aggfunc


class _Inner:
    def grouped_as(table: pd.Series | pd.DataFrame, index: Any, groups: Any) -> Any:
        return GroupBy(table, table, index, groups, [], True, True, False)._over(table)


class _Shared:
    def groupby(
        self: pd.Series | pd.DataFrame,
        by: Any = None,
        level: Any = None,
        *,
        as_index: bool = True,
        sort: bool = True,
        group_keys: bool = True,
        observed: bool = True,
        dropna: bool = True,
    ) -> Any:
        if by is None and level is None:
            raise TypeError("You have to supply one of 'by' and 'level'")
        known = list(self.index.names) + (list(self.columns) if is_frame(self) else [])
        is_several = isinstance(by, list) and (
            len(by) != len(self)
            or all(is_listed(one) or callable(one) or one in known for one in by)
        )
        given = (
            [self.index.get_level_values(one).to_series(self.index) for one in listed(level)]
            if by is None
            else by
            if is_several
            else [by]
        )
        keys = [_key(self, one) for one in given]
        names = [
            key.name
            for one, key in zip(given, keys)
            if is_frame(self) and not is_listed(one) and key.name in self.columns
        ]
        index, members = _split(keys, sort, dropna, observed)
        groups = GroupBy(
            self,
            self,
            index,
            members,
            names,
            as_index,
            group_keys,
            is_several,
        )
        return groups._over(self.drop(columns=names) if names else self)
