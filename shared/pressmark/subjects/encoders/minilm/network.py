"""From a text's pieces to their vectors, through the encoder's layers."""

from math import factorial, log, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import inlined, kernel
from pressmark.lda.sampling.simd import (
    LANES,
    broadcast,
    cumulative,
    item,
    last,
    load,
    put,
    store,
)
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.encoders.minilm.instructions import greater, multiply_add, power_of_two, rounded
from pressmark.subjects.encoders.minilm.products import (
    FLOAT_COLUMNS,
    TILE_ROWS,
    multiply_floats,
    multiply_levels,
    quantise,
)
from pressmark.subjects.encoders.minilm.weights import HEAD, WIDENED, WIDTH, Layer, Norm, Weights

_EPSILON = 1e-12
_ERF = (4.30638e-5, 2.765672e-4, 1.520143e-4, 9.2705272e-3, 4.22820123e-2, 7.05230784e-2, 1.0)
"""1 - erf(x) is this polynomial to the power of -16, within 3e-7 (Abramowitz and Stegun, 7.1.28)."""
_POWER = tuple(log(2) ** degree / factorial(degree) for degree in range(6, -1, -1))
"""The series of 2 ** x."""
_TO_BITS = 1 / (sqrt(HEAD) * log(2))
_QUERIES = FLOAT_COLUMNS - FLOAT_COLUMNS % TILE_ROWS
"""So many are attended to at once: they are the columns of one product, and the rows of the next."""
_ROW_SPACE = 2 * WIDTH + WIDENED + WIDENED // 4 + FLOAT_COLUMNS
_LINE = 64
"""The bytes of a cache line. A vector that straddles two costs two loads."""
_LEAST_BITS = -80
"""Attention stays above the numbers that are too small to be normal, which are slow."""


class MiniLm:
    def __init__(self, network: bytes) -> None:
        self._weights = Weights(network)

    def __call__(self, ids: NDArray[np.int64]) -> Floats:
        """[token, dimension]"""
        count, weights = len(ids), self._weights
        rows = count + -count % TILE_ROWS
        space = np.zeros(LANES + HEAD * FLOAT_COLUMNS + rows * _ROW_SPACE, np.float32)
        vectors = weights.embeddings(ids)
        _run(weights.norm, weights.layers, vectors.ravel(), rows, space)
        return vectors


@kernel
def _run(norm: Norm, layers: tuple[Layer, ...], vectors: Floats, rows: int, space: Floats) -> None:
    """Turns the embeddings in `vectors` into the last layer's."""
    hidden = space[(_LINE - np.intp(space.ctypes.data % _LINE)) // 4 :]
    narrow = hidden[rows * WIDTH :]
    wide = narrow[rows * WIDTH :]
    levels, scores = wide[rows * WIDENED :].view(np.int32), wide[rows * (WIDENED + WIDENED // 4) :]
    count = len(vectors) // WIDTH
    _add_and_normalise(vectors, count, norm, hidden)
    for layer in layers:
        multiply_levels(levels, quantise(hidden, count * WIDTH, levels), count, layer.attending, wide)
        _attend(wide, count, scores, narrow)
        multiply_levels(levels, quantise(narrow, count * WIDTH, levels), count, layer.attended, narrow)
        _add_and_normalise(narrow, count, layer.attended_norm, hidden)
        multiply_levels(levels, quantise(hidden, count * WIDTH, levels), count, layer.widening, wide)
        _gelu(wide, count * WIDENED)
        multiply_levels(levels, quantise(wide, count * WIDENED, levels), count, layer.narrowing, narrow)
        _add_and_normalise(narrow, count, layer.norm, hidden)
    for place in range(0, len(vectors), LANES):
        store(vectors, place, load(hidden, place))


@kernel
def _attend(tokens: Floats, count: int, space: Floats, contexts: Floats) -> None:
    """A tile's queries lie along the lanes, so that each lane has a softmax of its own."""
    queries, scores, stride = space, space[HEAD * FLOAT_COLUMNS :], 3 * WIDTH
    for head in range(0, WIDTH, HEAD):
        keys, values = tokens[WIDTH + head :], tokens[2 * WIDTH + head :]
        for first in range(0, count, _QUERIES):
            some = min(_QUERIES, count - first)
            for query in range(some):
                for place in range(HEAD):
                    value = item(tokens, (first + query) * stride + head + place)
                    put(queries, place * FLOAT_COLUMNS + query, value)
            multiply_floats(keys, (stride, 1), queries, (count, HEAD), scores, (FLOAT_COLUMNS, FLOAT_COLUMNS))
            for lanes in range(0, some, LANES):
                _softmax(scores[lanes:], count)
            products = contexts[first * WIDTH + head :]
            multiply_floats(scores, (1, FLOAT_COLUMNS), values, (some, count), products, (stride, WIDTH))


@inlined
def _softmax(scores: Floats, count: int) -> None:
    places = range(0, count * FLOAT_COLUMNS, FLOAT_COLUMNS)
    most, total = load(scores, 0), broadcast(0)
    for place in places:
        most = greater(most, load(scores, place))
    for place in places:
        bits = greater((load(scores, place) - most) * _TO_BITS, broadcast(_LEAST_BITS))
        whole = rounded(bits)
        weights = _polynomial(_POWER, bits - whole) * power_of_two(whole)
        store(scores, place, weights)
        total += weights
    inverse = broadcast(1) / total
    for place in places:
        store(scores, place, load(scores, place) * inverse)


@kernel
def _gelu(values: Floats, size: int) -> None:
    nothing = broadcast(0)
    for place in range(0, size, LANES):
        value = load(values, place)
        magnitude = greater(value, nothing - value)
        power = _polynomial(_ERF, magnitude * sqrt(0.5))
        for _ in range(4):
            power = power * power
        store(values, place, greater(value, nothing) - magnitude * 0.5 / power)


@inlined
def _polynomial(coefficients: Any, at: Any) -> Any:
    """The highest degree comes first."""
    value = broadcast(coefficients[0])
    for degree in range(1, len(coefficients)):
        value = multiply_add(value, at, broadcast(coefficients[degree]))
    return value


@kernel
def _add_and_normalise(addends: Floats, count: int, norm: Norm, hidden: Floats) -> None:
    for start in range(0, count * WIDTH, WIDTH):
        sums = squares = broadcast(0)
        for place in range(start, start + WIDTH, LANES):
            value = load(hidden, place) + load(addends, place)
            store(hidden, place, value)
            sums, squares = sums + value, multiply_add(value, value, squares)
        mean = last(cumulative(sums)) / WIDTH
        factor = 1 / np.sqrt(last(cumulative(squares)) / WIDTH - mean * mean + _EPSILON)
        for place in range(0, WIDTH, LANES):
            standard = (load(hidden, start + place) - mean) * factor
            store(
                hidden,
                start + place,
                multiply_add(standard, load(norm.scales, place), load(norm.bias, place)),
            )
