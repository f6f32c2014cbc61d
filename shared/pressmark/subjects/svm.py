"""One linear support vector machine for each labelled subject, in time and memory linear in the books.

A subject is trained against the books that could be mistaken for its own, not against all. A margin is 0 for a
book that has nothing in common with the subject's, and training pushes the subject's own towards 2.
"""

from collections.abc import Callable, Iterator

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.subjects import kernels
from pressmark.subjects.kernels import Floats, Ints, Offsets
from pressmark.subjects.rows import Rows, each_row, stack, unit

_COST = 0.5
_EPOCHS = 6
_RIVALS = 48
"""Each book is a negative example for this many subjects that resemble it."""
_RANDOM_BOOKS = 100
_CENTROID_FEATURES = 120
_LEAST_WEIGHT = 0.01
_WEIGHTS_PER_SUBJECT, _WEIGHTS_PER_BOOK = 150, 100


def train_margins(
    features: sparse.csr_array, vectors: Floats, labels: sparse.csr_array, tick: Callable[[float], None]
) -> tuple[Rows, Floats]:
    """From [book, feature], [book, dimension] and [subject, book]: [feature, subject] and [subject, dimension]."""
    books, width = features.shape
    subjects = labels.shape[0]
    offsets, columns = features.indptr.astype(np.int64), features.indices.astype(np.int32, copy=False)
    norms = (features.power(2).sum(axis=1) + np.einsum("ij,ij->i", vectors, vectors)).astype(np.float32)
    rivals = _rivals(features, labels, tick)
    dense = np.zeros((subjects, vectors.shape[1]), np.float32)
    scratch = np.zeros(width, np.float32)
    random = np.random.default_rng(0)

    def solved() -> Iterator[tuple[Ints, Floats]]:
        for subject, ((own, _), (near, _)) in enumerate(zip(each_row(labels), each_row(rivals), strict=True)):
            tick(0.2 + 0.8 * subject / subjects)
            drawn = random.integers(books, size=_RANDOM_BOOKS if len(own) else 0, dtype=np.int32)
            others = np.setdiff1d(np.concatenate([near, drawn]), own)
            examples = np.concatenate([own, others])
            found, weights = _solve(
                examples, len(own), offsets, columns, features.data, vectors, norms, scratch, dense[subject]
            )
            most = _WEIGHTS_PER_SUBJECT + _WEIGHTS_PER_BOOK * len(own)
            kept = np.argpartition(-np.abs(weights), most)[:most] if len(found) > most else slice(None)
            yield found[kept], weights[kept]

    return Rows.of(stack(solved(), width).T), dense


def _rivals(
    features: sparse.csr_array, labels: sparse.csr_array, tick: Callable[[float], None]
) -> sparse.csr_array:
    """[subject, book]: each book under the subjects whose centroids are nearest to it."""

    def centroids() -> Iterator[tuple[Ints, Floats]]:
        for start in range(0, labels.shape[0], 256):
            tick(0.0)
            for columns, values in each_row(labels[start : start + 256] @ features):
                places, kept = kernels.greatest(values, _CENTROID_FEATURES)
                yield columns[places], unit(kept)

    table = Rows.of(stack(centroids(), features.shape[1]).T)

    def nearest() -> Iterator[tuple[Ints, Floats]]:
        for book, row in enumerate(each_row(features)):
            tick(0.2 * book / features.shape[0])
            yield kernels.greatest(table.sum(*row), _RIVALS)

    return stack(nearest(), labels.shape[0]).T.tocsr()


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _solve(
    examples: Ints,
    positives: int,
    offsets: Offsets,
    columns: Ints,
    values: Floats,
    vectors: Floats,
    norms: Floats,
    weights: Floats,
    dense: Floats,
) -> tuple[Ints, Floats]:
    """Dual coordinate descent on the squared hinge loss (Hsieh et al. 2008). `weights` is zero before and after."""
    duals = np.zeros(len(examples), np.float32)
    ridge = np.float32(0.5 / _COST)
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
