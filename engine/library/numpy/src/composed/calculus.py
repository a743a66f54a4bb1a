"""More elementwise functions, differences, interpolation and polynomials."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike


def _floats(*arrays: Any) -> Any:
    """Times one, which keeps a float's width and makes an integer `float64`."""
    return [np.multiply(array, 1.0) for array in arrays]


def _with_options(name: Any) -> Any:
    def ufunc(*operands: Any, out: Any = None, where: Any = True, dtype: DTypeLike = None) -> Any:
        if out is None and where is True and dtype is None:
            if not any(isinstance(one, np.ndarray) and one.dtype == object for one in operands):
                lacks(f"this call of `numpy.{name}`")
            return getattr(np, name)(
                *[np.array(np.asarray(one).tolist()) for one in operands]
            ).astype(object)
        result = getattr(np, name)(
            *(operands if dtype is None else [np.asarray(one, dtype) for one in operands])
        )
        if out is None:
            return result if where is True else lacks("`where` without `out`")
        out[...] = np.where(where, result, out)
        return out

    return ufunc


class _Ignoring:
    """Floating-point warnings are not emulated, so there are none to silence."""

    def __init__(self, **handling: Any) -> None:
        if "raise" in handling.values():
            lacks("raising floating-point errors")

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: Any) -> None:
        pass


def _gradient(values: Any, spacing: Any, axis: Any) -> Any:
    y = np.moveaxis(values, axis, 0)
    gaps = np.diff(spacing) if np.ndim(spacing) else np.full(len(y) - 1, spacing)
    gaps = gaps.reshape((-1,) + (1,) * (y.ndim - 1))
    slopes = (y[1:] - y[:-1]) / gaps
    inside = (slopes[:-1] * gaps[1:] + slopes[1:] * gaps[:-1]) / (gaps[1:] + gaps[:-1])
    return np.moveaxis(np.concatenate([slopes[:1], inside, slopes[-1:]]), 0, axis).astype(
        values.dtype
    )


class _Polynomial(Partial):
    def __init__(self, c_or_r: Any) -> None:
        self.coeffs = self.coefficients = self.c = np.asarray(c_or_r)
        self.order = len(self.c) - 1

    def __call__(self, x: ArrayLike) -> Any:
        return np.polyval(self.c, x)

    def __repr__(self) -> str:
        return "poly1d(" + repr(self.c)[6:]

    def __str__(self) -> str:
        return lacks("printing a `poly1d`")


class _Numpy:
    add = _with_options("add")
    subtract = _with_options("subtract")
    multiply = _with_options("multiply")
    divide = _with_options("divide")
    maximum = _with_options("maximum")
    minimum = _with_options("minimum")
    power = _with_options("power")
    exp = _with_options("exp")
    log = _with_options("log")
    sqrt = _with_options("sqrt")
    errstate = _Ignoring
    poly1d = _Polynomial
    euler_gamma = 0.5772156649015329

    def seterr(**handling: Any) -> None:
        _Ignoring(**handling)

    def reciprocal(x: ArrayLike) -> Any:
        return np.divide(1, x).astype(np.asarray(x).dtype)

    def hypot(x1: ArrayLike, x2: ArrayLike) -> Any:
        return np.sqrt(np.add(*[np.square(x) for x in _floats(x1, x2)]))

    def arcsinh(x: ArrayLike) -> Any:
        size = np.abs(*_floats(x))
        return np.sign(x) * np.log1p(size + size * size / (1 + np.sqrt(1 + size * size)))

    def arccosh(x: ArrayLike) -> Any:
        return np.log(np.add(x, np.sqrt(np.square(*_floats(x)) - 1)))

    def arctanh(x: ArrayLike) -> Any:
        return (np.log1p(x) - np.log1p(np.negative(x))) / 2

    def sinc(x: ArrayLike) -> Any:
        angle = np.pi * np.where(np.equal(x, 0), 1e-20, x)
        return np.sin(angle) / angle

    def logaddexp(x1: ArrayLike, x2: ArrayLike) -> Any:
        gap = np.where(np.equal(x1, x2), 0, np.abs(np.subtract(*_floats(x1, x2))))
        return np.maximum(x1, x2) + np.log1p(np.exp(-gap))

    def fmax(x1: ArrayLike, x2: ArrayLike) -> Any:
        return np.maximum(np.where(np.isnan(x1), x2, x1), np.where(np.isnan(x2), x1, x2))

    def fmin(x1: ArrayLike, x2: ArrayLike) -> Any:
        return np.minimum(np.where(np.isnan(x1), x2, x1), np.where(np.isnan(x2), x1, x2))

    def fmod(x1: ArrayLike, x2: ArrayLike) -> Any:
        return np.sign(x1) * np.remainder(np.abs(x1), np.abs(x2))

    def divmod(x1: ArrayLike, x2: ArrayLike) -> Any:
        return np.floor_divide(x1, x2), np.remainder(x1, x2)

    def modf(x: ArrayLike) -> Any:
        return x - np.trunc(x), np.trunc(x)

    def fix(x: ArrayLike) -> Any:
        return np.trunc(x)

    def float_power(x1: ArrayLike, x2: ArrayLike) -> Any:
        return np.power(np.asarray(x1, float), x2)

    def heaviside(x1: ArrayLike, x2: ArrayLike) -> Any:
        return np.where(np.equal(x1, 0), x2, (np.sign(*_floats(x1)) + 1) / 2)[()]

    def isposinf(x: ArrayLike) -> Any:
        return np.equal(x, np.inf)

    def isneginf(x: ArrayLike) -> Any:
        return np.equal(x, -np.inf)

    def real(val: Any) -> Any:
        return val

    def nan_to_num(
        x: ArrayLike, copy: Any = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
    ) -> Any:
        x = np.array(x) if copy else x
        if x.dtype.kind == "f":
            limits = np.finfo(x.dtype)
            places = [np.isnan(x), x == np.inf, x == -np.inf]
            for place, value in zip(
                places,
                (
                    nan,
                    limits.max if posinf is None else posinf,
                    limits.min if neginf is None else neginf,
                ),
            ):
                x[...] = np.where(place, value, x)
        return x if x.ndim else x[()]

    def clip(a: ArrayLike, a_min: Any = None, a_max: Any = None, out: Any = None) -> Any:
        out[...] = (
            np.clip(a, a_min, a_max) if out is not None else lacks("this call of `numpy.clip`")
        )
        return out

    def vectorize(pyfunc: Any, otypes: Any = None) -> Any:
        def vectorized(*args: Any) -> Any:
            arrays = np.broadcast_arrays(*args)
            results = [
                pyfunc(*cells) for cells in zip(*[array.ravel().tolist() for array in arrays])
            ]
            if isinstance(results[0], tuple):
                return tuple(np.array(part).reshape(arrays[0].shape) for part in zip(*results))
            # The first result decides the dtype.
            dtype = (
                otypes[0]
                if otypes
                else None
                if isinstance(results[0], str)
                else np.asarray(results[0]).dtype
            )
            return np.array(results, dtype).reshape(arrays[0].shape)

        return vectorized

    def diff(
        a: ArrayLike, n: int = 1, axis: Any = -1, prepend: Any = None, append: Any = None
    ) -> Any:
        a = np.asarray(a)
        shape = [1 if at == axis % a.ndim else length for at, length in enumerate(a.shape)]
        a = np.concatenate(
            [
                part if np.ndim(part) else np.full(shape, part)
                for part in (prepend, a, append)
                if part is not None
            ],
            axis,
        )
        for _ in range(n):
            a = np.diff(a, axis=axis)
        return a

    def gradient(f: Any, *varargs: Any, axis: Any = None) -> Any:
        (values,) = _floats(np.asarray(f))
        axes = range(values.ndim) if axis is None else np.atleast_1d(axis).tolist()
        spacings = varargs if len(varargs) == len(axes) else (varargs or (1.0,)) * len(axes)
        slopes = tuple(_gradient(values, spacing, along) for spacing, along in zip(spacings, axes))
        return slopes[0] if len(slopes) == 1 else slopes

    def trapz(y: Any, x: ArrayLike = None, dx: Any = 1.0, axis: Any = -1) -> Any:
        y = np.moveaxis(np.asarray(y), axis, -1)
        return ((dx if x is None else np.diff(x)) * (y[..., 1:] + y[..., :-1]) / 2).sum(-1)

    trapezoid = trapz

    def interp(x: ArrayLike, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
        x, xp, fp = [np.asarray(array, float) for array in (x, xp, fp)]
        low = np.clip(np.searchsorted(xp, x, "right") - 1, 0, len(xp) - 1)
        high = np.minimum(low + 1, len(xp) - 1)
        between = np.where(
            high == low,
            fp[low],
            fp[low] + (fp[high] - fp[low]) / (xp[high] - xp[low]) * (x - xp[low]),
        )
        between = np.where(x < xp[0], fp[0] if left is None else left, between)
        return np.where(x > xp[-1], fp[-1] if right is None else right, between)[()]

    def convolve(a: ArrayLike, v: ArrayLike, mode: str = "full") -> Any:
        a, v = sorted([np.asarray(a), np.asarray(v)], key=len)[::-1]
        full = np.lib.stride_tricks.sliding_window_view(np.pad(a, len(v) - 1), len(v)) @ v[::-1]
        start, length = {
            "full": (0, len(full)),
            "same": ((len(v) - 1) // 2, len(a)),
            "valid": (len(v) - 1, len(a) - len(v) + 1),
        }[mode]
        return full[start : start + length]

    def correlate(a: ArrayLike, v: ArrayLike, mode: str = "valid") -> Any:
        return (
            np.convolve(a, np.asarray(v)[::-1], mode)
            if len(a) >= len(v)
            else np.correlate(v, a, mode)[::-1]
        )

    def vander(x: ArrayLike, N: Any = None, increasing: bool = False) -> Any:
        powers = np.arange(len(x) if N is None else N)
        return np.asarray(x)[:, None] ** (powers if increasing else powers[::-1])

    def polyfit(x: ArrayLike, y: Any, deg: int) -> Any:
        terms = np.vander(np.asarray(x, float), deg + 1)
        scale = np.linalg.norm(terms, axis=0)
        return (np.linalg.lstsq(terms / scale, y)[0].T / scale).T

    def polyval(p: Any, x: ArrayLike) -> Any:
        total = np.zeros_like(x)
        for coefficient in np.asarray(getattr(p, "coeffs", p) if isinstance(p, _Polynomial) else p):
            total = total * x + coefficient
        return total
