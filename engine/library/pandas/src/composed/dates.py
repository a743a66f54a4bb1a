"""Dates and spans of time, to the microsecond and without time zones."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
from pandas._core import (
    ExtensionDtype,
    inner,
    is_gap,
    is_listed,
)

_SECOND = 10**6
_DAY = 86400 * _SECOND
_UNITS = {
    "us": 1,
    "ms": 1000,
    "s": _SECOND,
    "min": 60 * _SECOND,
    "h": 3600 * _SECOND,
    "D": _DAY,
    "W": 7 * _DAY,
}
_WORDS = {
    "microsecond": "us",
    "millisecond": "ms",
    "second": "s",
    "minute": "min",
    "m": "min",
    "hour": "h",
    "day": "D",
    "d": "D",
    "week": "W",
}
_MONTHS = (
    "January February March April May June July August September October November December".split()
)
_PARTS = "year month day hour minute second microsecond".split()
_NUMBERED = dict(zip("YmdHMS", _PARTS), y="year")
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()


def _days_from(year: Any, month: Any, day: Any) -> Any:
    """Days since 1970, by the usual count from a year that starts in March."""
    year, month = year + (month - 3) // 12, (month - 3) % 12
    return (
        365 * year + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day - 719469
    )


def _civil(days: Any) -> Any:
    year = 1970 + days * 400 // 146097 + 1
    while _days_from(year, 1, 1) > days:
        year -= 1
    month = min((days - _days_from(year, 1, 1)) // 28 + 1, 12)
    while _days_from(year, month, 1) > days:
        month -= 1
    return year, month, days - _days_from(year, month, 1) + 1


def _clock(ticks: int) -> Any:
    seconds, rest = divmod(ticks % _DAY, _SECOND)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}" + (
        f".{rest:06}" if rest else ""
    )


class _TimeDtype(ExtensionDtype):
    def __init__(self, letter: str, frequency: Any = None) -> None:
        self.letter = self.kind = letter
        self.name = "datetime64[us]" if letter == "M" else "timedelta64[us]"
        self.frequency = frequency

    def __repr__(self) -> str:
        return f"dtype('<{self.letter}8[us]')"


class _Time(int):
    """An integer underneath, so that it sorts and serves as a key."""

    def microseconds_in_all(self) -> Any:
        return self._ticks

    def _compare(self, other: Any, test: Any) -> Any:
        other = type(self)(other) if isinstance(other, str) else other
        return test(self._ticks, other._ticks) if type(other) is type(self) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a == b)

    def __ne__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a != b)

    def __lt__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a < b)

    def __le__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a <= b)

    def __gt__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a > b)

    def __ge__(self, other: Any) -> Any:
        return self._compare(other, lambda a, b: a >= b)

    def __hash__(self) -> Any:
        return hash(self._ticks)

    def __format__(self, spec: Any) -> Any:
        return self.strftime(spec) if "%" in spec else format(str(self), spec)

    def __getattr__(self, name: Any) -> Any:
        lacks(f"`{type(self).__name__}.{name}`")


def _made(kind: Any, ticks: int) -> Any:
    made = int.__new__(kind, ticks)
    made._ticks = ticks
    return made


def _span_of(value: Any) -> Any:
    """A `Timedelta` for one, or for the `timedelta` of Python."""
    return (
        _made(Timedelta, round(value.total_seconds() * _SECOND))
        if type(value).__name__ == "timedelta"
        else value
    )


class Timedelta(_Time):
    __module__ = "pandas"
    _dtype = _TimeDtype("m")

    def __new__(cls, value: Any = 0, unit: Any = "us", **parts: Any) -> Any:
        if isinstance(value, str):
            parts = {
                word: float(count) for count, word in re.findall(r"(-?[\d.]+)\s*([A-Za-z]+)", value)
            }
            value = 0 if parts and ":" not in value else lacks(f"the span of time {value!r}")
        total = value * _unit(unit) + sum(count * _unit(word) for word, count in parts.items())
        return _made(cls, round(total))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    days = property(lambda self: self._ticks // _DAY)
    seconds = property(lambda self: self._ticks % _DAY // _SECOND)

    def total_seconds(self) -> Any:
        return self._ticks / _SECOND

    def __add__(self, other: Any) -> Any:
        other = _span_of(other)
        return (
            _made(type(other), self._ticks + other._ticks)
            if isinstance(other, _Time)
            else NotImplemented
        )

    def __sub__(self, other: Any) -> Any:
        return self + other * -1

    def __neg__(self) -> Any:
        return self * -1

    def __mul__(self, other: Any) -> Any:
        return NotImplemented if is_listed(other) else _made(Timedelta, round(self._ticks * other))

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return self._ticks / other._ticks if isinstance(other, Timedelta) else self * (1 / other)

    def __str__(self) -> str:
        return f"{self.days} days {'+' * (self.days < 0)}{_clock(self._ticks)}"

    def __repr__(self) -> str:
        return f"Timedelta('{self}')"


def _unit(word: Any) -> Any:
    word = word if word in _UNITS else _WORDS.get(word.removesuffix("s"), word)
    return _UNITS[word] if word in _UNITS else lacks(f"the unit of time {word!r}")


def _assembled(
    year: int = 1900,
    month: int = 1,
    day: int = 1,
    hour: int = 0,
    minute: int = 0,
    second: int = 0,
    microsecond: int = 0,
) -> Any:
    if (
        not 1 <= month <= 12
        or not 1 <= day <= _days_from(year, month + 1, 1) - _days_from(year, month, 1)
        or hour > 23
        or minute > 59
        or second > 59
    ):
        raise ValueError(
            "day is out of range for month" if 1 <= month <= 12 else "month must be in 1..12"
        )
    return _made(
        Timestamp,
        _days_from(year, month, day) * _DAY
        + (hour * 3600 + minute * 60 + second) * _SECOND
        + microsecond,
    )


class Timestamp(_Time):
    __module__ = "pandas"
    _dtype = _TimeDtype("M")

    def __new__(cls, *parts: Any, **named: Any) -> Any:
        if len(parts) != 1:
            return _assembled(*parts, **named)
        value = parts[0]
        if isinstance(value, (str, Timestamp)):
            return inner.read_date(value) if isinstance(value, str) else value
        if type(value).__name__ not in ("date", "datetime"):
            lacks(f"a `Timestamp` from a `{type(value).__name__}`")
        return _assembled(*[getattr(value, name, 0) for name in _PARTS])

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    year = property(lambda self: _civil(self._ticks // _DAY)[0])
    month = property(lambda self: _civil(self._ticks // _DAY)[1])
    day = property(lambda self: _civil(self._ticks // _DAY)[2])
    hour = property(lambda self: self._ticks % _DAY // _UNITS["h"])
    minute = property(lambda self: self._ticks // _UNITS["min"] % 60)
    second = property(lambda self: self._ticks // _SECOND % 60)
    dayofweek = day_of_week = property(lambda self: (self._ticks // _DAY + 3) % 7)
    dayofyear = day_of_year = property(
        lambda self: self._ticks // _DAY - _days_from(self.year, 1, 0)
    )
    quarter = property(lambda self: (self.month + 2) // 3)
    is_month_start = property(lambda self: self.day == 1)
    is_month_end = property(lambda self: _civil(self._ticks // _DAY + 1)[2] == 1)

    def weekday(self) -> Any:
        return self.dayofweek

    def day_name(self) -> Any:
        return _WEEKDAYS[self.dayofweek]

    def month_name(self) -> Any:
        return _MONTHS[self.month - 1]

    def timestamp(self) -> Any:
        return self._ticks / _SECOND

    def normalize(self) -> Any:
        return _made(Timestamp, self._ticks // _DAY * _DAY)

    def date(self) -> Any:
        import datetime

        return datetime.date(*_civil(self._ticks // _DAY))

    def strftime(self, format: Any) -> Any:
        def field(found: Any) -> Any:
            letter = found.group(1)
            if letter in "AaBb":
                name = self.day_name() if letter in "Aa" else self.month_name()
                return name if letter.isupper() else name[:3]
            if letter not in _NUMBERED:
                lacks(f"`%{letter}` in `strftime`")
            text = str(getattr(self, _NUMBERED[letter])).zfill(2)
            return text[-2:] if letter == "y" else text

        return re.sub("%(.)", field, format)

    def __add__(self, other: Any) -> Any:
        other = _span_of(other)
        return other + self if isinstance(other, Timedelta) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        if is_listed(other):
            return NotImplemented
        return (
            _made(Timedelta, self._ticks - other._ticks)
            if isinstance(other, Timestamp)
            else self + other * -1
        )

    def __str__(self) -> str:
        return "%04d-%02d-%02d " % _civil(self._ticks // _DAY) + _clock(self._ticks)

    def __repr__(self) -> str:
        return f"Timestamp('{self}')"


class _Inner:
    def date_texts(cells: Any) -> Any:
        """Without the time of day, if all are at midnight."""
        is_daily = all(is_gap(cell) or cell._ticks % _DAY == 0 for cell in cells)
        return [
            "NaT" if is_gap(cell) else str(cell)[:-9].rstrip() if is_daily else str(cell)
            for cell in cells
        ]

    def reduce_dates(cells: Any, reduce: Any, options: Any) -> Any:
        return _made(
            type(cells[0]), int(reduce(np.array([cell._ticks for cell in cells]), **options))
        )

    def time_dtype(frequency: Any) -> Any:
        return _TimeDtype("M", frequency)

    def timestamp_at(ticks: Any) -> Any:
        return _made(Timestamp, ticks)

    assembled = _assembled
    days_from = _days_from
    month_names = _MONTHS
    time_units = _UNITS


class _Pandas:
    Timestamp = Timestamp
    Timedelta = Timedelta
