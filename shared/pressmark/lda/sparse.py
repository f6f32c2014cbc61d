"""The Gibbs kernel for many topics, whose cost hardly grows with their number.

It visits the tokens term by term and keeps q_k = (n_kw + beta) / (n_k + V beta) current for the term in
hand. A token's weights (n_dk + alpha_k) q_k then fall in two parts: n_dk q_k over the few topics of its
document, taken 16 at a time, and alpha_k q_k, whose sum is known and which few draws land in.

A draw leaves the token out by arithmetic and writes nothing, so a token that keeps its topic, as most do,
costs no update. A frequent term's tokens are drawn in batches, which the CPU overlaps, and moved afterwards.
A batch of one is exact.
"""

from typing import Any, NamedTuple

import numpy as np

from pressmark.lda import lists
from pressmark.lda.draws import SUMS_SCRATCH, Array, advance, fraction, locate, mix
from pressmark.lda.grid import Axis, cell_keys, interleaved, sort_tokens
from pressmark.lda.lanes import (
    LANES,
    aligned_zeros,
    cumulative,
    either,
    first_equal,
    gather,
    item,
    kernel,
    last,
    load,
    lowest_bit,
    padded,
    prefetch,
    put,
    spread,
    step,
    store,
    to_floats,
    where_equal,
)
from pressmark.lda.lists import ONE, TOPIC_BITS, TOPIC_MASK, DocumentTopics, WordTopics, slot_for, span
from pressmark.lda.tuning import PREFETCH_TOKENS, Tuning

_NOTE = 3
"""A draw is noted as three numbers: the new topic, and the old and new slots."""
_MAX_BATCH = 63
"""The tokens of a batch that move are bits of an int64."""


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
    notes: Array
    sums: Array


class Priors(NamedTuple):
    """With the cell's own copy of n_k. The padding of `alpha` is zero."""

    totals: Array
    alpha: Array
    beta: np.float32
    beta_sum: np.float32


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
        self._in_documents = lists.list_by_document(by_document.sizes, documents, assignments, topics)
        self._in_words = lists.list_by_word(by_word.sizes, words, assignments, topics)

        order, starts = sort_tokens(by_document, documents, by_word, words)
        keys = np.flatnonzero(np.diff(starts))
        self._cells = np.searchsorted(keys, cell_keys(by_word))
        run_starts, run_words = np.append(starts[keys], len(words)), keys % self._terms
        batch = min(tuning.sparse_batch, _MAX_BATCH)
        batches = np.clip(by_word.sizes[run_words] // tuning.sparse_tokens_per_slot, 1, batch)
        self.order = interleaved(order, run_starts, batches)
        del order
        self.assignments = assignments[self.order]
        self._runs = Runs(run_starts, run_words, batches, documents[self.order], self.assignments)

        width, longest_run = padded(topics + 1), int(np.diff(run_starts).max())
        self._scratch = [
            Term(
                aligned_zeros(width, np.int32),
                aligned_zeros(width, np.float32),
                aligned_zeros(topics + longest_run + 1, np.uint16),
                aligned_zeros(_NOTE * batch, np.int64),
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
            lists.close_gaps(self._in_documents, *self._document_bounds[document_part : document_part + 2])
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
        lists.fill_histograms(self._in_documents, self._in_words, topic_starts, in_documents, in_words)


@step
def _weight(priors: Priors, count: int, total: int) -> np.float32:
    return (np.float32(count) + priors.beta) / (np.float32(total) + priors.beta_sum)


@step
def _change_of_mass(term: Term, priors: Priors, topic: int, weight: np.float32) -> np.float64:
    """What q_k = weight would add to the sum of alpha_k q_k. In float64, so that long sums do not drift."""
    return (np.float64(weight) - np.float64(item(term.weights, topic))) * np.float64(
        item(priors.alpha, topic)
    )


@step
def _set_count(term: Term, priors: Priors, topic: int, count: int) -> Any:
    """Sets n_kw and q_k. Returns the change of mass, as do the other steps that call it."""
    weight = _weight(priors, np.int64(count), np.int64(item(priors.totals, topic)))
    change = _change_of_mass(term, priors, topic, weight)
    put(term.counts, topic, count)
    put(term.weights, topic, weight)
    return change


@step
def _add(term: Term, priors: Priors, topic: int, tokens: int) -> Any:
    put(priors.totals, topic, item(priors.totals, topic) + tokens)
    return _set_count(term, priors, topic, item(term.counts, topic) + tokens)


@step
def _take_up(term: Term, priors: Priors, in_words: WordTopics, word: int) -> float:
    change, start = 0.0, item(in_words.starts, word)
    for entry in range(item(in_words.lengths, word)):
        topic = np.int64(item(in_words.topics, start + entry))
        put(term.touched, entry, topic)
        change += _set_count(term, priors, topic, np.int64(item(in_words.counts, start + entry)))
    return change


@step
def _put_away(term: Term, priors: Priors, in_words: WordTopics, word: int, touched: int) -> float:
    change, start = 0.0, item(in_words.starts, word)
    end = start
    for entry in range(touched):
        topic = np.int64(item(term.touched, entry))
        count = item(term.counts, topic)
        put(in_words.topics, end, topic)
        put(in_words.counts, end, count)
        end += count > 0
        change += _set_count(term, priors, topic, np.int64(0))
    put(in_words.lengths, word, end - start)
    return change


@step
def _draw_from_prior(term: Term, priors: Priors, old: int, old_weight: np.float32, share: np.float32) -> Any:
    """A topic in proportion to alpha_k q_k, with `old_weight` for the token's own topic."""
    kept = item(term.weights, old)
    put(term.weights, old, old_weight)
    width, running = len(priors.alpha), spread(0)
    for block in range(0, width, LANES):
        running += load(priors.alpha, block) * load(term.weights, block)
        store(term.sums, block, running)
    put(term.weights, old, kept)
    lane_ends = cumulative(running)
    return locate(term.sums, width, lane_ends, share * last(lane_ends))


@step
def _draw(
    in_documents: DocumentTopics,
    term: Term,
    priors: Priors,
    prior_mass: float,
    document: int,
    old: int,
    state: np.uint64,
) -> tuple[int, int, int]:
    """A token's new topic, its old slot, and the slot of the new topic if the draw found it."""
    slots = in_documents.slots
    start, width = span(in_documents, document)
    old_weight = _weight(priors, item(term.counts, old) - 1, item(priors.totals, old) - 1)
    mass = np.float32(prior_mass + _change_of_mass(term, priors, old, old_weight))
    running, block, old_slot = spread(0), 0, start
    while True:
        held = load(slots, start + block)
        topics, counts = held & TOPIC_MASK, to_floats(held >> TOPIC_BITS)
        running += where_equal(topics, old, (counts - 1) * old_weight, counts * gather(term.weights, topics))
        store(term.sums, block, running)
        lane = first_equal(topics, old)
        old_slot = either(lane < LANES, start + block + lane, old_slot)
        block += LANES
        if block >= width:
            break
    lane_ends = cumulative(running)
    target = fraction(state) * (last(lane_ends) + mass)
    if target < last(lane_ends):
        slot = start + locate(term.sums, width, lane_ends, target)
        new = item(slots, slot) & TOPIC_MASK
    else:
        slot, new = start, _draw_from_prior(term, priors, old, old_weight, fraction(mix(state, 0)))
    return min(new, in_documents.topics - 1), old_slot, slot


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
        prior_mass += _set_count(term, priors, topic, np.int64(0))

    for run in range(first_run, end_run):
        word, batch = item(runs.words, run), item(runs.batches, run)
        coming = item(in_words.starts, item(runs.words, min(run + 2, end_run - 1)))
        prefetch(in_words.topics, coming)
        prefetch(in_words.counts, coming)
        prior_mass += _take_up(term, priors, in_words, word)
        touched = np.int64(item(in_words.lengths, word))
        token, end = item(runs.starts, run), item(runs.starts, run + 1)
        while token < end:
            first, stop, movers = token, min(token + batch, end), 0
            while token < stop:
                coming = np.int64(item(runs.documents, min(token + PREFETCH_TOKENS, last_token)))
                start, width = span(in_documents, coming)
                prefetch(slots, start)
                prefetch(slots, start + width - LANES)
                document, old = np.int64(item(runs.documents, token)), np.int64(item(runs.assignments, token))
                state = advance(state)
                new, old_slot, slot = _draw(in_documents, term, priors, prior_mass, document, old, state)
                # No branch and no address waits for the draw, so the next token's can start at once.
                note = _NOTE * (token - first)
                put(term.notes, note, new)
                put(term.notes, note + 1, old_slot)
                put(term.notes, note + 2, slot)
                movers |= np.int64(new != old) << (token - first)
                token += 1

            while movers:
                place = lowest_bit(movers)
                movers &= movers - 1
                moved, note = first + place, _NOTE * place
                new, old_slot, slot = (
                    item(term.notes, note),
                    item(term.notes, note + 1),
                    item(term.notes, note + 2),
                )
                put(slots, old_slot, item(slots, old_slot) - ONE)
                if item(slots, slot) & TOPIC_MASK != new:
                    slot = slot_for(in_documents, np.int64(item(runs.documents, moved)), new)
                put(slots, slot, item(slots, slot) + ONE)
                put(term.touched, touched, new)
                touched += item(term.counts, new) == 0
                old = np.int64(item(runs.assignments, moved))
                prior_mass += _add(term, priors, old, np.int64(-1)) + _add(term, priors, new, np.int64(1))
                put(runs.assignments, moved, new)
        prior_mass += _put_away(term, priors, in_words, word, touched)
