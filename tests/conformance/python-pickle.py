# tpulab: target=cpu
import io
import pickle
from collections import Counter, OrderedDict


class Vocabulary:
    def __init__(self, words):
        self.index = {w: i for i, w in enumerate(words)}


history = {"loss": [0.5, 0.25], "best": (1, None), "seen": {1, 2}, "raw": b"\x00", "big": 2**70}
copy = pickle.loads(pickle.dumps(history))
print(copy, copy == history, copy is history)
f = io.BytesIO()
pickle.dump(Vocabulary(["a", "b"]), f, protocol=pickle.HIGHEST_PROTOCOL)
pickle.dump([Counter("aab"), OrderedDict(x=1)], f)
f.seek(0)
print(pickle.load(f).index, pickle.load(f))
try:
    pickle.load(f)
except EOFError as e:
    print(e)
