"""Made-up data, drawn in the order that the real library draws it."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils import shuffle as _shuffle


def _two_classes(first: Any, second: Any, shuffle: Any, noise: Any, random_state: Any) -> Any:
    source = check_random_state(random_state)
    X, y = np.concatenate([first, second]), np.repeat([0, 1], [len(first), len(second)])
    if shuffle:
        X, y = _shuffle(X, y, random_state=source)
    return X if noise is None else X + source.normal(scale=noise, size=X.shape), y


def _arcs(n_samples: Any, stop: Any, endpoint: Any) -> Any:
    counts = (
        (n_samples // 2, n_samples - n_samples // 2) if isinstance(n_samples, int) else n_samples
    )
    angles = [np.linspace(0, stop, count, endpoint) for count in counts]
    return [np.column_stack([np.cos(angle), np.sin(angle)]) for angle in angles]


def make_moons(
    n_samples: Any = 100, *, shuffle: Any = True, noise: Any = None, random_state: Any = None
) -> Any:
    upper, lower = _arcs(n_samples, np.pi, True)
    return _two_classes(upper, 1 - lower - [0, 0.5], shuffle, noise, random_state)


def make_circles(
    n_samples: Any = 100,
    *,
    shuffle: Any = True,
    noise: Any = None,
    random_state: Any = None,
    factor: float = 0.8,
) -> Any:
    outer, inner = _arcs(n_samples, 2 * np.pi, False)
    return _two_classes(outer, inner * factor, shuffle, noise, random_state)


def make_blobs(
    n_samples: Any = 100,
    n_features: int = 2,
    *,
    centers: Any = None,
    cluster_std: Any = 1.0,
    center_box: Any = (-10.0, 10.0),
    shuffle: Any = True,
    random_state: Any = None,
) -> Any:
    source = check_random_state(random_state)
    if centers is None:
        centers = 3 if isinstance(n_samples, int) else len(n_samples)
    centers = (
        source.uniform(*center_box, (centers, n_features))
        if isinstance(centers, int)
        else np.asarray(centers)
    )
    counts = (
        [len(part) for part in np.array_split(np.arange(n_samples), len(centers))]
        if isinstance(n_samples, int)
        else n_samples
    )
    spreads = np.broadcast_to(cluster_std, len(centers))
    X = np.concatenate(
        [
            source.normal(center, spread, (count, len(center)))
            for center, spread, count in zip(centers, spreads, counts)
        ]
    )
    y = np.repeat(np.arange(len(centers)), counts)
    return tuple(_shuffle(X, y, random_state=source)) if shuffle else (X, y)


def _shuffled_both_ways(X: Any, y: Any, source: Any) -> Any:
    X, y = _shuffle(X, y, random_state=source)
    order = source.permutation(X.shape[1])
    return X[:, order], y, order


def make_regression(
    n_samples: Any = 100,
    n_features: int = 100,
    *,
    n_informative: int = 10,
    n_targets: int = 1,
    bias: Any = 0.0,
    noise: Any = 0.0,
    shuffle: Any = True,
    coef: bool = False,
    random_state: Any = None,
) -> Any:
    source, used = check_random_state(random_state), min(n_features, n_informative)
    X, weights = source.standard_normal((n_samples, n_features)), np.zeros((n_features, n_targets))
    weights[:used] = 100 * source.uniform(size=(used, n_targets))
    y = X @ weights + bias
    if noise > 0:
        y += source.normal(scale=noise, size=y.shape)
    if shuffle:
        X, y, order = _shuffled_both_ways(X, y, source)
        weights = weights[order]
    return (X, y.squeeze(), weights.squeeze()) if coef else (X, y.squeeze())


def _distinct_below(limit: Any, count: Any, source: Any) -> Any:
    """The real library picks its method by the share that is wanted."""
    if 0.01 < count / limit < 0.99:
        return source.permutation(limit)[:count].tolist()
    if count / limit >= 0.99:
        picked = list(range(count))
        for candidate in range(count, limit):
            at = source.randint(0, candidate + 1)
            picked[at : at + 1] = [candidate] * (at < count)
        return picked
    picked = []
    while len(picked) < count:
        picked = list(dict.fromkeys(picked + [source.randint(limit)]))
    return picked


def make_classification(
    n_samples: Any = 100,
    n_features: int = 20,
    *,
    n_informative: int = 2,
    n_redundant: int = 2,
    n_classes: int = 2,
    n_clusters_per_class: int = 2,
    weights: Any = None,
    flip_y: float = 0.01,
    class_sep: Any = 1.0,
    shuffle: Any = True,
    random_state: Any = None,
) -> Any:
    source, clusters = check_random_state(random_state), n_classes * n_clusters_per_class
    if n_informative + n_redundant > n_features:
        raise ValueError(
            "Number of informative, redundant and repeated features must sum to less than the "
            "number of total features"
        )
    if clusters > 2**n_informative:
        raise ValueError(
            f"n_classes({n_classes}) * n_clusters_per_class({n_clusters_per_class}) must be "
            f"smaller or equal 2**n_informative({n_informative})={2**n_informative}"
        )
    if n_informative > 30:
        lacks("`make_classification` with more than 30 informative features")
    weights = [1 / n_classes] * n_classes if weights is None else list(weights) + [1 - sum(weights)]
    counts = [
        int(n_samples * weights[at % n_classes] / n_clusters_per_class) for at in range(clusters)
    ]
    for at in range(n_samples - sum(counts)):
        counts[at % clusters] += 1
    corners = (
        np.array(_distinct_below(2**n_informative, clusters, source))[:, None]
        // 2 ** np.arange(n_informative)[::-1]
        % 2
    )
    clouds = np.split(source.standard_normal((n_samples, n_informative)), np.cumsum(counts)[:-1])
    X = np.concatenate(
        [
            cloud @ source.uniform(-1, 1, (n_informative,) * 2) + (2 * corner - 1) * class_sep
            for cloud, corner in zip(clouds, corners)
        ]
    )
    redundant = X @ source.uniform(-1, 1, (n_informative, n_redundant))
    X = np.hstack(
        [
            X,
            redundant,
            source.standard_normal((n_samples, n_features - n_informative - n_redundant)),
        ]
    )
    y, flipped = (
        np.repeat(np.arange(clusters) % n_classes, counts),
        source.uniform(size=n_samples) < flip_y,
    )
    y[flipped] = source.randint(n_classes, size=int(flipped.sum()))
    return _shuffled_both_ways(X, y, source)[:2] if shuffle else (X, y)
