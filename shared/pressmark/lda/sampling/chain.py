"""The Markov chain over a corpus's topic assignments: a kernel, run over the diagonals of the grid."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from pressmark.lda.sampling.counts import occurrences
from pressmark.lda.sampling.dense import DenseSampler, count_type
from pressmark.lda.sampling.grid import Axis, grid_parts, starts_of
from pressmark.lda.sampling.priors import Histogram, Statistics, histogram
from pressmark.lda.sampling.random import Array, Priors
from pressmark.lda.sampling.scheduler import Scheduler
from pressmark.lda.sampling.simd import aligned_zeros, padded
from pressmark.lda.sampling.sparse import SparseSampler
from pressmark.lda.tuning import Tuning


class Chain:
    """The topic of every token, with the counts that follow from them, and the sampler that moves them."""

    def __init__(
        self, offsets: Array, words: Array, terms: int, assignments: Array, topics: int, tuning: Tuning
    ) -> None:
        lengths, frequencies = np.diff(offsets), occurrences(words, terms)
        self.parts = grid_parts(len(words), tuning)
        by_document, by_word = Axis.partition(lengths, self.parts), Axis.partition(frequencies, self.parts)
        self._terms, self._lengths, self._commonest = terms, histogram(lengths), int(frequencies.max())
        table_bytes = terms * topics * np.dtype(count_type(by_word)).itemsize
        dense = topics <= tuning.dense_max_topics and table_bytes <= tuning.dense_bytes_per_token * len(words)
        self.sampler = (DenseSampler if dense else SparseSampler)(
            by_document,
            np.repeat(by_document.places, lengths),
            by_word,
            by_word.places[words],
            assignments,
            topics,
            tuning,
        )
        self._totals = occurrences(assignments, topics)
        self._cell_totals = aligned_zeros(self.parts * padded(topics), np.int32).reshape(self.parts, -1)
        self._changes = np.zeros((self.parts + 1, self.parts, topics), np.int64)
        """[d, p] is what this sweep has added to n_k in part p of the documents, before diagonal d."""
        self._lookahead = int(self.parts >= tuning.lookahead_parts)
        self._alpha = aligned_zeros(padded(topics), np.float32)

    def sweep(self, alpha: Array, beta: float, seed: int, number: int, scheduler: Scheduler) -> None:
        """Resamples every token. Each cell has its own random stream and its own copy of n_k."""
        self._alpha[: len(alpha)] = alpha
        scheduler.sweep(partial(self._sample, beta, seed, number), self.parts, self._lookahead)
        self._totals += self._changes[-1].sum(axis=0)

    def _sample(self, beta: float, seed: int, number: int, shift: int, part: int) -> None:
        """Resamples one cell. Its n_k includes only diagonals that must have ended, so timing cannot show."""
        totals, topics = self._cell_totals[part], len(self._totals)
        totals[:topics] = before = self._totals + self._changes[max(0, shift - self._lookahead)].sum(axis=0)
        priors = Priors(totals, self._alpha, np.float32(beta), np.float32(beta * self._terms))
        self.sampler.sample(part, (part + shift) % self.parts, priors, seed, number)
        self._changes[shift + 1, part] = self._changes[shift, part] + totals[:topics] - before

    def statistics(self) -> Statistics:
        """The histograms of the counts, from which the likelihood and the priors are computed."""
        # No document holds more of a topic than its own length or the topic's, which bounds the histograms.
        starts = starts_of(np.minimum(self._totals, self._lengths.values[-1]) + 1)
        in_documents, in_words = np.zeros(starts[-1] + 1, np.int32), np.zeros(self._commonest + 1, np.int32)
        self.sampler.fill_histograms(starts, in_documents, in_words)
        in_documents[starts] = 0  # counts of zero, the unused slots' among them
        places, word_counts = np.flatnonzero(in_documents), np.flatnonzero(in_words)
        topics = np.searchsorted(starts, places, side="right") - 1
        return Statistics(
            Histogram(places - starts[topics], in_documents[places]),
            topics,
            self._lengths,
            Histogram(word_counts, in_words[word_counts]),
            histogram(self._totals),
            self._terms,
        )

    def sample(self) -> Array:
        """Each token's topic now, in the order of the bags."""
        return self.in_corpus_order(self.sampler.assignments)

    def in_corpus_order(self, assignments: Array) -> Array:
        """Reorders a copy of `sampler.assignments` into the order of the bags."""
        result = np.empty_like(assignments)
        result[self.sampler.order] = assignments
        return result

    def state(self) -> dict[str, Array]:
        return {**self.sampler.state(), "totals": self._totals}

    def restore(self, saved: Mapping[str, Array]) -> None:
        for name, array in self.state().items():
            array[:] = saved[name]
