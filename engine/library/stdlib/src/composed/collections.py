"""The containers and methods of `collections` that compose others."""

from __future__ import annotations

from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator
from typing import Any


def _positive(counts: Iterable[tuple[Any, int]]) -> Counter:
    return Counter({key: count for key, count in counts if count > 0})


class _Counter:
    def elements(self: Any) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def __or__(self: Any, other: Any) -> Counter:
        return _positive((key, max(self[key], other[key])) for key in {**self, **other})

    def __and__(self: Any, other: Any) -> Counter:
        return _positive((key, min(count, other[key])) for key, count in self.items())

    def __pos__(self: Any) -> Counter:
        return _positive(self.items())


class _Ordered:
    def __eq__(self: Any, other: Any) -> bool:
        if not isinstance(other, dict):
            return NotImplemented
        return dict(self) == dict(other) and (
            not isinstance(other, OrderedDict) or list(self) == list(other)
        )


class _Deque:
    def count(self: Any, value: Any) -> int:
        return list(self).count(value)

    def index(self: Any, value: Any) -> int:
        if value not in self:
            raise ValueError(f"{value!r} is not in deque")
        return list(self).index(value)

    def remove(self: Any, value: Any) -> None:
        del self[self.index(value)]

    def insert(self: Any, index: int, value: Any) -> None:
        if len(self) == self.maxlen:
            raise IndexError("deque already at its maximum size")
        items = list(self)
        items.insert(index, value)
        self.clear()
        self.extend(items)

    def reverse(self: Any) -> None:
        items = list(self)
        self.clear()
        self.extendleft(items)


class ChainMap(Partial):
    def __init__(self, *maps: Any) -> None:
        self.maps = list(maps) or [{}]

    def _merged(self) -> dict[Any, Any]:
        return {key: value for mapping in reversed(self.maps) for key, value in mapping.items()}

    def __getitem__(self, key: Any) -> Any:
        return self._merged()[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __iter__(self) -> Iterator[Any]:
        return iter(self._merged())

    def __len__(self) -> int:
        return len(self._merged())

    def __repr__(self) -> str:
        return f"ChainMap({', '.join(map(repr, self.maps))})"

    def get(self, key: Any, default: Any = None) -> Any:
        return self._merged().get(key, default)

    def keys(self) -> Any:
        return self._merged().keys()

    def values(self) -> Any:
        return self._merged().values()

    def items(self) -> Any:
        return self._merged().items()

    def new_child(self, m: Any = None) -> ChainMap:
        return ChainMap({} if m is None else m, *self.maps)
