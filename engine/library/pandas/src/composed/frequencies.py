"""Evenly spaced dates: `date_range` and `resample`."""

from __future__ import annotations

from typing import Any

import pandas as pd
from pandas._core import inner, kind_of, make_index

_DAY = inner.time_units["D"]
_MONTHS_IN = {"M": 1, "Q": 3, "Y": 12}
_FULL_NAMES = {"W": "W-SUN", "QS": "QS-JAN", "QE": "QE-DEC", "YS": "YS-JAN", "YE": "YE-DEC"}
_RENAMED = {"M": "ME", "Q": "QE", "Y": "YE", "H": "h", "T": "min", "S": "s"}


class _Frequency:
    """Numbers the periods, and gives each the date that labels it."""

    def __init__(self, text: str) -> None:
        self.unit = text.lstrip("0123456789")
        count = text.removesuffix(self.unit)
        self.count = int(count or 1)
        if self.unit in _RENAMED:
            raise ValueError(f"Invalid frequency: {text}. Did you mean {_RENAMED[self.unit]}?")
        self.months = _MONTHS_IN.get(self.unit[0]) if self.unit[1:] in ("S", "E") else None
        if self.unit not in inner.time_units and not self.months:
            lacks(f"the frequency {text!r}")
        self.name = (count if self.count > 1 else "") + _FULL_NAMES.get(self.unit, self.unit)
        self.is_anchored = bool(self.months) or self.unit == "W"

    def period_of(self, date: Any) -> Any:
        if self.months:
            return (date.year * 12 + date.month - 1) // self.months
        return (
            (date._ticks // _DAY + 3) // 7
            if self.unit == "W"
            else date._ticks // inner.time_units[self.unit]
        )

    def label(self, period: Any) -> Any:
        if not self.months:
            return (
                (7 * period + 3) * _DAY
                if self.unit == "W"
                else period * inner.time_units[self.unit]
            )
        is_end = self.unit[1] == "E"
        return inner.days_from(0, (period + is_end) * self.months + 1, 1 - is_end) * _DAY

    def index(self, ticks: list[int], name: Any) -> pd.Index:
        return make_index([inner.timestamp_at(one) for one in ticks], name, inner.time_dtype(self))


class _Inner:
    def frequency_of(index: Any) -> Any:
        """The name of the frequency that an index was made with, while its labels keep to it."""
        frequency, dates = index.dtype.frequency, index.tolist()
        periods = [frequency.period_of(date) for date in dates] if frequency else []
        is_even = all(b - a == frequency.count for a, b in zip(periods, periods[1:]))
        return frequency.name if frequency and is_even else None


class _Pandas:
    def date_range(
        start: Any = None,  # type: ignore[assignment]
        end: Any = None,
        periods: Any = None,
        freq: Any = None,
        *,
        name: Any = None,
    ) -> Any:
        if [start, end, periods].count(None) != 1:
            lacks("`date_range` with other than two of `start`, `end` and `periods`")
        frequency, known = _Frequency(freq or "D"), pd.Timestamp(end if start is None else start)
        first, step = frequency.period_of(known), frequency.count
        offset = (
            known._ticks % _DAY if frequency.is_anchored else known._ticks - frequency.label(first)
        )
        if start is None:
            first -= (frequency.label(first) + offset > known._ticks) + step * (periods - 1)
        else:
            first += frequency.label(first) + offset < known._ticks
        stop = (
            first + step * periods
            if periods is not None
            else frequency.period_of(pd.Timestamp(end)) + 1
        )
        ticks = [frequency.label(period) + offset for period in range(first, stop, step)]
        return frequency.index(
            ticks if end is None else [one for one in ticks if one <= pd.Timestamp(end)._ticks],
            name,
        )


class _Shared:
    def resample(self: pd.Series | pd.DataFrame, rule: Any, *, on: Any = None) -> Any:
        table, frequency = self if on is None else self.set_index(on), _Frequency(rule)
        if kind_of(table.index) != "M":
            raise TypeError(
                "Only valid with DatetimeIndex, TimedeltaIndex or PeriodIndex, but got an "
                f"instance of '{inner.index_kind(table.index)}'"
            )
        if frequency.is_anchored and frequency.count > 1:
            lacks(f"resampling by {rule!r}")
        periods, step = [frequency.period_of(date) for date in table.index], frequency.count
        first = (
            min(periods)
            - (min(periods) - frequency.period_of(table.index.min().normalize())) % step
        )
        groups: list[list[int]] = [[] for _ in range(first, max(periods) + 1, step)]
        for at, period in enumerate(periods):
            groups[(period - first) // step].append(at)
        labels = [frequency.label(first + at * step) for at in range(len(groups))]
        return inner.grouped_as(table, frequency.index(labels, table.index.name), groups)
