"""The functions of `dataclasses` that compose others."""

from __future__ import annotations

import copy
import dataclasses
from typing import Any


def _unfolded(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return astuple(value)
    if type(value) in (list, tuple):
        return type(value)(map(_unfolded, value))
    if type(value) is dict:
        return {key: _unfolded(held) for key, held in value.items()}
    return copy.deepcopy(value)


def astuple(obj: Any) -> tuple[Any, ...]:
    return tuple(_unfolded(getattr(obj, field.name)) for field in dataclasses.fields(obj))
