"""Display options, exceptions, and the small namespaces of pandas."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pandas._core import kind_of

_DEFAULTS = {
    "max_rows": 60,
    "min_rows": 10,
    "max_columns": 0,
    "width": 80,
    "precision": 6,
    "float_format": None,
    "max_colwidth": 50,
    "expand_frame_repr": True,
}
_settings = dict(_DEFAULTS)
# pandas 3 ignores these.
_RETIRED = ("chained_assignment", "copy_on_write", "no_silent_downcasting")


def _option(name: Any) -> Any:
    key = name.split(".")[-1]
    return key if key in _DEFAULTS or key in _RETIRED else lacks(f"the pandas option `{name}`")


class _Options:
    def __getattr__(self, name: Any) -> Any:
        return self if name in ("display", "mode", "future") else _settings.get(_option(name))

    def __setattr__(self, name: Any, value: Any) -> None:
        _settings[_option(name)] = value


class _Context:
    def __init__(self, *pairs: Any) -> None:
        self._pairs = pairs

    def __enter__(self) -> None:
        self._saved = dict(_settings)
        pd.set_option(*self._pairs)

    def __exit__(self, *exception: Any) -> None:
        _settings.update(self._saved)


def _error(name: Any, base: Any) -> Any:
    return type(name, (base,), {"__module__": "pandas.errors"})


class _Errors(Partial):
    ParserError = _error("ParserError", ValueError)
    EmptyDataError = _error("EmptyDataError", ValueError)
    MergeError = _error("MergeError", ValueError)
    IntCastingNaNError = _error("IntCastingNaNError", ValueError)
    IndexingError = _error("IndexingError", Exception)
    InvalidIndexError = _error("InvalidIndexError", Exception)
    DataError = _error("DataError", Exception)


def _is_of(kinds: Any) -> Any:
    return staticmethod(
        lambda value: (
            kind_of(value if hasattr(value, "dtype") else pd.Series([], dtype=value)) in kinds
        )
    )


class _Types(Partial):
    is_numeric_dtype = _is_of("fiub")
    is_float_dtype = _is_of("f")
    is_integer_dtype = _is_of("iu")
    is_bool_dtype = _is_of("b")
    is_object_dtype = _is_of("O")
    is_string_dtype = _is_of("T")
    is_datetime64_any_dtype = _is_of("M")
    CategoricalDtype = staticmethod(lambda *args, **kwargs: pd.CategoricalDtype(*args, **kwargs))


class _Api(Partial):
    types = _Types


class _Inner:
    settings = _settings


class _Pandas:
    __version__ = "3.0.6" if np.__version__.startswith("1.") else "3.1.2"
    options = _Options()
    option_context = _Context
    errors = _Errors
    api = _Api

    def set_option(*pairs: Any) -> None:
        for name, value in zip(pairs[::2], pairs[1::2]):
            _settings[_option(name)] = value

    def get_option(name: Any) -> Any:
        return _settings.get(_option(name))

    def reset_option(name: Any) -> None:
        _settings.update(
            _DEFAULTS if name == "all" else {_option(name): _DEFAULTS.get(_option(name))}
        )
