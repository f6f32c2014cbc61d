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
