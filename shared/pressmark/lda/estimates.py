"""phi from topic assignments."""

from typing import NamedTuple

import numpy as np

from pressmark.lda.sampling.counts import topic_lists
from pressmark.lda.sampling.grid import group
from pressmark.lda.sampling.random import Array, draw_gammas


class WordCounts(NamedTuple):
    """The n_kw that are above zero, in order of term."""

    words: Array
    topics: Array
    counts: Array


def count_words(words: Array, samples: Array, terms: int, topics: int) -> WordCounts:
    order, token_starts = group(words.astype(np.uint32), terms)
    starts, found, counts = topic_lists(token_starts, samples[:, order], topics)
    return WordCounts(np.repeat(np.arange(terms), np.diff(starts)), found, counts)


def estimate_phi(counts: WordCounts, terms: int, topics: int, beta: float, draw_seed: int | None) -> Array:
    """float32[V, K]: the mean of Dir(n_k. + beta) for each topic or, given a seed, a draw from it."""
    phi = np.full((terms, topics), beta, np.float32)
    phi[counts.words, counts.topics] += counts.counts
    if draw_seed is None:
        sums = np.bincount(counts.topics, counts.counts, topics) + terms * beta
    else:
        draw_gammas(phi.reshape(-1), draw_seed, 0)
        sums = phi.sum(axis=0, dtype=np.float64)
    phi /= sums.astype(np.float32)
    return phi
