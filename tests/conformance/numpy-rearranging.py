# tpulab: target=cpu
import numpy as np

a = np.arange(6).reshape(2, 3)
print(np.roll(a, 1), np.roll(a, -1, axis=1), np.rot90(a), np.fliplr(a), np.flipud(a))
print(np.delete(a, 1, axis=1), np.insert(a, 0, 9, axis=1), np.insert([1, 2, 3], [1, 3], [7, 8]))
for mode in ["edge", "reflect", "symmetric", "wrap"]:
    print(np.pad([1, 2, 3], (2, 3), mode))
print(np.pad(a, ((0, 1), (1, 1)), constant_values=(7, 8)))
print(np.r_[0:3, 9], np.c_[a, [7, 8]], np.dstack([a, a]).shape, np.hsplit(a, 3)[1], np.atleast_2d(3))
print(np.meshgrid([1, 2], [3, 4, 5], indexing="ij"), np.mgrid[0:2, 0:2])
print(np.lib.stride_tricks.sliding_window_view(np.arange(5), 3))
print(np.lib.stride_tricks.sliding_window_view(np.arange(8).reshape(4, 2), 2, axis=0).shape)
print(a.flatten("F"), a.reshape(3, 2, order="F"), np.resize(a, (2, 4)), np.diag([1, 2], 1))
print(np.logspace(-3, -1, 3), np.geomspace(1, 8, 4), np.linspace(0, 1, 3, retstep=True), np.array([1, 2], ndmin=2))
print(np.fromfunction(lambda i, j: i + j, (2, 2), dtype=int), np.fromiter((i * i for i in range(3)), float))
