# tpulab: target=cpu
import numpy as np

scores = np.array([[0.1, 0.7, 0.2], [0.5, 0.3, 0.2]])
top = np.argsort(-scores, axis=1)[:, :2]
print(np.take_along_axis(scores, top, axis=1), np.argwhere(scores > 0.4), np.flatnonzero(scores > 0.4))
print(np.unravel_index(scores.argmax(), scores.shape))
print(np.unique([[1, 2], [0, 5], [1, 2]], axis=0, return_counts=True))
print(np.intersect1d([3, 1, 2], [2, 3]), np.setdiff1d(np.arange(5), [1, 3]), np.union1d([1], [0]), np.isin([1, 2], [2], invert=True))
print(np.select([scores < 0.2, scores < 0.6], ["low", "mid"], default="high"))
print(np.vectorize(lambda v: "yes" if v > 0.4 else "no")(scores), np.lexsort(([2, 1, 0], [1, 1, 0])))
print(list(np.ndenumerate(np.array([[1], [2]]))), scores[np.ix_([0], [0, 2])])
print(np.sort(np.argpartition(scores[0], -2)[-2:]), np.triu_indices(3, 1))
print(repr(np.array([1, "a", 2.5])), repr(np.array([1, None])), repr(np.array([1, "a"], dtype=object)))
print(np.char.upper(np.array(["ab", "c"])), np.isscalar(3), np.result_type(np.float32, np.int64))
labels = np.array(["cat", "dog", "cat"])
print(dict(zip(*np.unique(labels, return_counts=True))), [label for label in labels])
