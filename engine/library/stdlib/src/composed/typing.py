"""The parts of `typing` that make values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class TypedDict:
    def __init_subclass__(cls, total: bool = True) -> None:
        pass

    def __new__(cls, /, *args: Any, **fields: Any) -> Any:
        if cls is TypedDict:
            lacks("making a `TypedDict` by a call")
        return dict(*args, **fields)


def NewType(name: str, tp: type) -> Callable[[Any], Any]:
    return lambda value: value
