"""The kernel of fold-in: uncollapsed Gibbs sampling of one book against fixed topics.

Each sweep draws theta ~ Dir(alpha + n_d), then every token's topic in proportion to theta_k phi_kw. The
answer is the average of theta's conditional means. Given theta the tokens are independent, so 16 terms are
drawn for at once, one in each lane. theta is kept unnormalised: Gamma(alpha_k + n_dk) is a ready
Gamma(alpha_k) plus n_dk exponentials.
"""

from typing import Any, NamedTuple

import numba
import numpy as np

from pressmark.compiling import FLOATS_OUT, INTS_OUT, array_of, compiled, inlined
from pressmark.lda.sampling.random import Array, advance, below, fraction, split
from pressmark.lda.sampling.simd import (
    LANES,
    broadcast,
    cumulative,
    gather,
    item,
    lane_numbers,
    last,
    load,
    prefetch,
    put,
    store,
    to_floats,
    where_up_to,
    zeros,
)
from pressmark.lda.tuning import FOLD_IN_LEAST_THETA, FOLD_IN_START_ROUNDS

_QUANTILES = 1_024
_EXPONENTIALS = (-np.log((np.arange(_QUANTILES) + 0.5) / _QUANTILES)).astype(np.float32)


class BookTerms(NamedTuple):
    """A book's distinct terms, in blocks of 16. The most repeated come first, so a block's are alike."""

    repeats: Array
    columns: Array
    """For each block and each topic, a vector of phi_kw."""
    terms: int
    topics: int


@inlined
def _merge_repeats(words: Array, repeats: Array) -> int:
    """Moves the distinct terms of a sorted array to its front, counts each, and returns their number."""
    terms = 0
    for token in range(len(words)):
        word = item(words, token)
        terms += not terms or word != item(words, terms - 1)
        put(words, terms - 1, word)
        put(repeats, terms - 1, item(repeats, terms - 1) + 1)
    return terms


@inlined
def _most_repeated_first(repeats: Array, histogram: Array, order: Array) -> None:
    """A stable counting sort. `histogram` is zeros, and longer than any term's repeats."""
    for term in range(len(order)):
        histogram[repeats[term]] += 1
    ahead = 0
    for times in range(len(histogram) - 1, 0, -1):
        histogram[times], ahead = ahead, ahead + histogram[times]
    for term in range(len(order)):
        order[histogram[repeats[term]]] = term
        histogram[repeats[term]] += 1


@inlined
def _load_book(
    book: BookTerms, phi: Array, words: Array, repeats: Array, order: Array, rows: Array, state: np.uint64
) -> np.uint64:
    """Copies the terms' rows of phi into `book`, and returns a generator seeded by the terms.

    Spare lanes repeat the last term.
    """
    topics = book.topics
    for term in range(book.terms):
        put(book.repeats, term, item(repeats, item(order, term)))
        state = split(split(state, np.int64(item(words, term))), np.int64(item(repeats, term)))
    for first in range(0, book.terms, LANES):
        for term in range(first + LANES * (first > 0), min(first + 2 * LANES, book.terms)):
            for topic in range(0, topics + LANES - 1, LANES):
                prefetch(phi, np.intp(item(words, item(order, term))) * topics + topic)
        for lane in range(LANES):
            source = phi[item(words, item(order, min(first + lane, book.terms - 1)))]
            for topic in range(topics):
                put(rows, lane * topics + topic, item(source, topic))
        for topic in range(topics):
            store(book.columns, first * topics + topic * LANES, gather(rows, lane_numbers() * topics + topic))
    return state


@inlined
def _initialise_theta(book: BookTerms, alpha: Array, theta: Array, expected: Array) -> None:
    """Moves theta near the posterior's mode, by expectation-maximisation.

    With a small alpha the chain is slow to bring back a topic that it has dropped. These rounds weigh all the
    evidence for every topic before any is dropped.
    """
    for topic in range(book.topics):
        put(theta, topic, 1)
    for _ in range(FOLD_IN_START_ROUNDS):
        for first in range(0, book.terms, LANES):
            totals, start = broadcast(0), first * book.topics
            for topic in range(book.topics):
                totals += load(book.columns, start + topic * LANES) * item(theta, topic)
            scales = to_floats(load(book.repeats, first)) / totals
            for place in range(0, book.topics * LANES, LANES):
                store(expected, place, load(expected, place) + load(book.columns, start + place) * scales)
        for topic in range(book.topics):
            gain = last(cumulative(load(expected, topic * LANES)))
            put(theta, topic, item(theta, topic) * gain + item(alpha, topic))
            store(expected, topic * LANES, broadcast(0))


@inlined
def _list_active(theta: Array, topics: int, active: Array) -> int:
    """Lists the topics whose theta is large enough to sample, and returns their number."""
    count = 0
    for topic in range(topics):
        put(active, count, topic)
        count += item(theta, topic) >= FOLD_IN_LEAST_THETA
    return count


@inlined
def _fill_weights(book: BookTerms, first: int, theta: Array, active: Array, count: int, sums: Array) -> Any:
    """Fills `sums` with running sums of theta_k phi_kw over the active topics, and returns the last."""
    running, start = broadcast(0), first * book.topics
    for place in range(count):
        topic = item(active, place)
        running += load(book.columns, start + topic * LANES) * item(theta, topic)
        store(sums, place * LANES, running)
    return running


@inlined
def _locate(sums: Array, count: int, targets: Any) -> Any:
    places = zeros()
    for place in range(count - 1):
        places = where_up_to(load(sums, place * LANES), targets, places + 1, places)
    return places


@inlined
def _sample(
    phi: Array,
    pool: Array,
    words: Array,
    repeats: Array,
    order: Array,
    floats: Array,
    integers: Array,
    counts: Array,
    sweeps: int,
    seed: int,
    result: Array,
) -> None:
    topics, width, alpha = phi.shape[1], pool.shape[1], pool[-1]
    theta, coming, fractions = floats[0:], floats[width:], floats[2 * width :]
    sums, active, places = fractions[LANES:], integers[0:], integers[width + LANES :]
    book = BookTerms(places[LANES:], sums[LANES * width :], len(order), topics)
    state = _load_book(book, phi, words, repeats, order, sums, np.uint64(seed))
    _initialise_theta(book, alpha, theta, sums)

    burn_in = sweeps // 10
    for sweep in range(sweeps):
        count, counted = _list_active(theta, topics, active), sweep >= burn_in
        for block in range(0, width, LANES):
            state = advance(state)
            store(coming, block, load(pool, below(state, len(pool) - 1) * width + block))
        for first in range(0, book.terms, LANES):
            totals, lanes = _fill_weights(book, first, theta, active, count, sums), LANES
            for repeat in range(item(book.repeats, first)):
                while item(book.repeats, first + lanes - 1) <= repeat:
                    lanes -= 1
                for lane in range(lanes):
                    state = advance(state)
                    put(fractions, lane, fraction(state))
                store(places, 0, _locate(sums, count, totals * load(fractions, 0)))
                for lane in range(lanes):
                    topic, state = item(active, item(places, lane)), advance(state)
                    put(coming, topic, item(coming, topic) + item(_EXPONENTIALS, below(state, _QUANTILES)))
                    put(counts, topic, item(counts, topic) + counted)
        theta, coming = coming, theta

    total = 0.0
    for topic in range(topics):
        put(result, topic, item(counts, topic) / (sweeps - burn_in) + item(alpha, topic))
        total += item(result, topic)
    for topic in range(topics):
        put(result, topic, item(result, topic) / total)


_MATRIX = array_of("float32", 2)


@compiled(_MATRIX, _MATRIX, INTS_OUT, numba.int64, numba.int64, FLOATS_OUT, nogil=True)
def sample_theta(phi: Array, pool: Array, words: Array, sweeps: int, seed: int, result: Array) -> None:
    """Writes one book's theta to `result`. The sorted `words` are overwritten. `pool` is `prior_draws`."""
    width, repeats = pool.shape[1], np.zeros(len(words) + LANES, np.int32)
    terms = _merge_repeats(words, repeats)
    order = np.empty(terms, np.int32)
    _most_repeated_first(repeats, np.zeros(len(words) + 1, np.int32), order)
    memory = np.empty((terms + 2 * LANES + 2) * width + 2 * LANES, np.float32)
    floats = memory[-np.int64(memory.ctypes.data) % 64 // 4 :]  # from a cache line on
    floats[: 2 * width + LANES] = 0
    integers, counts = np.zeros(width + 2 * LANES + terms + LANES, np.int32), np.zeros(width, np.int64)
    _sample(phi, pool, words, repeats, order, floats, integers, counts, sweeps, seed, result)
