"""Random draws for the kernels. A generator is one uint64, passed in and handed back.

We keep our own so that a stored model embeds a book the same way under every release of numpy.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import inlined, kernel

Array = NDArray[Any]
Integer = int | np.int64
"""Kernels cast to np.int64, so that numba compiles a helper once whatever an array's type."""


class Priors(NamedTuple):
    """The priors of a sweep, with the cell's own copy of n_k as `totals`. `alpha` is padded with zeros."""

    totals: Array
    alpha: Array
    beta: np.float32
    beta_sum: np.float32


@inlined
def split(state: np.uint64, value: Integer) -> np.uint64:
    """Derives an independent generator from a generator and a value, by SplitMix64's finaliser."""
    bits = np.uint64(state) + (np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def advance(state: np.uint64) -> np.uint64:
    """Knuth's 64-bit congruential step. Only the high bits are random enough to use."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@inlined
def fraction(state: np.uint64) -> np.float32:
    """Uniform in [0, 1)."""
    return np.float32(np.int32(state >> np.uint64(40))) * np.float32(2.0**-24)


@inlined
def below(state: np.uint64, bound: int) -> np.int64:
    """Uniform in range(bound)."""
    return np.int64(((state >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


@inlined
def _open_fraction(state: np.uint64) -> float:
    return (float(np.int64(state >> np.uint64(12))) + 0.5) * 2.0**-52


@inlined
def _gamma(state: np.uint64, shape: float) -> float:
    """Marsaglia and Tsang's method. A shape below 1 is drawn one higher, then scaled down."""
    scale = 1.0
    if shape < 1:
        state = split(state, 0)
        scale = _open_fraction(state) ** (1 / shape)
        shape += 1
    centre = shape - 1 / 3
    while True:
        state = split(state, 0)
        radius = math.sqrt(-2 * math.log(_open_fraction(split(state, 1))))
        normal = radius * math.cos(2 * math.pi * _open_fraction(split(state, 2)))
        root = 1 + normal / math.sqrt(9 * centre)
        cube = root * root * root
        if cube > 0:
            bound = normal * normal / 2 + centre * (1 - cube + math.log(cube))
            if math.log(_open_fraction(split(state, 3))) < bound:
                return scale * centre * cube


SMALLEST_GAMMA = 1e-15
"""Keeps products of draws clear of zero, and of the subnormal numbers that CPUs are slow with."""


@kernel
def draw_gammas(shapes: Array, seed: int, first: int) -> None:
    """Replaces each float32 shape by a Gamma draw, which depends on the seed and on `first` + its index."""
    stream = split(np.uint64(seed), 0)
    for index in range(len(shapes)):
        shapes[index] = max(_gamma(split(stream, first + index), np.float64(shapes[index])), SMALLEST_GAMMA)


def stratified_gammas(shapes: Array, rows: int, seed: int) -> Array:
    """Rows of Gamma(shapes) draws, by stratified sampling.

    With a small shape only a few draws in hundreds are large, and their number decides how often fold-in
    tries that topic. Gamma(a) is Gamma(a + 1) U^(1/a), so each column takes evenly spaced U, in a random
    order.
    """
    draws = np.tile(shapes.astype(np.float32) + 1, (2, rows, 1))
    draw_gammas(draws.reshape(-1), seed, 0)
    fractions = (np.argsort(draws[1], axis=0, kind="stable") + 0.5) / rows
    return np.asarray(np.maximum(draws[0] * fractions ** (1 / shapes), SMALLEST_GAMMA))


@kernel
def draw_topics(assignments: Array, topics: int, seed: int) -> None:
    """Gives every token a topic at random."""
    state = split(np.uint64(seed), 0)
    for token in range(len(assignments)):
        state = advance(state)
        assignments[token] = below(state, topics)
