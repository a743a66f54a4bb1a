"""Splitting samples. A `random_state` gives the split that the real library gives."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.utils import check_consistent_length, check_random_state, rows_at

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _sizes(length: int, train_size: Any, test_size: Any) -> Any:
    if train_size is None and test_size is None:
        test_size = 0.25
    for name, size in (("test_size", test_size), ("train_size", train_size)):
        if size is not None and not 0 < size < (1 if isinstance(size, float) else length):
            raise ValueError(
                f"{name}={size} should be either positive and smaller than the number of samples "
                f"{length} or a float in the (0, 1) range"
            )
    test = math.ceil(test_size * length) if isinstance(test_size, float) else test_size
    train = math.floor(train_size * length) if isinstance(train_size, float) else train_size
    train, test = (
        length - test if train is None else train,
        length - train if test is None else test,
    )
    if train + test > length:
        raise ValueError(
            f"The sum of train_size and test_size = {train + test}, should be smaller than the "
            f"number of samples {length}. Reduce test_size and/or train_size."
        )
    if train == 0:
        raise ValueError(
            f"With n_samples={length}, test_size={test_size} and train_size={train_size}, the "
            "resulting train set will be empty. Adjust any of the aforementioned parameters."
        )
    return train, test


def _class_codes(y: Any) -> Any:
    labels = np.asarray(y)
    if labels.ndim > 1:
        labels = np.array([" ".join(row) for row in labels.astype(str).tolist()])
    return np.unique(labels, return_inverse=True)[1]


def _apportioned(counts: Any, total: Any, source: Any) -> Any:
    """Shares of `total` by largest remainder, with ties broken at random."""
    exact = counts / counts.sum() * total
    shares = np.floor(exact).astype(int)
    remainders = exact - shares
    for remainder in np.unique(remainders)[::-1]:
        tied, wanted = np.flatnonzero(remainders == remainder), total - int(shares.sum())
        if wanted > 0:
            shares[source.choice(tied, min(len(tied), wanted), False)] += 1
    return shares


def _stratified(y: Any, train: Any, test: Any, source: Any) -> Any:
    codes = _class_codes(y)
    counts = np.bincount(codes)
    if counts.min() < 2:
        raise ValueError(
            "The least populated classes in y have only 1 member, which is too few. The minimum "
            "number of groups for any class cannot be less than 2."
        )
    for name, size in (("train", train), ("test", test)):
        if size < len(counts):
            raise ValueError(
                f"The {name}_size = {size} should be greater or equal to the number of classes = "
                f"{len(counts)}"
            )
    trained = _apportioned(counts, train, source)
    tested = _apportioned(counts - trained, test, source)
    members = [source.permutation(np.flatnonzero(codes == code)) for code in range(len(counts))]
    first = np.concatenate([own[:count] for own, count in zip(members, trained)])
    second = np.concatenate(
        [own[start : start + count] for own, start, count in zip(members, trained, tested)]
    )
    return source.permutation(first), source.permutation(second)


def train_test_split(
    *arrays: Any,
    test_size: Any = None,
    train_size: Any = None,
    random_state: Any = None,
    shuffle: Any = True,
    stratify: Any = None,
) -> Any:
    check_consistent_length(*arrays, stratify)
    length, source = len(arrays[0]), check_random_state(random_state)
    train, test = _sizes(length, train_size, test_size)
    if not shuffle and stratify is not None:
        raise ValueError("Stratified train/test split is not implemented for shuffle=False")
    if stratify is not None:
        parts = _stratified(stratify, train, test, source)
    elif shuffle:
        order = source.permutation(length)
        parts = order[test : test + train], order[:test]
    else:
        parts = np.arange(train), np.arange(train, train + test)
    return [rows_at(array, part) for array in arrays for part in parts]


class KFold(Partial):
    def __init__(
        self, n_splits: int = 5, *, shuffle: Any = False, random_state: Any = None
    ) -> None:
        if n_splits < 2:
            raise ValueError(
                "k-fold cross-validation requires at least one train/test split by setting "
                f"n_splits=2 or more, got n_splits={n_splits}."
            )
        if not shuffle and random_state is not None:
            raise ValueError(
                "Setting a random_state has no effect since shuffle is False. You should leave "
                "random_state to its default (None), or set shuffle=True."
            )
        self.n_splits, self.shuffle, self.random_state = n_splits, shuffle, random_state

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(n_splits={self.n_splits}, "
            f"random_state={self.random_state}, shuffle={self.shuffle})"
        )

    def get_n_splits(self, X: Any = None, y: Any = None) -> Any:
        return self.n_splits

    def _folds(self, length: int, y: Any) -> Any:
        """The fold in which each sample is tested."""
        order = (
            check_random_state(self.random_state).permutation(length)
            if self.shuffle
            else np.arange(length)
        )
        folds = np.zeros(length, int)
        for fold, members in enumerate(np.array_split(order, self.n_splits)):
            folds[members] = fold
        return folds

    def split(self, X: ArrayLike, y: Any = None) -> Any:
        if self.n_splits > len(X):
            raise ValueError(
                f"Cannot have number of splits n_splits={self.n_splits} greater than the number "
                f"of samples: n_samples={len(X)}."
            )
        folds = self._folds(len(X), y)
        for fold in range(self.n_splits):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


class StratifiedKFold(KFold):
    def _folds(self, length: int, y: Any) -> Any:
        if np.ndim(y) > 1 and np.shape(y)[1] > 1:
            raise ValueError(
                "Supported target types are: ('binary', 'multiclass'). Got "
                "'multilabel-indicator' instead."
            )
        # Classes are numbered as they first appear.
        _, firsts, codes = np.unique(np.ravel(y), return_index=True, return_inverse=True)
        codes, source = np.argsort(np.argsort(firsts))[codes], check_random_state(self.random_state)
        ordered, folds = np.sort(codes), np.zeros(length, int)
        for code in range(len(firsts)):
            own = np.sort(np.flatnonzero(ordered == code) % self.n_splits)
            folds[codes == code] = source.permutation(own) if self.shuffle else own
        return folds


class TimeSeriesSplit(Partial):
    def __init__(self, n_splits: int = 5, *, test_size: Any = None, gap: int = 0) -> None:
        self.n_splits, self.test_size, self.gap = n_splits, test_size, gap

    def split(self, X: ArrayLike, y: Any = None) -> Any:
        size = self.test_size or len(X) // (self.n_splits + 1)
        for start in range(len(X) - self.n_splits * size, len(X), size):
            yield np.arange(start - self.gap), np.arange(start, start + size)
