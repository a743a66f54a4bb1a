# tpulab: target=cpu
from dataclasses import dataclass
from enum import Enum


@dataclass
class Point:
    x: int
    y: int


class Mode(Enum):
    TRAIN = 1


def describe(value):
    match value:
        case None | True:
            return "singleton"
        case 0 | -1 | "zero":
            return "literal"
        case Mode.TRAIN:
            return "mode"
        case int(n) if n > 9:
            return f"big {n}"
        case [first, *rest, last]:
            return f"{first} {rest} {last}"
        case (only,):
            return f"one {only}"
        case {"type": "dense", "units": int() as units, **others}:
            return f"dense {units} {others}"
        case Point(0, y=y):
            return f"axis {y}"
        case str() | Point():
            return "other"
        case _:
            return "?"


for v in (None, -1, 1, Mode.TRAIN, 12, [1, 2, 3], ("a",), {"type": "dense", "units": 4, "bias": 0},
          Point(0, 2), Point(1, 1), "ab"):
    print(describe(v))
