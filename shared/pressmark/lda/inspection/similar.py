"""Finds the training books whose topics are most like a given mixture, by Jensen-Shannon distance.

Hellinger's distance never differs from it by more than a fifth, needs no logarithm, and can be taken straight
from the sparse counts. So it picks a shortlist, which is then measured exactly.
"""

from dataclasses import dataclass

import numpy as np

from pressmark.compiling import kernel
from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.reading import top_k
from pressmark.lda.sampling.counts import read_only
from pressmark.lda.sampling.random import Array
from pressmark.lda.sampling.simd import item

_SHORTLIST = 300
_SHORTLIST_PER_RESULT = 5


@dataclass(frozen=True)
class SimilarBook:
    id: str
    distance: float
    """The root of the Jensen-Shannon divergence in bits: 0 for the same mixture, 1 for no topic in common."""


def similar_books(
    documents: TrainedDocuments, theta: Array, *, limit: int = 10, without: str | None = None
) -> list[SimilarBook]:
    """The books nearest to theta, nearest first. It leaves out those with no tokens, and `without`."""
    if theta.shape != documents.alpha.shape:
        raise ValueError("theta must have one number for each topic.")
    roots, alpha = np.sqrt(theta, dtype=np.float32), documents.alpha.astype(np.float32)
    overlaps = np.empty(len(documents.ids), np.float32)
    counts = map(read_only, (documents.count_starts, documents.count_topics, documents.counts))
    _overlaps(*counts, documents.masses, alpha, roots, roots * np.sqrt(alpha), overlaps)
    if without is not None and without in documents.rows:
        overlaps[documents.rows[without]] = 0
    rows = top_k(overlaps, _SHORTLIST + _SHORTLIST_PER_RESULT * limit)
    rows = np.sort(rows[overlaps[rows] > 0])
    distances = _distances(documents.mean_theta(rows), theta)
    return [
        SimilarBook(documents.ids[rows[place]], float(distances[place])) for place in top_k(-distances, limit)
    ]


def similar_to(documents: TrainedDocuments, book: str, *, limit: int = 10) -> list[SimilarBook]:
    """The books nearest to a training book; none if it has no tokens. Raises KeyError for another id."""
    row = documents.rows[book]
    if not documents.lengths[row]:
        return []
    return similar_books(documents, documents.mean_theta(np.array([row]))[0], limit=limit, without=book)


def _distances(others: Array, theta: Array) -> Array:
    def entropy(shares: Array) -> Array:
        return np.asarray(-np.einsum("...k,...k->...", shares, np.log2(shares + 1e-300)))

    others, theta = others.astype(np.float64), theta.astype(np.float64)
    divergences = entropy((others + theta) / 2) - (entropy(others) + entropy(theta)) / 2
    return np.asarray(np.sqrt(np.clip(divergences, 0, 1)))


@kernel
def _overlaps(
    starts: Array,
    topics: Array,
    counts: Array,
    masses: Array,
    alpha: Array,
    roots: Array,
    unused: Array,
    overlaps: Array,
) -> None:
    """Each book's Bhattacharyya coefficient with theta: the sum over k of sqrt(theta_k theta_dk).

    `unused` holds the sum's terms for n_dk = 0, before scaling.
    """
    base = np.float32(0)
    for each in unused:
        base += each
    for row in range(len(overlaps)):
        total = base
        for entry in range(starts[row], starts[row + 1]):
            topic = np.int64(item(topics, entry))
            total += item(roots, topic) * np.sqrt(item(counts, entry) + item(alpha, topic)) - item(
                unused, topic
            )
        overlaps[row] = total / np.sqrt(np.float32(masses[row])) if starts[row] < starts[row + 1] else 0
