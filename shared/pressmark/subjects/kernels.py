"""The loops over sparse tables and over a hierarchy's links, which run for every book.

Indices are made unsigned, or numba would test each for being negative.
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
    compiled,
    in_any_order,
    inlined,
    tuple_of,
)
from pressmark.lda.sampling.simd import prefetch

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]
Table = tuple[Offsets, Ints, Floats]
"""Compressed sparse rows: offsets, columns and values. A row past the last is empty."""
Links = tuple[Ints, Ints, Floats]
"""Children, parents, and the part of the child that goes to that parent."""

TABLE, LINKS = tuple_of(OFFSETS, INTS, FLOATS), tuple_of(INTS, INTS, FLOATS)
NO_FLOATS = np.empty(0, np.float32)
_INSERTED = 200
"""Beyond so many greatest entries, sorting beats inserting."""


@inlined
def span(offsets: Offsets, row: int) -> tuple[np.uint64, np.uint64]:
    last = len(offsets) - 1
    return np.uint64(offsets[min(row, last)]), np.uint64(offsets[min(row + 1, last)])


@inlined
def entry(table: Table, row: int, column: int) -> np.float32:
    offsets, columns, values = table
    start, end = span(offsets, row)
    stop = end
    while start < stop:
        middle = (start + stop) >> np.uint64(1)
        start, stop = (middle + np.uint64(1), stop) if columns[middle] < column else (start, middle)
    return values[start] if start < end and columns[start] == column else np.float32(0)


@compiled(TABLE, INTS, FLOATS, FLOATS_OUT)
def add_rows(table: Table, rows: Ints, weights: Floats, total: Floats) -> None:
    offsets, columns, values = table
    for row in rows:  # they lie far apart in memory
        start, _ = span(offsets, row)
        prefetch(columns, np.intp(start))
        prefetch(values, np.intp(start))
    for number, row in enumerate(rows):
        weight = weights[number]
        start, stop = span(offsets, row)
        for place in range(start, stop):
            total[np.uint32(columns[place])] += weight * values[place]


@compiled(TABLE, INTS, numba.int64, FLOATS_OUT)
def read_column(table: Table, rows: Ints, column: int, found: Floats) -> None:
    for number, row in enumerate(rows):
        found[number] = entry(table, row, column)


@compiled(FLOATS, INTS, FLOATS)
def dot_at(vector: Floats, places: Ints, values: Floats) -> float:
    """Places past the vector's end count for nothing."""
    total = 0.0
    for number, place in enumerate(places):
        if place < len(vector):
            total += vector[place] * values[number]
    return total


@compiled(LINKS, FLOATS_OUT)
def add_up(links: Links, shares: Floats) -> None:
    children, parents, parts = links
    for link in range(len(children) - 1, -1, -1):
        at = np.uint64(link)
        shares[np.uint32(parents[at])] += parts[at] * shares[np.uint32(children[at])]


@compiled(LINKS, FLOATS_OUT)
def sum_down(links: Links, sums: Floats) -> None:
    """Each subject's value plus its ancestors'; several parents count as their mean."""
    children, parents, parts = links
    for link in range(len(children)):
        sums[np.uint32(children[link])] += parts[link] * sums[np.uint32(parents[link])]


@compiled(LINKS, FLOATS_OUT)
def hand_down(links: Links, values: Floats) -> None:
    """Each subject's greatest value among itself and its ancestors."""
    children, parents, _ = links
    for link in range(len(children)):
        values[children[link]] = max(values[children[link]], values[parents[link]])


@compiled(LINKS, FLOATS_OUT)
def cap_by_parents(links: Links, values: Floats) -> None:
    children, parents, _ = links
    for link in range(len(children)):
        values[children[link]] = min(values[children[link]], values[parents[link]])


@in_any_order
def total_of(values: Floats) -> np.float32:
    total = np.float32(0)
    for place in range(len(values)):
        total += values[place]
    return total


@in_any_order
def top_of(values: Floats, fit: Floats) -> np.float32:
    """The greatest value, each times its `fit` if there is any. None may be negative."""
    top = np.float32(0)
    for place in range(len(values)):
        value = values[place] * fit[place] if len(fit) else values[place]
        top = value if value > top else top
    return top


@compiled(TABLE, INTS, FLOATS, LINKS, FLOATS, FLOATS, FLOATS_OUT)
def path_means(
    table: Table, rows: Ints, weights: Floats, links: Links, lengths: Floats, fit: Floats, means: Floats
) -> np.float32:
    """Sums the rows, takes each subject's mean along its path, and gives the best that fits."""
    means[:] = 0
    add_rows(table, rows, weights, means)
    sum_down(links, means)
    for subject in range(len(means)):
        means[subject] /= lengths[subject]
    return top_of(means, fit)


@compiled(FLOATS, INTS, FLOATS_OUT)
def add_groups(values: Floats, groups: Ints, sums: Floats) -> None:
    for place in range(len(values)):
        sums[np.uint32(groups[place])] += values[place]


def sum_groups(values: Floats, groups: Ints, size: int) -> Floats:
    sums = np.zeros(size, np.float32)
    add_groups(values, groups, sums)
    return sums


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


def greatest(values: Floats, limit: int) -> tuple[Ints, Floats]:
    """The places and the values of the greatest positive entries, in order; the first wins a tie."""
    if limit > _INSERTED:
        order = np.argsort(-values, kind="stable")[: min(limit, np.count_nonzero(values > 0))]
        return order.astype(np.int32), values[order]
    places, kept = np.empty(limit, np.int32), np.empty(limit, np.float32)
    size = keep_greatest(values, places, kept)
    return places[:size], kept[:size]
