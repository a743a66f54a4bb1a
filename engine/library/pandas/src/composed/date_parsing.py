"""Dates from text: `to_datetime`, and a part of a date as a label."""

from __future__ import annotations

import re
from typing import Any

import pandas as pd
from pandas._core import (
    NAN,
    is_frame,
    is_gap,
    is_listed,
    is_series,
    listed,
    make_index,
    make_series,
    where_true,
)
from pandas._core.inner import assembled, month_names, time_units

_DIRECTIVES = {
    "Y": ("year", r"\d{4}"),
    "m": ("month", r"\d\d?"),
    "d": ("day", r"\d\d?"),
    "H": ("hour", r"\d\d?"),
    "M": ("minute", r"\d\d?"),
    "S": ("second", r"\d\d?"),
    "f": ("microsecond", r"\d{1,6}"),
    "y": ("year", r"\d\d"),
    "B": ("month", "[A-Za-z]+"),
    "b": ("month", "[A-Za-z]{3}"),
}
_DATE_FORMS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%m/%d/%Y",
    "%d/%m/%Y",
    "%m-%d-%Y",
    "%d-%m-%Y",
    "%m.%d.%Y",
    "%d.%m.%Y",
    "%Y-%m",
    "%Y",
    "%B %d, %Y",
    "%d %B %Y",
]
_CLOCK_FORMS = ["", " %H:%M:%S", " %H:%M", "T%H:%M:%S", "T%H:%M", " %H:%M:%S.%f", "T%H:%M:%S.%f"]


def _reader(form: str) -> Any:
    letters = re.findall("%(.)", form)
    if not set(letters) <= set(_DIRECTIVES):
        lacks(f"the date format {form!r}")
    pattern = re.compile(
        re.sub("%(.)", lambda found: f"({_DIRECTIVES[found.group(1)][1]})", re.escape(form))
    )

    def number(letter: str, text: str) -> Any:
        if letter in "Bb":
            return [name[:3] for name in month_names].index(text[:3].title()) + 1
        return (
            int(text.ljust(6, "0"))
            if letter == "f"
            else int(text) + (0 if letter != "y" else 2000 if int(text) < 69 else 1900)
        )

    def read(text: str) -> Any:
        found = pattern.fullmatch(text.strip())
        if not found:
            raise ValueError(
                f'time data "{text}" doesn\'t match format "{form}". You might want to try:'
            )
        return assembled(
            **{
                _DIRECTIVES[letter][0]: number(letter, part)
                for letter, part in zip(letters, found.groups())
            }
        )

    return read


def _form_of(text: str, dayfirst: bool = False) -> Any:
    forms = (
        sorted(_DATE_FORMS, key=lambda form: not form.startswith("%d")) if dayfirst else _DATE_FORMS
    )
    for form in [
        date + clock for date in forms for clock in _CLOCK_FORMS if (":" in clock) == (":" in text)
    ]:
        try:
            _reader(form)(text)
            return form
        except ValueError:
            pass
    lacks(f"reading {text!r} as a date")


def _shaped_like(given: Any, cells: list[Any], kind: Any) -> Any:
    if not is_listed(given):
        return cells[0]
    if is_series(given):
        return make_series(cells, given.index, given.name, kind._dtype)
    return make_index(cells, given.name if isinstance(given, pd.Index) else None, kind._dtype)


class _Inner:
    def read_date(text: Any) -> Any:
        return _reader(_form_of(text))(text)

    def dates_within(labels: Any, text: str) -> Any:
        """The positions of the dates in the year, month or day that `text` names, and whether
        there may be several."""
        form = _form_of(text)
        shown = str(pd.Timestamp(text))[
            : 4 if form == "%Y" else 7 if form == "%Y-%m" else 19 if ":" in form else 10
        ]
        is_daily = all(label._ticks % time_units["D"] == 0 for label in labels)
        return where_true([str(label).startswith(shown) for label in labels]), len(shown) < (
            10 if is_daily else 19
        )


class _Pandas:
    def to_datetime(
        arg: Any, errors: str = "raise", dayfirst: bool = False, *, format: Any = None
    ) -> Any:
        if is_frame(arg):
            return make_series(
                [
                    assembled(**{name: int(cell) for name, cell in row.items()})
                    for row in arg.to_dict("records")
                ],
                arg.index,
            )
        cells = [str(cell) if format and type(cell) is int else cell for cell in listed(arg)]
        texts = [
            cell
            for cell in cells
            if isinstance(cell, str) and any(letter.isdigit() for letter in cell)
        ]
        reader = (
            _reader(format or _form_of(texts[0], dayfirst))
            if texts and format not in ("mixed", "ISO8601")
            else pd.Timestamp
        )

        def read(cell: Any) -> Any:
            try:
                return (
                    NAN
                    if is_gap(cell) or cell == ""
                    else reader(cell)
                    if isinstance(cell, str)
                    else pd.Timestamp(cell)
                )
            except ValueError:
                if errors != "coerce":
                    raise
                return NAN

        return _shaped_like(arg, [read(cell) for cell in cells], pd.Timestamp)

    def to_timedelta(arg: Any, unit: Any = "us") -> Any:
        return _shaped_like(
            arg,
            [NAN if is_gap(cell) else pd.Timedelta(cell, unit) for cell in listed(arg)],
            pd.Timedelta,
        )
