"""Finishes 16 draws at once, one in each lane.

Finding where one random point falls among running sums is a long chain of dependent instructions, which a CPU
cannot hide. Here 16 tokens share that chain.
"""

from typing import Any, NamedTuple

import numpy as np

from pressmark.lda.sampling.random import Array
from pressmark.lda.sampling.simd import (
    LANES,
    accumulate_across,
    aligned_zeros,
    count_up_to,
    either,
    gather,
    item,
    lane_numbers,
    load,
    spread,
    step,
    store,
    where_up_to,
    zeros,
)


class Batch(NamedTuple):
    """A thread's scratch, with a lane for each token. Its weights fill whole vectors, `width` at most."""

    sums: Array
    """From `row(batch, lane)` on, each weight plus those that lie 16, 32 and so on before it."""
    ends: Array
    """A vector for each lane: the last of its sums."""
    fractions: Array
    """Each token's random number."""
    places: Array
    """For the caller to keep the answers in."""
    width: int


def new_batch(width: int) -> Batch:
    memory = aligned_zeros(LANES * (width + LANES + 3), np.float32)
    fractions, places, ends, sums = (
        memory[:LANES],
        memory[LANES : 2 * LANES],
        memory[2 * LANES :],
        memory[LANES * (LANES + 2) :],
    )
    return Batch(sums, ends[: LANES * LANES], fractions, places.view(np.int32), width)


@step
def row(batch: Batch, lane: int) -> int:
    """The first vector is spare, because a search that has ended still looks one vector back."""
    return LANES + lane * batch.width


@step
def add_up(batch: Batch) -> Any:
    """Each token's total weight. Call it once, before `locate_each`."""
    accumulate_across(batch.ends)
    return load(batch.ends, LANES * (LANES - 1))


@step
def locate_each(batch: Batch, targets: Any, vectors: Any, most_vectors: int) -> Any:
    """Which of its weights each token's target falls in, laying them end to end one lane after another.

    `vectors` says how many each token's weights fill. Rounding can, about once in ten million draws, give the
    place of a zero weight.
    """
    places, passed = zeros(), spread(0)
    for lane in range(LANES - 1):
        ends = load(batch.ends, lane * LANES)
        places = where_up_to(ends, targets, lane + 1, places)
        passed = where_up_to(ends, targets, ends, passed)
    rests, rows = targets - passed, lane_numbers() * batch.width
    while most_vectors > 1:
        halves = vectors >> 1
        ahead = places + halves * LANES
        places = where_up_to(gather(batch.sums, rows + ahead), rests, ahead, places)
        vectors = vectors - halves
        most_vectors -= most_vectors >> 1
    return places


@step
def locate(batch: Batch, lane: int, width: int, lane_ends: Any, target: np.float32) -> int:
    """The same for one token, given the cumulative sum of its lanes' totals."""
    across = min(count_up_to(lane_ends, target), LANES - 1)
    place, vectors, sums = across, width >> 4, row(batch, lane) - LANES
    if vectors > 1:
        store(batch.ends, 0, spread(0))  # so that the first lane starts at zero
        store(batch.ends, LANES, lane_ends)
        rest = target - item(batch.ends, LANES - 1 + across)
        while vectors > 1:
            half = vectors >> 1
            ahead = place + half * LANES
            place = either(item(batch.sums, sums + ahead) <= rest, ahead, place)
            vectors -= half
    return int(place)
