"""Random draws for the kernels. A generator is one uint64, passed in and handed back.

We keep our own so that a stored model embeds a book the same way under every release of numpy.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pressmark.lda.lanes import LANES, count_up_to, either, item, kernel, step, store

Array = NDArray[Any]


@step
def mix(state: np.uint64, value: int) -> np.uint64:
    """A new, unrelated generator for each value (SplitMix64's finaliser)."""
    bits = np.uint64(state) + (np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@step
def advance(state: np.uint64) -> np.uint64:
    """Knuth's 64-bit congruential step. Only the high bits are random enough to use."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@step
def fraction(state: np.uint64) -> np.float32:
    """Uniform in [0, 1)."""
    return np.float32(np.int32(state >> np.uint64(40))) * np.float32(2.0**-24)


@step
def below(state: np.uint64, bound: int) -> np.int64:
    """Uniform in range(bound)."""
    return np.int64(((state >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


@step
def locate(sums: Array, width: int, lane_ends: Any, target: np.float32) -> int:
    """Which of `width` weights the point `target` falls in, laying them end to end one lane after another.

    sums[i] is the sum of the weights i, i - 16, i - 32 and so on; the 17 places after those are scratch, the
    first of them zero. `lane_ends` is the cumulative sum of the lanes' totals. Rounding can, about once in
    ten million draws, give the place of a zero weight.
    """
    lane = min(count_up_to(lane_ends, target), LANES - 1)
    store(sums, len(sums) - LANES, lane_ends)
    rest = target - item(sums, len(sums) - LANES - 1 + lane)
    place, blocks = lane, width >> 4
    while blocks > 1:
        half = blocks >> 1
        ahead = place + half * LANES
        place = either(item(sums, ahead - LANES) <= rest, ahead, place)
        blocks -= half
    return int(place)


SUMS_SCRATCH = 2 * LANES
"""What `locate` needs after the sums, in whole vectors."""


@step
def _open_fraction(state: np.uint64) -> float:
    return (float(np.int64(state >> np.uint64(12))) + 0.5) * 2.0**-52


@step
def _gamma(state: np.uint64, shape: float) -> float:
    """Marsaglia and Tsang's method. A shape below 1 is drawn one higher, then scaled down."""
    scale = 1.0
    if shape < 1:
        state = mix(state, 0)
        scale = _open_fraction(state) ** (1 / shape)
        shape += 1
    centre = shape - 1 / 3
    while True:
        state = mix(state, 0)
        radius = math.sqrt(-2 * math.log(_open_fraction(mix(state, 1))))
        normal = radius * math.cos(2 * math.pi * _open_fraction(mix(state, 2)))
        root = 1 + normal / math.sqrt(9 * centre)
        cube = root * root * root
        if cube > 0:
            bound = normal * normal / 2 + centre * (1 - cube + math.log(cube))
            if math.log(_open_fraction(mix(state, 3))) < bound:
                return scale * centre * cube


SMALLEST_GAMMA = 1e-15
"""Keeps products of draws clear of zero, and of the subnormal numbers that CPUs are slow with."""


@kernel
def draw_gammas(shapes: Array, seed: int, first: int) -> None:
    """Replaces each float32 shape by a Gamma draw, which depends on the seed and on `first` + its index."""
    stream = mix(np.uint64(seed), 0)
    for index in range(len(shapes)):
        shapes[index] = max(_gamma(mix(stream, first + index), np.float64(shapes[index])), SMALLEST_GAMMA)


@kernel
def draw_topics(assignments: Array, topics: int, seed: int) -> None:
    """Gives every token a topic at random."""
    state = mix(np.uint64(seed), 0)
    for token in range(len(assignments)):
        state = advance(state)
        assignments[token] = below(state, topics)
