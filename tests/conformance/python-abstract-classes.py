# tpulab: target=cpu
from abc import ABC, ABCMeta, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
import numbers


class Schedule(ABC):
    @abstractmethod
    def rate(self, step): ...

    @property
    @abstractmethod
    def name(self): ...


class Constant(Schedule):
    name = "constant"

    def rate(self, step):
        return 0.1


class Old(metaclass=ABCMeta):
    @abstractmethod
    def run(self): ...


for cls in (Schedule, Old):
    try:
        cls()
    except TypeError as e:
        print(e)
print(Constant().rate(0), issubclass(Constant, Schedule), [c.__name__ for c in Schedule.__subclasses__()])
print(isinstance([], Sequence), isinstance({}, Mapping), isinstance(3, Iterable), isinstance(len, Callable))
print(isinstance(1.5, numbers.Number), isinstance(1.5, numbers.Integral), isinstance(3, int | float))
