# tpulab: target=cpu
import random

random.seed(42)
print(random.random(), random.randint(1, 100), random.uniform(-1, 1), random.choice("abcdef"))
print(random.gauss(0, 1), random.normalvariate(5, 2), random.expovariate(0.5), random.triangular(0, 4, 1))
print(random.betavariate(0.4, 2), random.gammavariate(3, 2), random.lognormvariate(0, 1), random.getrandbits(70))
items = list(range(8))
random.shuffle(items)
print(items, random.sample(items, 3), random.choices("ab", cum_weights=[1, 4], k=5), random.randrange(0, 50, 5))
rng = random.Random(7)
print([rng.randint(0, 9) for _ in range(5)], rng.random(), rng.sample(range(100), k=2))
state = random.getstate()
first = random.random()
random.setstate(state)
print(first == random.random())
try:
    random.randint(5, 1)
except ValueError as e:
    print(e)
