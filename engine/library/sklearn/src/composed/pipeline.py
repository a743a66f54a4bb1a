"""Transformers one after another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sklearn.base import BaseEstimator, TransformerMixin

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Pipeline(TransformerMixin, BaseEstimator):
    def __init__(self, steps: Any) -> None:
        self.steps, self.named_steps = steps, dict(steps)

    def __repr__(self) -> str:
        return lacks("printing a `Pipeline`")

    def fit(self, X: ArrayLike, y: Any = None) -> Any:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        for _, step in self.steps:
            X = step.fit_transform(X, y)
        return X

    def transform(self, X: Any) -> Any:
        for _, step in self.steps:
            X = step.transform(X)
        return X

    def inverse_transform(self, X: Any) -> Any:
        for _, step in self.steps[::-1]:
            X = step.inverse_transform(X)
        return X

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        for _, step in self.steps:
            input_features = step.get_feature_names_out(input_features)
        return input_features


def make_pipeline(*steps: Any) -> Any:
    return Pipeline([(type(step).__name__.lower(), step) for step in steps])
