# tpulab: target=cpu tf=2.18
import numpy as np
from keras import ops


def show(tensor):
    print(tuple(tensor.shape), *(f"{value:.5f}" for value in np.ravel(tensor)))


x = ops.reshape(ops.arange(6), (2, 3))
for y in [
    x + 1, ops.add(x, 0.5), ops.divide(x, 2), ops.mean(x, axis=0), ops.sum(x > 1), ops.sqrt(x), ops.argmax(x, axis=1),
    ops.matmul(x, ops.ones((3, 2))), ops.multiply(np.array([1.0, 2.0, 3.0]), ops.cast(x, "float32")), ops.where(x > 2, x, -1.0),
    ops.concatenate([x, ops.zeros((1, 3))]), ops.tril(ops.ones((3, 3))), ops.take(x, [2, -1], axis=1), ops.clip(x, 1, 3),
    ops.softmax(ops.cast(x, "float32")), ops.one_hot([0, 2], 3), ops.expand_dims(x, -1), ops.tile(x, (1, 2)), ops.split(x, [1], axis=1)[1],
    ops.einsum("ij,kj->ik", x, ops.ones((1, 3))), ops.std(x), ops.power(x, 2), ops.cumsum(x), ops.transpose(x), ops.mean(np.ones(3)),
    ops.dot(ops.ones(3), ops.arange(3.0)), ops.norm(ops.ones((2, 2)), axis=1), ops.array([1.5, 2]), ops.sum(np.arange(3)),
]:
    print(y.dtype.name, end=" ")
    show(y)
print(ops.shape(x), ops.ndim(x), ops.convert_to_numpy(x).tolist())
