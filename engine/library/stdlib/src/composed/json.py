"""`json` on files, and with an encoder of the program's own."""

from __future__ import annotations

import json
from typing import IO, Any


class JSONEncoder(Partial):
    def __init__(self, **options: Any) -> None:
        self._options = options

    def default(self, o: Any) -> Any:
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o: Any) -> str:
        return json.dumps(o, **{"default": self.default, **self._options})


def dumps(obj: Any, *, cls: Any = None, **options: Any) -> str:
    if cls is None:
        lacks(f"`json.dumps` of this value with the arguments {sorted(options)}")
    return cls(**options).encode(obj)


def dump(obj: Any, fp: IO[str], **options: Any) -> None:
    fp.write(json.dumps(obj, **options))


def _with_hook(value: Any, hook: Any) -> Any:
    if isinstance(value, dict):
        return hook({key: _with_hook(held, hook) for key, held in value.items()})
    return [_with_hook(item, hook) for item in value] if isinstance(value, list) else value


def loads(s: str, *, object_hook: Any = ...) -> Any:
    if object_hook is ...:
        lacks("`json.loads` of this text")
    return _with_hook(json.loads(s), object_hook or dict)


def load(fp: IO[str], **options: Any) -> Any:
    return json.loads(fp.read(), **options)
