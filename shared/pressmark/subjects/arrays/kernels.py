"""The loops over sparse tables and over a hierarchy's links, which run for every book.

A matrix has one row a book. Indices are made unsigned, or numba would test each for being negative.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import (
    FLOATS,
    FLOATS_OUT,
    INTS,
    INTS_OUT,
    OFFSETS,
    array_of,
    compiled,
    inlined,
    tuple_of,
)
from pressmark.lda.sampling.simd import prefetch

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
Table = tuple[Offsets, Ints, Floats]
"""Compressed sparse rows: offsets, columns and values. Row -1, and any past the last, is empty."""
Links = tuple[Ints, Ints, Floats]
"""Children, parents, and the part of the child that goes to that parent."""

_TABLE, _LINKS = tuple_of(OFFSETS, INTS, FLOATS), tuple_of(INTS, INTS, FLOATS)
MATRIX, MATRIX_OUT = array_of("float32", 2), array_of("float32", 2, writable=True)
_INSERTED = 200
"""Beyond so many greatest entries, sorting beats inserting."""


@inlined
def _span(offsets: Offsets, row: int) -> tuple[np.uint64, np.uint64]:
    last = len(offsets) - 1
    first = last if row < 0 else min(row, last)
    return np.uint64(offsets[first]), np.uint64(offsets[min(first + 1, last)])


@compiled(_TABLE, _TABLE, MATRIX_OUT)
def add_product(left: Table, right: Table, total: Floats) -> None:
    """total += left @ right"""
    starts, rows, weights = left
    offsets, columns, values = right
    for book in range(len(total)):
        sums = total[book]
        for entry in range(starts[book], starts[book + 1]):  # the rows lie far apart in memory
            start, _ = _span(offsets, rows[entry])
            prefetch(columns, np.intp(start))
            prefetch(values, np.intp(start))
        for entry in range(starts[book], starts[book + 1]):
            weight = weights[entry]
            start, stop = _span(offsets, rows[entry])
            for place in range(start, stop):
                sums[np.uint32(columns[place])] += weight * values[place]


@compiled(MATRIX, numba.float32, _TABLE, MATRIX_OUT)
def add_product_above(left: Floats, least: float, right: Table, total: Floats) -> None:
    """total += left @ right, for only the entries of `left` that are above `least`."""
    offsets, columns, values = right
    for book in range(len(total)):
        sums = total[book]
        for row, weight in enumerate(left[book]):
            if weight > least:
                start, stop = _span(offsets, row)
                for place in range(start, stop):
                    sums[np.uint32(columns[place])] += weight * values[place]


@compiled(_TABLE, FLOATS, FLOATS_OUT)
def dot_rows(table: Table, vector: Floats, products: Floats) -> None:
    """products = table @ vector. Columns outside the vector count for nothing."""
    offsets, columns, values = table
    for row in range(len(products)):
        total = 0.0
        for place in range(offsets[row], offsets[row + 1]):
            if 0 <= columns[place] < len(vector):
                total += vector[columns[place]] * values[place]
        products[row] = total


@compiled(_TABLE, FLOATS, FLOATS_OUT)
def unit_rows(table: Table, factors: Floats, scaled: Floats) -> None:
    """Multiplies each value by its column's factor, if any are given, and scales each row to length 1."""
    offsets, columns, values = table
    for row in range(len(offsets) - 1):
        square = 1e-30
        for place in range(offsets[row], offsets[row + 1]):
            known = 0 <= columns[place] < len(factors)
            scaled[place] = values[place] * (factors[columns[place]] if known else not len(factors))
            square += scaled[place] * scaled[place]
        for place in range(offsets[row], offsets[row + 1]):
            scaled[place] /= np.sqrt(square)


@compiled(_TABLE, INTS, numba.int64, FLOATS_OUT)
def read_column(table: Table, rows: Ints, column: int, found: Floats) -> None:
    """The rows are bisected side by side, so that their waits for memory overlap."""
    offsets, columns, values = table
    starts, lengths, longest = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64), 0
    for number, row in enumerate(rows):
        start, stop = _span(offsets, row)
        starts[number], lengths[number] = start, stop - start
        longest = max(longest, lengths[number])
    while longest > 1:
        longest -= longest // 2
        for number in range(len(rows)):
            half = lengths[number] >> 1
            if half:
                starts[number] += half * (columns[np.uint64(starts[number] + half)] <= column)
                lengths[number] -= half
    for number, place in enumerate(starts):
        found[number] = values[place] if lengths[number] and columns[place] == column else np.float32(0)


@compiled(_LINKS, MATRIX_OUT)
def add_up(links: Links, matrix: Floats) -> None:
    """Adds each subject's value to its ancestors'."""
    children, parents, parts = links
    for book in range(len(matrix)):
        shares = matrix[book]
        for link in range(len(children) - 1, -1, -1):
            at = np.uint64(link)
            shares[np.uint32(parents[at])] += parts[at] * shares[np.uint32(children[at])]


@compiled(_LINKS, MATRIX_OUT)
def sum_down(links: Links, matrix: Floats) -> None:
    """Adds its ancestors' values to each subject's. Several parents count as their mean."""
    children, parents, parts = links
    for book in range(len(matrix)):
        sums = matrix[book]
        for link in range(len(children)):
            sums[np.uint32(children[link])] += parts[link] * sums[np.uint32(parents[link])]


@compiled(_LINKS, FLOATS_OUT)
def hand_down(links: Links, values: Floats) -> None:
    """Each subject's greatest value among itself and its ancestors."""
    children, parents, _ = links
    for link in range(len(children)):
        values[children[link]] = max(values[children[link]], values[parents[link]])


@compiled(_LINKS, FLOATS, numba.int64)
def greatest_below(links: Links, values: Floats, top: int) -> float:
    """The greatest value in a subject's branch."""
    children, parents, _ = links
    is_below, most = np.zeros(len(values), np.bool_), values[top]
    is_below[top] = True
    for link in range(len(children)):
        if is_below[np.uint32(parents[link])]:
            is_below[children[link]], most = True, max(most, values[children[link]])
    return float(most)


@compiled(_LINKS, FLOATS_OUT)
def cap_by_parents(links: Links, values: Floats) -> None:
    children, parents, _ = links
    for link in range(len(children)):
        values[children[link]] = min(values[children[link]], values[parents[link]])


@compiled(MATRIX, INTS, MATRIX_OUT)
def add_groups(matrix: Floats, groups: Ints, sums: Floats) -> None:
    """Adds each column of the matrix to its group's."""
    for book in range(len(matrix)):
        for place in range(len(groups)):
            sums[book, np.uint32(groups[place])] += matrix[book, place]


@compiled(MATRIX, FLOATS, MATRIX_OUT)
def add_scaled(matrix: Floats, factors: Floats, total: Floats) -> None:
    """total += factors[:, None] * matrix. A matrix of one row serves every book."""
    for book in range(len(total)):
        values, sums, factor = matrix[min(book, len(matrix) - 1)], total[book], factors[book]
        for place in range(len(sums)):
            sums[place] += factor * values[place]


@compiled(FLOATS, INTS_OUT, FLOATS_OUT)
def keep_greatest(values: Floats, places: Ints, kept: Floats) -> int:
    """As `greatest`, for as many as `places` has room for. Gives their number."""
    size, least, limit = 0, np.float32(0), len(places)
    for place in range(len(values)):
        if values[place] > least:
            size = min(size + 1, limit)
            slot = size - 1
            while slot and kept[slot - 1] < values[place]:
                places[slot], kept[slot] = places[slot - 1], kept[slot - 1]
                slot -= 1
            places[slot], kept[slot] = place, values[place]
            if size == limit:
                least = kept[size - 1]
    return size


@compiled(MATRIX, numba.int64, array_of("int64", writable=True), INTS_OUT, FLOATS_OUT)
def keep_greatest_of_rows(matrix: Floats, limit: int, offsets: Offsets, places: Ints, kept: Floats) -> None:
    for row in range(len(matrix)):
        start = offsets[row]
        size = keep_greatest(matrix[row], places[start : start + limit], kept[start : start + limit])
        offsets[row + 1] = start + size


def greatest(values: Floats, limit: int) -> tuple[Ints, Floats]:
    """The places and the values of the greatest positive entries, in order; the first wins a tie."""
    if limit > _INSERTED:
        order = np.argsort(-values, kind="stable")[: min(limit, np.count_nonzero(values > 0))]
        return order.astype(np.int32), values[order]
    places, kept = np.empty(limit, np.int32), np.empty(limit, np.float32)
    size = keep_greatest(values, places, kept)
    return places[:size], kept[:size]
