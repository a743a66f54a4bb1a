# tpulab: target=cpu
import json
import tempfile
from dataclasses import asdict, dataclass


@dataclass
class Config:
    units: int = 32
    rate: float = 1e-3
    layers: tuple = (1, 2)


class SetEncoder(json.JSONEncoder):
    def default(self, o):
        return sorted(o) if isinstance(o, set) else super().default(o)


with tempfile.NamedTemporaryFile("w+", suffix=".json") as f:
    json.dump(asdict(Config()), f, indent=2)
    f.flush()
    print(f.name.endswith(".json"), open(f.name).read())
    f.seek(0)
    print(Config(**json.load(f)))
print(json.dumps({"tags": {3, 1}}, cls=SetEncoder), json.loads(b'{"a": null}'))
try:
    json.loads("{'a': 1}")
except json.JSONDecodeError as e:
    print(e, e.msg, e.lineno, e.colno, e.pos)
try:
    json.dumps(object(), cls=SetEncoder)
except TypeError as e:
    print(e)
