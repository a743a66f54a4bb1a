# tpulab: target=cpu
import numpy as np
from sklearn.datasets import make_blobs, make_circles, make_classification, make_moons, make_regression

print(*make_moons(5, noise=0.1, random_state=0))
print(*make_circles(4, noise=0.03, factor=0.5, random_state=42))
print(*make_blobs(7, centers=3, cluster_std=1.5, random_state=1))
print(*make_regression(4, 3, noise=5, random_state=2))
print(*make_classification(6, 5, random_state=3))
X, y = make_classification(200, 20, n_informative=10, n_classes=3, weights=[0.7, 0.2], random_state=4)
print(X[0, :3], np.bincount(y))
X, y = make_classification(100, 6, n_informative=4, n_redundant=0, random_state=5)
print(X[0], y[:10])
