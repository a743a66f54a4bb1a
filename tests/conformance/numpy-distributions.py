# tpulab: target=cpu
import numpy as np

np.random.seed(3)
for rng in [np.random, np.random.default_rng(3)]:
    print(rng.binomial(1, 0.8, 8), rng.binomial(10, 0.3, 4), rng.binomial(500, 0.4, 6))
    print(rng.poisson(3, 5), rng.poisson(40, 5))
    print(rng.exponential(2, 3), rng.gamma(2.5, 1, 3), rng.gamma(0.5, size=2))
    print(rng.beta(0.2, 0.2, 3), rng.beta(2, 5, 2), rng.laplace(size=2), rng.lognormal(0, 1, 2))
    print(rng.multinomial(10, [0.2, 0.3, 0.5], size=2), rng.dirichlet([1, 2, 3]), rng.chisquare(3, 2))
    print(rng.choice(20, 5, replace=False), rng.choice(5, 4, replace=False, p=[0.6, 0.1, 0.1, 0.1, 0.1]))
    print(rng.multivariate_normal([0, 3], [[1, 0.5], [0.5, 1]], 2))
    print(rng.multivariate_normal([0, 3], [[1, -0.5], [-0.5, 2]], 2))
    print(rng.multivariate_normal([1, 1], np.eye(2), 1))
    print(rng.binomial(200, 0.5, 300).sum(), rng.exponential(size=2000).sum().round(3))
state = np.random.get_state()
first = np.random.rand()
np.random.set_state(state)
print(first == np.random.rand())
