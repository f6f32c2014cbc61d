"""Measures of a model's quality: coherence, exclusivity and held-out perplexity."""

from collections.abc import Sequence

import numpy as np

from pressmark.lda.fold_in import fold_in
from pressmark.lda.model import TopicModel
from pressmark.lda.sampling.random import Array

TOP_TERMS = 10
"""Coherence and exclusivity are those of a topic's most probable terms."""
_BOOKS = 8_192


def coherences(top: Array, offsets: Array, words: Array, terms: int) -> Array:
    """For each row of term ids, the mean normalised pointwise mutual information (NPMI) of its pairs.

    It runs from -1, for terms that share no book, through 0, for independent ones, to 1, for inseparable
    ones.
    """
    if top.shape[1] < 2:
        return np.zeros(len(top))
    together = _books_in_common(top, offsets, words, terms) / np.count_nonzero(np.diff(offsets))
    first, second = np.triu_indices(top.shape[1], 1)
    joint, apart = together[:, first, second], together[:, first, first] * together[:, second, second]
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(joint / apart) / -np.log(joint)
    return np.asarray(np.select([joint == 0, joint == 1], [-1, 1], npmi).mean(axis=1))


def exclusivities(model: TopicModel, top: Array) -> Array:
    """For each topic, the mean over its row of term ids of phi_kw over the sum of phi_jw."""
    own = model.word_topics[top, np.arange(model.topics)[:, None]]
    return np.asarray((own / model.term_masses[top]).mean(axis=1))


def halves(books: Sequence[Array]) -> tuple[list[Array], list[Array]]:
    """Each text's first and second half. Alternate tokens would not do: a biword gives its words away."""
    return [book[: (len(book) + 1) // 2] for book in books], [book[(len(book) + 1) // 2 :] for book in books]


def completion_perplexity(model: TopicModel, books: Sequence[Array], *, threads: int | None = None) -> float:
    """The perplexity of the second half of each book, with theta folded in from the first."""
    seen, unseen = halves(books)
    return perplexity(model.word_topics, fold_in(model, seen, threads=threads), unseen)


def perplexity(word_topics: Array, theta: Array, books: Sequence[Array]) -> float:
    total = 0.0
    for book, shares in zip(books, theta, strict=True):
        words, repeats = np.unique(book, return_counts=True)
        total += repeats @ np.log(np.einsum("wk,k->w", word_topics[words], shares), dtype=np.float64)
    return float(np.exp(-total / sum(map(len, books))))


def _books_in_common(top: Array, offsets: Array, words: Array, terms: int) -> Array:
    """For each row of n terms, how many books hold each pair of them, as [rows, n, n].

    A term's books are a bit set, for a few thousand books at a time.
    """
    wanted, places = np.unique(top, return_inverse=True)
    places = places.reshape(top.shape)
    rows = np.full(terms, len(wanted), np.int32)  # all other terms share one more row
    rows[wanted] = np.arange(len(wanted))
    counts = np.zeros((*top.shape, top.shape[1]), np.int64)
    for start in range(0, len(offsets) - 1, _BOOKS):
        bounds = offsets[start : start + _BOOKS + 1]
        holds = np.zeros((len(wanted) + 1, _BOOKS), bool)
        holds[rows[words[bounds[0] : bounds[-1]]], np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))] = (
            True
        )
        bits = np.packbits(holds, axis=1).view(np.uint64)[places]
        for place in range(top.shape[1]):
            counts[:, place] += np.bitwise_count(bits & bits[:, place, None]).sum(axis=2, dtype=np.int64)
    return counts
