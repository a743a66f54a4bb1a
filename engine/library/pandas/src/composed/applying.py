"""The program's own functions over cells, rows and columns."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    columns_of,
    conformed,
    each_column,
    gaps_of,
    inner,
    is_across,
    is_gap,
    is_listed,
    is_series,
    kind_of,
    listed,
    make_frame,
    make_series,
    rows_of,
    take,
)


def _name_of(function: Any) -> Any:
    return function if isinstance(function, str) else function.__name__


def _call(table: pd.Series | pd.DataFrame, function: Any, *args: Any, **kwargs: Any) -> Any:
    return (
        getattr(table, function)(*args, **kwargs)
        if isinstance(function, str) and function != "size"
        else len(table)
        if function == "size"
        else function(table, *args, **kwargs)
    )


def _gathered(results: Any, labels: Any) -> pd.DataFrame:
    """One column for each of these series."""
    index = inner.union_of([result.index for result in results], True)
    return make_frame([conformed(result, index) for result in results], index, labels)


def _unwrapped(result: Any) -> Any:
    return result[()] if isinstance(result, np.ndarray) and result.ndim == 0 else result


class _Inner:
    name_of = _name_of
    call_on = _call


class _Shared:
    def pipe(self: pd.Series | pd.DataFrame, func: Any, *args: Any, **kwargs: Any) -> Any:
        return func(self, *args, **kwargs)

    def transform(self: pd.Series | pd.DataFrame, func: Any) -> Any:
        if isinstance(func, (list, dict)):
            lacks("`transform` with several functions")
        return _call(self, func) if isinstance(func, str) else self.apply(func)


class _Series:
    def map(self: pd.Series, func: Any, na_action: Any = None) -> Any:
        if is_series(func):
            func = func.to_dict()
        if isinstance(func, dict):
            table = func
            func = (
                table.__getitem__
                if type(table).__name__ in ("defaultdict", "Counter")
                else lambda cell: table.get(cell, NAN)
            )
        if kind_of(self) == "C":
            mapped = [func(cell) for cell in self.dtype.categories]
            if len(set(mapped)) == len(mapped) and not any(gaps_of(mapped)):
                return self.cat.rename_categories(mapped)
        cells = [
            cell if na_action == "ignore" and is_gap(cell) else _unwrapped(func(cell))
            for cell in self.tolist()
        ]
        return make_series(cells if cells else self, self.index, self.name)

    def apply(self: pd.Series, func: Any, args: Any = (), **kwargs: Any) -> Any:
        if isinstance(func, (str, list, dict)):
            return self.agg(func)
        result = self.map(lambda cell: func(cell, *args, **kwargs))
        if kind_of(result) == "O" and len(result) and is_series(result.iloc[0]):
            return pd.DataFrame([row.to_dict() for row in result], self.index)
        return result

    def agg(self: pd.Series, func: Any = None, **named: Any) -> Any:
        if isinstance(func, list):
            named = {_name_of(one): one for one in func}
        elif isinstance(func, dict):
            named = func
        elif func is not None:
            return _call(self, func, **named)
        return make_series([_call(self, one) for one in named.values()], list(named), self.name)

    aggregate = agg

    def items(self: pd.Series) -> Any:
        return zip(self.index, self)

    def explode(self: pd.Series, ignore_index: bool = False) -> pd.Series:
        parts = [
            list(cell) or [NAN] if is_listed(cell) or type(cell) is tuple else [cell]
            for cell in self
        ]
        index = self.index[np.array([at for at, part in enumerate(parts) for _ in part], dtype=int)]
        cells = [cell for part in parts for cell in part]
        is_text = all(isinstance(cell, str) or is_gap(cell) for cell in cells)
        return make_series(
            cells, None if ignore_index else index, self.name, "str" if is_text else "object"
        )


class _Frame:
    def map(self: pd.DataFrame, func: Any, na_action: Any = None) -> pd.Series | pd.DataFrame:
        return each_column(self, lambda column: column.map(func, na_action))

    def apply(
        self: pd.DataFrame,
        func: Any,
        axis: Any = 0,
        raw: bool = False,
        result_type: Any = None,
        args: Any = (),
        **kwargs: Any,
    ) -> Any:
        if isinstance(func, (str, list, dict)):
            return self.agg(func, axis)
        frame: pd.DataFrame = self
        across = is_across(axis)
        parts, labels, other = (
            (rows_of(frame), frame.index, frame.columns)
            if across
            else (columns_of(frame), frame.columns, frame.index)
        )
        results = [
            _unwrapped(func(part.values if raw else part, *args, **kwargs)) for part in parts
        ]
        if (
            results
            and (is_listed(results[0]) or isinstance(results[0], (tuple, dict)))
            and not is_series(results[0])
        ):
            if result_type == "expand" or raw or not across and not isinstance(results[0], dict):
                results = [
                    pd.Series(
                        one, other if len(one) == len(other) and result_type is None else None
                    )
                    for one in results
                ]
        if result_type not in (None, "expand"):
            lacks(f"`result_type={result_type!r}`")
        if not results or not is_series(results[0]):
            return make_series(results, labels)
        return (
            _gathered(results, labels).T.infer_objects() if across else _gathered(results, labels)
        )

    def agg(self: pd.DataFrame, func: Any, axis: Any = 0) -> Any:
        if is_across(axis):
            return self.T.agg(func).T
        if isinstance(func, list):
            func = {name: func for name in self.columns}
        if not isinstance(func, dict):
            return _call(self, func) if isinstance(func, str) else self.apply(func)
        if not any(isinstance(one, list) for one in func.values()):
            return make_series([_call(self[name], one) for name, one in func.items()], list(func))
        parts = [self[name].agg(listed(one)) for name, one in func.items()]
        index = inner.union_of([part.index for part in parts], False)
        return make_frame([conformed(part, index) for part in parts], index, list(func))

    aggregate = agg

    def iterrows(self: pd.DataFrame) -> Any:
        return zip(self.index, rows_of(self))

    def itertuples(self: pd.DataFrame, index: Any = True, name: str = "Pandas") -> Any:
        import collections

        rows = zip(*([self.index] if index else []), *columns_of(self))
        if name is None:
            return rows
        fields = (["Index"] if index else []) + [str(label) for label in self.columns]
        make_class = collections.namedtuple
        kind: Any = make_class(
            name,
            [
                field if field.isidentifier() and field[0] != "_" else f"_{at}"
                for at, field in enumerate(fields)
            ],
        )
        return (kind(*row) for row in rows)

    def explode(self: pd.DataFrame, column: Any, ignore_index: bool = False) -> Any:
        cells = self[column].reset_index(drop=True).explode()
        result = take(self, cells.index.tolist())
        result[column] = make_series(cells, result.index)
        return result.reset_index(drop=True) if ignore_index else result
