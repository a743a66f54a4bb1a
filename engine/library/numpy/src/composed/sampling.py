"""Distributions that are made from others, in the order that NumPy draws them."""

from __future__ import annotations

from typing import Any

import numpy as np


def _shape(size: Any) -> Any:
    return () if size is None else tuple(np.atleast_1d(size).tolist())


def _multinomial(source: Any, n: Any, pvals: Any, size: Any) -> Any:
    rows = []
    for _ in range(int(np.prod(_shape(size)))):
        row, left, mass = [], n, 1.0
        for chance in np.asarray(pvals, float).tolist()[:-1]:
            row.append(source.binomial(left, min(chance / mass, 1.0)) if left else 0)
            left, mass = left - row[-1], mass - chance
        rows.append(row + [left])
    return np.array(rows).reshape(_shape(size) + (len(pvals),))


def _dirichlet(source: Any, alpha: Any, size: Any) -> Any:
    if max(alpha) < 0.1 and isinstance(source, np.random.Generator):
        lacks("`Generator.dirichlet` with such small weights")
    drawn = source.gamma(alpha, 1.0, _shape(size) + (len(alpha),))
    return drawn / drawn.sum(-1, keepdims=True)


def _multivariate_normal(source: Any, mean: Any, cov: Any, size: Any) -> Any:
    cov, drawn = np.asarray(cov, float), source.standard_normal(_shape(size) + (len(mean),))
    variances = np.diagonal(cov)
    if (cov == np.diag(variances)).all() and (np.diff(variances) <= 0).all():
        return drawn * np.sqrt(variances) + mean
    # Otherwise the numbers turn on the signs that LAPACK gives its singular vectors.
    if len(cov) != 2 or cov[0, 1] == 0:
        lacks("`multivariate_normal` with this covariance")
    _, sizes, vh = np.linalg.svd(cov)
    vh = np.array([vh[0] * -np.sign(vh[0, 0]), vh[1] * np.sign(vh[1, 1])])
    return drawn @ (np.sqrt(sizes)[:, None] * vh) + mean


def _lognormal(source: Any, mean: Any, sigma: Any, size: Any) -> Any:
    drawn = np.exp(source.normal(mean, sigma, size))
    return drawn if np.ndim(drawn) else float(drawn)


class _Functions:
    def lognormal(mean: Any = 0.0, sigma: float = 1.0, size: Any = None) -> Any:
        return _lognormal(np.random, mean, sigma, size)

    def chisquare(df: Any, size: Any = None) -> Any:
        return np.random.gamma(np.divide(df, 2), 2.0, size)

    def multinomial(n: Any, pvals: Any, size: Any = None) -> Any:
        return _multinomial(np.random, n, pvals, size)

    def dirichlet(alpha: Any, size: Any = None) -> Any:
        return _dirichlet(np.random, alpha, size)

    def multivariate_normal(mean: Any, cov: Any, size: Any = None) -> Any:
        return _multivariate_normal(np.random, mean, cov, size)

    def ranf(size: Any = None) -> Any:
        return np.random.random(size)

    sample = ranf


class _Methods:
    def lognormal(self: Any, mean: Any = 0.0, sigma: float = 1.0, size: Any = None) -> Any:
        return _lognormal(self, mean, sigma, size)

    def chisquare(self: Any, df: Any, size: Any = None) -> Any:
        return self.gamma(np.divide(df, 2), 2.0, size)

    def multinomial(self: Any, n: Any, pvals: Any, size: Any = None) -> Any:
        return _multinomial(self, n, pvals, size)

    def dirichlet(self: Any, alpha: Any, size: Any = None) -> Any:
        return _dirichlet(self, alpha, size)

    def multivariate_normal(self: Any, mean: Any, cov: Any, size: Any = None) -> Any:
        return _multivariate_normal(self, mean, cov, size)
