# tpulab: target=cpu
from dataclasses import FrozenInstanceError, InitVar, asdict, astuple, dataclass, field, fields, replace
from typing import ClassVar, List, Optional


@dataclass(order=True, slots=True)
class Run:
    loss: float
    name: str = field(default="run", compare=False)
    tags: List[str] = field(default_factory=list, repr=False)
    count: ClassVar[int] = 0


@dataclass(frozen=True, kw_only=True)
class Config:
    batch: int = 8
    seed: Optional[int]


@dataclass
class Scaled:
    size: int
    factor: InitVar[int] = 2

    def __post_init__(self, factor):
        self.size *= factor


print(sorted([Run(0.5), Run(0.1, "b")]), Run(1) >= Run(0), astuple(Run(1.0)), asdict(Config(seed=1)))
print([(f.name, f.type) for f in fields(Run)[:2]], replace(Config(seed=None), batch=16), Scaled(2, 5))
for bad in (lambda: Config(1), lambda: Config(), lambda: setattr(Config(seed=1), "batch", 2)):
    try:
        bad()
    except (TypeError, FrozenInstanceError) as e:
        print(type(e).__name__, e)
try:
    @dataclass
    class Wrong:
        a: int = 1
        b: int
except TypeError as e:
    print(e)
