"""Products of tensors: `einsum`, `tensordot` and their kin."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def _labelled(term: Any, array: ArrayLike, spare: Any) -> Any:
    """The array with repeated letters reduced to a diagonal, and its letters."""
    count = array.ndim - len(term.replace("...", ""))
    if count < 0 or count and "..." not in term:
        raise ValueError(
            "einstein sum subscripts string contains too many subscripts for operand 0"
            if count < 0
            else "operand has more dimensions than subscripts given in einstein sum, "
            "but no '...' ellipsis provided to broadcast the extra dimensions."
        )
    letters = list(term.replace("...", spare[len(spare) - count :]))
    for letter in set(letters):
        while letters.count(letter) > 1:
            first = letters.index(letter)
            array = np.diagonal(array, 0, first, letters.index(letter, first + 1))
            letters.remove(letter)
            letters.remove(letter)
            letters.append(letter)
    return array, letters


def _summed(labelled: Any, needed: Any) -> Any:
    array, letters = labelled
    axes = tuple(at for at, letter in enumerate(letters) if letter not in needed)
    return array.sum(axes, dtype=array.dtype) if axes else array, [
        letter for letter in letters if letter in needed
    ]


def _contracted(left: Any, right: Any, needed: Any) -> Any:
    """Two labelled arrays as one, by a batched matrix product."""
    (a, own), (b, theirs) = _summed(left, needed + right[1]), _summed(right, needed + left[1])
    batch, inner = [
        [letter for letter in own if letter in theirs and (letter in needed) == kept]
        for kept in (True, False)
    ]
    rows, columns = (
        [letter for letter in own if letter not in theirs],
        [letter for letter in theirs if letter not in own],
    )
    a = np.transpose(a, [own.index(letter) for letter in batch + rows + inner])
    b = np.transpose(b, [theirs.index(letter) for letter in batch + inner + columns])
    start, middle = len(batch), len(batch + inner)
    if a.shape[len(batch + rows) :] != b.shape[start:middle]:
        raise ValueError("operands could not be broadcast together with remapped shapes")
    depth = int(np.prod(b.shape[start:middle]))
    product = a.reshape(a.shape[:start] + (-1, depth)) @ b.reshape(b.shape[:start] + (depth, -1))
    return product.reshape(
        product.shape[:start] + a.shape[start : len(batch + rows)] + b.shape[middle:]
    ), batch + rows + columns


def _einsum(subscripts: str, *operands: Any, optimize: bool = False) -> Any:
    given, arrow, output = subscripts.replace(" ", "").partition("->")
    terms, arrays = given.split(","), [np.asarray(operand) for operand in operands]
    if len(terms) != len(arrays):
        raise ValueError("Number of einsum subscripts must be equal to the number of operands.")
    spare = "0123456789"[
        : max(
            array.ndim - len(term.replace("...", "")) if "..." in term else 0
            for term, array in zip(terms, arrays)
        )
    ]
    wanted = list(
        output.replace("...", spare)
        if arrow
        else spare
        + "".join(
            sorted(letter for letter in given if letter.isalpha() and given.count(letter) == 1)
        )
    )
    parts = [_labelled(term, array, spare) for term, array in zip(terms, arrays)]
    result = parts.pop(0)
    while parts:
        result = _contracted(
            result, parts.pop(0), wanted + [letter for _, letters in parts for letter in letters]
        )
    array, letters = _summed(result, wanted)
    return np.transpose(array, [letters.index(letter) for letter in wanted])[()]


class _Numpy:
    einsum = _einsum

    def tensordot(a: ArrayLike, b: ArrayLike, axes: Any = 2) -> Any:
        a, b = np.asarray(a), np.asarray(b)
        own, theirs = (
            (range(-axes, 0), range(axes))
            if isinstance(axes, int)
            else [np.atleast_1d(side).tolist() for side in axes]
        )
        left, right = list(range(a.ndim)), list(range(a.ndim, a.ndim + b.ndim))
        for first, second in zip(own, theirs):
            if a.shape[first] != b.shape[second]:
                raise ValueError("shape-mismatch for sum")
            right[second] = left[first]
        return _contracted(
            (a, left), (b, right), [at for at in left + right if (at in left) != (at in right)]
        )[0]

    def dot(a: ArrayLike, b: ArrayLike) -> Any:
        return np.tensordot(a, b, (-1, -2))

    def inner(a: ArrayLike, b: ArrayLike) -> Any:
        return np.tensordot(a, b, (-1, -1))[()]

    def vdot(a: ArrayLike, b: ArrayLike) -> Any:
        return np.ravel(a) @ np.ravel(b)

    def kron(a: ArrayLike, b: ArrayLike) -> Any:
        rank = max(np.ndim(a), np.ndim(b))
        a, b = np.array(a, ndmin=rank), np.array(b, ndmin=rank)
        product = a.reshape([n for length in a.shape for n in (length, 1)]) * b.reshape(
            [n for length in b.shape for n in (1, length)]
        )
        return product.reshape(np.multiply(a.shape, b.shape))

    def cross(x1: ArrayLike, x2: ArrayLike) -> Any:
        a, b = np.asarray(x1), np.asarray(x2)
        if a.shape[-1] != 3 or b.shape[-1] != 3:
            lacks("`numpy.cross` of vectors that have not three elements")
        return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]
