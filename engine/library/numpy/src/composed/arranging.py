"""Joining, cutting, padding and rearranging arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy._core import objects

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike


def _along(axis: Any, rank: int, index: Any) -> Any:
    return (slice(None),) * (axis % rank) + (index,)


def _flat_if(array: ArrayLike, axis: Any) -> Any:
    array = np.asarray(array)
    return (array.ravel(), 0) if axis is None else (array, axis)


def _each(change: Any, arrays: Any) -> Any:
    changed = tuple(change(np.asarray(array)) for array in arrays)
    return changed[0] if len(changed) == 1 else changed


_BORDERS = {
    "edge": lambda at, n: np.clip(at, 0, n - 1),
    "wrap": lambda at, n: at % n,
    "reflect": lambda at, n: n - 1 - np.abs(at % max(2 * n - 2, 1) - (n - 1)),
    "symmetric": lambda at, n: np.minimum(at % (2 * n), 2 * n - 1 - at % (2 * n)),
}


def _in_order(array: ArrayLike, order: Any, change: Any) -> Any:
    return change(np.asarray(array).T).T if order == "F" else lacks(f"`order={order!r}`")


class _Numpy:
    def broadcast_shapes(*args: Any) -> Any:
        return np.shape(sum(np.zeros(shape, np.int8) for shape in args))

    def broadcast_arrays(*args: Any) -> Any:
        shape = np.broadcast_shapes(*[np.shape(array) for array in args])
        return tuple(np.broadcast_to(array, shape) for array in args)

    def atleast_1d(*arys: Any) -> Any:
        return _each(lambda array: array if array.ndim else array[None], arys)

    def atleast_2d(*arys: Any) -> Any:
        return _each(lambda array: array if array.ndim > 1 else array.reshape(1, -1), arys)

    def atleast_3d(*arys: Any) -> Any:
        return _each(
            lambda array: array if array.ndim > 2 else np.atleast_2d(array)[:, :, None], arys
        )

    def concatenate(arrays: Any, axis: Any = 0, *, dtype: DTypeLike = None) -> Any:
        parts = [np.asarray(array) for array in arrays]  # type: ignore[attr-defined]
        if dtype is not None:
            return np.concatenate([array.astype(dtype) for array in parts], axis)
        if not any(array.dtype == object for array in parts):
            lacks("joining these NumPy arrays")
        cells: list[Any] = []
        places = []
        for array in parts:
            places.append(np.arange(array.size).reshape(array.shape) + len(cells))
            cells += array.ravel().tolist()
        return objects(cells, (len(cells),))[np.concatenate(places, axis)]

    def dstack(tup: Any) -> np.ndarray:
        return np.concatenate([np.atleast_3d(array) for array in tup], 2)

    def block(arrays: Any) -> Any:
        is_nested = isinstance(arrays[0], list)
        return np.vstack([np.hstack(row) for row in arrays]) if is_nested else np.hstack(arrays)

    def hsplit(ary: Any, indices_or_sections: Any) -> Any:
        return np.split(ary, indices_or_sections, min(1, np.ndim(ary) - 1))

    def vsplit(ary: Any, indices_or_sections: Any) -> Any:
        return np.split(ary, indices_or_sections, 0)

    def delete(arr: ArrayLike, obj: Any, axis: Any = None) -> Any:
        arr, axis = _flat_if(arr, axis)
        kept = np.ones(arr.shape[axis], bool)
        kept[obj] = False
        return arr[_along(axis, arr.ndim, kept)]

    def insert(arr: ArrayLike, obj: Any, values: Any, axis: Any = None) -> np.ndarray:
        arr, axis = _flat_if(arr, axis)
        length, places = arr.shape[axis], np.atleast_1d(obj)
        values = np.array(values, arr.dtype, ndmin=arr.ndim)
        values = np.moveaxis(values, 0, axis) if np.ndim(obj) == 0 else values
        shape = list(arr.shape)
        shape[axis] = values.shape[axis] if len(places) == 1 else len(places)
        places = np.broadcast_to(np.where(places < 0, places + length, places), shape[axis])
        if places.max() > length:
            raise IndexError(
                f"index {places.max()} is out of bounds for axis {axis} with size {length}"
            )
        order = np.argsort(np.concatenate([places, np.arange(length)]), kind="stable")
        return np.take(np.concatenate([np.broadcast_to(values, shape), arr], axis), order, axis)

    def roll(a: ArrayLike, shift: Any, axis: Any = None) -> Any:
        if axis is None:
            return np.roll(np.ravel(a), shift, 0).reshape(np.shape(a))
        for step, along in zip(*np.broadcast_arrays(np.atleast_1d(shift), np.atleast_1d(axis))):
            length = np.shape(a)[along]
            a = np.take(a, (np.arange(length) - step) % length, int(along))
        return a

    def fliplr(m: ArrayLike) -> Any:
        return np.asarray(m)[:, ::-1]

    def flipud(m: ArrayLike) -> Any:
        return np.asarray(m)[::-1]

    def rot90(m: ArrayLike, k: int = 1, axes: Any = (0, 1)) -> Any:
        for _ in range(k % 4):
            m = np.swapaxes(np.flip(m, axes[1]), *axes)
        return np.asarray(m)

    def rollaxis(a: ArrayLike, axis: Any, start: Any = 0) -> np.ndarray:
        return np.moveaxis(a, axis, start - (axis % a.ndim < start))

    def resize(a: ArrayLike, new_shape: Any) -> Any:
        return np.ravel(a)[np.arange(np.prod(new_shape)) % np.size(a)].reshape(new_shape)

    def reshape(a: ArrayLike, newshape: Any, order: str = "C") -> Any:
        return _in_order(a, order, lambda array: array.reshape(np.atleast_1d(newshape)[::-1]))

    def pad(
        array: ArrayLike, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0
    ) -> Any:
        padded = np.asarray(array)
        widths, fills = [
            np.broadcast_to(given, (padded.ndim, 2)).tolist()
            for given in (pad_width, constant_values)
        ]
        if mode != "constant" and mode not in _BORDERS:
            lacks(f"`mode={mode!r}` of `numpy.pad`")
        for axis, (before, after) in enumerate(widths):
            length = padded.shape[axis]
            padded = np.take(
                padded,
                _BORDERS.get(mode, _BORDERS["edge"])(np.arange(-before, length + after), length),
                axis,
            )
            if mode == "constant":
                padded[_along(axis, padded.ndim, slice(before))] = fills[axis][0]
                padded[_along(axis, padded.ndim, slice(before + length, None))] = fills[axis][1]
        return padded

    def trim_zeros(filt: Any, trim: str = "fb") -> Any:
        kept = np.flatnonzero(filt).tolist()
        return (
            filt[kept[0] if "f" in trim else 0 : kept[-1] + 1 if "b" in trim else None]
            if kept
            else filt[:0]
        )


class _Methods:
    def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
        a = np.asarray(a)
        a = a.transpose(
            [at for at in range(a.ndim) if at not in (axis1 % a.ndim, axis2 % a.ndim)]
            + [axis1, axis2]
        )
        row, column = max(-offset, 0), max(offset, 0)
        at = np.arange(max(min(a.shape[-2] - row, a.shape[-1] - column), 0))
        return a[..., at + row, at + column]

    def trace(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
        return np.diagonal(a, offset, axis1, axis2).sum(-1)

    def ravel(a: ArrayLike, order: str = "C") -> Any:
        return _in_order(a, order, np.ravel)


class _Array:
    flat = property(lambda self: self.reshape(-1))
    real = property(lambda self: self)

    def reshape(self: np.ndarray, *shape: Any, order: str = "C") -> Any:
        return np.reshape(self, shape[0] if len(shape) == 1 else shape, order)

    def flatten(self: np.ndarray, order: str = "C") -> Any:
        return np.ravel(self, order).copy()

    def view(self: np.ndarray) -> Any:
        return self[...]

    def item(self: np.ndarray, *args: Any) -> Any:
        return (
            self.reshape(-1)[args[0] if args else 0 : None].tolist()[0]
            if len(args) < 2
            else self[args].item()
        )

    def __lshift__(self: np.ndarray, other: Any) -> Any:
        return self * 2**other

    def __rshift__(self: np.ndarray, other: Any) -> Any:
        return self // 2**other


class _StrideTricks:
    def sliding_window_view(x: ArrayLike, window_shape: Any, axis: Any = None) -> Any:
        x, sizes = np.asarray(x), np.atleast_1d(window_shape).tolist()
        axes = (
            range(x.ndim) if axis is None else [at % x.ndim for at in np.atleast_1d(axis).tolist()]
        )
        if len(sizes) != len(axes):
            raise ValueError(
                "Since axis is `None`, must provide window_shape for all dimensions of `x`; got "
                f"{len(sizes)} window_shape elements and `x.ndim` is {x.ndim}."
            )
        for along, size in zip(axes, sizes):
            if size > x.shape[along]:
                raise ValueError("window shape cannot be larger than input array shape")
            x = np.moveaxis(
                np.take(x, np.arange(x.shape[along] - size + 1)[:, None] + np.arange(size), along),
                along + 1,
                -1,
            )
        return x
