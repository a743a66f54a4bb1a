"""`query` and `eval`, for expressions of columns and literals."""

from __future__ import annotations

import re
from typing import Any

import pandas as pd
from pandas._core import deliver, inner, listed

_TOKEN = r"""\s*(`[^`]*`|'[^']*'|"[^"]*"|\d*\.?\d+(?:e-?\d+)?|not\s+in\b|\w+|[<>=!]=|\*\*|//|\S)"""
_COMPARISONS = {
    "==": lambda a, b: a.isin(b) if isinstance(b, list) else a == b,
    "!=": lambda a, b: ~a.isin(b) if isinstance(b, list) else a != b,
    "in": lambda a, b: a.isin(listed(b)),
    "not in": lambda a, b: ~a.isin(listed(b)),
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    ">": lambda a, b: a > b,
    ">=": lambda a, b: a >= b,
}
# From the loosest to the tightest. `&` and `|` bind as `and` and `or` do.
_LEVELS = [
    {"or": lambda a, b: a | b, "|": lambda a, b: a | b},
    {"and": lambda a, b: a & b, "&": lambda a, b: a & b},
    _COMPARISONS,
    {"+": lambda a, b: a + b, "-": lambda a, b: a - b},
    {
        "*": lambda a, b: a * b,
        "/": lambda a, b: a / b,
        "//": lambda a, b: a // b,
        "%": lambda a, b: a % b,
    },
]


class _Expression:
    def __init__(self, frame: pd.DataFrame, text: str) -> None:
        self._frame, self._tokens = frame, re.findall(_TOKEN, text) + [""]

    def _take(self, *wanted: Any) -> Any:
        return self._tokens.pop(0) if self._tokens[0] in wanted else None

    def _expect(self, token: Any) -> None:
        if self._take(token) is None:
            lacks(f"`{self._tokens[0]}` at this place in a pandas expression")

    def value(self) -> Any:
        result = self._level(0)
        self._expect("")
        return result

    def _level(self, depth: int) -> Any:
        if depth == len(_LEVELS):
            return self._power()
        operators = _LEVELS[depth]
        if operators is _COMPARISONS and self._take("not"):
            return ~self._level(depth)
        result, previous = self._level(depth + 1), None
        while symbol := self._take(*operators):
            right = self._level(depth + 1)
            is_chained = operators is _COMPARISONS and previous is not None
            result = (
                result & operators[symbol](previous, right)
                if is_chained
                else operators[symbol](result, right)
            )
            previous = right
        return result

    def _power(self) -> Any:
        if sign := self._take("-", "~"):
            return -self._power() if sign == "-" else ~self._power()
        base = self._atom()
        return base ** self._power() if self._take("**") else base

    def _atom(self) -> Any:
        if opening := self._take("(", "["):
            items = [self._level(0)]
            while self._take(","):
                items.append(self._level(0))
            self._expect(")" if opening == "(" else "]")
            return items[0] if opening == "(" and len(items) == 1 else items
        token, frame = self._tokens[0], self._frame
        if not re.match(r"""[\w`'"]|\.\d""", token):
            lacks(f"`{token}` in a pandas expression")
        self._tokens.pop(0)
        if token[0] in "'\"":
            return token[1:-1]
        if token[0] in ".0123456789":
            return int(token) if token.isdigit() else float(token)
        if token in ("True", "False"):
            return token == "True"
        name = token.strip("`")
        if name in frame.columns or name in frame.index.names:
            return inner.key_column(frame, name)
        return (
            frame.index.to_series()
            if name == "index"
            else lacks(f"the name `{name}` in a pandas expression")
        )


class _Frame:
    def eval(self: pd.DataFrame, expr: str) -> Any:
        return _Expression(self, expr).value()

    def query(
        self: pd.DataFrame, expr: str, *, inplace: bool = False
    ) -> pd.Series | pd.DataFrame | None:
        return deliver(self, self.loc[self.eval(expr)], inplace)
