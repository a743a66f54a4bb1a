"""Filling in missing values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _commonest(cells: list[Any]) -> Any:
    counts: dict[Any, int] = {}
    for cell in sorted(cells):
        counts[cell] = counts.get(cell, 0) + 1
    return max(counts, key=lambda cell: counts[cell])


class SimpleImputer(TransformerMixin, BaseEstimator):
    _defaults = {"fill_value": None, "missing_values": np.nan, "strategy": "mean"}

    def __init__(
        self, *, missing_values: Any = np.nan, strategy: str = "mean", fill_value: Any = None
    ) -> None:
        self.missing_values, self.strategy, self.fill_value = missing_values, strategy, fill_value

    def _is_missing(self, cell: Any) -> bool:
        return (
            cell != cell
            if self.missing_values != self.missing_values
            else cell == self.missing_values
        )

    def fit(self, X: ArrayLike, y: Any = None) -> Any:
        matrix = self._matrix(X, True, self.strategy in ("mean", "median"))
        constant = (
            self.fill_value
            if self.fill_value is not None
            else "missing_value"
            if matrix.dtype == object
            else 0
        )
        summary = {
            "mean": np.mean,
            "median": np.median,
            "most_frequent": _commonest,
            "constant": lambda _: constant,
        }[self.strategy]
        columns = [
            [cell for cell in column if not self._is_missing(cell)] for column in matrix.T.tolist()
        ]
        if not all(columns):
            lacks("imputing a column that has no values")
        self.statistics_ = np.array([summary(column) for column in columns], matrix.dtype)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        matrix = self._matrix(X, False, self.strategy in ("mean", "median"))
        fills = self.statistics_.tolist()
        return np.array(
            [
                [fill if self._is_missing(cell) else cell for cell, fill in zip(row, fills)]
                for row in matrix.tolist()
            ],
            matrix.dtype,
        )
