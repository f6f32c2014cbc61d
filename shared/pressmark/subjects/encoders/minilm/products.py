"""Products of matrices, a tile at a time. A tile's sums stay in the processor's registers.

Matrices are flat arrays, row after row, with their rows made up to a multiple of `TILE_ROWS`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import inlined, kernel
from pressmark.lda.sampling.simd import LANES, broadcast, item, load, prefetch_far, store, to_floats, zeros
from pressmark.subjects.arrays.kernels import Floats, Ints
from pressmark.subjects.encoders.minilm.instructions import (
    add_byte_products,
    greater,
    lane,
    lesser,
    multiply_add,
    rounded,
    store_bytes,
)

TILE_ROWS = 6
FLOAT_COLUMNS = 2 * LANES
"""The width of a tile of floats."""
_PANEL = 4 * LANES
"""The width of a tile of bytes."""
_QUAD = 4
"""So many bytes are multiplied as one int32."""
_STEPS = 255


def packed(matrix: NDArray[np.int8]) -> Ints:
    """[input, output] in the order in which `multiply_levels` reads it: by panel, quad of inputs, output."""
    inputs, outputs = matrix.shape
    blocks = matrix.reshape(inputs // _QUAD, _QUAD, outputs // _PANEL, _PANEL).transpose(2, 0, 3, 1)
    return np.ascontiguousarray(blocks).ravel().view(np.int32)


@kernel
def quantise(values: Floats, size: int, levels: Ints) -> tuple[np.float32, np.float32]:
    """Turns the first `size` values, a multiple of 64, into bytes, as ONNX's DynamicQuantizeLinear does.

    Gives the value of one step, and the level of 0.
    """
    above = below = nothing = broadcast(0)
    for place in range(0, size, 4 * LANES):
        a, b, c, d = _four(values, place)
        above = greater(above, greater(greater(a, b), greater(c, d)))
        below = greater(below, nothing - lesser(lesser(a, b), lesser(c, d)))
    depth = _greatest_lane(below)
    step = (_greatest_lane(above) + depth) / np.float32(_STEPS)
    zero, inverse = np.rint(depth / step), np.float32(1) / step
    for place in range(0, size, LANES):
        store_bytes(levels, place // _QUAD, rounded(load(values, place) * inverse) + zero)
    return step, zero


@inlined
def _greatest_lane(vector: Any) -> np.float32:
    most = np.float32(0)
    for number in range(LANES):
        most = max(most, lane(vector, number))
    return most


@kernel
def multiply_levels(
    levels: Ints, scale: tuple[np.float32, np.float32], rows: int, dense: Any, products: Floats
) -> None:
    """products = the values that `quantise` took, times a `weights.Dense`'s matrix, plus its bias."""
    width, (step, zero) = len(dense.bias), scale
    quads = len(dense.matrix) // width
    for column in range(0, width, _PANEL):
        panel = ahead = column * quads
        ahead += _PANEL * quads
        for row in range(0, rows, TILE_ROWS):
            a = b = c = d = e = f = (zeros(), zeros(), zeros(), zeros())
            for quad in range(quads):
                # Weights come from memory, so the next panel is fetched while this one is used.
                prefetch_far(dense.matrix, ahead + quad * (LANES // 2))
                weights, at = _four(dense.matrix, panel + quad * _PANEL), row * quads + quad
                a = _add_levels(a, item(levels, at), weights)
                b = _add_levels(b, item(levels, at + quads), weights)
                c = _add_levels(c, item(levels, at + 2 * quads), weights)
                d = _add_levels(d, item(levels, at + 3 * quads), weights)
                e = _add_levels(e, item(levels, at + 4 * quads), weights)
                f = _add_levels(f, item(levels, at + 5 * quads), weights)
            ahead = min(ahead + quads * (LANES // 2), panel + 2 * _PANEL * quads)
            for part in range(4):
                first = column + part * LANES
                offset = load(dense.sums, first) * np.int32(zero)
                factor, bias = load(dense.scales, first) * step, load(dense.bias, first)
                tile = a[part], b[part], c[part], d[part], e[part], f[part]
                for number in range(TILE_ROWS):
                    value = multiply_add(to_floats(tile[number] - offset), factor, bias)
                    store(products, (row + number) * width + first, value)


@inlined
def _four(array: Ints | Floats, start: int) -> Any:
    return (
        load(array, start),
        load(array, start + LANES),
        load(array, start + 2 * LANES),
        load(array, start + 3 * LANES),
    )


@inlined
def _add_levels(sums: Any, levels: np.int32, weights: Any) -> Any:
    return (
        add_byte_products(sums[0], levels, weights[0]),
        add_byte_products(sums[1], levels, weights[1]),
        add_byte_products(sums[2], levels, weights[2]),
        add_byte_products(sums[3], levels, weights[3]),
    )


@kernel
def multiply_floats(
    left: Floats,
    strides: tuple[int, int],
    right: Floats,
    shape: tuple[int, int],
    products: Floats,
    widths: Any,
) -> None:
    """products = left @ right, for `FLOAT_COLUMNS` columns.

    `shape` and `strides` are those of `left`. `widths` are the strides of the rows of the other two.
    """
    down, across = strides
    for row in range(0, shape[0], TILE_ROWS):
        a = b = c = d = e = f = (broadcast(0), broadcast(0))
        for term in range(shape[1]):
            factors = load(right, term * widths[0]), load(right, term * widths[0] + LANES)
            at = row * down + term * across
            a = _add_floats(a, item(left, at), factors)
            b = _add_floats(b, item(left, at + down), factors)
            c = _add_floats(c, item(left, at + 2 * down), factors)
            d = _add_floats(d, item(left, at + 3 * down), factors)
            e = _add_floats(e, item(left, at + 4 * down), factors)
            f = _add_floats(f, item(left, at + 5 * down), factors)
        tile = a, b, c, d, e, f
        for number in range(TILE_ROWS):
            store(products, (row + number) * widths[1], tile[number][0])
            store(products, (row + number) * widths[1] + LANES, tile[number][1])


@inlined
def _add_floats(sums: Any, value: np.float32, factors: Any) -> Any:
    every = broadcast(value)
    return multiply_add(every, factors[0], sums[0]), multiply_add(every, factors[1], sums[1])
