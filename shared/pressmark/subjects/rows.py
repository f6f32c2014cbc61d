"""The two stored forms that the scorers are made of: a sparse table and a numbered list of terms."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.artefact import Artefact
from pressmark.subjects import kernels
from pressmark.subjects.kernels import Floats, Ints, Offsets


@dataclass(frozen=True, slots=True)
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

    def sum(self, rows: Ints, weights: Floats) -> Floats:
        return kernels.sum_rows(rows, weights, self.offsets, self.columns, self.values, self.width)

    def column(self, rows: Ints, column: int) -> Floats:
        return kernels.read_column(rows, column, self.offsets, self.columns, self.values)

    def to_artefact(self) -> Artefact:
        arrays: dict[str, NDArray[Any]] = {
            "offsets": self.offsets,
            "columns": self.columns,
            "values": self.values,
        }
        return Artefact({"width": self.width}, arrays)

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        return cls(**artefact.arrays, width=artefact.meta["width"])


class Lexicon:
    """Terms, numbered in the order given."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.index = {term: number for number, term in enumerate(terms)}

    def __len__(self) -> int:
        return len(self.index)

    def select(self, weights: Mapping[str, float]) -> tuple[list[str], Ints, Floats]:
        """The known ones among these terms, their numbers and their weights."""
        index = self.index
        known = [term for term in weights if term in index]
        numbers = np.array([index[term] for term in known], np.int32)
        return known, numbers, np.array([weights[term] for term in known], np.float32)

    def to_artefact(self) -> Artefact:
        return Artefact({}, {"terms": np.frombuffer("\n".join(self.index).encode(), np.uint8)})

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        text = artefact.arrays["terms"].tobytes().decode()
        return cls(text.split("\n") if text else ())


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


def scale_rows(matrix: Any, factors: NDArray[Any]) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(factors.astype(np.float32)) @ matrix)


def unit_rows(matrix: Any) -> sparse.csr_array:
    return scale_rows(matrix, 1 / np.sqrt(np.maximum(matrix.power(2).sum(axis=1), 1e-30)))
