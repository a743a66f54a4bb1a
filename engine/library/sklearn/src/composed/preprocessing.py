"""Scalers and encoders."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy._core import is_labelled
from sklearn.base import BaseEstimator, TransformerMixin

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike


def _nonzero(scale: Any) -> Any:
    return np.where(scale < 10 * np.finfo(scale.dtype).eps, 1, scale)


class _Scaler(TransformerMixin, BaseEstimator):
    """Takes off `_offset`, and divides by `_divisor`."""

    def transform(self, X: ArrayLike) -> Any:
        matrix = self._matrix(X)
        return ((matrix - self._offset) / self._divisor).astype(matrix.dtype)

    def inverse_transform(self, X: ArrayLike) -> Any:
        self._require("n_features_in_")
        matrix = np.array(X) * 1.0
        if matrix.ndim != 2:
            self._matrix(X)
        matrix *= self._divisor
        matrix += self._offset
        return matrix


class StandardScaler(_Scaler):
    _defaults = {"with_mean": True, "with_std": True}

    def __init__(self, *, with_mean: bool = True, with_std: bool = True) -> None:
        self.with_mean, self.with_std = with_mean, with_std

    def fit(self, X: ArrayLike, y: Any = None) -> Any:
        matrix = self._matrix(X, True).astype(float)
        self.n_samples_seen_, self.mean_ = np.float64(len(matrix)), np.nanmean(matrix, 0)
        self.var_ = np.nanmean((matrix - self.mean_) ** 2, 0) if self.with_std else None
        self.scale_ = _nonzero(np.sqrt(self.var_)) if self.with_std else None
        self._offset, self._divisor = (
            self.mean_ if self.with_mean else 0,
            self.scale_ if self.with_std else 1,
        )
        return self


class MinMaxScaler(_Scaler):
    _defaults = {"feature_range": (0, 1)}

    def __init__(self, feature_range: Any = (0, 1)) -> None:
        self.feature_range = feature_range

    def fit(self, X: ArrayLike, y: Any = None) -> Any:
        matrix, (low, high) = self._matrix(X, True), self.feature_range
        self.data_min_, self.data_max_ = np.nanmin(matrix, 0), np.nanmax(matrix, 0)
        self.data_range_ = self.data_max_ - self.data_min_
        self.scale_ = (high - low) / _nonzero(self.data_range_)
        self.min_ = low - self.data_min_ * self.scale_
        self._offset, self._divisor = -self.min_ / self.scale_, 1 / self.scale_
        return self

    def transform(self, X: ArrayLike) -> Any:
        matrix = self._matrix(X)
        return (matrix * self.scale_ + self.min_).astype(matrix.dtype)


class MaxAbsScaler(_Scaler):
    def fit(self, X: ArrayLike, y: Any = None) -> Any:
        self.max_abs_ = np.nanmax(np.abs(self._matrix(X, True)), 0)
        self.scale_ = _nonzero(self.max_abs_)
        self._offset, self._divisor = 0, self.scale_
        return self


class RobustScaler(_Scaler):
    def fit(self, X: ArrayLike, y: Any = None) -> Any:
        low, self.center_, high = np.nanpercentile(self._matrix(X, True), [25, 50, 75], 0)
        self.scale_ = _nonzero(high - low)
        self._offset, self._divisor = self.center_, self.scale_
        return self


def scale(X: ArrayLike) -> Any:
    return (
        StandardScaler().fit_transform(np.reshape(np.asarray(X), (len(X), -1))).reshape(np.shape(X))
    )


def minmax_scale(X: ArrayLike, feature_range: Any = (0, 1)) -> Any:
    return (
        MinMaxScaler(feature_range)
        .fit_transform(np.reshape(np.asarray(X), (len(X), -1)))
        .reshape(np.shape(X))
    )


def normalize(X: ArrayLike, norm: str = "l2", *, axis: Any = 1) -> Any:
    matrix = np.asarray(X) * 1.0
    return matrix / _nonzero(
        np.linalg.norm(matrix, {"l1": 1, "l2": 2, "max": np.inf}[norm], axis, True)
    )


def _codes(values: Any, known: Any) -> np.ndarray:
    places = {label: at for at, label in enumerate(known.tolist())}
    return np.array([places.get(label, -1) for label in values.tolist()], int)


def _labels(y: Any) -> Any:
    labels = np.asarray(y)
    if labels.ndim != 1 and labels.shape[1:] != (1,):
        raise ValueError(f"y should be a 1d array, got an array of shape {labels.shape} instead.")
    return labels.ravel()


class LabelEncoder(BaseEstimator):
    def fit(self, y: Any) -> Any:
        self.classes_ = np.unique(_labels(y))
        return self

    def fit_transform(self, y: Any) -> Any:
        return self.fit(y).transform(y)

    def transform(self, y: Any) -> Any:
        self._require("classes_")
        labels = _labels(y)
        codes = _codes(labels, self.classes_)
        if (codes < 0).any():
            unseen = labels[codes < 0].tolist()
            shown = (
                sorted(set(unseen))
                if labels.dtype.kind not in "OU"
                else f"np.str_({unseen[0]!r})"
                if self.classes_.dtype.kind == "U" and np.__version__ >= "2"
                else repr(unseen[0])
            )
            raise ValueError(f"y contains previously unseen labels: {shown}")
        return codes

    def inverse_transform(self, y: Any) -> Any:
        self._require("classes_")
        return self.classes_[_labels(y)]


class LabelBinarizer(LabelEncoder):
    def transform(self, y: Any) -> Any:
        self._require("classes_")
        flags = (
            _codes(_labels(y), self.classes_)[:, None] == np.arange(len(self.classes_))
        ).astype(int)
        return flags[:, 1:] if len(self.classes_) == 2 else flags

    def inverse_transform(self, Y: Any) -> Any:
        return self.classes_[
            (np.ravel(Y) > 0.5).astype(int) if len(self.classes_) == 2 else np.argmax(Y, 1)
        ]


class _Encoder(TransformerMixin, BaseEstimator):
    def _columns(self, X: ArrayLike, is_fitting: bool = False) -> Any:
        matrix = self._matrix(X, is_fitting, False)
        if is_labelled(X):
            return [np.asarray(column) for _, column in X.items()]
        return list(
            matrix.astype(object).T
            if isinstance(X, list) and matrix.dtype.kind == "U"
            else matrix.T
        )

    def fit(self, X: ArrayLike, y: Any = None) -> Any:
        columns = self._columns(X, True)
        if any(cell != cell or cell is None for column in columns for cell in column.tolist()):
            lacks("encoding missing values")
        found = [np.unique(column) for column in columns]
        self.categories_ = (
            found
            if self.categories == "auto"
            else [
                np.array(given, own.dtype if own.dtype.kind != "U" else object)
                for given, own in zip(self.categories, found)
            ]
        )
        return self

    def _coded(self, X: ArrayLike) -> Any:
        columns = self._columns(X)
        coded = [_codes(column, known) for column, known in zip(columns, self.categories_)]
        for at, codes in enumerate(coded if self.handle_unknown == "error" else []):
            if (codes < 0).any():
                raise ValueError(
                    f"Found unknown categories {list(np.unique(columns[at][codes < 0]))} in "
                    f"column {at} during transform"
                )
        return coded


class OrdinalEncoder(_Encoder):
    _defaults = {"categories": "auto", "handle_unknown": "error", "unknown_value": None}

    def __init__(
        self, *, categories: Any = "auto", handle_unknown: str = "error", unknown_value: Any = None
    ) -> None:
        self.categories, self.handle_unknown, self.unknown_value = (
            categories,
            handle_unknown,
            unknown_value,
        )

    def transform(self, X: ArrayLike) -> Any:
        codes = np.stack(self._coded(X), 1).astype(float)
        return (
            codes if self.unknown_value is None else np.where(codes < 0, self.unknown_value, codes)
        )

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        return np.stack(
            [known[codes] for known, codes in zip(self.categories_, np.asarray(X, int).T)], 1
        )


class _Sparse(Partial):
    """Stands for SciPy's matrix until it is made dense."""

    def __init__(self, dense: Any) -> None:
        self._dense, self.shape = dense, dense.shape

    def toarray(self) -> Any:
        return self._dense

    def __repr__(self) -> str:
        return lacks("printing a sparse matrix")


class OneHotEncoder(_Encoder):
    _defaults = {
        "categories": "auto",
        "drop": None,
        "dtype": np.float64,
        "handle_unknown": "error",
        "sparse_output": True,
    }

    def __init__(
        self,
        *,
        categories: Any = "auto",
        drop: Any = None,
        sparse_output: bool = True,
        dtype: DTypeLike = np.float64,
        handle_unknown: str = "error",
    ) -> None:
        if drop not in (None, "first", "if_binary"):
            lacks("this `drop` of `OneHotEncoder`")
        self.categories, self.drop, self.sparse_output, self.dtype, self.handle_unknown = (
            categories,
            drop,
            sparse_output,
            dtype,
            handle_unknown,
        )

    def _kept(self, known: Any) -> Any:
        return np.arange(
            int(self.drop == "first" or self.drop == "if_binary" and len(known) == 2), len(known)
        )

    def transform(self, X: ArrayLike) -> Any:
        flags = [
            codes[:, None] == self._kept(known)
            for codes, known in zip(self._coded(X), self.categories_)
        ]
        dense = np.concatenate(flags, 1).astype(self.dtype)
        return _Sparse(dense) if self.sparse_output else dense

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        if self.drop:
            lacks("`inverse_transform` with `drop`")
        parts = np.split(
            X.toarray() if isinstance(X, _Sparse) else np.asarray(X),
            np.cumsum([len(known) for known in self.categories_])[:-1],
            1,
        )
        return np.stack([known[part.argmax(1)] for known, part in zip(self.categories_, parts)], 1)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        pairs = zip(self._names_in(input_features), self.categories_)
        return np.array(
            [
                f"{name}_{label}"
                for name, known in pairs
                for label in known[self._kept(known)].tolist()
            ],
            object,
        )
