"""Scores of predictions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.utils import check_consistent_length

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _kind_of_target(y: Any) -> Any:
    is_wide = y.ndim > 1 and y.shape[1] > 1
    if y.dtype.kind == "f" and (y != np.floor(y)).any():
        return "continuous-multioutput" if is_wide else "continuous"
    is_pair = len(np.unique(y)) <= 2
    return (
        ("multilabel-indicator" if is_pair else "multiclass-multioutput")
        if is_wide
        else "binary"
        if is_pair
        else "multiclass"
    )


def _classes(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    check_consistent_length(y_true, y_pred)
    true, predicted = np.asarray(y_true), np.asarray(y_pred)
    own, theirs = _kind_of_target(true), _kind_of_target(predicted)
    if own != theirs and {own, theirs} != {"binary", "multiclass"}:
        raise ValueError(f"Classification metrics can't handle a mix of {own} and {theirs} targets")
    if own not in ("binary", "multiclass", "multilabel-indicator"):
        raise ValueError(f"{own} is not supported")
    return (true, predicted) if own == "multilabel-indicator" else (true.ravel(), predicted.ravel())


def _labels(true: Any, predicted: Any, labels: Any) -> Any:
    return (np.union1d(true, predicted) if labels is None else np.asarray(labels)).tolist()


def _ratio(top: Any, bottom: Any, otherwise: float = 0.0) -> Any:
    return np.where(bottom == 0, otherwise, top / np.where(bottom == 0, 1, bottom))


def accuracy_score(
    y_true: ArrayLike, y_pred: ArrayLike, *, normalize: Any = True, sample_weight: Any = None
) -> float:
    true, predicted = _classes(y_true, y_pred)
    hits = (true == predicted).reshape(len(true), -1).all(1)
    return float(
        np.average(hits * 1.0, weights=sample_weight)
        if normalize
        else np.sum(hits * (1 if sample_weight is None else np.asarray(sample_weight)))
    )


def confusion_matrix(
    y_true: ArrayLike, y_pred: ArrayLike, *, labels: Any = None, normalize: Any = None
) -> Any:
    true, predicted = _classes(y_true, y_pred)
    if true.ndim > 1:
        raise ValueError("multilabel-indicator is not supported")
    known = np.array(_labels(true, predicted, labels))[:, None]
    counts = (true == known).astype(int) @ (predicted == known).astype(int).T
    return (
        counts
        if normalize is None
        else _ratio(
            counts, counts.sum({"true": 1, "pred": 0, "all": None}[normalize], keepdims=True)
        )
    )


def precision_recall_fscore_support(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    beta: float = 1.0,
    labels: Any = None,
    pos_label: Any = 1,
    average: Any = None,
    zero_division: Any = "warn",
) -> Any:
    true, predicted = _classes(y_true, y_pred)
    if true.ndim > 1:
        lacks("this score of several labels for each sample")
    if average == "binary" and len(_labels(true, predicted, None)) > 2:
        raise ValueError(
            "Target is multiclass but average='binary'. Please choose another average setting, "
            "one of [None, 'micro', 'macro', 'weighted']."
        )
    known = np.array([pos_label] if average == "binary" else _labels(true, predicted, labels))[
        :, None
    ]
    actual, claimed = true == known, predicted == known
    hits, actual, claimed = [
        flags.sum(None if average == "micro" else 1)
        for flags in (actual & claimed, actual, claimed)
    ]
    blank = 0.0 if zero_division == "warn" else zero_division
    scores = [
        _ratio(hits, claimed, blank),
        _ratio(hits, actual, blank),
        _ratio((1 + beta**2) * hits, beta**2 * actual + claimed, blank),
    ]
    if average is None:
        return (*scores, actual)
    return (
        *[
            float(np.average(score, weights=actual if average == "weighted" else None))
            for score in scores
        ],
        None,
    )


def _score(at: Any) -> Any:
    def score(
        y_true: ArrayLike, y_pred: ArrayLike, *, average: Any = "binary", **options: Any
    ) -> Any:
        return precision_recall_fscore_support(y_true, y_pred, average=average, **options)[at]

    return score


precision_score = _score(0)
recall_score = _score(1)
f1_score = _score(2)
fbeta_score = f1_score


def balanced_accuracy_score(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    return recall_score(y_true, y_pred, labels=np.unique(np.asarray(y_true)), average="macro")


def classification_report(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    labels: Any = None,
    target_names: Any = None,
    digits: int = 2,
    output_dict: bool = False,
    zero_division: Any = "warn",
) -> Any:
    present = np.union1d(*_classes(y_true, y_pred)).tolist()
    known = present if labels is None else list(labels)
    if target_names is not None and len(target_names) != len(known):
        raise ValueError(
            f"Number of classes, {len(known)}, does not match size of target_names, "
            f"{len(target_names)}. Try specifying the labels parameter"
        )

    def scores(average: Any) -> Any:
        return precision_recall_fscore_support(
            y_true, y_pred, labels=known, average=average, zero_division=zero_division
        )

    each = scores(None)
    rows = list(
        zip(
            map(str, known if target_names is None else target_names),
            *[part.tolist() for part in each],
        )
    )
    names = {
        "micro": "accuracy" if set(known) >= set(present) else "micro avg",
        "macro": "macro avg",
        "weighted": "weighted avg",
    }
    totals = [(name, *scores(average)[:3], int(each[3].sum())) for average, name in names.items()]
    headings = ("precision", "recall", "f1-score", "support")
    if output_dict:
        return {
            name: row[0] if name == "accuracy" else dict(zip(headings, map(float, row)))
            for name, *row in rows + totals
        }
    width = max(len(row[0]) for row in rows + totals)

    def line(name: Any, *cells: Any) -> Any:
        return f"{name:>{width}} " + "".join(f" {cell:>9}" for cell in cells) + "\n"

    def block(rows: Any) -> Any:
        return "".join(
            line(
                name,
                *[
                    "" if name == "accuracy" and at < 2 else f"{cell:.{digits}f}"
                    for at, cell in enumerate(row[:3])
                ],
                row[3],
            )
            for name, *row in rows
        )

    return line("", *headings) + "\n" + block(rows) + "\n" + block(totals)


def _columns(y_true: ArrayLike, y_pred: ArrayLike) -> Any:
    check_consistent_length(y_true, y_pred)
    true, predicted = [np.asarray(y) * 1.0 for y in (y_true, y_pred)]
    if max(true.ndim, predicted.ndim) > 2:
        raise ValueError(
            f"Found array with dim {max(true.ndim, predicted.ndim)}, while dim <= 2 is required."
        )
    true, predicted = true.reshape(len(true), -1), predicted.reshape(len(true), -1)
    if np.isnan(true).any() or np.isnan(predicted).any():
        raise ValueError("Input contains NaN.")
    if true.shape != predicted.shape:
        raise ValueError(
            "y_true and y_pred have different number of output "
            f"({true.shape[1]}!={predicted.shape[1]})"
        )
    return true, predicted


def _regression_score(of_columns: Any) -> Any:
    def score(y_true: ArrayLike, y_pred: ArrayLike, *, multioutput: str = "uniform_average") -> Any:
        each = of_columns(*_columns(y_true, y_pred))
        return (
            each
            if multioutput == "raw_values"
            else float(each.mean())
            if multioutput == "uniform_average"
            else lacks("this `multioutput`")
        )

    return score


def _explained(unexplained: Any, true: Any) -> Any:
    return 1 - _ratio(unexplained, true.var(0), np.sign(unexplained))


mean_squared_error = _regression_score(lambda true, predicted: ((true - predicted) ** 2).mean(0))
root_mean_squared_error = _regression_score(
    lambda true, predicted: np.sqrt(((true - predicted) ** 2).mean(0))
)
mean_absolute_error = _regression_score(lambda true, predicted: np.abs(true - predicted).mean(0))
median_absolute_error = _regression_score(
    lambda true, predicted: np.median(np.abs(true - predicted), 0)
)
mean_absolute_percentage_error = _regression_score(
    lambda true, predicted: (np.abs(true - predicted) / np.maximum(np.abs(true), 2.0**-52)).mean(0)
)
r2_score = _regression_score(
    lambda true, predicted: _explained(((true - predicted) ** 2).mean(0), true)
)
explained_variance_score = _regression_score(
    lambda true, predicted: _explained((true - predicted).var(0), true)
)


def log_loss(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    chances, true = np.asarray(y_pred).reshape(len(y_pred), -1), np.asarray(y_true)
    chances = np.hstack([1 - chances, chances]) if chances.shape[1] == 1 else chances
    codes = (
        true.argmax(1)
        if true.shape == chances.shape
        else np.unique(true.ravel(), return_inverse=True)[1]
    )
    least = np.finfo(chances.dtype).eps
    return float(-np.log(np.clip(chances[np.arange(len(codes)), codes], least, 1 - least)).mean())


def _counts_by_threshold(y_true: ArrayLike, y_score: ArrayLike) -> Any:
    """The false and the true positives at each distinct score, from the highest down."""
    check_consistent_length(y_true, y_score)
    true, scores = np.ravel(y_true), np.ravel(y_score)
    if not set(true.tolist()) <= {-1, 0, 1} or not len(true) == len(scores) == len(y_true):
        lacks("a curve of other than binary labels")
    order = np.argsort(-scores, kind="stable")
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(true) - 1)
    positives = np.cumsum(true[order] == 1)[ends] * 1.0
    return 1 + ends - positives, positives, scores[order][ends]


def roc_curve(y_true: ArrayLike, y_score: ArrayLike, *, drop_intermediate: bool = True) -> Any:
    false, true, thresholds = _counts_by_threshold(y_true, y_score)
    if drop_intermediate and len(false) > 2:
        turns = np.concatenate([[True], (np.diff(false, 2) != 0) | (np.diff(true, 2) != 0), [True]])
        false, true, thresholds = false[turns], true[turns], thresholds[turns]
    return (
        np.append(0, false) / false[-1],
        np.append(0, true) / true[-1],
        np.append(np.inf, thresholds),
    )


def auc(x: Any, y: Any) -> Any:
    return abs(float(np.trapz(y, x)))


def roc_auc_score(y_true: ArrayLike, y_score: ArrayLike) -> Any:
    return auc(*roc_curve(y_true, y_score)[:2])


def precision_recall_curve(y_true: ArrayLike, y_score: ArrayLike) -> Any:
    false, true, thresholds = [part[::-1] for part in _counts_by_threshold(y_true, y_score)]
    return np.append(true / (true + false), 1), np.append(true / true[0], 0), thresholds


def average_precision_score(y_true: ArrayLike, y_score: ArrayLike) -> float:
    precision, recall, _ = precision_recall_curve(y_true, y_score)
    return float(-(np.diff(recall) * precision[:-1]).sum())
