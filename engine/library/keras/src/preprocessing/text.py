"""`keras.preprocessing.text`: words to numbers, by how often each occurs."""

from __future__ import annotations

import math
from collections import OrderedDict
from typing import Any

import numpy as np

_PUNCTUATION = '!"#$%&()*+,-./:;<=>?@[\\]^_`{|}~\t\n'


def text_to_word_sequence(
    input_text: str, filters: str = _PUNCTUATION, lower: bool = True, split: str = " "
) -> list[str]:
    text = input_text.lower() if lower else input_text
    for mark in filters:
        text = text.replace(mark, split)
    return [word for word in text.split(split) if word]


class Tokenizer(Partial):
    def __init__(
        self,
        num_words: int | None = None,
        filters: str = _PUNCTUATION,
        lower: bool = True,
        split: str = " ",
        char_level: bool = False,
        oov_token: str | None = None,
    ) -> None:
        self.num_words, self.oov_token, self.char_level = num_words, oov_token, char_level
        self.filters, self.lower, self.split = filters, lower, split
        self.document_count = 0
        self.word_counts: dict[str, int] = OrderedDict()
        self.word_docs: dict[str, int] = {}
        self.word_index: dict[str, int] = {}
        self.index_word: dict[int, str] = {}

    def _words(self, text: Any) -> list[str]:
        if self.char_level or isinstance(text, list):
            return [part.lower() if self.lower else part for part in text]
        return text_to_word_sequence(text, self.filters, self.lower, self.split)

    def _is_kept(self, index: int | None) -> bool:
        return index is not None and not (self.num_words and index >= self.num_words)

    def fit_on_texts(self, texts: Any) -> None:
        for text in texts:
            self.document_count += 1
            words = self._words(text)
            for word in words:
                self.word_counts[word] = self.word_counts.get(word, 0) + 1
            for word in dict.fromkeys(words):
                self.word_docs[word] = self.word_docs.get(word, 0) + 1
        ranked = sorted(self.word_counts, key=lambda word: -self.word_counts[word])
        if self.oov_token is not None:
            ranked.insert(0, self.oov_token)
        self.word_index = {word: index for index, word in enumerate(ranked, 1)}
        self.index_word = {index: word for word, index in self.word_index.items()}

    def texts_to_sequences(self, texts: Any) -> list[list[int]]:
        unknown = None if self.oov_token is None else self.word_index.get(self.oov_token)
        sequences = []
        for text in texts:
            found = [self.word_index.get(word) for word in self._words(text)]
            kept = [index if self._is_kept(index) else unknown for index in found]
            sequences.append([index for index in kept if index is not None])
        return sequences

    def sequences_to_texts(self, sequences: Any) -> list[str]:
        texts = []
        for sequence in sequences:
            indices = [int(index) if self._is_kept(index) else 0 for index in sequence]
            words = [self.index_word.get(index, self.oov_token) for index in indices]
            texts.append(" ".join(word for word in words if word is not None))
        return texts

    def texts_to_matrix(self, texts: Any, mode: str = "binary") -> Any:
        return self.sequences_to_matrix(self.texts_to_sequences(texts), mode)

    def sequences_to_matrix(self, sequences: Any, mode: str = "binary") -> Any:
        if mode not in ("binary", "count", "freq", "tfidf"):
            raise ValueError("Unknown vectorization mode:", mode)
        width = self.num_words or len(self.word_index) + 1
        matrix = np.zeros((len(sequences), width))
        for row, sequence in enumerate(sequences):
            indices = list(sequence)
            for index in dict.fromkeys(index for index in indices if index < width):
                matrix[row, index] = self._weight(index, indices, mode)
        return matrix

    def _weight(self, index: int, sequence: list[int], mode: str) -> float:
        count = sequence.count(index)
        if mode == "tfidf":
            documents = self.word_docs.get(self.index_word.get(index, ""), 0)
            return (1 + math.log(count)) * math.log(1 + self.document_count / (1 + documents))
        return {"binary": 1, "count": count, "freq": count / len(sequence)}[mode]
