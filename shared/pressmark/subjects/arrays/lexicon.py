"""Numbered lists of terms."""

from array import array
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from pressmark.artefact import Artefact
from pressmark.text.keys import TermTable


class Lexicon:
    """Terms, numbered in the order given."""

    def __init__(self, terms: Iterable[str]) -> None:
        terms = list(terms)
        self._text, self._size = "\n".join(terms), len(terms)
        self.table = TermTable(terms)

    def __len__(self) -> int:
        return self._size

    @cached_property
    def index(self) -> dict[str, int]:
        """For building. Classifying a book needs only the table, which is far smaller."""
        return {term: number for number, term in enumerate(_lines(self._text))}

    def to_artefact(self) -> Artefact:
        return Artefact({}, {"terms": np.frombuffer(self._text.encode(), np.uint8)})

    @classmethod
    def from_artefact(cls, stored: Artefact) -> Self:
        return cls(_lines(stored.arrays["terms"].tobytes().decode()))


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []


class TermRows:
    """Gathers rows of weighted terms as numbers, to make a matrix and its lexicon."""

    def __init__(self) -> None:
        self._index: dict[str, int] = {}
        self._offsets, self._columns, self._values = array("q", [0]), array("i"), array("f")

    def add(self, weights: Mapping[str, float]) -> None:
        index = self._index
        self._columns.extend([index.setdefault(term, len(index)) for term in weights])
        self._values.extend(weights.values())
        self._offsets.append(len(self._columns))

    def finish(self) -> tuple[Lexicon, sparse.csr_array]:
        parts = (np.array(self._values), np.array(self._columns), np.array(self._offsets))
        return Lexicon(self._index), sparse.csr_array(parts, (len(self._offsets) - 1, len(self._index)))
