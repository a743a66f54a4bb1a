"""The products and norms that `tf` and `tf.linalg` both have."""

import math
from typing import Any

import tensorflow as tf
from tensorflow._support import invalid, sizes, static, tensor


def _arranged(x: Any, labels: Any, wanted: Any) -> Any:
    """Sums over the labels that are not wanted, and puts the others in that order."""
    spare = [axis for axis, label in enumerate(labels) if label not in wanted]
    kept = [label for label in labels if label in wanted]
    x = tf.reduce_sum(x, spare) if spare else x
    return x if kept == wanted else tf.transpose(x, [kept.index(label) for label in wanted])


def _labelled(x: Any, term: Any) -> Any:
    """The operand without repeated labels. Numbers from the right label an ellipsis's axes."""
    head, dots, tail = term.partition("...")
    spare = len(sizes(x)) - len(head + tail)
    if spare < 0 or spare and not dots:
        raise invalid(f"Expected input to have rank {len(head + tail)} but got: {x.shape.rank}")
    labels = [*head, *range(-spare, 0), *tail]
    for label in list(labels):
        while labels.count(label) > 1:
            first = labels.index(label)
            pair = [first, labels.index(label, first + 1)]
            others = [axis for axis in range(len(labels)) if axis not in pair]
            x = tf.linalg.diag_part(tf.transpose(x, others + pair))
            labels = [labels[axis] for axis in others] + [label]
    return x, labels


def _contracted(a: Any, a_labels: Any, b: Any, b_labels: Any, needed: Any) -> Any:
    batch = [label for label in a_labels if label in b_labels and label in needed]
    summed = [label for label in a_labels if label in b_labels and label not in needed]
    left = [label for label in a_labels if label not in b_labels and label in needed]
    right = [label for label in b_labels if label not in a_labels and label in needed]
    a, b = (
        _arranged(a, a_labels, batch + left + summed),
        _arranged(b, b_labels, batch + summed + right),
    )
    a_sizes, b_sizes, at = sizes(a), sizes(b), len(batch)
    rows, columns = a_sizes[at : at + len(left)], b_sizes[at + len(summed) :]
    a = tf.reshape(a, a_sizes[:at] + [math.prod(rows), math.prod(a_sizes[at + len(left) :])])
    b = tf.reshape(
        b, b_sizes[:at] + [math.prod(b_sizes[at : at + len(summed)]), math.prod(columns)]
    )
    product = tf.matmul(a, b)
    return tf.reshape(product, sizes(product)[:at] + rows + columns), batch + left + right


def einsum(equation: Any, *inputs: Any, name: str | None = None, optimize: Any = None) -> Any:
    terms, arrow, result = equation.replace(" ", "").partition("->")
    if len(terms.split(",")) != len(inputs):
        raise ValueError(f"Got {len(inputs)} arguments for equation {equation}")
    operands = [_labelled(tensor(x), term) for x, term in zip(inputs, terms.split(","))]
    if not arrow:
        result = "..." + "".join(sorted(c for c in terms if c.isalpha() and terms.count(c) == 1))
    head, dots, tail = result.partition("...")
    unnamed = {label for _, labels in operands for label in labels if isinstance(label, int)}
    wanted = [*head, *(sorted(unnamed) if dots else []), *tail]
    x, labels = operands.pop(0)
    while operands:
        other, its_labels = operands.pop(0)
        needed = wanted + [label for _, later in operands for label in later]
        x, labels = _contracted(x, labels, other, its_labels, needed)
    return _arranged(x, labels, wanted)


def tensordot(a: Any, b: Any, axes: Any, name: str | None = None) -> Any:
    a = tensor(a)
    b = tensor(b, a)
    axes = static(axes)
    if isinstance(axes, int):
        axes = [list(range(-axes, 0)), list(range(axes))]
    a_axes, b_axes = [[side] if isinstance(side, int) else side for side in axes]
    a_labels, b_labels = list(range(a.shape.rank)), list(range(-b.shape.rank, 0))
    for ours, theirs in zip(a_axes, b_axes):
        b_labels[theirs] = a_labels[ours]
    needed = [
        label for label in a_labels + b_labels if label not in a_labels or label not in b_labels
    ]
    return _contracted(a, a_labels, b, b_labels, needed)[0]


def eye(
    num_rows: Any,
    num_columns: Any = None,
    batch_shape: Any = None,
    dtype: Any = tf.float32,
    name: str | None = None,
) -> Any:
    matrix = tf.eye(num_rows, num_columns, dtype=dtype)
    return tf.broadcast_to(matrix, tf.concat([tf.cast(batch_shape, tf.int32), tf.shape(matrix)], 0))


def norm(
    tensor: Any,
    ord: Any = "euclidean",
    axis: Any = None,
    keepdims: Any = None,
    name: str | None = None,
) -> Any:
    if ord in ("euclidean", "fro"):
        return tf.sqrt(tf.reduce_sum(tf.square(tensor), axis, keepdims))
    if isinstance(axis, (list, tuple)) and len(axis) == 2:
        lacks("a matrix norm other than Frobenius's")
    if ord == math.inf:
        return tf.reduce_max(tf.abs(tensor), axis, keepdims)
    return tf.reduce_sum(tf.abs(tensor) ** ord, axis, keepdims) ** (1 / ord)


def matmul(
    a: Any,
    b: Any,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    name: str | None = None,
) -> Any:
    return tf.matmul(a, b, transpose_a or adjoint_a, transpose_b or adjoint_b)
