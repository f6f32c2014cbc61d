"""The Gibbs kernel for many topics, whose cost hardly grows with their number.

It visits the tokens term by term and keeps q_k = (n_kw + beta) / (n_k + V beta) current for the current
term. A token's weights (n_dk + alpha_k) q_k then fall in two parts: n_dk q_k over the few topics of its
document, taken 16 at a time, and alpha_k q_k, whose sum is known and which few draws land in.

A draw leaves the token out by arithmetic and writes nothing, so a token that keeps its topic, as most do,
costs no update. A frequent term's tokens are drawn in batches, and moved afterwards. A batch of one is exact.
"""

from typing import Any, NamedTuple

import numpy as np

from pressmark.compiling import inlined, kernel
from pressmark.lda.sampling import topic_lists
from pressmark.lda.sampling.batched_draws import Batch, locate, locate_each, new_batch, row, total_weights
from pressmark.lda.sampling.grid import Axis, cell_keys, interleaved, sort_tokens
from pressmark.lda.sampling.random import Array, Integer, Priors, advance, fraction, split
from pressmark.lda.sampling.simd import (
    LANES,
    aligned_zeros,
    broadcast,
    cumulative,
    first_equal,
    gather,
    item,
    last,
    load,
    lowest_bit,
    padded,
    prefetch_for_write,
    put,
    select,
    store,
    to_floats,
    unequal_bits,
    where_equal,
    where_up_to,
)
from pressmark.lda.sampling.term_weights import (
    Term,
    add_tokens,
    load_term,
    mass_change,
    new_term,
    reset,
    store_term,
    weight_of,
)
from pressmark.lda.sampling.topic_lists import (
    ONE,
    TOPIC_BITS,
    TOPIC_MASK,
    DocumentTopics,
    WordTopics,
    slot_for,
    span,
)
from pressmark.lda.tuning import PREFETCH_TOKENS, Tuning

_IN_PRIOR = -1
"""Marks a draw that fell in the alpha part, and not at a place in the document's list."""


class Runs(NamedTuple):
    """The tokens, in runs of one term within one cell."""

    starts: Array
    words: Array
    batches: Array
    documents: Array
    assignments: Array


class PendingTokens(NamedTuple):
    """What is kept of each token of a batch, from weighing it to moving it."""

    old_places: Array
    """Where the token's topic is in its document's list."""
    vectors: Array
    """The length of that list, in vectors."""
    masses: Array
    """The sum of alpha_k q_k without the token."""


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
        self._parts = by_word.parts
        self._document_bounds = by_document.bounds
        self._in_documents = topic_lists.list_by_document(by_document.sizes, documents, assignments, topics)
        self._in_words = topic_lists.list_by_word(by_word.sizes, words, assignments, topics)

        order, starts = sort_tokens(by_document, documents, by_word, words)
        keys = np.flatnonzero(np.diff(starts))
        self._cells = np.searchsorted(keys, cell_keys(by_word))
        run_starts, run_words = np.append(starts[keys], len(words)), keys % len(by_word.sizes)
        batches = np.clip(by_word.sizes[run_words] // tuning.sparse_tokens_per_slot, 1, LANES)
        self.order = interleaved(order, run_starts, batches)
        del order
        self.assignments = assignments[self.order]
        self._runs = Runs(run_starts, run_words, batches, documents[self.order], self.assignments)

        width, longest_run = padded(topics + 1), int(np.diff(run_starts).max())
        self._together = tuning.sparse_together
        self._scratch = [
            (
                new_term(width, longest_run),
                new_batch(width),
                PendingTokens(*(aligned_zeros(LANES, kind) for kind in (np.int32, np.int32, np.float32))),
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

    def sample(self, document_part: int, word_part: int, priors: Priors, seed: int, sweep: int) -> None:
        cell = document_part * self._parts + word_part
        if word_part == document_part:
            topic_lists.compact(self._in_documents, *self._document_bounds[document_part : document_part + 2])
        _sample(
            self._runs,
            *self._cells[cell : cell + 2],
            self._in_documents,
            self._in_words,
            *self._scratch[document_part],
            priors,
            self._together,
            seed,
            sweep * self._parts**2 + cell,
        )

    def fill_histograms(self, topic_starts: Array, in_documents: Array, in_words: Array) -> None:
        topic_lists.fill_histograms(self._in_documents, self._in_words, topic_starts, in_documents, in_words)


@inlined
def _draw_from_prior(term: Term, priors: Priors, batch: Batch, share: np.float32) -> Any:
    """Draws a topic in proportion to alpha_k q_k."""
    running, block = broadcast(0), 0
    while True:
        running += load(priors.alpha, block) * load(term.weights, block)
        store(batch.sums, row(batch, 0) + block, running)
        block += LANES
        if block >= len(priors.alpha):
            break
    lane_ends = cumulative(running)
    return locate(batch, 0, len(priors.alpha), lane_ends, share * last(lane_ends))


@inlined
def _fill_weights(
    in_documents: DocumentTopics,
    term: Term,
    batch: Batch,
    lane: int,
    document: Integer,
    old: Integer,
    old_weight: np.float32,
) -> Any:
    """Stores a token's running sums of n_dk q_k. Returns the last, their width and its old topic's place."""
    start, width = span(in_documents, document)
    running, block, old_place, sums = broadcast(0), 0, 0, row(batch, lane)
    while True:
        held = load(in_documents.slots, start + block)
        topics, counts = held & TOPIC_MASK, to_floats(held >> TOPIC_BITS)
        running += where_equal(topics, old, (counts - 1) * old_weight, counts * gather(term.weights, topics))
        store(batch.sums, sums + block, running)
        found = first_equal(topics, old)
        old_place = select(found < LANES, block + found, old_place)
        block += LANES
        if block >= width:
            break
    return running, width, old_place


@inlined
def _prefetch_lists(runs: Runs, in_documents: DocumentTopics, token: int, last_token: int) -> None:
    prefetch_for_write(
        in_documents.spans, 2 * item(runs.documents, min(token + 2 * PREFETCH_TOKENS, last_token))
    )
    start, width = span(
        in_documents, np.int64(item(runs.documents, min(token + PREFETCH_TOKENS, last_token)))
    )
    prefetch_for_write(in_documents.slots, start)
    prefetch_for_write(in_documents.slots, start + width - LANES)


@inlined
def _draw_together(batch: Batch, pending: PendingTokens, size: int, widest: int) -> Any:
    """Draws for the batch, into `batch.places`. Returns a bit for each token whose topic may change."""
    totals = total_weights(batch)
    targets = load(batch.fractions, 0) * (totals + load(pending.masses, 0))
    places = locate_each(batch, targets, load(pending.vectors, 0), widest >> 4)
    places = where_up_to(totals, targets, _IN_PRIOR, places)
    store(batch.places, 0, places)
    return unequal_bits(places, load(pending.old_places, 0)) & ((1 << size) - 1)


@kernel
def _sample(
    runs: Runs,
    first_run: int,
    end_run: int,
    in_documents: DocumentTopics,
    in_words: WordTopics,
    term: Term,
    batch: Batch,
    pending: PendingTokens,
    priors: Priors,
    together: int,
    seed: int,
    stream: int,
) -> None:
    """Resamples one cell."""
    state = split(split(np.uint64(seed), 1), stream)
    slots, topics, last_token = in_documents.slots, in_documents.topics, runs.starts[end_run] - 1
    prior_mass = reset(term, priors, topics)

    for run in range(first_run, end_run):
        word, size = item(runs.words, run), item(runs.batches, run)
        coming = item(in_words.starts, item(runs.words, min(run + 2, end_run - 1)))
        prefetch_for_write(in_words.topics, coming)
        prefetch_for_write(in_words.counts, coming)
        prior_mass += load_term(term, priors, in_words, word)
        touched = np.int64(item(in_words.lengths, word))
        token, end = item(runs.starts, run), item(runs.starts, run + 1)
        while token < end:
            first, stop, moved, widest = token, min(token + size, end), 0, 0
            while token < stop:
                _prefetch_lists(runs, in_documents, token, last_token)
                document, old = np.int64(item(runs.documents, token)), np.int64(item(runs.assignments, token))
                old_weight = weight_of(priors, item(term.counts, old) - 1, item(priors.totals, old) - 1)
                mass = np.float32(prior_mass + mass_change(term, priors, old, old_weight))
                lane, state = token - first, advance(state)
                running, width, old_place = _fill_weights(
                    in_documents, term, batch, lane, document, old, old_weight
                )
                put(pending.old_places, lane, old_place)
                if stop - first < together:
                    lane_ends = cumulative(running)
                    target = fraction(state) * (last(lane_ends) + mass)
                    place = locate(batch, lane, width, lane_ends, target)
                    place = select(target < last(lane_ends), place, _IN_PRIOR)
                    put(batch.places, lane, place)
                    moved |= np.int64(place != old_place) << lane
                else:
                    store(batch.ends, lane * LANES, running)
                    put(batch.fractions, lane, fraction(state))
                    put(pending.masses, lane, mass)
                    put(pending.vectors, lane, width >> 4)
                    widest = max(widest, width)
                token += 1
            if widest:
                moved = _draw_together(batch, pending, stop - first, widest)

            while moved:
                lane = lowest_bit(moved)
                moved &= moved - 1
                document, place = np.int64(item(runs.documents, first + lane)), item(batch.places, lane)
                start, _ = span(in_documents, document)
                old_slot, slot = start + item(pending.old_places, lane), start + place
                put(slots, old_slot, item(slots, old_slot) - ONE)
                prior_mass += add_tokens(
                    term, priors, np.int64(item(runs.assignments, first + lane)), np.int64(-1)
                )
                # Rounding can give an unused slot, which holds no topic. The prior then decides too.
                new = topics if place == _IN_PRIOR else item(slots, slot) & TOPIC_MASK
                if new == topics:
                    state = advance(state)
                    new = min(_draw_from_prior(term, priors, batch, fraction(state)), topics - 1)
                    slot = slot_for(in_documents, document, new)
                put(slots, slot, item(slots, slot) + ONE)
                put(term.touched, touched, new)
                touched += item(term.counts, new) == 0
                prior_mass += add_tokens(term, priors, new, np.int64(1))
                put(runs.assignments, first + lane, new)
        prior_mass += store_term(term, priors, in_words, word, touched)
