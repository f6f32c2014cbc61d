"""The Gibbs kernel for many topics, whose cost hardly grows with their number.

It visits the tokens term by term and keeps q_k = (n_kw + beta) / (n_k + V beta) current for the term in hand. A
token's weights (n_dk + alpha_k) q_k then fall in two parts: n_dk q_k over the few topics of its document, taken 16
at a time, and alpha_k q_k, whose sum is known and which few draws land in.

Tokens of a frequent term are drawn in batches, so that the CPU can overlap them. A batch of one is exact.
"""

from typing import NamedTuple

import numpy as np

from pressmark.lda.draws import SUMS_SCRATCH, Array, advance, fraction, locate, mix
from pressmark.lda.grid import Axis, cell_keys, group, interleaved, sort_tokens, starts_of
from pressmark.lda.lanes import (
    LANES,
    aligned_zeros,
    cumulative,
    first_equal,
    gather,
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
    where_equal,
)
from pressmark.lda.tuning import PREFETCH_TOKENS, Tuning

# A slot is an int32: a topic below, its count above. MAX_TOPICS and MAX_DOCUMENT_TOKENS fit.
TOPIC_BITS = 13
TOPIC_MASK = (1 << TOPIC_BITS) - 1
ONE = 1 << TOPIC_BITS


class DocumentTopics(NamedTuple):
    """n_dk. No topic is in two slots of a document; a slot never used holds the topic K, which has no weight."""

    slots: Array
    spans: Array
    """For each document, its first slot and how many are in use, both in whole vectors: uint32 pairs."""
    topics: int


class WordTopics(NamedTuple):
    """n_kw, as a list of topics and counts for each term."""

    starts: Array
    lengths: Array
    topics: Array
    counts: Array


class Runs(NamedTuple):
    """The tokens, in runs of one term within one cell."""

    starts: Array
    words: Array
    batches: Array
    documents: Array
    assignments: Array


class Term(NamedTuple):
    """A thread's scratch for the term in hand."""

    counts: Array
    """n_kw; zero between terms."""
    weights: Array
    """q_k."""
    touched: Array
    """The topics whose count may be above zero, some of them more than once."""
    chosen: Array
    """The slot that each token of the batch drew."""
    sums: Array


class SparseSampler:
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
        self._parts, self._terms = by_word.parts, len(by_word.sizes)
        self._document_bounds = by_document.bounds
        self._in_words = _count_words(by_word, words, assignments, topics)

        order, starts = sort_tokens(by_document, documents, by_word, words)
        keys = np.flatnonzero(np.diff(starts))
        self._cells = np.searchsorted(keys, cell_keys(by_word))
        run_starts, run_words = np.append(starts[keys], len(words)), keys % self._terms
        batches = np.clip(by_word.sizes[run_words] // tuning.sparse_tokens_per_slot, 1, tuning.sparse_batch)
        self.order = interleaved(order, run_starts, batches)
        del order
        self.assignments = assignments[self.order]
        self._runs = Runs(run_starts, run_words, batches, documents[self.order], self.assignments)

        vectors = starts_of(-(-np.clip(by_document.sizes, 1, topics) // LANES))
        spans = np.column_stack((vectors[:-1], np.ones(len(vectors) - 1))).astype(np.uint32).ravel()
        self._in_documents = DocumentTopics(aligned_zeros(vectors[-1] * LANES, np.int32), spans, topics)
        self._in_documents.slots[:] = topics
        _count_documents(self._in_documents, self._runs)

        width, longest_run = padded(topics + 1), int(np.diff(run_starts).max())
        self._scratch = [
            Term(
                aligned_zeros(width, np.int32),
                aligned_zeros(width, np.float32),
                aligned_zeros(topics + longest_run + 1, np.uint16),
                aligned_zeros(padded(tuning.sparse_batch), np.int64),
                aligned_zeros(width + SUMS_SCRATCH, np.float32),
            )
            for _ in range(self._parts)
        ]

    def state(self) -> dict[str, Array]:
        """The arrays that sweeps change. The order within the lists matters to the next draw."""
        return {
            "assignments": self.assignments,
            "slots": self._in_documents.slots,
            "spans": self._in_documents.spans,
            "word_lengths": self._in_words.lengths,
            "word_topics": self._in_words.topics,
            "word_counts": self._in_words.counts,
        }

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
        cell = document_part * self._parts + word_part
        if word_part == document_part:
            _close_gaps(self._in_documents, *self._document_bounds[document_part : document_part + 2])
        _sample(
            self._runs,
            *self._cells[cell : cell + 2],
            self._in_documents,
            self._in_words,
            self._scratch[document_part],
            Priors(totals, alpha, np.float32(beta), np.float32(beta * self._terms)),
            seed,
            sweep * self._parts**2 + cell,
        )

    def fill_histograms(self, topic_starts: Array, in_documents: Array, in_words: Array) -> None:
        _fill_histograms(self._in_documents, self._in_words, topic_starts, in_documents, in_words)


class Priors(NamedTuple):
    """With the cell's own copy of n_k. The padding of `alpha` is zero."""

    totals: Array
    alpha: Array
    beta: np.float32
    beta_sum: np.float32


def _count_words(by_word: Axis, words: Array, assignments: Array, topics: int) -> WordTopics:
    # One place to spare in each list lets `_put_away` write before it knows whether it keeps the entry.
    starts = starts_of(np.minimum(by_word.sizes, topics) + 1)
    lists = WordTopics(
        starts,
        np.zeros(len(by_word.sizes), np.int32),
        np.zeros(starts[-1], np.uint16),
        np.zeros(starts[-1], np.int32),
    )
    order, token_starts = group(words, len(by_word.sizes))
    _list_topics(lists, token_starts, assignments[order], np.zeros(topics, np.int32))
    return lists


@kernel
def _list_topics(lists: WordTopics, token_starts: Array, assignments: Array, counts: Array) -> None:
    for word in range(len(lists.lengths)):
        for token in range(token_starts[word], token_starts[word + 1]):
            counts[assignments[token]] += 1
        for token in range(token_starts[word], token_starts[word + 1]):
            topic, entry = assignments[token], lists.starts[word] + lists.lengths[word]
            if counts[topic]:
                lists.topics[entry], lists.counts[entry] = topic, counts[topic]
                lists.lengths[word] += 1
                counts[topic] = 0


@step
def _span(in_documents: DocumentTopics, document: int) -> tuple[int, int]:
    """A document's first slot, and how many are in use."""
    spans = in_documents.spans
    return item(spans, 2 * document) * LANES, item(spans, 2 * document + 1) * LANES


@step
def _slot_for(in_documents: DocumentTopics, document: int, topic: int) -> int:
    """The slot that holds the topic; failing that an empty one, which is given to it."""
    slots = in_documents.slots
    start, width = _span(in_documents, document)
    empty = -1
    for block in range(start, start + width, LANES):
        held = load(slots, block)
        lane = first_equal(held & TOPIC_MASK, topic)
        if lane < LANES:
            return int(block + lane)
        if empty < 0:
            lane = first_equal(held >> TOPIC_BITS, 0)
            empty = block + lane if lane < LANES else -1
    if empty < 0:
        empty = start + width
        put(in_documents.spans, 2 * document + 1, width // LANES + 1)
    put(slots, empty, topic)
    return empty


@kernel
def _count_documents(in_documents: DocumentTopics, runs: Runs) -> None:
    for token in range(len(runs.documents)):
        slot = _slot_for(in_documents, np.int64(runs.documents[token]), np.int64(runs.assignments[token]))
        in_documents.slots[slot] += ONE


@kernel
def _close_gaps(in_documents: DocumentTopics, first: int, end: int) -> None:
    """Moves each document's topics into as few vectors as will hold them."""
    slots = in_documents.slots
    for document in range(first, end):
        start, width = _span(in_documents, document)
        if width > LANES:
            kept = start
            for slot in range(start, start + width):
                held = item(slots, slot)
                put(slots, slot, in_documents.topics)
                put(slots, kept, held)
                kept += held >= ONE
            if kept < start + width:
                put(slots, kept, in_documents.topics)
            in_documents.spans[2 * document + 1] = (kept - start + LANES - 1) // LANES


@step
def _set_count(term: Term, priors: Priors, topic: int, count: int) -> float:
    """Sets n_kw and q_k. Returns the change in the sum of alpha_k q_k."""
    weight = (np.float32(count) + priors.beta) / (np.float32(item(priors.totals, topic)) + priors.beta_sum)
    change = np.float64(weight) - np.float64(item(term.weights, topic))
    put(term.counts, topic, count)
    put(term.weights, topic, weight)
    return float(change * item(priors.alpha, topic))


@step
def _move(term: Term, priors: Priors, topic: int, change: int) -> float:
    put(priors.totals, topic, item(priors.totals, topic) + change)
    return _set_count(term, priors, topic, np.int32(item(term.counts, topic) + change))  # type: ignore[no-any-return]


@step
def _take_up(term: Term, priors: Priors, lists: WordTopics, word: int) -> float:
    change, start = 0.0, item(lists.starts, word)
    for entry in range(item(lists.lengths, word)):
        topic = item(lists.topics, start + entry)
        put(term.touched, entry, topic)
        change += _set_count(term, priors, np.int64(topic), item(lists.counts, start + entry))
    return change


@step
def _put_away(term: Term, priors: Priors, lists: WordTopics, word: int, touched: int) -> float:
    change, start = 0.0, item(lists.starts, word)
    end = start
    for entry in range(touched):
        topic = item(term.touched, entry)
        count = item(term.counts, topic)
        put(lists.topics, end, topic)
        put(lists.counts, end, count)
        end += count > 0
        change += _set_count(term, priors, np.int64(topic), np.int32(0))
    put(lists.lengths, word, end - start)
    return change


@step
def _draw_from_prior(term: Term, priors: Priors, share: np.float32) -> int:
    """A topic in proportion to alpha_k q_k."""
    width, running = len(priors.alpha), spread(0)
    for block in range(0, width, LANES):
        running += load(priors.alpha, block) * load(term.weights, block)
        store(term.sums, block, running)
    lane_ends = cumulative(running)
    return locate(term.sums, width, lane_ends, share * last(lane_ends))  # type: ignore[no-any-return]


@kernel
def _sample(
    runs: Runs,
    first_run: int,
    end_run: int,
    in_documents: DocumentTopics,
    in_words: WordTopics,
    term: Term,
    priors: Priors,
    seed: int,
    stream: int,
) -> None:
    """Resamples one cell."""
    state = mix(mix(np.uint64(seed), 1), stream)
    slots, last_token = in_documents.slots, runs.starts[end_run] - 1
    prior_mass = 0.0
    for topic in range(in_documents.topics):
        put(term.weights, topic, 0)
        prior_mass += _set_count(term, priors, topic, np.int32(0))

    for run in range(first_run, end_run):
        word, batch, end = item(runs.words, run), item(runs.batches, run), item(runs.starts, run + 1)
        coming = item(in_words.starts, item(runs.words, min(run + 2, end_run - 1)))
        prefetch(in_words.topics, coming)
        prefetch(in_words.counts, coming)
        prior_mass += _take_up(term, priors, in_words, word)
        touched = np.int64(item(in_words.lengths, word))
        first = item(runs.starts, run)
        while first < end:
            stop = min(first + batch, end)
            for token in range(first, stop):
                prior_mass += _move(term, priors, np.int64(item(runs.assignments, token)), -1)
                coming = item(runs.documents, min(token + PREFETCH_TOKENS, last_token))
                start, width = _span(in_documents, np.int64(coming))
                prefetch(slots, start)
                prefetch(slots, start + width - LANES)

            for token in range(first, stop):
                start, width = _span(in_documents, np.int64(item(runs.documents, token)))
                old = item(runs.assignments, token)
                running, block = spread(0), 0
                while block < width:
                    held = load(slots, start + block)
                    topics = held & TOPIC_MASK
                    held = where_equal(topics, old, held - ONE, held)
                    store(slots, start + block, held)
                    running += to_floats(held >> TOPIC_BITS) * gather(term.weights, topics)
                    store(term.sums, block, running)
                    block += LANES
                lane_ends = cumulative(running)
                state = advance(state)
                target = fraction(state) * (last(lane_ends) + np.float32(prior_mass))
                if target < last(lane_ends):
                    slot = start + locate(term.sums, width, lane_ends, target)
                    new = item(slots, slot) & TOPIC_MASK
                else:
                    state = advance(state)
                    slot, new = start, _draw_from_prior(term, priors, fraction(state))
                put(term.chosen, token - first, slot)
                put(runs.assignments, token, min(new, in_documents.topics - 1))

            for token in range(first, stop):
                slot, new = item(term.chosen, token - first), np.int64(item(runs.assignments, token))
                if item(slots, slot) & TOPIC_MASK != new:
                    slot = _slot_for(in_documents, np.int64(item(runs.documents, token)), new)
                put(slots, slot, item(slots, slot) + ONE)
                put(term.touched, touched, new)
                touched += item(term.counts, new) == 0
                prior_mass += _move(term, priors, new, 1)
            first = stop
        prior_mass += _put_away(term, priors, in_words, word, touched)


@kernel
def _fill_histograms(
    by_document: DocumentTopics,
    by_word: WordTopics,
    topic_starts: Array,
    in_documents: Array,
    in_words: Array,
) -> None:
    for document in range(len(by_document.spans) // 2):
        start, width = _span(by_document, document)
        for slot in range(start, start + width):
            held = item(by_document.slots, slot)
            if held >= ONE:
                in_documents[topic_starts[held & TOPIC_MASK] + (held >> TOPIC_BITS)] += 1
    for word in range(len(by_word.lengths)):
        for entry in range(by_word.starts[word], by_word.starts[word] + by_word.lengths[word]):
            in_words[by_word.counts[entry]] += 1
