"""A transformer for each group of columns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy._core import is_labelled
from sklearn.base import BaseEstimator, TransformerMixin

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# With fewer of its cells set than this, the real result stays sparse.
_SPARSE_SHARE = 0.3


def _clone(step: Any) -> Any:
    if hasattr(step, "steps"):
        return type(step)([(name, _clone(inner)) for name, inner in step.steps])
    return type(step)(**{name: getattr(step, name) for name in step._defaults})


class ColumnTransformer(TransformerMixin, BaseEstimator):
    def __init__(
        self, transformers: Any, *, remainder: Any = "drop", sparse_threshold: Any = _SPARSE_SHARE
    ) -> None:
        self.transformers, self.remainder, self.sparse_threshold = (
            transformers,
            remainder,
            sparse_threshold,
        )

    def __repr__(self) -> str:
        return lacks("printing a `ColumnTransformer`")

    def _part(self, X: ArrayLike, positions: list[int]) -> Any:
        return X.iloc[:, positions] if is_labelled(X) else np.asarray(X)[:, positions]

    def fit(self, X: ArrayLike, y: Any = None) -> Any:
        self._matrix(X, True, False)
        names = self._names_in(None)
        plan = [
            (name, step, [names.index(one) if isinstance(one, str) else one for one in columns])
            for name, step, columns in self.transformers
        ]
        rest = [
            at for at in range(len(names)) if not any(at in positions for _, _, positions in plan)
        ]
        self._plan = [
            (
                name,
                step if step == "passthrough" else _clone(step).fit(self._part(X, positions), y),
                positions,
            )
            for name, step, positions in plan + [("remainder", self.remainder, rest)]
            if step != "drop" and positions
        ]
        self.named_transformers_ = {name: step for name, step, _ in self._plan}
        return self

    def transform(self, X: ArrayLike) -> Any:
        self._require("n_features_in_")
        parts = [
            np.asarray(self._part(X, at))
            if step == "passthrough"
            else step.transform(self._part(X, at))
            for _, step, at in self._plan
        ]
        dense = [part if isinstance(part, np.ndarray) else part.toarray() for part in parts]
        filled = sum(
            part.size if part is given else np.count_nonzero(part)
            for part, given in zip(dense, parts)
        )
        result = np.concatenate(dense, 1)
        return (
            lacks("a sparse result of `ColumnTransformer`")
            if filled < self.sparse_threshold * result.size
            else result
        )

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        known, names = self._names_in(input_features), []
        for name, step, positions in self._plan:
            own = [known[at] for at in positions]
            names += [
                f"{name}__{one}"
                for one in (own if step == "passthrough" else step.get_feature_names_out(own))
            ]
        return np.array(names, object)


def make_column_transformer(
    *transformers: Any, remainder: Any = "drop", sparse_threshold: Any = _SPARSE_SHARE
) -> Any:
    named = [
        (step if isinstance(step, str) else type(step).__name__.lower(), step, columns)
        for step, columns in transformers
    ]
    return ColumnTransformer(named, remainder=remainder, sparse_threshold=sparse_threshold)
