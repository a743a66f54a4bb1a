"""`timeit`, for functions."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any


def default_timer() -> float:
    return time.perf_counter()


def timeit(stmt: Callable[[], Any], *, number: int = 1_000_000) -> float:
    if not callable(stmt):
        lacks("`timeit` of source text")
    began = default_timer()
    for _ in range(number):
        stmt()
    return default_timer() - began


def repeat(stmt: Callable[[], Any], *, repeat: int = 5, number: int = 1_000_000) -> list[float]:
    return [timeit(stmt, number=number) for _ in range(repeat)]
