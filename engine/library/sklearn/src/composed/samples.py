"""Picking, shuffling and weighing samples."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy._core import is_labelled


def check_random_state(seed: Any) -> Any:
    return (
        np.random
        if seed is None
        else np.random.RandomState(seed)
        if isinstance(seed, (int, np.integer))
        else seed
    )


def check_consistent_length(*arrays: Any) -> None:
    lengths = [len(array) for array in arrays if array is not None]
    if len(set(lengths)) > 1:
        raise ValueError(f"Found input variables with inconsistent numbers of samples: {lengths}")


def rows_at(data: Any, positions: np.ndarray) -> Any:
    if is_labelled(data):
        return data.iloc[positions]
    return data[positions] if hasattr(data, "shape") else [data[at] for at in positions.tolist()]


def resample(
    *arrays: Any, replace: bool = True, n_samples: Any = None, random_state: Any = None
) -> Any:
    check_consistent_length(*arrays)
    source, length = check_random_state(random_state), len(arrays[0])
    count = length if n_samples is None else n_samples
    if count > length and not replace:
        raise ValueError(
            f"Cannot sample {count} out of arrays with dim {length} when replace is False"
        )
    positions = source.randint(0, length, count) if replace else source.permutation(length)[:count]
    picked = [rows_at(array, positions) for array in arrays]
    return picked if len(picked) > 1 else picked[0]


def shuffle(*arrays: Any, random_state: Any = None, n_samples: Any = None) -> Any:
    return resample(*arrays, replace=False, n_samples=n_samples, random_state=random_state)


def compute_class_weight(class_weight: Any, *, classes: Any, y: Any) -> Any:
    labels = np.asarray(y).tolist()
    if set(labels) - set(classes.tolist()):
        raise ValueError("classes should include all valid labels that can be in y")
    if class_weight != "balanced":
        return np.array([(class_weight or {}).get(label, 1) for label in classes.tolist()], float)
    return len(labels) / (
        len(classes) * np.array([labels.count(label) for label in classes.tolist()])
    )


class _Weights:
    compute_class_weight = compute_class_weight

    def compute_sample_weight(class_weight: Any, y: Any) -> Any:
        classes, codes = np.unique(y, return_inverse=True)
        return compute_class_weight(class_weight, classes=classes, y=y)[codes]
