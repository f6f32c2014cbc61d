"""A large dense matrix in one byte an entry.

A book's vector meets every subject's. That takes as long as the matrix takes to come from memory.
"""

import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import FLOATS, FLOATS_OUT, array_of, compiled
from pressmark.lda.sampling.simd import LANES, broadcast, load, load_counts, prefetch, store, to_floats
from pressmark.subjects.arrays.kernels import MATRIX, MATRIX_OUT, Floats

_LEVELS, _ZERO = 127, 128
_PANEL = 4 * LANES
"""So many columns are stored together, row after row, and so the whole is read from start to end."""
_AHEAD = 4096


class ByteMatrix:
    """Each column has its own scale. An entry is off by at most 1/254 of its column's largest."""

    def __init__(self, matrix: Floats) -> None:
        height, self._width = matrix.shape
        self._scales = np.full(self._width + -self._width % _PANEL, 1e-30, np.float32)
        self._levels = np.full(height * len(self._scales), _ZERO, np.uint8)
        _quantise(np.ascontiguousarray(matrix), self._levels, self._scales)

    def after(self, vectors: Floats) -> Floats:
        """`vectors @ matrix`. No row's result depends on the others."""
        products = np.empty((len(vectors), len(self._scales)), np.float32)
        _multiply(vectors, self._levels, self._scales, products)
        return np.ascontiguousarray(products[:, : self._width])


@compiled(MATRIX, array_of("uint8", writable=True), FLOATS_OUT)
def _quantise(matrix: Floats, levels: NDArray[np.uint8], scales: Floats) -> None:
    height, width = matrix.shape
    for row in range(height):
        for column in range(width):
            scales[column] = max(scales[column], abs(matrix[row, column]) / np.float32(_LEVELS))
    for row in range(height):
        for column in range(width):
            place = (column - column % _PANEL) * height + row * _PANEL + column % _PANEL
            levels[place] = np.rint(matrix[row, column] / scales[column]) + _ZERO


@compiled(MATRIX, array_of("uint8"), FLOATS, MATRIX_OUT, nogil=True)
def _multiply(vectors: Floats, levels: NDArray[np.uint8], scales: Floats, products: Floats) -> None:
    height = len(levels) // max(1, len(scales))
    for column in range(0, len(scales), _PANEL):
        for book in range(len(vectors)):
            a = b = c = d = broadcast(0)
            for row in range(height):
                place, factor = column * height + row * _PANEL, vectors[book, row]
                prefetch(levels, place + _AHEAD)
                a += to_floats(load_counts(levels, place) - _ZERO) * factor
                b += to_floats(load_counts(levels, place + LANES) - _ZERO) * factor
                c += to_floats(load_counts(levels, place + 2 * LANES) - _ZERO) * factor
                d += to_floats(load_counts(levels, place + 3 * LANES) - _ZERO) * factor
            for part, sums in enumerate((a, b, c, d)):
                store(products[book], column + part * LANES, sums * load(scales, column + part * LANES))
