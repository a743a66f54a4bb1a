# tpulab: target=cpu
import bisect
import functools
import heapq
import operator
from operator import attrgetter, itemgetter

heap = [5, 1, 8, 3, 9, 2]
heapq.heapify(heap)
heapq.heappush(heap, 0)
print(heap, heapq.heappop(heap), heapq.heappushpop(heap, 4), heapq.heapreplace(heap, 7), heap)
scores = {"a": 0.2, "b": 0.9, "c": 0.5}
print(heapq.nlargest(2, scores, key=scores.get), heapq.nsmallest(1, scores.items(), key=itemgetter(1)))
edges = [10, 20, 20, 30]
print(bisect.bisect(edges, 20), bisect.bisect_left(edges, 20))
bisect.insort(edges, 25)
print(edges, functools.reduce(operator.mul, edges), list(map(operator.neg, edges)), operator.lt(1, 2))
print(itemgetter(0, -1)(edges), attrgetter("real")(3), operator.methodcaller("split", ",")("a,b"))
