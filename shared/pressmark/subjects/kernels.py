"""The loops that run for every book, compiled when this module is imported.

The signatures take read-only arrays, as a mapped artefact holds, and so accept writable ones too.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Offsets = NDArray[np.int64]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_FLOATS, _INTS, _OFFSETS = (
    numba.types.Array(kind, 1, "C", readonly=True) for kind in (numba.float32, numba.int32, numba.int64)
)


def _kernel(*arguments: Any) -> Callable[[_Function], _Function]:
    return cast("Callable[[_Function], _Function]", numba.njit([arguments], cache=True, nogil=True))


@_kernel(_INTS, _FLOATS, _OFFSETS, _INTS, _FLOATS, numba.int64)
def sum_rows(
    rows: Ints, weights: Floats, offsets: Offsets, columns: Ints, values: Floats, width: int
) -> Floats:
    total = np.zeros(width, np.float32)
    for number, row in enumerate(rows):
        weight = weights[number]
        for place in range(offsets[row], offsets[row + 1]):
            total[columns[place]] += weight * values[place]
    return total


@_kernel(_INTS, numba.int64, _OFFSETS, _INTS, _FLOATS)
def read_column(rows: Ints, column: int, offsets: Offsets, columns: Ints, values: Floats) -> Floats:
    found = np.zeros(len(rows), np.float32)
    for number, row in enumerate(rows):
        start, stop = offsets[row], offsets[row + 1]
        place = start + np.searchsorted(columns[start:stop], column)
        if place < stop and columns[place] == column:
            found[number] = values[place]
    return found


@_kernel(_FLOATS, _INTS, _INTS, _FLOATS)
def add_up(own: Floats, children: Ints, parents: Ints, parts: Floats) -> Floats:
    shares = own.copy()
    for link in range(len(children) - 1, -1, -1):
        shares[parents[link]] += parts[link] * shares[children[link]]
    return shares


@_kernel(_FLOATS, _INTS, _INTS)
def hand_down(values: Floats, children: Ints, parents: Ints) -> Floats:
    """Each subject's greatest value among itself and its ancestors."""
    greatest = values.copy()
    for link in range(len(children)):
        greatest[children[link]] = max(greatest[children[link]], greatest[parents[link]])
    return greatest


@_kernel(_FLOATS, _INTS, _INTS)
def cap_by_parents(values: Floats, children: Ints, parents: Ints) -> Floats:
    capped = values.copy()
    for link in range(len(children)):
        capped[children[link]] = min(capped[children[link]], capped[parents[link]])
    return capped


@_kernel(_FLOATS, _INTS, _INTS, _FLOATS)
def sum_down(values: Floats, children: Ints, parents: Ints, parts: Floats) -> Floats:
    """Each subject's value plus its ancestors'; several parents count as their mean."""
    sums = values.copy()
    for link in range(len(children)):
        sums[children[link]] += parts[link] * sums[parents[link]]
    return sums


@_kernel(_INTS, _FLOATS, _OFFSETS, _INTS, _FLOATS)
def dot_rows(rows: Ints, vector: Floats, offsets: Offsets, columns: Ints, values: Floats) -> Floats:
    products = np.zeros(len(rows), np.float32)
    for number, row in enumerate(rows):
        for place in range(offsets[row], offsets[row + 1]):
            products[number] += values[place] * vector[columns[place]]
    return products


@_kernel(_FLOATS, _INTS, numba.int64)
def sum_groups(values: Floats, groups: Ints, size: int) -> Floats:
    sums = np.zeros(size, np.float32)
    for place in range(len(values)):
        sums[groups[place]] += values[place]
    return sums


@_kernel(_FLOATS, numba.int64)
def greatest(values: Floats, limit: int) -> tuple[Ints, Floats]:
    """The places and the values of the greatest positive entries, in order; the first wins a tie."""
    if limit > 200:  # beyond this, sorting beats inserting
        order = np.argsort(-values, kind="mergesort")[: min(limit, (values > 0).sum())]
        return order.astype(np.int32), values[order]
    places, kept = np.empty(limit, np.int32), np.empty(limit, np.float32)
    size, least = 0, np.float32(0)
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
    return places[:size], kept[:size]


@_kernel(_FLOATS, numba.int64, numba.float64)
def strongest(values: Floats, limit: int, least: float) -> tuple[Ints, Floats]:
    """The greatest entries as parts of the positive ones' sum. Only the first may be less than `least`."""
    places, kept = greatest(values, limit)
    kept /= np.maximum(values, np.float32(0)).sum()
    size = min(len(kept), max(1, int((kept >= least).sum())))
    return places[:size], kept[:size]
