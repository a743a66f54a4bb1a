"""`numpy.linalg`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy._core import singular_vectors

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


_LinAlgError = type("LinAlgError", (ValueError,), {"__module__": "numpy.linalg"})


def _narrowed(result: Any, model: Any) -> Any:
    """It is all computed in `float64`."""
    return result.astype(np.float32) if np.asarray(model).dtype == np.float32 else result


def _matrix(a: ArrayLike, is_square: bool = True) -> Any:
    a = np.array(a, float)
    if a.ndim < 2:
        raise _LinAlgError(
            f"{a.ndim}-dimensional array given. Array must be at least two-dimensional"
        )
    if is_square and a.shape[-1] != a.shape[-2]:
        raise _LinAlgError("Last 2 dimensions of the array must be square")
    return a if a.ndim == 2 else lacks("this `numpy.linalg` function of a stack of matrices")


def _eliminate(rows: Any) -> Any:
    """Makes the leading square upper triangular, and gives the sign of the swaps."""
    sign = 1
    for at in range(len(rows)):
        best = at + int(np.abs(rows[at:, at]).argmax())
        if best != at:
            rows[[at, best]], sign = rows[[best, at]], -sign
        if rows[at, at] != 0:
            rows[at + 1 :] -= rows[at + 1 :, at : at + 1] * (1 / rows[at, at]) * rows[at]
    return sign


def _solve(a: ArrayLike, b: ArrayLike) -> Any:
    size = len(a)
    if len(b) != size:
        raise ValueError(
            f"solve: Input operand 1 has a mismatch in its core dimension 0 (size {len(b)} is "
            f"different from {size})"
        )
    rows = np.concatenate([a, np.reshape(b, (size, -1))], 1)
    _eliminate(rows)
    if (np.diagonal(rows) == 0).any():
        raise _LinAlgError("Singular matrix")
    solution = rows[:, size:].copy()
    for at in range(size - 1, -1, -1):
        solution[at] = (solution[at] - rows[at, at + 1 : size] @ solution[at + 1 :]) / rows[at, at]
    return solution.reshape(np.shape(b))


def _qr(a: ArrayLike) -> Any:
    """By Householder reflections, with LAPACK's signs."""
    r, q = a.copy(), np.eye(len(a))
    for at in range(min(len(a) - 1, a.shape[1])):
        mirror = r[at:, at].copy()
        if mirror[1:].any():
            mirror[0] += np.linalg.norm(mirror) * (1 if mirror[0] >= 0 else -1)
            mirror /= np.linalg.norm(mirror)
            r[at:] -= 2 * np.outer(mirror, mirror @ r[at:])
            q[:, at:] -= 2 * np.outer(q[:, at:] @ mirror, mirror)
    return q, np.triu(r)


def _svd(a: ArrayLike) -> Any:
    """The thin decomposition. A left vector is zero where the singular value is."""
    if len(a) < a.shape[1]:
        u, sizes, vh = _svd(a.T)
        return vh.T, sizes, u.T
    scaled, v = singular_vectors(a)
    sizes = np.linalg.norm(scaled, axis=0)
    order = np.argsort(-sizes, kind="stable")
    return (scaled / np.where(sizes > 0, sizes, 1))[:, order], sizes[order], v[:, order].T


def _completed(columns: Any, count: Any) -> Any:
    """`count` orthonormal columns that start with these."""
    q, r = _qr(columns)
    q[:, : columns.shape[1]] *= np.where(np.diagonal(r) < 0, -1, 1)
    return q[:, :count]


def _pseudo_inverse(a: ArrayLike, cutoff: Any) -> Any:
    u, sizes, vh = _svd(a)
    kept = sizes > cutoff * sizes[0]
    return (vh[kept].T / sizes[kept]) @ u[:, kept].T, int(kept.sum()), sizes


def _eigh(a: ArrayLike) -> Any:
    symmetric = np.tril(a) + np.tril(a, -1).T
    vectors = _svd(symmetric + np.eye(len(a)) * np.abs(symmetric).sum(0).max())[2][::-1].T
    return (vectors * (symmetric @ vectors)).sum(0), vectors


_EPSILON = 2.0**-52


class _Linalg:
    LinAlgError = _LinAlgError

    def solve(a: ArrayLike, b: ArrayLike) -> Any:
        return _narrowed(_solve(_matrix(a), np.asarray(b, float)), a)

    def inv(a: ArrayLike) -> Any:
        return _narrowed(_solve(_matrix(a), np.eye(len(a))), a)

    def slogdet(a: ArrayLike) -> Any:
        rows = _matrix(a)
        sign = _eliminate(rows)
        return sign * np.sign(np.diagonal(rows)).prod() + 0.0, np.log(
            np.abs(np.diagonal(rows))
        ).sum()

    def det(a: ArrayLike) -> Any:
        sign, size = np.linalg.slogdet(a)
        return _narrowed(sign * np.exp(size), a)

    def matrix_power(a: ArrayLike, n: Any) -> Any:
        base, result = (
            np.asarray(a) if n >= 0 else np.linalg.inv(a),
            np.eye(len(a), dtype=np.asarray(a).dtype),
        )
        for _ in range(abs(n)):
            result = result @ base
        return result

    def cholesky(a: ArrayLike) -> Any:
        rows = _matrix(a)
        lower = np.zeros_like(rows)
        for at in range(len(rows)):
            rest = rows[at:, at] - lower[at:, :at] @ lower[at, :at] if at else rows[:, 0]
            if not rest[0] > 0:
                raise _LinAlgError("Matrix is not positive definite")
            lower[at:, at] = rest / np.sqrt(rest[0])
        return _narrowed(lower, a)

    def qr(a: ArrayLike, mode: str = "reduced") -> Any:
        q, r = _qr(_matrix(a, False))
        count = len(q) if mode == "complete" else min(r.shape)
        return (
            _narrowed(r[:count], a)
            if mode == "r"
            else (_narrowed(q[:, :count], a), _narrowed(r[:count], a))
        )

    def svd(a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True) -> Any:
        u, sizes, vh = _svd(_matrix(a, False))
        if not compute_uv:
            return _narrowed(sizes, a)
        signs = np.where(u[0] > 0, -1, 1)
        u, v = [
            _completed(side * signs, len(side) if full_matrices else len(sizes))
            for side in (u, vh.T)
        ]
        return _narrowed(u, a), _narrowed(sizes, a), _narrowed(v.T, a)

    def eigh(a: ArrayLike) -> Any:
        return tuple(_narrowed(part, a) for part in _eigh(_matrix(a)))

    def eigvalsh(a: ArrayLike) -> Any:
        return np.linalg.eigh(a)[0]

    def pinv(a: ArrayLike, rcond: float = 1e-15) -> Any:
        return _narrowed(_pseudo_inverse(_matrix(a, False), rcond)[0], a)

    def matrix_rank(A: Any) -> Any:
        sizes = np.linalg.svd(A, compute_uv=False)
        return (sizes > sizes[0] * max(np.shape(A)) * np.finfo(sizes.dtype).eps).sum()

    def cond(x: ArrayLike) -> Any:
        sizes = np.linalg.svd(x, compute_uv=False)
        return sizes[0] / sizes[-1]

    def lstsq(a: ArrayLike, b: ArrayLike, rcond: Any = None) -> Any:
        rows, b = _matrix(a, False), np.asarray(b)
        if len(b) != len(rows):
            raise _LinAlgError("Incompatible dimensions")
        inverse, rank, sizes = _pseudo_inverse(
            rows, _EPSILON * max(rows.shape) if rcond is None else max(rcond, _EPSILON)
        )
        solution = inverse @ b
        errors = (
            np.atleast_1d(((b - rows @ solution) ** 2).sum(0))
            if len(rows) > rank == rows.shape[1]
            else np.zeros(0)
        )
        return _narrowed(solution, a), _narrowed(errors, a), np.int32(rank), _narrowed(sizes, a)

    def norm(x: ArrayLike, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
        sizes = np.abs(np.asarray(x)) * 1.0
        if ord == "fro" or ord is None:
            return np.sqrt((sizes**2).sum(axis, keepdims=keepdims))
        if np.size(axis if axis is not None else sizes.shape) == 1:
            if abs(ord) == np.inf:
                return (np.max if ord > 0 else np.min)(sizes, axis, keepdims=keepdims)
            return (
                np.sign(sizes).sum(axis, keepdims=keepdims)
                if ord == 0
                else (sizes**ord).sum(axis, keepdims=keepdims) ** (1 / ord)
            )
        if axis is not None or keepdims:
            lacks("this norm of a stack of matrices")
        if ord == "nuc":
            return np.linalg.svd(x, compute_uv=False).sum()
        totals = (
            np.linalg.svd(x, compute_uv=False)
            if abs(ord) == 2
            else sizes.sum(0 if abs(ord) == 1 else 1)
        )
        return totals.max() if ord > 0 else totals.min()
