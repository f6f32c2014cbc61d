"""The Gibbs kernel for few topics: every topic's weight, 16 at a time, with no branch that depends on a draw.

It takes a batch of tokens from different documents out of the counts, draws for them all, and puts them back.
A batch of one is exact.

Reading two rows of counts for each token is most of the work, so counts have 16 bits where that is enough.
"""

from typing import Any, NamedTuple

import numpy as np

from pressmark.compiling import inlined, kernel
from pressmark.lda.sampling.batched_draws import Batch, locate_each, new_batch, row, total_weights
from pressmark.lda.sampling.grid import Axis, cell_keys, interleaved, sort_tokens
from pressmark.lda.sampling.random import Array, Integer, Priors, advance, fraction, split
from pressmark.lda.sampling.simd import (
    LANES,
    aligned_zeros,
    broadcast,
    item,
    load,
    load_counts,
    lowest_bit,
    padded,
    prefetch_for_write,
    put,
    store,
    to_floats,
    unequal_bits,
    zeros,
)
from pressmark.lda.tuning import Tuning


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


def count_type(axis: Axis) -> type[np.unsignedinteger]:
    """The narrowest type that holds every count of the axis."""
    return np.uint16 if axis.sizes.max() < 2**16 else np.uint32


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
        self._topics, self._parts = topics, by_word.parts
        self._size = max(1, min(LANES, len(words) // tuning.dense_tokens_per_slot))
        order, starts = sort_tokens(by_word, words, by_document, documents)
        self._cells = starts[cell_keys(by_document)]
        self.order = interleaved(order, self._cells, np.full(self._parts**2, self._size))
        del order
        self.assignments = assignments[self.order]
        width = padded(topics)
        self._counts = Counts(
            documents[self.order],
            words[self.order],
            self.assignments,
            aligned_zeros(len(by_document.sizes) * width, count_type(by_document)),
            aligned_zeros(len(by_word.sizes) * width, count_type(by_word)),
            width,
        )
        self._scratch = [(aligned_zeros(width, np.float32), new_batch(width)) for _ in range(self._parts)]
        _count_all(self._counts)

    def state(self) -> dict[str, Array]:
        """The arrays that sweeps change."""
        names = ("assignments", "document_topics", "word_topics")
        return {name: getattr(self._counts, name) for name in names}

    def sample(self, document_part: int, word_part: int, priors: Priors, seed: int, sweep: int) -> None:
        cell = word_part * self._parts + document_part
        start, end = self._cells[cell : cell + 2]
        scratch, stream = self._scratch[document_part], sweep * self._parts**2 + cell
        _sample(self._counts, start, end, self._size, self._topics, priors, *scratch, seed, stream)

    def fill_histograms(self, topic_starts: Array, in_documents: Array, in_words: Array) -> None:
        _fill_histograms(self._counts, topic_starts, in_documents, in_words)


@inlined
def _count(counts: Counts, token: Integer, topic: Integer, change: Integer) -> None:
    in_document = item(counts.documents, token) * counts.width + topic
    in_word = item(counts.words, token) * counts.width + topic
    put(counts.document_topics, in_document, item(counts.document_topics, in_document) + change)
    put(counts.word_topics, in_word, item(counts.word_topics, in_word) + change)


@inlined
def _fill_weights(
    counts: Counts, priors: Priors, inverses: Array, batch: Batch, lane: int, token: int, coming: int
) -> None:
    """Stores one token's running sums of weights in its lane, and prefetches the counts of `coming`."""
    width = counts.width
    document, word = item(counts.documents, token) * width, item(counts.words, token) * width
    next_document, next_word = item(counts.documents, coming) * width, item(counts.words, coming) * width
    running, block, sums = broadcast(0), 0, row(batch, lane)
    while True:  # LLVM unrolls a loop that tests first, which costs more than it gains here
        prefetch_for_write(counts.document_topics, next_document + block)
        prefetch_for_write(counts.word_topics, next_word + block)
        in_document = to_floats(load_counts(counts.document_topics, document + block)) + load(
            priors.alpha, block
        )
        in_word = to_floats(load_counts(counts.word_topics, word + block)) + priors.beta
        running += in_document * in_word * load(inverses, block)
        store(batch.sums, sums + block, running)
        block += LANES
        if block >= width:
            break
    store(batch.ends, lane * LANES, running)


@kernel
def _count_all(counts: Counts) -> None:
    for token in range(len(counts.words)):
        _count(counts, token, np.int64(counts.assignments[token]), np.int64(1))


@kernel
def _sample(
    counts: Counts,
    start: int,
    end: int,
    size: int,
    topics: int,
    priors: Priors,
    inverses: Array,
    batch: Batch,
    seed: int,
    stream: int,
) -> None:
    """Resamples one cell, `size` tokens at a time."""
    state = split(split(np.uint64(seed), 1), stream)
    width, totals = counts.width, priors.totals
    vectors = zeros() + (width >> 4)
    for first in range(start, end, size):
        stop = min(first + size, end)
        for token in range(first, stop):
            topic = np.int64(item(counts.assignments, token))
            _count(counts, token, topic, np.int64(-1))
            put(totals, topic, item(totals, topic) - 1)
        for block in range(0, width, LANES):
            store(inverses, block, broadcast(1) / (to_floats(load(totals, block)) + priors.beta_sum))

        for token in range(first, stop):
            _fill_weights(counts, priors, inverses, batch, token - first, token, min(token + size, end - 1))
            state = advance(state)
            put(batch.fractions, token - first, fraction(state))
        targets = total_weights(batch) * load(batch.fractions, 0)
        store(batch.places, 0, locate_each(batch, targets, vectors, width >> 4))

        for token in range(first, stop):
            new = min(item(batch.places, token - first), topics - 1)
            put(counts.assignments, token, new)
            _count(counts, token, new, np.int64(1))
            put(totals, new, item(totals, new) + 1)


@inlined
def _nonzero_bits(table: Array, block: int) -> Any:
    """A bit for each of 16 counts that is above zero."""
    return unequal_bits(load_counts(table, block), zeros())


@kernel
def _fill_histograms(counts: Counts, topic_starts: Array, in_documents: Array, in_words: Array) -> None:
    width = counts.width
    for block in range(0, len(counts.document_topics), LANES):
        used = _nonzero_bits(counts.document_topics, block)
        while used:
            place = block + lowest_bit(used)
            used &= used - 1
            in_documents[topic_starts[place % width] + item(counts.document_topics, place)] += 1
    for block in range(0, len(counts.word_topics), LANES):
        used = _nonzero_bits(counts.word_topics, block)
        while used:
            in_words[item(counts.word_topics, block + lowest_bit(used))] += 1
            used &= used - 1
