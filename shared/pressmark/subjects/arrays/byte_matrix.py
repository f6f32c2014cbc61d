"""A large dense matrix in one byte an entry.

A book's vector meets every subject's. That takes as long as the matrix takes to come from memory.
"""

import numpy as np

from pressmark.compiling import FLOATS, FLOATS_OUT, array_of, compiled
from pressmark.subjects.arrays.kernels import MATRIX, MATRIX_OUT, Floats

_LEVELS = 127
_ROWS_AT_ONCE = 4


class ByteMatrix:
    """Each column has its own scale. An entry is off by at most 1/254 of its column's largest."""

    def __init__(self, matrix: Floats) -> None:
        height, width = matrix.shape
        self._levels = np.zeros((height + -height % _ROWS_AT_ONCE, width), np.int8)
        self._scales = np.full(width, 1e-30, np.float32)
        _quantise(np.ascontiguousarray(matrix), self._levels, self._scales)

    def after(self, vectors: Floats) -> Floats:
        """`vectors @ matrix`. No row's result depends on the others."""
        products = np.zeros((len(vectors), len(self._scales)), np.float32)
        _multiply(vectors, self._levels, self._scales, products)
        return products


@compiled(MATRIX, array_of("int8", 2, writable=True), FLOATS_OUT)
def _quantise(matrix: Floats, levels: np.ndarray, scales: Floats) -> None:
    for row in range(len(matrix)):
        for column in range(len(scales)):
            scales[column] = max(scales[column], abs(matrix[row, column]) / np.float32(_LEVELS))
    for row in range(len(matrix)):
        for column in range(len(scales)):
            levels[row, column] = np.rint(matrix[row, column] / scales[column])


@compiled(MATRIX, array_of("int8", 2), FLOATS, MATRIX_OUT, nogil=True)
def _multiply(vectors: Floats, levels: np.ndarray, scales: Floats, products: Floats) -> None:
    last = vectors.shape[1] - 1
    for book in range(len(vectors)):
        vector, sums = vectors[book], products[book]
        for row in range(0, len(levels), _ROWS_AT_ONCE):
            a, b = vector[row], vector[min(row + 1, last)]  # a row past the last has levels of 0
            c, d = vector[min(row + 2, last)], vector[min(row + 3, last)]
            for column in range(len(sums)):
                sums[column] += (
                    a * np.float32(levels[row, column]) + b * np.float32(levels[row + 1, column])
                ) + (c * np.float32(levels[row + 2, column]) + d * np.float32(levels[row + 3, column]))
        for column in range(len(sums)):
            sums[column] *= scales[column]
