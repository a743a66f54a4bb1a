"""The functions of `math` that compose others."""

from __future__ import annotations

import math
from collections.abc import Sequence


def hypot(*coordinates: float) -> float:
    return math.sqrt(math.fsum(float(x) * float(x) for x in coordinates))


def dist(p: Sequence[float], q: Sequence[float]) -> float:
    if len(p) != len(q):
        raise ValueError("both points must have the same number of dimensions")
    return math.hypot(*(a - b for a, b in zip(p, q))) if len(p) > 1 else math.fabs(p[0] - q[0])


def perm(n: int, k: int | None = None) -> int:
    return math.factorial(n) if k is None else math.comb(n, k) * math.factorial(k)


def modf(x: float) -> tuple[float, float]:
    fraction = math.fmod(x, 1.0)
    return fraction, x - fraction


def ldexp(x: float, i: int) -> float:
    return x * 2.0**i
