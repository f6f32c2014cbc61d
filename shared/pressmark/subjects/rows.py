"""What the scorers are made of: a sparse table and a numbered list of terms."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.artefact import Artefact
from pressmark.subjects import kernels
from pressmark.subjects.kernels import Floats, Ints, Offsets, Table
from pressmark.subjects.weighing import Weights
from pressmark.text.keys import TermTable

NO_ENTRIES = (np.empty(0, np.int32), np.empty(0, np.float32))


@dataclass(frozen=True)
class Rows:
    """Compressed sparse rows, read in place: scipy would copy a mapped array, and is slow for one book."""

    offsets: Offsets
    columns: Ints
    values: Floats
    width: int

    @classmethod
    def of(cls, matrix: Any) -> Self:
        matrix = sparse.csr_array(matrix)
        matrix.eliminate_zeros()
        matrix.sort_indices()
        return cls(
            matrix.indptr.astype(np.int64),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float32, copy=False),
            int(matrix.shape[1]),
        )

    @cached_property
    def table(self) -> Table:
        return self.offsets, self.columns, self.values

    def sum(self, rows: Ints, weights: Floats) -> Floats:
        total = np.zeros(self.width, np.float32)
        kernels.add_rows(self.table, rows, weights, total)
        return total

    def column(self, rows: Ints, column: int) -> Floats:
        found = np.empty(len(rows), np.float32)
        kernels.read_column(self.table, rows, column, found)
        return found


def stack(rows: Iterable[tuple[Ints, Floats]], width: int) -> sparse.csr_array:
    """A matrix from each row's columns and values."""
    offsets, columns, values = array("q", [0]), bytearray(), bytearray()
    for row_columns, row_values in rows:
        columns += row_columns.astype(np.int32, copy=False).tobytes()
        values += row_values.astype(np.float32, copy=False).tobytes()
        offsets.append(offsets[-1] + len(row_columns))
    parts = (np.frombuffer(values, np.float32), np.frombuffer(columns, np.int32), np.array(offsets))
    return sparse.csr_array(parts, (len(offsets) - 1, width))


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

    def select(self, weights: Weights) -> tuple[Ints, Ints, Floats]:
        """The known ones among these terms: their first tokens, their numbers and their weights."""
        numbers = self.table.find(weights.keys)
        known = (numbers >= 0).nonzero()[0]
        return weights.tokens.take(known), numbers.take(known), weights.values.take(known)

    def to_artefact(self) -> Artefact:
        return Artefact({}, {"terms": np.frombuffer(self._text.encode(), np.uint8)})

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        return cls(_lines(artefact.arrays["terms"].tobytes().decode()))


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []


class TermRows:
    """Gathers rows of weighted terms as numbers, to make a matrix and its lexicon."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        """The `known` terms keep their numbers."""
        self._index = {term: number for number, term in enumerate(known)}
        self._offsets, self._columns, self._values = array("q", [0]), array("i"), array("f")

    def add(self, weights: Mapping[str, float]) -> None:
        index = self._index
        self._columns.extend([index.setdefault(term, len(index)) for term in weights])
        self._values.extend(weights.values())
        self._offsets.append(len(self._columns))

    def finish(self) -> tuple[Lexicon, sparse.csr_array]:
        parts = (np.array(self._values), np.array(self._columns), np.array(self._offsets))
        return Lexicon(self._index), sparse.csr_array(parts, (len(self._offsets) - 1, len(self._index)))


def scale_rows(matrix: Any, factors: NDArray[Any]) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(factors.astype(np.float32)) @ matrix)


def unit_rows(matrix: Any) -> sparse.csr_array:
    return scale_rows(matrix, 1 / np.sqrt(np.maximum(matrix.power(2).sum(axis=1), 1e-30)))


def each_row(matrix: sparse.csr_array) -> Iterator[tuple[Ints, Floats]]:
    columns = matrix.indices.astype(np.int32, copy=False)
    return ((columns[a:b], matrix.data[a:b]) for a, b in pairwise(matrix.indptr.tolist()))
