# tpulab: target=cpu
from enum import Enum, IntEnum, StrEnum, auto


class Split(StrEnum):
    TRAIN = auto()
    TEST = auto()


class Level(IntEnum):
    LOW = 1
    HIGH = 2


print(Split.TRAIN, list(Split), Split("test") == "test", Level.HIGH > Level.LOW, f"{Level.LOW}")
print(Level(2), Level["LOW"].name, Level.LOW in Level, len(Level), repr(Level.HIGH))
