"""Arrays in files: `.npy`, `.npz` and text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy._core import read_bytes, unzipped, write_bytes, zipped

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike

_MAGIC = b"\x93NUMPY"


def _named(file: Any, suffix: Any) -> Any:
    if not isinstance(file, str) and "Path" not in type(file).__name__:
        return file
    return str(file) if str(file).endswith(suffix) else str(file) + suffix


def _encoded(array: ArrayLike) -> Any:
    array = np.asarray(array)
    dtype = array.dtype
    if dtype.kind == "O":
        lacks("saving an array of objects, which is a pickle")
    if dtype.kind == "U":
        code, width = str(dtype), dtype.itemsize // 4
        body = np.array(
            [ord(letter) for text in array.ravel().tolist() for letter in text.ljust(width, "\0")],
            np.uint32,
        ).tobytes()
    else:
        code, body = (
            f"{'|' if dtype.itemsize == 1 else '<'}{dtype.kind}{dtype.itemsize}",
            array.tobytes(),
        )
    header = f"{{'descr': '{code}', 'fortran_order': False, 'shape': {array.shape}, }}"
    header += " " * (21 - len(str(len(array))) if array.ndim else 0)
    header += " " * (64 - (len(header) + 11) % 64) + "\n"
    return _MAGIC + bytes([1, 0, len(header) % 256, len(header) // 256]) + header.encode() + body


def _decoded(data: Any) -> Any:
    start = 10 if data[6] == 1 else 12
    end = start + data[8] + 256 * data[9]
    header = data[start:end].decode()
    code = header.split("'descr': ")[1].split(",")[0].strip("'")
    shape = tuple(
        int(part) for part in header.split("'shape': (")[1].split(")")[0].split(",") if part.strip()
    )
    if code == "|O" or code[0] not in "<|":
        lacks(f"loading an array of dtype `{code}`")
    if code[1] == "U":
        text, width = (
            "".join(map(chr, np.frombuffer(data[end:], np.uint32).tolist())),
            int(code[2:]),
        )
        flat = np.array([text[at : at + width].rstrip("\0") for at in range(0, len(text), width)])
    else:
        flat = np.frombuffer(data[end:], code)
    return flat.reshape(shape[::-1]).T if "'fortran_order': True" in header else flat.reshape(shape)


class _Archive(Partial):
    def __init__(self, name: Any, members: Any) -> None:
        self._name, self._members = (
            name,
            {name.removesuffix(".npy"): data for name, data in members},
        )
        self.files = list(self._members)

    def __getitem__(self, key: Any) -> Any:
        if key not in self._members:
            raise KeyError(f"{key} is not a file in the archive")
        return _decoded(self._members[key])

    def __iter__(self) -> Any:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def __contains__(self, key: Any) -> bool:
        return key in self._members

    def keys(self) -> Any:
        return self._members.keys()

    def items(self) -> Any:
        return [(key, self[key]) for key in self.files]

    def values(self) -> Any:
        return [self[key] for key in self.files]

    def close(self) -> None:
        pass

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: Any) -> None:
        pass

    def __repr__(self) -> str:
        return f"NpzFile {self._name!r} with keys: {', '.join(self.files)}"


def _save_all(file: Any, args: Any, named: Any, compresses: Any) -> None:
    arrays = {**named, **{f"arr_{at}": array for at, array in enumerate(args)}}
    write_bytes(
        _named(file, ".npz"),
        zipped([(name + ".npy", _encoded(array)) for name, array in arrays.items()], compresses),
    )


def _fields(
    source: Any,
    comments: Any,
    delimiter: Any,
    skipped: Any,
    usecols: Any,
    max_rows: Any,
    encoding: Any,
) -> Any:
    lines = (
        source
        if isinstance(source, list)
        else read_bytes(source).decode(encoding or "utf-8").splitlines()
    )
    lines = [line.split(comments)[0] if comments else line for line in lines[skipped:]]
    rows = [line.split(delimiter) for line in lines if line.strip()][:max_rows]
    if usecols is not None:
        return [[row[at] for at in np.atleast_1d(usecols).tolist()] for row in rows]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"the number of columns changed from {len(rows[0])} to {len(row)} at row "
                f"{number}; use `usecols` to select a subset and avoid this error"
            )
    return rows


def _table(rows: Any, dtype: DTypeLike, fill: Any, unpack: Any, ndmin: Any) -> Any:
    dtype = np.dtype(dtype)

    def number(text: str, row: Any, column: Any) -> Any:
        try:
            return float(text) if dtype.kind == "f" else int(text)
        except ValueError:
            if fill is None:
                raise ValueError(
                    f"could not convert string {text!r} to {dtype} at row {row}, column "
                    f"{column + 1}."
                ) from None
            return fill

    if dtype.kind not in "UO":
        rows = [
            [number(text, row, column) for column, text in enumerate(fields)]
            for row, fields in enumerate(rows)
        ]
    table = np.array(rows, dtype)
    table = table if ndmin == 2 else np.array(table.squeeze(), ndmin=ndmin)
    return table.T if unpack else table


class _Numpy:
    def save(file: Any, arr: ArrayLike, allow_pickle: bool = True) -> None:
        write_bytes(_named(file, ".npy"), _encoded(arr))

    def savez(file: Any, *args: Any, **kwds: Any) -> None:
        _save_all(file, args, kwds, False)

    def savez_compressed(file: Any, *args: Any, **kwds: Any) -> None:
        _save_all(file, args, kwds, True)

    def load(file: Any, mmap_mode: Any = None, allow_pickle: bool = False) -> Any:
        if mmap_mode not in (None, "r"):
            lacks(f"`mmap_mode={mmap_mode!r}`")
        data = read_bytes(file)
        if data.startswith(b"PK"):
            return _Archive(file if isinstance(file, str) else "object", unzipped(data))
        if not data:
            raise EOFError("No data left in file")
        if data.startswith(_MAGIC):
            return _decoded(data)
        if allow_pickle:
            lacks("loading a pickle")
        raise ValueError("Cannot load file containing pickled data when allow_pickle=False")

    def loadtxt(
        fname: Any,
        dtype: DTypeLike = float,
        comments: str = "#",
        delimiter: Any = None,
        *,
        skiprows: int = 0,
        usecols: Any = None,
        unpack: bool = False,
        ndmin: int = 0,
        encoding: Any = None,
        max_rows: Any = None,
    ) -> Any:
        return _table(
            _fields(fname, comments, delimiter, skiprows, usecols, max_rows, encoding),
            dtype,
            None,
            unpack,
            ndmin,
        )

    def genfromtxt(
        fname: Any,
        dtype: DTypeLike = float,
        comments: str = "#",
        delimiter: Any = None,
        skip_header: int = 0,
        *,
        filling_values: Any = None,
        usecols: Any = None,
        unpack: bool = False,
        max_rows: Any = None,
        encoding: Any = None,
    ) -> Any:
        if dtype is None:
            lacks("`genfromtxt` with `dtype=None`")
        fill = (
            filling_values
            if filling_values is not None
            else np.nan
            if np.dtype(dtype).kind == "f"
            else -1
        )
        return _table(
            _fields(fname, comments, delimiter, skip_header, usecols, max_rows, encoding),
            dtype,
            fill,
            unpack,
            0,
        )

    def savetxt(
        fname: Any,
        X: Any,
        fmt: Any = "%.18e",
        delimiter: str = " ",
        newline: str = "\n",
        header: Any = "",
        footer: str = "",
        comments: str = "# ",
    ) -> None:
        X = np.asarray(X)
        if X.ndim not in (1, 2):
            raise ValueError(f"Expected 1D or 2D array, got {X.ndim}D array instead")
        rows = X.reshape(len(X), -1).tolist()
        form = (
            delimiter.join(fmt)
            if not isinstance(fmt, str)
            else delimiter.join([fmt] * len(rows[0]))
            if fmt.count("%") == 1
            else fmt
        )
        above, below = [
            [comments + line for line in text.splitlines()] for text in (header, footer)
        ]
        write_bytes(
            fname,
            "".join(
                line + newline for line in above + [form % tuple(row) for row in rows] + below
            ).encode(),
        )

    def fromstring(string: Any, dtype: DTypeLike = float, *, sep: Any) -> Any:
        return _table(
            [[field for field in string.split(sep.strip() or None) if field.strip()]],
            dtype,
            None,
            False,
            1,
        )
