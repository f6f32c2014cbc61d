"""The Gibbs kernel for few topics: every topic's weight, 16 at a time, with no branch that depends on a draw.

One draw is a long chain of dependent instructions. So the kernel takes a batch of tokens from different
documents out of the counts, draws for them all, which the CPU overlaps, and puts them back. A batch of one is
exact.
"""

from typing import NamedTuple

import numpy as np

from pressmark.lda.draws import SUMS_SCRATCH, Array, advance, fraction, locate, mix
from pressmark.lda.grid import Axis, cell_keys, interleaved, sort_tokens
from pressmark.lda.lanes import (
    LANES,
    aligned_zeros,
    cumulative,
    item,
    kernel,
    last,
    load,
    padded,
    prefetch,
    put,
    spread,
    step,
    store,
    to_floats,
)
from pressmark.lda.tuning import Tuning

MAX_COUNT = 2**24
"""Counts are float32, which holds whole numbers up to here."""


class Counts(NamedTuple):
    documents: Array
    """Each token's document."""
    words: Array
    """Each token's term."""
    assignments: Array
    """Each token's topic."""
    document_topics: Array
    """n_dk, in rows of `width`."""
    word_topics: Array
    """n_kw, a row for each term."""
    width: int


class DenseSampler:
    def __init__(
        self,
        by_document: Axis,
        documents: Array,
        by_word: Axis,
        words: Array,
        assignments: Array,
        topics: int,
        tuning: Tuning,
    ) -> None:
        self._topics, self._parts, self._terms = topics, by_word.parts, len(by_word.sizes)
        self._batch = max(1, min(tuning.dense_batch, len(words) // tuning.dense_tokens_per_slot))
        order, starts = sort_tokens(by_word, words, by_document, documents)
        self._cells = starts[cell_keys(by_document)]
        self.order = interleaved(order, self._cells, np.full(self._parts**2, self._batch))
        self.assignments = assignments[self.order]
        width = padded(topics)
        self._counts = Counts(
            documents[self.order],
            words[self.order],
            self.assignments,
            aligned_zeros(len(by_document.sizes) * width, np.float32),
            aligned_zeros(self._terms * width, np.float32),
            width,
        )
        self._scratch = [
            (aligned_zeros(width, np.float32), aligned_zeros(width + SUMS_SCRATCH, np.float32))
            for _ in range(self._parts)
        ]
        _count_all(self._counts)

    def state(self) -> dict[str, Array]:
        """The arrays that sweeps change."""
        names = ("assignments", "document_topics", "word_topics")
        return {name: getattr(self._counts, name) for name in names}

    def sample(
        self,
        document_part: int,
        word_part: int,
        totals: Array,
        alpha: Array,
        beta: float,
        seed: int,
        sweep: int,
    ) -> None:
        cell = word_part * self._parts + document_part
        start, end = self._cells[cell : cell + 2]
        priors = (alpha, np.float32(beta), np.float32(beta * self._terms))
        scratch = self._scratch[document_part]
        stream = sweep * self._parts**2 + cell
        _sample(self._counts, start, end, self._batch, self._topics, totals, *priors, *scratch, seed, stream)

    def fill_histograms(self, topic_starts: Array, in_documents: Array, in_words: Array) -> None:
        _fill_histograms(self._counts, self._topics, topic_starts, in_documents, in_words)


@step
def _count(counts: Counts, token: int, change: np.float32) -> np.int64:
    topic = np.int64(item(counts.assignments, token))
    in_document = item(counts.documents, token) * counts.width + topic
    in_word = item(counts.words, token) * counts.width + topic
    put(counts.document_topics, in_document, item(counts.document_topics, in_document) + change)
    put(counts.word_topics, in_word, item(counts.word_topics, in_word) + change)
    return topic


@kernel
def _count_all(counts: Counts) -> None:
    for token in range(len(counts.words)):
        _count(counts, token, np.float32(1))


@kernel
def _sample(
    counts: Counts,
    start: int,
    end: int,
    batch: int,
    topics: int,
    totals: Array,
    alpha: Array,
    beta: np.float32,
    beta_sum: np.float32,
    inverses: Array,
    sums: Array,
    seed: int,
    stream: int,
) -> None:
    """Resamples one cell. The padding of `alpha` is zero, so that padding has no weight."""
    state = mix(mix(np.uint64(seed), 1), stream)
    width = counts.width
    for first in range(start, end, batch):
        stop = min(first + batch, end)
        for token in range(first, stop):
            topic = _count(counts, token, np.float32(-1))
            put(totals, topic, item(totals, topic) - 1)
        for block in range(0, width, LANES):
            store(inverses, block, spread(1) / (to_floats(load(totals, block)) + beta_sum))

        for token in range(first, stop):
            document, word = item(counts.documents, token) * width, item(counts.words, token) * width
            coming = min(token + batch, end - 1)
            next_document, next_word = (
                item(counts.documents, coming) * width,
                item(counts.words, coming) * width,
            )
            running, block = spread(0), 0
            while True:  # LLVM unrolls a loop that tests first, which costs more than it gains here
                prefetch(counts.document_topics, next_document + block)
                prefetch(counts.word_topics, next_word + block)
                in_document = load(counts.document_topics, document + block) + load(alpha, block)
                in_word = load(counts.word_topics, word + block) + beta
                running += in_document * in_word * load(inverses, block)
                store(sums, block, running)
                block += LANES
                if block >= width:
                    break
            lane_ends = cumulative(running)
            state = advance(state)
            topic = locate(sums, width, lane_ends, fraction(state) * last(lane_ends))
            put(counts.assignments, token, min(topic, topics - 1))

        for token in range(first, stop):
            topic = _count(counts, token, np.float32(1))
            put(totals, topic, item(totals, topic) + 1)


@kernel
def _fill_histograms(
    counts: Counts, topics: int, topic_starts: Array, in_documents: Array, in_words: Array
) -> None:
    for row in range(0, len(counts.document_topics), counts.width):
        for topic in range(topics):
            in_documents[topic_starts[topic] + np.int64(item(counts.document_topics, row + topic))] += 1
    for count in counts.word_topics:
        if count:
            in_words[np.int64(count)] += 1
