# tpulab: target=cpu
import platform
import timeit
import zipfile
from typing import NewType, TypedDict


class Vector:
    class Unit:
        pass

    def __add__(self, other):
        return "vector"

    @property
    def norm(self):
        raise AttributeError("no data")

    def __getattr__(self, name):
        return f"default {name}"


class Scaled(Vector):
    def __radd__(self, other):
        return "scaled"


class Options(TypedDict):
    rate: float


print(Vector.Unit, Vector.Unit.__qualname__, Vector().norm, Vector() + Scaled())
print(Options(rate=0.1), NewType("Step", int)(3), platform.python_version()[:4], timeit.timeit(lambda: 1, number=3) >= 0)
countdown = [0, 1, 2, 3]
print(list(iter(countdown.pop, 1)), eval("len(countdown) + 1"), (5).__add__(2), hasattr(1.0, "__float__"))
try:
    1 / 0
except ZeroDivisionError:
    try:
        [][0]
    except IndexError as e:
        print(repr(e.__context__))
