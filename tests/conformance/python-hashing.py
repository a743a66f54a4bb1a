# tpulab: target=cpu
from dataclasses import dataclass
from functools import total_ordering


@total_ordering
class Version:
    def __init__(self, *parts):
        self.parts = parts

    def __eq__(self, other):
        return self.parts == other.parts

    def __lt__(self, other):
        return self.parts < other.parts

    def __hash__(self):
        return hash(self.parts)


@dataclass(frozen=True)
class Key:
    name: str
    size: int = 1


@dataclass
class Loose:
    name: str


print(Version(2, 1) >= Version(2, 0), Version(1) <= Version(1), len({Version(1), Version(1), Version(2)}))
cache = {Key("a"): 1, Version(3): 2}
print(cache[Key("a", 1)], Key("b") in cache, cache[Version(3)], hash(Key("a")) == hash(Key("a")))
try:
    {Loose("a")}
except TypeError as e:
    print(e)
