"""`.dt`: the fields of the dates in a series or an index."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import (
    kind_of,
    make_index,
)

_FIELDS = (
    "year month day hour minute second dayofweek day_of_week dayofyear day_of_year quarter "
    "days seconds is_month_start is_month_end"
).split()


class DateMethods(Partial):
    def __init__(self, series: pd.Series, on_index: bool = False) -> None:
        if kind_of(series) not in "Mm":
            raise AttributeError("Can only use .dt accessor with datetimelike values")
        self._series, self._on_index = series, on_index

    def _each(self, change: Any, narrows: bool = False) -> Any:
        result = self._series.map(change, "ignore")
        result = result.astype(np.int32) if narrows and kind_of(result) == "i" else result
        return make_index(result, result.name) if self._on_index else result

    def __getattr__(self, name: Any) -> Any:
        name = "dayofweek" if name == "weekday" else name
        if name in _FIELDS:
            return self._each(lambda cell: getattr(cell, name), name != "days")
        if name in ("day_name", "month_name", "strftime", "total_seconds", "normalize"):
            return lambda *args: self._each(lambda cell: getattr(cell, name)(*args))
        return self._each(pd.Timestamp.date) if name == "date" else lacks(f"`.dt.{name}`")


class _Inner:
    DateMethods = DateMethods


class _Series:
    dt = property(lambda self: DateMethods(self))
