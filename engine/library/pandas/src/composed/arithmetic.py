"""Operators that align labels, or that meet strings and objects."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    NAN,
    column_for,
    columns_of,
    conformed,
    each_column,
    is_across,
    is_frame,
    is_gap,
    is_listed,
    is_numeric,
    is_series,
    is_table,
    kind_of,
    make_index,
    make_series,
    plain,
    rebuilt,
    store,
)

_OPERATIONS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "truediv": lambda a, b: a / b,
    "floordiv": lambda a, b: a // b,
    "mod": lambda a, b: a % b,
    "pow": lambda a, b: a**b,
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "eq": lambda a, b: a == b,
    "ne": lambda a, b: a != b,
    "lt": lambda a, b: a < b,
    "le": lambda a, b: a <= b,
    "gt": lambda a, b: a > b,
    "ge": lambda a, b: a >= b,
}
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def _combined(name: Any, column: pd.Series, other: Any, reflected: bool) -> Any:
    """`other` is a scalar, or a series of the same length."""
    operation = _OPERATIONS[name]
    apply = (lambda a, b: operation(b, a)) if reflected else operation
    if is_numeric(column) and (
        is_numeric(other) if is_series(other) else type(plain(other)) in (int, float, bool)
    ):
        own, theirs = column.values, other.values if is_series(other) else plain(other)
        if name in ("floordiv", "mod") and np.any(np.asarray(own if reflected else theirs) == 0):
            own = own.astype(float)
        return apply(own, theirs)
    own, theirs = column.tolist(), other.tolist() if is_series(other) else [other] * len(column)
    if kind_of(column) == "C" and name not in ("eq", "ne"):
        if name not in _COMPARISONS:
            raise TypeError(f"Object with dtype category cannot perform the numpy op {name}")
        if not column.dtype.ordered:
            raise TypeError("Unordered Categoricals can only compare equality or not")
        codes = {cell: at for at, cell in enumerate(column.dtype.categories)}
        own, theirs = (
            [codes.get(cell, NAN) for cell in own],
            [codes.get(cell, NAN) for cell in theirs],
        )
    if name in _COMPARISONS or name in ("and", "or", "xor"):
        flags = [
            name == "ne" if is_gap(a) or is_gap(b) else bool(apply(a, b))
            for a, b in zip(own, theirs)
        ]
        return np.array(flags, dtype=bool)
    cells = [NAN if is_gap(a) or is_gap(b) else apply(a, b) for a, b in zip(own, theirs)]
    return make_series(cells, dtype="object" if kind_of(column) == "O" else None)


def _filled(column: pd.Series, other: Any, value: Any) -> Any:
    if not is_series(other):
        return column.fillna(value), other
    lone = column.isna().values ^ other.isna().values
    return column.mask(lone & column.isna().values, value), other.mask(
        lone & other.isna().values, value
    )


def _operate(
    name: Any,
    table: pd.Series | pd.DataFrame,
    other: Any,
    reflected: bool = False,
    axis: Any = 1,
    fill_value: Any = None,
    aligns: bool = True,
) -> Any:
    if is_series(table) and is_frame(other):
        return NotImplemented
    label = table.name if is_series(table) else None
    if is_frame(table) and not is_table(other) and np.ndim(other if is_listed(other) else 0) == 2:
        other = pd.DataFrame(np.broadcast_to(other, table.shape), table.index, table.columns)
    if is_table(other) and other.ndim == table.ndim:
        if not (
            table.index.equals(other.index)
            and (table.ndim == 1 or table.columns.equals(other.columns))
        ):
            if not aligns:
                what = "Series" if table.ndim == 1 else "(both index and columns) DataFrame"
                raise ValueError(f"Can only compare identically-labeled {what} objects")
            table, other = table.align(other)
        label = label if is_series(other) and other.name == label else None
        others = columns_of(other)
    elif is_listed(other) or type(other) is tuple:
        labels = table.columns if is_frame(table) and is_across(axis) else table.index
        if not is_series(other):
            if len(other) != len(labels):
                raise ValueError(
                    f"Unable to coerce to Series, length must be {len(labels)}: given {len(other)}"
                )
            other = column_for(other, labels)
        labels = labels.union(other.index)
        if is_frame(table) and is_across(axis):
            table, others = table.reindex(columns=labels), conformed(other, labels).tolist()
        else:
            table, others = (
                conformed(table, labels),
                [conformed(other, labels)] * len(columns_of(table)),
            )
    else:
        others = [other] * len(columns_of(table))
    pairs = list(zip(columns_of(table), others))
    if fill_value is not None:
        pairs = [_filled(column, other, fill_value) for column, other in pairs]
    result = rebuilt(table, [_combined(name, column, other, reflected) for column, other in pairs])
    return result.rename(label) if is_series(result) else result


def _operator(name: Any, reflected: bool = False) -> Any:
    return lambda self, other: _operate(
        name, self, other, reflected, aligns=name not in _COMPARISONS
    )


def _in_place(name: Any) -> Any:
    def operator(self: Any, other: Any) -> Any:
        store(self, conformed(_operate(name, self, other), self.index))
        return self

    return operator


def _method(name: Any, reflected: bool = False) -> Any:
    def method(self: Any, other: Any, axis: Any = 1, fill_value: Any = None) -> Any:
        return _operate(name, self, other, reflected, axis, fill_value)

    return method


class _Shared:
    __add__ = _operator("add")
    __sub__ = _operator("sub")
    __mul__ = _operator("mul")
    __truediv__ = _operator("truediv")
    __floordiv__ = _operator("floordiv")
    __mod__ = _operator("mod")
    __pow__ = _operator("pow")
    __and__ = _operator("and")
    __or__ = _operator("or")
    __xor__ = _operator("xor")
    __eq__ = _operator("eq")
    __ne__ = _operator("ne")
    __lt__ = _operator("lt")
    __le__ = _operator("le")
    __gt__ = _operator("gt")
    __ge__ = _operator("ge")
    __radd__ = _operator("add", True)
    __rsub__ = _operator("sub", True)
    __rmul__ = _operator("mul", True)
    __rtruediv__ = _operator("truediv", True)
    __rfloordiv__ = _operator("floordiv", True)
    __rmod__ = _operator("mod", True)
    __rpow__ = _operator("pow", True)
    __iadd__ = _in_place("add")
    __isub__ = _in_place("sub")
    __imul__ = _in_place("mul")
    __itruediv__ = _in_place("truediv")
    add = _method("add")
    sub = _method("sub")
    subtract = sub
    rsub = _method("sub", True)
    mul = _method("mul")
    multiply = mul
    div = _method("truediv")
    divide = div
    truediv = div
    rdiv = _method("truediv", True)
    floordiv = _method("floordiv")
    mod = _method("mod")
    pow = _method("pow")
    eq = _method("eq")
    ne = _method("ne")
    lt = _method("lt")
    le = _method("le")
    gt = _method("gt")
    ge = _method("ge")

    def __array_wrap__(self: pd.Series | pd.DataFrame, array: Any, context: Any) -> Any:
        """Columns of several dtypes each go through a function of one argument on their own."""
        name, operands = context
        if len(operands) == 1:
            return each_column(self, lambda column: getattr(np, name)(np.asarray(column)))
        if name == "round" or name == "clip":
            return getattr(self, name)(*operands[1:3])
        if operands[0] is self and len(operands) == 2 and np.ndim(operands[1]) == 0:
            return each_column(self, lambda column: getattr(np, name)(column.values, operands[1]))
        lacks(f"`numpy.{name}` over pandas columns of several dtypes")

    def __round__(self: pd.Series | pd.DataFrame, decimals: Any = 0) -> Any:
        return self.round(decimals)

    def round(self: pd.Series | pd.DataFrame, decimals: Any = 0) -> pd.Series | pd.DataFrame:
        def rounded(column: pd.Series) -> Any:
            places = decimals.get(column.name) if isinstance(decimals, dict) else decimals
            return (
                np.round(column.values, places)
                if is_numeric(column) and places is not None
                else column
            )

        return each_column(self, rounded)

    def dot(self: pd.Series | pd.DataFrame, other: Any) -> Any:
        if is_table(other):
            other = conformed(other, self.index if is_series(self) else self.columns)
        product = self.values @ np.asarray(other)
        names = other.columns if is_frame(other) else None
        if is_series(self):
            return product if names is None else make_series(product, names)
        return (
            make_series(product, self.index)
            if product.ndim == 1
            else pd.DataFrame(product, self.index, names)
        )

    __matmul__ = dot

    def equals(self: pd.Series | pd.DataFrame, other: Any) -> Any:
        if (
            type(other) is not type(self)
            or self.shape != other.shape
            or not self.index.equals(other.index)
        ):
            return False
        pairs = zip(columns_of(self), columns_of(other))
        is_alike = all(a.dtype == b.dtype and make_index(a).equals(make_index(b)) for a, b in pairs)
        return is_alike and (is_series(self) or self.columns.equals(other.columns))


class _Series:
    def between(self: pd.Series, left: Any, right: Any, inclusive: str = "both") -> Any:
        above = self >= left if inclusive in ("both", "left") else self > left
        return above & (self <= right if inclusive in ("both", "right") else self < right)
