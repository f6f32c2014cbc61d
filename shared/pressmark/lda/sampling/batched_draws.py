"""Draws 16 tokens' topics from their weights at once, with one token in each SIMD lane.

A binary search among running sums is a long chain of dependent instructions, which a CPU cannot overlap. Here
16 tokens share that chain.
"""

from typing import Any, NamedTuple

import numpy as np

from pressmark.compiling import inlined
from pressmark.lda.sampling.random import Array
from pressmark.lda.sampling.simd import (
    LANES,
    accumulate_across,
    aligned_zeros,
    broadcast,
    count_up_to,
    gather,
    item,
    lane_numbers,
    load,
    select,
    store,
    where_up_to,
    zeros,
)


class Batch(NamedTuple):
    """A thread's working memory for 16 tokens. Each token has up to `width` weights, in whole vectors."""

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


@inlined
def row(batch: Batch, lane: int) -> int:
    """Where a token's sums start. One vector is left free in front, since a search can look back so far."""
    return LANES + lane * batch.width


@inlined
def total_weights(batch: Batch) -> Any:
    """Each token's total weight. Call it once, before `locate_each`."""
    accumulate_across(batch.ends)
    return load(batch.ends, LANES * (LANES - 1))


@inlined
def locate_each(batch: Batch, targets: Any, vectors: Any, most_vectors: int) -> Any:
    """For each token, the index of the weight in which its target falls.

    Weights are taken lane by lane: all those of lane 0, then those of lane 1, and so on. `vectors` says how
    many vectors each token's weights fill. Rounding can give the index of a zero weight, about once in ten
    million draws.
    """
    places, passed = zeros(), broadcast(0)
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


@inlined
def locate(batch: Batch, lane: int, width: int, lane_ends: Any, target: np.float32) -> int:
    """`locate_each` for one token, given the prefix sums of its lanes' totals."""
    across = min(count_up_to(lane_ends, target), LANES - 1)
    place, vectors, sums = across, width >> 4, row(batch, lane) - LANES
    if vectors > 1:
        store(batch.ends, 0, broadcast(0))  # so that the first lane starts at zero
        store(batch.ends, LANES, lane_ends)
        rest = target - item(batch.ends, LANES - 1 + across)
        while vectors > 1:
            half = vectors >> 1
            ahead = place + half * LANES
            place = select(item(batch.sums, sums + ahead) <= rest, ahead, place)
            vectors -= half
    return int(place)
