"""Made-up data in the place of `keras.datasets`, with a pattern that a model can learn."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

# Seven rows of five pixels for each digit.
_DIGITS = [
    "01110 10001 10001 10001 10001 10001 01110",
    "00100 01100 00100 00100 00100 00100 01110",
    "01110 10001 00001 00010 00100 01000 11111",
    "11110 00001 00001 01110 00001 00001 11110",
    "00010 00110 01010 10010 11111 00010 00010",
    "11111 10000 11110 00001 00001 10001 01110",
    "00110 01000 10000 11110 10001 10001 01110",
    "11111 00001 00010 00100 01000 01000 01000",
    "01110 10001 10001 01110 10001 10001 01110",
    "01110 10001 10001 01111 00001 00010 01100",
]
# Examples repeat beyond this many, which keeps loading quick.
_DISTINCT = 1000


def _announce(name: str, remark: str = "") -> None:
    print(
        f"tpulab: `keras.datasets.{name}` is a stand-in: its examples are made up{remark}.",
        file=sys.stderr,
    )


def _images(
    patterns: Any, size: int, counts: tuple[int, int], label_type: str, is_column: bool
) -> Any:
    """Each image is its class's pattern with cells missing, enlarged and moved."""
    random, parts = np.random.RandomState(0), []
    classes, height, width = patterns.shape[:3]
    for count in counts:
        labels = random.randint(classes, size=_DISTINCT)
        cells = patterns[labels] * (random.rand(_DISTINCT, *patterns.shape[1:]) > 0.15)
        cells = (cells * random.randint(150, 256, size=cells.shape)).astype("uint8")
        cells = cells.repeat(3, axis=1).repeat(3, axis=2)
        images = np.zeros((_DISTINCT, size, size) + patterns.shape[3:], "uint8")
        for place in range(25):
            top = (size - 3 * height) // 2 + place // 5 - 2
            left = (size - 3 * width) // 2 + place % 5 - 2
            images[place::25, top : top + 3 * height, left : left + 3 * width] = cells[place::25]
        chosen = random.randint(_DISTINCT, size=count)
        labels = labels[chosen].astype(label_type)
        parts.append((images[chosen], labels[:, None] if is_column else labels))
    return tuple(parts)


def _patterns(*shape: int) -> Any:
    return np.random.RandomState(1).rand(*shape) > 0.5


def _colour_images(name: str, classes: int, label_type: str) -> Any:
    _announce(name, ", and there are a tenth as many, to fit in memory")
    return _images(_patterns(classes, 8, 8, 3), 32, (5000, 1000), label_type, True)


class _Mnist:
    def load_data(path: Any = "mnist.npz") -> Any:
        _announce("mnist")
        glyphs = np.array(
            [[[int(pixel) for pixel in row] for row in digit.split()] for digit in _DIGITS]
        )
        return _images(glyphs, 28, (60000, 10000), "uint8", False)


class _FashionMnist:
    def load_data(path: Any = None) -> Any:
        _announce("fashion_mnist")
        return _images(_patterns(10, 7, 7), 28, (60000, 10000), "uint8", False)


class _Cifar10:
    def load_data(path: Any = None) -> Any:
        return _colour_images("cifar10", 10, "uint8")


class _Cifar100:
    def load_data(label_mode: Any = "fine") -> Any:
        return _colour_images("cifar100", 100 if label_mode == "fine" else 20, "int64")


def _table(name: str, rows: int, columns: int, test_split: float, seed: int, dtype: str) -> Any:
    _announce(name)
    random = np.random.RandomState(seed)
    standard = random.randn(rows, columns)
    inputs = standard * random.uniform(0.5, 5, columns) + random.uniform(5, 20, columns)
    targets = 22 + 2 * (standard * random.randn(columns)).sum(axis=1) + random.randn(rows)
    inputs, targets, cut = inputs.astype(dtype), targets.astype(dtype), int(rows * (1 - test_split))
    return (inputs[:cut], targets[:cut]), (inputs[cut:], targets[cut:])


class _BostonHousing:
    def load_data(
        path: Any = "boston_housing.npz", test_split: float = 0.2, seed: int = 113
    ) -> Any:
        return _table("boston_housing", 506, 13, test_split, seed, "float64")


class _CaliforniaHousing:
    def load_data(
        version: Any = "large", path: Any = None, test_split: float = 0.2, seed: int = 113
    ) -> Any:
        rows = 20640 if version == "large" else 600
        return _table("california_housing", rows, 8, test_split, seed, "float32")


_VOCABULARY = 88584


def _reviews(count: int, random: Any, words: int, shortest: int, longest: int) -> Any:
    """Ranks of words. A quarter of each review comes from twenty words that go with its label."""
    labels, reviews = random.randint(2, size=_DISTINCT), []
    for label in labels:
        length = random.randint(shortest, longest + 1)
        usual = (words ** random.rand(length)).astype("int64")
        telling = 20 + 20 * label + random.randint(20, size=length)
        reviews.append(np.where(random.rand(length) < 0.25, telling, usual))
    chosen = random.randint(_DISTINCT, size=count)
    return reviews, chosen.tolist(), labels[chosen]


class _Imdb:
    def load_data(
        path: Any = "imdb.npz",
        num_words: int | None = None,
        skip_top: int = 0,
        maxlen: int | None = None,
        seed: int = 113,
        start_char: int = 1,
        oov_char: int = 2,
        index_from: int = 3,
    ) -> Any:
        _announce("imdb", ", and come in a list, not an array")
        random, parts, limit = (
            np.random.RandomState(seed),
            [],
            num_words or _VOCABULARY + index_from,
        )
        longest = min(120, (maxlen or 122) - 2)
        for _ in range(2):
            reviews, chosen, labels = _reviews(
                25000, random, _VOCABULARY, min(20, longest), longest
            )
            reviews = [review + index_from for review in reviews]
            reviews = [
                np.where((ids >= skip_top) & (ids < limit), ids, oov_char).tolist()
                for ids in reviews
            ]
            parts.append(([[start_char] + reviews[index] for index in chosen], labels))
        return tuple(parts)

    def get_word_index(path: Any = "imdb_word_index.json") -> dict[str, int]:
        return {f"word{rank}": rank for rank in range(1, _VOCABULARY + 1)}
