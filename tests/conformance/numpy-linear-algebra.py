# tpulab: target=cpu
import numpy as np

np.set_printoptions(precision=4, suppress=True)
A = np.array([[4.0, 1, 2], [1, 3, 0], [2, 0, 5]])
b = np.array([1, 2, 3])
print(np.linalg.inv(A), np.linalg.solve(A, b), round(np.linalg.det(A), 6))
print(np.linalg.cholesky(A), np.linalg.eigvalsh(A), np.linalg.matrix_rank(A), np.trace(A), np.diag(A))
print(*np.linalg.qr(A))
X = np.c_[np.ones(4), [1, 2, 3, 4]]
print(np.linalg.lstsq(X, [6, 5, 7, 10], rcond=None))
print(np.linalg.pinv(X))
u, s, vt = np.linalg.svd(X, full_matrices=False)
print(s, np.abs(vt), np.allclose(u * s @ vt, X))
print([round(float(np.linalg.norm(A, order)), 4) for order in (1, 2, np.inf, "fro")], np.linalg.norm(b, np.inf))
print(np.linalg.matrix_power([[1, 1], [1, 0]], 5), np.cross(b, [0, 1, 0]), np.kron([1, 2], [1, 10]), np.inner(b, b))
fit = np.polyfit([0, 1, 2, 3], [1, 3, 9, 19], 2)
print(np.abs(fit), np.polyval(fit, 4).round(4), np.poly1d(fit)([5, 6]))
try:
    np.linalg.inv([[1, 2], [2, 4]])
except np.linalg.LinAlgError as e:
    print(e)
np.set_printoptions(precision=8, suppress=False)
