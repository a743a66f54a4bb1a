"""The parts of `contextlib` that compose other context managers."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any


def _decorated(
    function: Callable[..., Any], make_manager: Callable[..., Any]
) -> Callable[..., Any]:
    @functools.wraps(function)
    def inner(*args: Any, **kwargs: Any) -> Any:
        with make_manager():
            return function(*args, **kwargs)

    return inner


class _Generated:
    def __call__(self: Any, func: Callable[..., Any]) -> Callable[..., Any]:
        factory, args, kwargs = self._recreate
        return _decorated(func, lambda: factory(*args, **kwargs))


class ContextDecorator:
    def __call__(self, func: Callable[..., Any]) -> Callable[..., Any]:
        return _decorated(func, lambda: self)


class redirect_stdout:
    _stream = "stdout"

    def __init__(self, new_target: Any) -> None:
        self._target = new_target

    def __enter__(self) -> Any:
        self._outer = getattr(sys, self._stream)
        setattr(sys, self._stream, self._target)
        return self._target

    def __exit__(self, *exception: Any) -> None:
        setattr(sys, self._stream, self._outer)


class redirect_stderr(redirect_stdout):
    _stream = "stderr"


class closing:
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __enter__(self) -> Any:
        return self.thing

    def __exit__(self, *exception: Any) -> None:
        self.thing.close()


class ExitStack(Partial):
    def __init__(self) -> None:
        self._exits: list[Callable[..., Any]] = []

    def __enter__(self) -> Any:
        return self

    def enter_context(self, cm: Any) -> Any:
        entered = cm.__enter__()
        self._exits.append(cm.__exit__)
        return entered

    def callback(
        self, callback: Callable[..., Any], /, *args: Any, **kwargs: Any
    ) -> Callable[..., Any]:
        def leave(*exception: Any) -> None:
            callback(*args, **kwargs)

        self._exits.append(leave)
        return callback

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __exit__(self, *exception: Any) -> bool:
        given = exception[1]
        while self._exits:
            try:
                if self._exits.pop()(*exception):
                    exception = None, None, None
            except BaseException:
                exception = sys.exc_info()
        if exception[1] is not None and exception[1] is not given:
            raise exception[1]
        return exception[1] is None
