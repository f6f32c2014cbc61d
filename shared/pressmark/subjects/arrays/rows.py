"""Sparse matrices: the tables of a classifier, and the terms, topics or concepts of a batch of books."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from pressmark.artefact import Artefact
from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.kernels import Floats, Ints, Offsets, Table

NO_ENTRIES = (np.empty(0, np.int32), np.empty(0, np.float32))


class Rows(NamedTuple):
    """Compressed sparse rows, read in place: scipy would copy a mapped array, and is slow for one book.

    A column of -1 stands for a term that a lexicon lacks, and counts for nothing.
    """

    offsets: Offsets
    columns: Ints
    values: Floats
    width: int

    @classmethod
    def of(cls, matrix: Any) -> "Rows":
        matrix = sparse.csr_array(matrix)
        matrix.eliminate_zeros()
        matrix.sort_indices()
        columns, values = (
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float32, copy=False),
        )
        return cls(matrix.indptr.astype(np.int64), columns, values, int(matrix.shape[1]))

    @classmethod
    def greatest(cls, matrix: Floats, limit: int) -> "Rows":
        """Each row's greatest positive entries, in falling order."""
        offsets, room = np.zeros(len(matrix) + 1, np.int64), len(matrix) * limit
        columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
        kernels.keep_greatest_of_rows(matrix, limit, offsets, columns, values)
        return cls(offsets, columns[: offsets[-1]], values[: offsets[-1]], matrix.shape[1])

    @property
    def table(self) -> Table:
        return self[:3]

    @property
    def height(self) -> int:
        return len(self.offsets) - 1

    def row(self, number: int) -> tuple[Ints, Floats]:
        start, stop = self.offsets.item(number), self.offsets.item(number + 1)
        return self.columns[start:stop], self.values[start:stop]

    def times(self, other: "Rows") -> Floats:
        product = np.zeros((self.height, other.width), np.float32)
        kernels.add_product(self.table, other.table, product)
        return product

    def dot(self, vector: Floats) -> Floats:
        products = np.empty(self.height, np.float32)
        kernels.dot_rows(self.table, vector, products)
        return products

    def unit(self, factors: Floats = NO_ENTRIES[1]) -> "Rows":
        """Rows of length 1, after each column has been multiplied by its factor."""
        scaled = np.empty(len(self.values), np.float32)
        kernels.unit_rows(self.table, factors, scaled)
        return Rows(self.offsets, self.columns, scaled, self.width)

    def sum(self, rows: Ints, weights: Floats) -> Floats:
        """The weighted sum of these rows."""
        total: Floats = Rows(np.array([0, len(rows)]), rows, weights, self.height).times(self)[0]
        return total

    def column(self, rows: Ints, column: int) -> Floats:
        """These rows' entries in one column. The rows must be sorted, as `of` leaves them."""
        found = np.empty(len(rows), np.float32)
        kernels.read_column(self.table, rows, column, found)
        return found

    def to_scipy(self) -> sparse.csr_array:
        parts = (self.values * (self.columns >= 0), np.maximum(self.columns, 0), self.offsets.copy())
        matrix = sparse.csr_array(parts, (self.height, max(1, self.width)))
        matrix.eliminate_zeros()
        return matrix

    def to_artefact(self) -> Artefact:
        arrays: dict[str, Any] = {"offsets": self.offsets, "columns": self.columns, "values": self.values}
        return Artefact({"width": self.width}, arrays)

    @classmethod
    def from_artefact(cls, stored: Artefact) -> "Rows":
        arrays = stored.arrays
        return cls(arrays["offsets"], arrays["columns"], arrays["values"], stored.meta["width"])


def stack(rows: Iterable[tuple[Ints, Floats]], width: int) -> sparse.csr_array:
    """A matrix from each row's columns and values."""
    offsets, columns, values = array("q", [0]), bytearray(), bytearray()
    for row_columns, row_values in rows:
        columns += row_columns.astype(np.int32, copy=False).tobytes()
        values += row_values.astype(np.float32, copy=False).tobytes()
        offsets.append(offsets[-1] + len(row_columns))
    parts = (np.frombuffer(values, np.float32), np.frombuffer(columns, np.int32), np.array(offsets))
    return sparse.csr_array(parts, (len(offsets) - 1, width))


def each_row(matrix: sparse.csr_array) -> Iterator[tuple[Ints, Floats]]:
    columns = matrix.indices.astype(np.int32, copy=False)
    return ((columns[a:b], matrix.data[a:b]) for a, b in pairwise(matrix.indptr.tolist()))
