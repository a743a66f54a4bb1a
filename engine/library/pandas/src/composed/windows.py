"""Shifts, differences and moving windows."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import NAN, each_column, inner, is_numeric, is_series, make_series, restored, take

_SUMMARIES = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "count": len,
}


def _floats(column: pd.Series) -> Any:
    if not is_numeric(column):
        raise pd.errors.DataError(f"Cannot aggregate non-numeric type: {column.dtype}")
    return column.values.astype(float)


class Rolling(Partial):
    def __init__(self, table: pd.Series | pd.DataFrame, size: Any, least: Any, lead: Any) -> None:
        self._table, self._size, self._least, self._lead = table, size, least, lead

    def _each(self, summary: Any) -> pd.Series | pd.DataFrame:
        def moved(column: pd.Series) -> np.ndarray:
            values, results = _floats(column), []
            has_gaps = np.isnan(values).any()
            for end in range(1 + self._lead, len(values) + 1 + self._lead):
                start = max(end - self._size, 0)
                window = values[start:end]
                known = window[~np.isnan(window)] if has_gaps else window
                is_enough = len(window if summary is len else known) >= self._least
                results.append(
                    float(summary(known)) if is_enough and (len(known) or summary is len) else NAN
                )
            return np.array(results)

        return each_column(self._table, moved)

    def __getitem__(self, key: Any) -> Any:
        return Rolling(self._table[key], self._size, self._least, self._lead)

    def __getattr__(self, name: Any) -> Any:
        return (
            (lambda: self._each(_SUMMARIES[name]))
            if name in _SUMMARIES
            else lacks(f"`Rolling.{name}`")
        )

    def var(self, ddof: int = 1) -> Any:
        return self._each(lambda window: window.var(ddof=ddof) if len(window) > ddof else NAN)

    def std(self, ddof: int = 1) -> Any:
        return self.var(ddof) ** 0.5

    def quantile(self, q: Any) -> Any:
        return self._each(lambda window: np.quantile(window, q))

    def apply(self, func: Any, raw: bool = False) -> Any:
        return self._each(lambda window: func(window if raw else make_series(window)))

    def agg(self, func: Any) -> Any:
        if isinstance(func, list) and is_series(self._table):
            return pd.concat({inner.name_of(one): self.agg(one) for one in func}, axis=1)
        return (
            getattr(self, func)()
            if isinstance(func, str)
            else self.apply(func)
            if callable(func)
            else lacks("this `Rolling.agg`")
        )


class ExponentialMovingWindow(Partial):
    def __init__(
        self, table: pd.Series | pd.DataFrame, alpha: Any, least: Any, adjust: Any
    ) -> None:
        self._table, self._alpha, self._least, self._adjust = table, alpha, least, adjust

    def mean(self) -> pd.Series | pd.DataFrame:
        def smoothed(column: pd.Series) -> np.ndarray:
            mean, weight, count, results = NAN, 0.0, 0, []
            fresh = 1.0 if self._adjust else self._alpha
            for value in _floats(column).tolist():
                weight *= 1 - self._alpha
                if value == value:
                    mean = (weight * mean + fresh * value) / (weight + fresh) if count else value
                    weight, count = weight + fresh if self._adjust else 1.0, count + 1
                results.append(mean if count >= self._least else NAN)
            return np.array(results)

        return each_column(self._table, smoothed)


class _Shared:
    def shift(
        self: pd.Series | pd.DataFrame, periods: int = 1, *, fill_value: Any = None
    ) -> pd.Series | pd.DataFrame:
        places = [at - periods if 0 <= at - periods < len(self) else -1 for at in range(len(self))]
        if fill_value is None:
            return take(self, places, self.index)
        return each_column(
            self,
            lambda column: take(
                restored(column, column.tolist() + [fill_value]),
                [len(self) if at < 0 else at for at in places],
            ),
        )

    def diff(self: pd.Series | pd.DataFrame, periods: int = 1) -> Any:
        return self - self.shift(periods)

    def pct_change(self: pd.Series | pd.DataFrame, periods: int = 1) -> Any:
        return self / self.shift(periods) - 1

    def rolling(
        self: pd.Series | pd.DataFrame, window: Any, min_periods: Any = None, center: bool = False
    ) -> Any:
        if not isinstance(window, int):
            lacks("a rolling window that is a span of time")
        return Rolling(
            self,
            window,
            window if min_periods is None else min_periods,
            (window - 1) // 2 if center else 0,
        )

    def expanding(self: pd.Series | pd.DataFrame, min_periods: Any = 1) -> Any:
        return Rolling(self, len(self), min_periods, 0)

    def ewm(
        self: pd.Series | pd.DataFrame,
        com: Any = None,
        span: Any = None,
        halflife: Any = None,
        alpha: Any = None,
        min_periods: Any = 0,
        adjust: bool = True,
    ) -> Any:
        if [com, span, halflife, alpha].count(None) != 3:
            raise ValueError("Must pass one of comass, span, halflife, or alpha")
        if alpha is None:
            alpha = (
                1 / (1 + com)
                if com is not None
                else 2 / (span + 1)
                if span is not None
                else 1 - 0.5 ** (1 / halflife)
            )
        return ExponentialMovingWindow(self, alpha, min_periods, adjust)
