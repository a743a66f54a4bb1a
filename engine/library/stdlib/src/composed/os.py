"""`os.scandir`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any


class DirEntry(Partial):
    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def is_file(self) -> bool:
        return os.path.isfile(self.path)

    def is_dir(self) -> bool:
        return os.path.isdir(self.path)

    def stat(self) -> Any:
        return os.stat(self.path)


class scandir(Partial):
    def __init__(self, path: str = ".") -> None:
        self._entries = (DirEntry(path, name) for name in os.listdir(path))

    def __iter__(self) -> Iterator[DirEntry]:
        return self._entries

    def __enter__(self) -> scandir:
        return self

    def __exit__(self, *exception: Any) -> None:
        pass
