"""One linear support vector machine for each labelled subject, in time and memory linear in the books.

A subject is trained against the books that could be mistaken for its own, not against all. A margin is 0
for a book that has nothing in common with the subject's, and training pushes the subject's own towards 2.
"""

from collections.abc import Callable, Iterator

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.kernels import Floats, Ints, Offsets
from pressmark.subjects.arrays.rows import NO_ENTRIES, Rows, each_row, stack
from pressmark.subjects.parameters import Weights

_EPOCHS = 4
_NEAR_BOOKS_PER_BOOK = 50
_CENTROID_FEATURES = 120
_LEAST_WEIGHT = 0.01
_WEIGHTS_PER_SUBJECT, _WEIGHTS_PER_BOOK = 150, 100


def train_margins(
    features: sparse.csr_array,
    vectors: Floats,
    labels: sparse.csr_array,
    settings: Weights,
    tick: Callable[[float], None],
) -> tuple[Rows, Floats]:
    """[book, feature], [book, dimension], [subject, book] give [feature, subject], [dimension, subject].

    A label of 1 makes a book an example of the subject, and one of -1 leaves it out of the subject's
    training.
    """
    width = features.shape[1]
    subjects = labels.shape[0]
    norms = (features.power(2).sum(axis=1) + np.einsum("ij,ij->i", vectors, vectors)).astype(np.float32)
    by_book, by_feature = Rows.of(features), Rows.of(features.T)
    rows = (by_book.offsets, by_book.columns, by_book.values)
    dense = np.zeros((subjects, vectors.shape[1]), np.float32)
    scratch = np.zeros(width, np.float32)
    random = np.random.default_rng(0)

    def solved() -> Iterator[tuple[Ints, Floats]]:
        for subject, (marked, signs) in enumerate(each_row(labels)):
            tick(subject / subjects)
            if not len(own := marked[signs > 0]):
                yield NO_ENTRIES
                continue
            examples = np.concatenate(
                [own, _negatives(own, marked, by_book, by_feature, vectors, settings, random)]
            )
            found, weights = _solve(
                examples, len(own), *rows, vectors, norms, settings["cost"], scratch, dense[subject]
            )
            most = _WEIGHTS_PER_SUBJECT + _WEIGHTS_PER_BOOK * len(own)
            kept = np.argpartition(-np.abs(weights), most)[:most] if len(found) > most else slice(None)
            yield found[kept], weights[kept]

    return Rows.of(stack(solved(), width).T), np.ascontiguousarray(dense.T)


def _negatives(
    own: Ints,
    marked: Ints,
    by_book: Rows,
    by_feature: Rows,
    vectors: Floats,
    settings: Weights,
    random: np.random.Generator,
) -> Ints:
    """The books nearest to the centroid of the subject's own, and some drawn from all."""
    books = len(vectors)
    near = int(settings["near"]) + _NEAR_BOOKS_PER_BOOK * len(own)
    chosen = np.ones(books, bool)
    if near + len(own) < books:
        centroid = kernels.greatest(by_book.sum(own, np.ones(len(own), np.float32)), _CENTROID_FEATURES)
        likeness = by_feature.sum(*centroid) / len(own)
        if settings["vectors"]:
            likeness += vectors @ vectors[own].mean(axis=0)
        likeness[marked] = -np.inf
        chosen = likeness > np.partition(likeness, -near)[-near]
        chosen[random.integers(books, size=int(near * settings["drawn"]))] = True
    chosen[marked] = False
    return np.flatnonzero(chosen).astype(np.int32)


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _solve(
    examples: Ints,
    positives: int,
    offsets: Offsets,
    columns: Ints,
    values: Floats,
    vectors: Floats,
    norms: Floats,
    cost: float,
    weights: Floats,
    dense: Floats,
) -> tuple[Ints, Floats]:
    """Dual coordinate descent on the squared hinge loss. `weights` is zero before and after."""
    duals = np.zeros(len(examples), np.float32)
    ridge = np.float32(0.5 / cost)
    order, state = np.arange(len(examples)), 1
    for _ in range(_EPOCHS):
        for last in range(len(order) - 1, 0, -1):
            state = state * 48271 % 2147483647
            other = state % (last + 1)
            order[last], order[other] = order[other], order[last]
        for example in order:
            book = examples[example]
            places, amounts = (
                columns[offsets[book] : offsets[book + 1]],
                values[offsets[book] : offsets[book + 1]],
            )
            vector = vectors[book]
            margin = np.float32(0)
            for place in range(len(places)):
                margin += weights[np.uint32(places[place])] * amounts[place]
            for place in range(len(dense)):
                margin += dense[place] * vector[place]
            sign = np.float32(1 if example < positives else -1)
            slope = sign * (margin - np.float32(1)) - np.float32(1) + ridge * duals[example]
            change = max(-duals[example], -slope / (norms[book] + ridge))
            if abs(change) > 1e-3:
                duals[example] += change
                _add(weights, places, amounts, dense, vector, sign * change)
    return _collect(examples, offsets, columns, weights)


@numba.njit(cache=True, nogil=True)
def _add(
    weights: Floats, places: Ints, amounts: Floats, dense: Floats, vector: Floats, step: np.float32
) -> None:
    for place in range(len(places)):
        weights[np.uint32(places[place])] += step * amounts[place]
    for place in range(len(dense)):
        dense[place] += step * vector[place]


@numba.njit(cache=True, nogil=True)
def _collect(
    examples: Ints, offsets: Offsets, columns: Ints, weights: Floats
) -> tuple[Ints, NDArray[np.float32]]:
    """The weights that matter. It clears them all, by visiting only those that the examples can have set."""
    most = min(len(weights), (offsets[examples + 1] - offsets[examples]).sum())
    found, kept, size = np.empty(most, np.int32), np.empty(most, np.float32), 0
    for book in examples:
        for column in columns[offsets[book] : offsets[book + 1]]:
            if abs(weights[column]) >= _LEAST_WEIGHT:
                found[size], kept[size] = column, weights[column]
                size += 1
            weights[column] = 0
    return found[:size], kept[:size]
