# tpulab: target=cpu
import itertools
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque, namedtuple

words = Counter("the cat and the hat and the bat".split())
print(words.most_common(2), sorted(words.elements())[:3], words & Counter(the=1), Counter(a=1) | Counter(a=2, b=1))
groups = defaultdict(list)
for word in words:
    groups[word[-1]].append(word)
print(groups, dict(ChainMap({"a": 1}, {"a": 2, "b": 3})), OrderedDict(a=1, b=2) == OrderedDict(b=2, a=1))
window = deque([1, 2, 3], maxlen=3)
window.append(4)
window.remove(3)
window.reverse()
print(window, window.count(2), window.index(2), sum(window) / len(window), window[-1])
Pair = namedtuple("Pair", "x y", defaults=[0])
print(Pair(1)._replace(y=2), Pair._fields, Pair(1, 2)._asdict())
a, b = itertools.tee(range(3))
print(list(a), list(b), list(itertools.compress("abc", [1, 0, 1])), list(itertools.filterfalse(bool, [0, 1])))
print(list(itertools.chain.from_iterable([[1], [2]])), list(zip(*[iter(range(4))] * 2, strict=True)))
