# tpulab: target=cpu
import numpy as np

a = np.arange(6).reshape(2, 3)
q = np.arange(24.0).reshape(2, 3, 4)
print(np.einsum("ij,kj->ik", a, a), np.einsum("ij->", a), np.einsum("ji", a))
print(np.einsum("ii", np.eye(3)), np.einsum("ii->i", a @ a.T), np.einsum("i,j", [1, 2], [3, 4]))
print(np.einsum("bqd,bkd->bqk", q, q))
print(np.einsum("...d,...d->...", q, q))
print(np.einsum("ij,jk,kl->il", a, a.T, a))
print(np.tensordot(q, a, axes=([0, 1], [0, 1])), np.tensordot(a, a))
print(np.dot(a, q).shape, np.outer([1, 2], [3, 4]))
