"""`tf.linalg`: parts of matrices, inverses and factors."""

import math
from typing import Any

import tensorflow as tf
from tensorflow._support import invalid, kernel, sizes, tensor, with_gradient


def _offsets(x: Any) -> Any:
    """Each element's column less its row."""
    rows, columns = sizes(x)[-2:]
    return tf.range(columns) - tf.range(rows)[:, None]


def matrix_transpose(a: Any, name: str | None = None) -> Any:
    a = tensor(a)
    return tf.transpose(a, [*range(a.shape.rank - 2), a.shape.rank - 1, a.shape.rank - 2])


def adjoint(matrix: Any, name: str | None = None) -> Any:
    return matrix_transpose(matrix)


def band_part(input: Any, num_lower: Any, num_upper: Any, name: str | None = None) -> Any:
    x, lower, upper = tensor(input), tf.cast(num_lower, tf.int32), tf.cast(num_upper, tf.int32)
    offsets = _offsets(x)
    is_inside = ((lower < 0) | (-offsets <= lower)) & ((upper < 0) | (offsets <= upper))
    return tf.where(is_inside, x, tf.zeros_like(x))


def diag(diagonal: Any, name: str | None = None) -> Any:
    x = tensor(diagonal)
    return band_part(tf.broadcast_to(x[..., None], sizes(x) + sizes(x)[-1:]), 0, 0)


def diag_part(input: Any, name: str | None = None) -> Any:
    x = tensor(input)
    rows, columns = sizes(x)[-2:]
    places = tf.range(tf.minimum(rows, columns)) * (columns + 1)
    return tf.gather(tf.reshape(x, sizes(x)[:-2] + [rows * columns]), places, axis=-1)


def set_diag(input: Any, diagonal: Any, name: str | None = None) -> Any:
    x = tensor(input)
    diagonal = tensor(diagonal, x)
    places = tf.minimum(tf.range(sizes(x)[-1]), sizes(diagonal)[-1] - 1)
    return tf.where(_offsets(x) == 0, tf.gather(diagonal, places, axis=-1)[..., None, :], x)


def trace(x: Any, name: str | None = None) -> Any:
    return tf.reduce_sum(diag_part(x), -1)


def cross(a: Any, b: Any, name: str | None = None) -> Any:
    return tf.roll(a, -1, -1) * tf.roll(b, 1, -1) - tf.roll(a, 1, -1) * tf.roll(b, -1, -1)


def normalize(
    tensor: Any, ord: Any = "euclidean", axis: Any = None, name: str | None = None
) -> Any:
    length = tf.norm(tensor, ord, axis, keepdims=True)
    return tensor / length, length


def _each_matrix(op: Any, x: Any, axes: Any, function: Any) -> Any:
    """Applies a function of lists of rows, whose results have so many of a matrix's axes."""
    x = tensor(x)
    if not x.dtype.is_floating:
        raise invalid(f"Value for attr 'T' of {x.dtype.name} is not in the list of allowed values")
    if len(sizes(x)) < 2 or x.shape[-1] != x.shape[-2]:
        raise invalid(f"Input matrices must be squares, got shape {x.shape}")

    def compute(matrices: Any) -> Any:
        results = [
            function(rows)
            for rows in tf.reshape(matrices, [-1, *matrices.shape[-2:]]).numpy().tolist()
        ]
        return [
            tf.reshape(tf.constant(results, x.dtype), matrices.shape[: x.shape.rank - 2 + axes])
        ]

    return kernel(op, compute, [x], [tf.TensorSpec(x.shape[: x.shape.rank - 2 + axes], x.dtype)])[0]


def _eliminated(matrix: Any) -> Any:
    """The determinant, and the inverse if there is one."""
    size, determinant = len(matrix), 1.0
    rows = [row + [float(at == other) for other in range(size)] for at, row in enumerate(matrix)]
    for at in range(size):
        best = max((abs(rows[other][at]), -other) for other in range(at, size))[1] * -1
        rows[at], rows[best] = rows[best], rows[at]
        pivot = rows[at][at]
        if pivot == 0:
            return 0.0, None
        determinant *= pivot if best == at else -pivot
        unit = [value / pivot for value in rows[at]]
        rows = [[value - row[at] * part for value, part in zip(row, unit)] for row in rows]
        rows[at] = unit
    return determinant, [row[size:] for row in rows]


def _inverse(matrix: Any) -> Any:
    inverse = _eliminated(matrix)[1]
    if inverse is None:
        raise invalid("Input is not invertible.")
    return inverse


def inv(input: Any, adjoint: bool = False, name: str | None = None) -> Any:
    def backward(slopes: Any, inputs: Any, _: Any) -> Any:
        transposed = inv(inputs[0], adjoint=True)
        return [-transposed @ slopes[0] @ transposed]

    x = matrix_transpose(input) if adjoint else tensor(input)
    return with_gradient([_each_matrix("MatrixInverse", x, 2, _inverse)], [x], backward)[0]


def det(input: Any, name: str | None = None) -> Any:
    def backward(slopes: Any, inputs: Any, _: Any) -> Any:
        return [(slopes[0] * det(inputs[0]))[..., None, None] * inv(inputs[0], adjoint=True)]

    determinant = _each_matrix("MatrixDeterminant", input, 0, lambda rows: _eliminated(rows)[0])
    return with_gradient([determinant], [input], backward)[0]


def solve(matrix: Any, rhs: Any, adjoint: bool = False, name: str | None = None) -> Any:
    return inv(matrix, adjoint) @ rhs


def lstsq(matrix: Any, rhs: Any, l2_regularizer: Any = 0.0, name: str | None = None) -> Any:
    dtype = tensor(matrix).dtype
    a, b = tf.cast(matrix, tf.float64), tf.cast(rhs, tf.float64)
    if a.shape[-2] < a.shape[-1]:
        lacks("`lstsq` with fewer equations than unknowns")
    normal = tf.matmul(a, a, transpose_a=True) + l2_regularizer * tf.eye(
        a.shape[-1], dtype=tf.float64
    )
    return tf.cast(solve(normal, tf.matmul(a, b, transpose_a=True)), dtype)


def _lower_factor(matrix: Any) -> Any:
    lower = [[0.0] * len(matrix) for _ in matrix]
    for i, row in enumerate(matrix):
        for j in range(i + 1):
            rest = row[j] - sum(a * b for a, b in zip(lower[i], lower[j]))
            if i == j and rest <= 0:
                return [
                    [math.nan if j <= i else 0.0 for j in range(len(row))] for i in range(len(row))
                ]
            lower[i][j] = math.sqrt(rest) if i == j else rest / lower[j][j]
    return lower


def cholesky(input: Any, name: str | None = None) -> Any:
    return _each_matrix("Cholesky", input, 2, _lower_factor)


def _eigenvalues(lower: Any) -> Any:
    """Jacobi's rotations, of the symmetric matrix that has this lower triangle."""
    size = len(lower)
    a = [[lower[max(i, j)][min(i, j)] for j in range(size)] for i in range(size)]
    for p, q in [(i, j) for i in range(size) for j in range(i)] * 12:
        if abs(a[p][q]) > 1e-16 * (abs(a[p][p]) + abs(a[q][q])):
            gap = a[p][p] - a[q][q]
            angle = math.atan(2 * a[p][q] / gap) / 2 if gap else math.pi / 4
            cos, sin = math.cos(angle), math.sin(angle)
            for _ in range(2):
                a[p], a[q] = (
                    [cos * x + sin * y for x, y in zip(a[p], a[q])],
                    [cos * y - sin * x for x, y in zip(a[p], a[q])],
                )
                a = [list(column) for column in zip(*a)]
    return sorted(a[i][i] for i in range(size))


def eigvalsh(tensor: Any, name: str | None = None) -> Any:
    return _each_matrix("SelfAdjointEigV2", tensor, 1, _eigenvalues)


def svd(
    tensor: Any, full_matrices: bool = False, compute_uv: bool = True, name: str | None = None
) -> Any:
    if compute_uv:
        lacks("singular vectors, whose signs depend on the algorithm")
    a = tf.cast(tensor, tf.float64)
    is_tall = a.shape[-2] >= a.shape[-1]
    squares = eigvalsh(tf.matmul(a, a, is_tall, not is_tall))[..., ::-1]
    return tf.cast(tf.sqrt(tf.maximum(squares, 0)), tf.convert_to_tensor(tensor).dtype)
