"""The distributions of `random`. Each draws as CPython's does, so that a seed gives its numbers."""

from __future__ import annotations

from math import e, exp, log, sqrt
from random import random, randrange
from typing import Any


def normalvariate(mu: float = 0.0, sigma: float = 1.0) -> float:
    # Kinderman and Monahan's ratio of uniforms.
    while True:
        top, bottom = random(), 1.0 - random()
        z = 4 * exp(-0.5) / sqrt(2.0) * (top - 0.5) / bottom
        if z * z / 4.0 <= -log(bottom):
            return mu + z * sigma


def lognormvariate(mu: float, sigma: float) -> float:
    return exp(normalvariate(mu, sigma))


def expovariate(lambd: float) -> float:
    return -log(1.0 - random()) / lambd


def triangular(low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
    unit = random()
    if low == high and mode is not None:
        return low
    peak = 0.5 if mode is None else (mode - low) / (high - low)
    if unit > peak:
        return high + (low - high) * sqrt((1.0 - unit) * (1.0 - peak))
    return low + (high - low) * sqrt(unit * peak)


def _gamma_above_one(alpha: float) -> float:
    # Cheng's rejection method.
    spread = sqrt(2.0 * alpha - 1.0)
    while True:
        first = random()
        if not 1e-7 < first < 0.9999999:
            continue
        logit = log(first / (1.0 - first)) / spread
        x, z = alpha * exp(logit), first * first * (1.0 - random())
        bound = alpha - log(4.0) + (alpha + spread) * logit - x
        if bound + (1.0 + log(4.5)) - 4.5 * z >= 0.0 or bound >= log(z):
            return x


def _gamma_below_one(alpha: float) -> float:
    # Ahrens and Dieter's algorithm GS.
    reach = (e + alpha) / e
    while True:
        p = reach * random()
        x = p ** (1.0 / alpha) if p <= 1.0 else -log((reach - p) / alpha)
        if random() <= (exp(-x) if p <= 1.0 else x ** (alpha - 1.0)):
            return x


def gammavariate(alpha: float, beta: float) -> float:
    if alpha <= 0.0 or beta <= 0.0:
        raise ValueError("gammavariate: alpha and beta must be > 0.0")
    if alpha == 1.0:
        return expovariate(1.0) * beta
    return (_gamma_above_one(alpha) if alpha > 1.0 else _gamma_below_one(alpha)) * beta


def betavariate(alpha: float, beta: float) -> float:
    share = gammavariate(alpha, 1.0)
    return share / (share + gammavariate(beta, 1.0)) if share else 0.0


def shuffle(x: Any) -> None:
    # By swaps, which duplicate the rows of a NumPy matrix just as CPython's do.
    for last in reversed(range(1, len(x))):
        other = randrange(last + 1)
        x[last], x[other] = x[other], x[last]
