"""The tools of `itertools` that compose others."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, is_kept in zip(data, selectors) if is_kept)


def filterfalse(function: Callable[..., Any] | None, iterable: Iterable[Any]) -> Iterator[Any]:
    return (item for item in iterable if not (function or bool)(item))


def tee(iterable: Iterable[Any], n: int = 2) -> tuple[Iterator[Any], ...]:
    source = iter(iterable)
    seen: list[Any] = []

    def follow() -> Iterator[Any]:
        at = 0
        while True:
            if at == len(seen):
                try:
                    seen.append(next(source))
                except StopIteration:
                    return
            yield seen[at]
            at += 1

    return tuple(follow() for _ in range(n))


def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    first = [] if initial is None else [initial]
    return itertools.accumulate(itertools.chain(first, iterable), func)
