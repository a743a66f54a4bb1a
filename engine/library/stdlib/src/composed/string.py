"""The functions of `string`."""

from __future__ import annotations


def capwords(s: str, sep: str | None = None) -> str:
    return (sep or " ").join(word.capitalize() for word in s.split(sep))
