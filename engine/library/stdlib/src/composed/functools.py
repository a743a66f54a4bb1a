"""The decorators of `functools` that only rearrange calls."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any


class cached_property:
    def __init__(self, func: Callable[..., Any]) -> None:
        self.func = func

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        value = instance.__dict__[self.func.__name__] = self.func(instance)
        return value


def total_ordering(cls: Any) -> Any:
    given = [name for name in ("__lt__", "__le__", "__gt__", "__ge__") if name in vars(cls)]
    if not given:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    root = given[0]

    def derive(name: str) -> Callable[..., Any]:
        same_direction, same_strictness = name[2] == root[2], name[3] == root[3]

        def compare(self: Any, other: Any) -> Any:
            answer = getattr(self, root)(other)
            if answer is NotImplemented:
                return answer
            if not same_direction:
                answer = not answer
                if not same_strictness:
                    return answer
            return answer or self == other if name[3] == "e" else answer and self != other

        return compare

    for name in ("__lt__", "__le__", "__gt__", "__ge__"):
        if name not in given:
            setattr(cls, name, derive(name))
    return cls


def cmp_to_key(mycmp: Callable[..., Any]) -> type:
    class K:
        def __init__(self, obj: Any) -> None:
            self.obj = obj

        def __lt__(self, other: Any) -> bool:
            return mycmp(self.obj, other.obj) < 0

        def __eq__(self, other: Any) -> bool:
            return mycmp(self.obj, other.obj) == 0

    return K


def singledispatch(func: Callable[..., Any]) -> Callable[..., Any]:
    registry: dict[type, Any] = {}

    def register(cls: Any, func: Any = None) -> Any:
        if not isinstance(cls, type):
            lacks("`singledispatch` by annotations")
        if func is None:
            return lambda func: register(cls, func)
        registry[cls] = func
        return func

    @functools.wraps(func)
    def dispatch(*args: Any, **kwargs: Any) -> Any:
        nearest: Any = None
        for cls in registry:
            if isinstance(args[0], cls) and (nearest is None or issubclass(cls, nearest)):
                nearest = cls
        return registry.get(nearest, func)(*args, **kwargs)

    vars(dispatch)["register"] = register
    return dispatch
