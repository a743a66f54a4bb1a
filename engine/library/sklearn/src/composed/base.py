"""What transformers share: checking their input, and remembering its columns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy._core import is_labelled

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

NotFittedError = type("NotFittedError", (ValueError,), {"__module__": "sklearn.exceptions"})


class BaseEstimator(Partial):
    _defaults: dict[str, Any] = {}

    def __repr__(self) -> str:
        changed = [
            f"{name}={getattr(self, name)!r}"
            for name, default in sorted(self._defaults.items())
            if repr(getattr(self, name)) != repr(default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _require(self, learned: Any) -> None:
        if not hasattr(self, learned):
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call 'fit' with "
                "appropriate arguments before using this estimator."
            )

    def _matrix(self, X: ArrayLike, is_fitting: bool = False, is_numeric: bool = True) -> Any:
        matrix, name = np.asarray(X), type(self).__name__
        if matrix.ndim < 2 and is_labelled(X):
            raise ValueError(
                f"Expected a 2-dimensional container but got {type(X)} instead. Pass a DataFrame "
                "containing a single row (i.e. single sample) or a single column (i.e. single "
                "feature) instead."
            )
        if is_numeric and matrix.dtype.kind != "f":
            matrix = matrix.astype(float)
        if matrix.ndim < 2:
            raise ValueError(
                f"Expected 2D array, got 1D array instead:\narray={matrix}.\nReshape your data "
                "either using array.reshape(-1, 1) if your data has a single feature or "
                "array.reshape(1, -1) if it contains a single sample."
            )
        if matrix.ndim > 2:
            raise ValueError(
                f"Found array with dim {matrix.ndim}, while dim <= 2 is required by {name}."
            )
        names = list(X.columns) if is_labelled(X) else None
        if is_fitting:
            self.n_features_in_ = matrix.shape[1]
            if names and all(isinstance(one, str) for one in names):
                self.feature_names_in_ = np.array(names, object)
            return matrix
        self._require("n_features_in_")
        if (
            names
            and hasattr(self, "feature_names_in_")
            and names != self.feature_names_in_.tolist()
        ):
            raise ValueError("The feature names should match those that were passed during fit.")
        if matrix.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {matrix.shape[1]} features, but {name} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return matrix


class TransformerMixin:
    def fit_transform(self: Any, X: ArrayLike, y: Any = None) -> Any:
        return self.fit(X, y).transform(X)

    def _names_in(self: Any, input_features: Any) -> Any:
        known = (
            getattr(self, "feature_names_in_", None) if input_features is None else input_features
        )
        return [f"x{at}" for at in range(self.n_features_in_)] if known is None else list(known)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self._names_in(input_features), object)
