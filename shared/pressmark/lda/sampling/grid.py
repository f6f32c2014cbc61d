"""Cuts a corpus into a P x P grid of cells, by document and by term.

Cells on one diagonal share no document and no term, so threads can sample them together. P follows from the
corpus alone, which is why the number of threads cannot change the model.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pressmark.compiling import kernel
from pressmark.lda.sampling.random import Array
from pressmark.lda.tuning import Tuning


def grid_parts(tokens: int, tuning: Tuning) -> int:
    """P, the grid's side: a power of two, so that 2, 4 or 8 threads share a diagonal evenly."""
    return 1 << sum(tokens >= least for least in tuning.grid_tokens)


@dataclass(frozen=True)
class Axis:
    """Documents or terms, renumbered so that each part is a range with a like mix of long and short ones."""

    places: Array
    """The new number of each."""
    sizes: Array
    """Tokens, by new number."""
    bounds: Array
    """Part p is the new numbers from bounds[p] up to bounds[p + 1]."""

    @classmethod
    def partition(cls, sizes: Array, parts: int) -> Self:
        """Deals the items to the parts from the largest down, back and forth, to balance their tokens."""
        largest_first = np.argsort(-sizes, kind="stable")
        turn = np.arange(len(sizes)) % (2 * parts)
        part = np.minimum(turn, 2 * parts - 1 - turn)
        order = largest_first[np.argsort(part, kind="stable")]
        places = np.empty(len(sizes), np.uint32)
        places[order] = np.arange(len(sizes))
        return cls(places, sizes[order], starts_of(np.bincount(part, minlength=parts)))

    @property
    def parts(self) -> int:
        return len(self.bounds) - 1


def starts_of(sizes: Array) -> Array:
    """Where each of several ranges starts when they lie end to end, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))


def ranges(firsts: Array, sizes: Array) -> Array:
    """The numbers of several ranges, end to end."""
    starts = starts_of(sizes)
    return np.asarray(np.repeat(firsts - starts[:-1], sizes) + np.arange(starts[-1]))


def sort_tokens(outer: Axis, outer_places: Array, inner: Axis, inner_places: Array) -> tuple[Array, Array]:
    """Orders tokens by their part of one axis, then by their place on the other.

    Returns the order, and where each (outer part, inner place) starts in it.
    """
    part_keys = np.repeat(np.arange(outer.parts, dtype=np.uint32) * len(inner.sizes), np.diff(outer.bounds))
    keys = part_keys[outer_places]
    keys += inner_places
    return group(keys, outer.parts * len(inner.sizes))


def group(keys: Array, key_count: int) -> tuple[Array, Array]:
    """A stable order of uint32 keys, and where each key starts in it."""
    order, starts = np.empty(len(keys), np.uint32), np.zeros(key_count + 2, np.int64)
    _counting_sort(keys, starts, order)
    return order, starts[:-1]


def cell_keys(inner: Axis) -> Array:
    """The first key of `sort_tokens` in each cell (outer part * P + inner part), and the end of the last."""
    size = len(inner.sizes)
    firsts = np.arange(inner.parts)[:, None] * size + inner.bounds[:-1]
    return np.append(firsts.ravel(), inner.parts * size)


def interleaved(order: Array, starts: Array, batches: Array) -> Array:
    """Cuts each range of the order into `batches` streams and takes a token from each in turn.

    Tokens of one document are neighbours at first; after this they are in different batches.
    """
    result = np.empty_like(order)
    _interleave(order, starts, batches, result)
    return result


@kernel
def _counting_sort(keys: Array, starts: Array, order: Array) -> None:
    for token in range(len(keys)):
        starts[keys[token] + 2] += 1
    for key in range(2, len(starts)):
        starts[key] += starts[key - 1]
    for token in range(len(keys)):
        order[starts[keys[token] + 1]] = token
        starts[keys[token] + 1] += 1


@kernel
def _interleave(order: Array, starts: Array, batches: Array, result: Array) -> None:
    for run in range(len(batches)):
        source, end, streams = starts[run], starts[run + 1], batches[run]
        for stream in range(streams):
            for target in range(starts[run] + stream, end, streams):
                result[target] = order[source]
                source += 1
