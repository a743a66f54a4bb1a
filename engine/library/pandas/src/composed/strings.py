"""The `.str` accessor."""

from __future__ import annotations

import re
from typing import Any

import pandas as pd
from pandas._core import (
    NAN,
    UNSET,
    column_for,
    columns_of,
    kind_of,
    make_frame,
    make_index,
    make_series,
    present,
)

_TO_TEXT = (
    "lower upper title capitalize swapcase casefold strip lstrip rstrip zfill ljust rjust "
    "center removeprefix removesuffix"
).split()
_TESTS = "isdigit isalpha isalnum isspace islower isupper istitle isnumeric isdecimal".split()


class StringMethods(Partial):
    def __init__(self, series: pd.Series, on_index: bool = False) -> None:
        if kind_of(series) not in "TOC":
            kind = {"f": "floating", "b": "boolean", "M": "datetime64"}.get(
                kind_of(series), "integer"
            )
            raise AttributeError(f"Can only use .str accessor with string values, not {kind}")
        self._series, self._on_index = series, on_index

    def _wrap(self, values: Any, dtype: Any = None) -> Any:
        series = make_series(values, self._series.index, self._series.name, dtype)
        if not self._on_index:
            return series
        return series.values if kind_of(series) == "b" else make_index(series, series.name)

    def _cells(self, change: Any, gap: Any = NAN) -> Any:
        return [
            change(cell) if isinstance(cell, (str, list, tuple, dict)) else gap
            for cell in self._series.tolist()
        ]

    def _texts(self, change: Any) -> Any:
        return self._wrap(self._cells(change), "object" if kind_of(self._series) == "O" else "str")

    def _test(self, test: Any, na: Any = UNSET) -> Any:
        gap = na if na is not UNSET else NAN if kind_of(self._series) == "O" else False
        return self._wrap(self._cells(lambda text: bool(test(text)), gap))

    def _expanded(self, rows: Any, names: Any = None) -> pd.DataFrame:
        width = max(len(row) for row in rows)
        columns = [
            make_series([row[at] if at < len(row) else NAN for row in rows], dtype="str")
            for at in range(width)
        ]
        return make_frame(columns, self._series.index, names)

    def __getattr__(self, name: Any) -> Any:
        if name in _TO_TEXT:
            return lambda *args: self._texts(lambda text: getattr(text, name)(*args))
        if name in _TESTS:
            return lambda: self._test(lambda text: getattr(text, name)())
        lacks(f"`Series.str.{name}`")

    def __getitem__(self, key: Any) -> Any:
        return self._texts(lambda cell: cell[key]) if isinstance(key, slice) else self.get(key)

    def get(self, i: Any) -> Any:
        return self._texts(
            lambda cell: (
                cell.get(i)
                if isinstance(cell, dict)
                else cell[i]
                if -len(cell) <= i < len(cell)
                else NAN
            )
        )

    def slice(self, start: Any = None, stop: Any = None, step: Any = None) -> Any:
        return self._texts(lambda cell: cell[start:stop:step])

    def len(self) -> Any:
        return self._wrap(self._cells(len))

    def count(self, pat: str, flags: int = 0) -> Any:
        return self._wrap(self._cells(lambda text: len(re.findall(pat, text, flags))))

    def find(self, sub: Any) -> Any:
        return self._wrap(self._cells(lambda text: text.find(sub)))

    def findall(self, pat: str, flags: int = 0) -> Any:
        return self._wrap(self._cells(lambda text: re.findall(pat, text, flags)), "object")

    def startswith(self, pat: str, na: Any = UNSET) -> Any:
        return self._test(lambda text: text.startswith(pat), na)

    def endswith(self, pat: str, na: Any = UNSET) -> Any:
        return self._test(lambda text: text.endswith(pat), na)

    def contains(
        self, pat: str, case: bool = True, flags: int = 0, na: Any = UNSET, regex: Any = True
    ) -> Any:
        return self._test(
            re.compile(
                pat if regex else re.escape(pat), flags | (0 if case else re.IGNORECASE)
            ).search,
            na,
        )

    def match(self, pat: str, case: bool = True, flags: int = 0, na: Any = UNSET) -> Any:
        return self._test(re.compile(pat, flags | (0 if case else re.IGNORECASE)).match, na)

    def fullmatch(self, pat: str, case: bool = True, flags: int = 0, na: Any = UNSET) -> Any:
        return self._test(re.compile(pat, flags | (0 if case else re.IGNORECASE)).fullmatch, na)

    def replace(
        self,
        pat: str,
        repl: Any,
        n: Any = -1,
        case: bool = True,
        flags: int = 0,
        regex: Any = False,
    ) -> Any:
        if case and not regex:
            return self._texts(lambda text: text.replace(pat, repl, n))
        pattern = re.compile(
            pat if regex else re.escape(pat), flags | (0 if case else re.IGNORECASE)
        )
        return self._texts(lambda text: pattern.sub(repl, text, max(n, 0)))

    def translate(self, table: pd.Series | pd.DataFrame) -> Any:
        return self._texts(lambda text: text.translate(table))

    def pad(self, width: Any, side: str = "left", fillchar: str = " ") -> Any:
        return getattr(self, {"left": "rjust", "right": "ljust", "both": "center"}[side])(
            width, fillchar
        )

    def join(self, sep: Any) -> Any:
        return self._texts(sep.join)

    def _pieces(self, cut: Any, expand: Any) -> Any:
        return (
            self._expanded(self._cells(cut, []))
            if expand
            else self._wrap(self._cells(cut), "object")
        )

    def split(
        self, pat: Any = None, *, n: Any = -1, expand: bool = False, regex: Any = None
    ) -> Any:
        if regex or regex is None and pat is not None and len(pat) > 1:
            return self._pieces(lambda text: re.split(pat, text, maxsplit=max(n, 0)), expand)
        return self._pieces(lambda text: text.split(pat, n or -1), expand)

    def rsplit(self, pat: Any = None, *, n: Any = -1, expand: bool = False) -> Any:
        return self._pieces(lambda text: text.rsplit(pat, n or -1), expand)

    def extract(self, pat: str, flags: int = 0, expand: bool = True) -> Any:
        pattern = re.compile(pat, flags)
        blank: Any = re.match(f"|(?:{pat})", "", flags)
        count, names = len(blank.groups()), list(blank.groupdict())
        if 0 < len(names) < count:
            lacks("a pattern that names only some of its groups")
        if count == 0:
            raise ValueError("pattern contains no capture groups")

        def groups(text: str) -> Any:
            found = pattern.search(text)
            return (
                [NAN if part is None else part for part in found.groups()]
                if found
                else [NAN] * count
            )

        named = dict(enumerate(names, 1))
        frame = self._expanded(
            self._cells(groups, [NAN] * count),
            [named.get(at + 1, at) for at in range(count)],
        )
        return (
            frame
            if expand or count > 1
            else columns_of(frame)[0].rename(named.get(1, self._series.name))
        )

    def cat(self, others: Any = None, sep: str = "") -> Any:
        if others is None:
            return sep.join(present(self._series))
        return (self._series + sep + column_for(others, self._series.index)).rename(
            self._series.name
        )

    def get_dummies(self, sep: str = "|") -> pd.DataFrame:
        rows = self._cells(lambda text: text.split(sep), [])
        tags = sorted({tag for row in rows for tag in row} - {""})
        return make_frame(
            [[int(tag in row) for row in rows] for tag in tags], self._series.index, tags
        )


class _Inner:
    StringMethods = StringMethods


class _Series:
    str = property(lambda self: StringMethods(self))
