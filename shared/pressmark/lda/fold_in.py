"""Embeds new books against fixed topics, by uncollapsed Gibbs sampling.

Each sweep draws theta ~ Dir(alpha + n_d), then every token's topic in proportion to theta_k phi_kw. The
answer is the average of theta's conditional means. It depends on the model and the book's tokens, and on
nothing else.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from pressmark.document import Document
from pressmark.lda.draws import SUMS_SCRATCH, Array, advance, below, fraction, locate, mix
from pressmark.lda.lanes import LANES, cumulative, item, kernel, last, load, put, spread, step, store
from pressmark.lda.machine import usable_cpus
from pressmark.lda.model import TopicModel
from pressmark.lda.settings import check_range
from pressmark.lda.tally import read_only, thinned
from pressmark.lda.tuning import FOLD_IN_DOCUMENTS_PER_THREAD, FOLD_IN_START_ROUNDS, FOLD_IN_SWEEPS

MAX_FOLD_IN_ITERATIONS = 10_000

_EXPONENTIAL_BITS = 10
_QUANTILES = (np.arange(2**_EXPONENTIAL_BITS) + 0.5) / 2**_EXPONENTIAL_BITS
_EXPONENTIALS = (-np.log(_QUANTILES)).astype(np.float32)


@dataclass(frozen=True)
class Embedding:
    topics: Array | None
    """None where the model knows none of the book's terms."""
    tokens: int
    known_tokens: int


def embed(
    model: TopicModel,
    documents: Iterable[Document],
    *,
    iterations: int | None = None,
    threads: int | None = None,
) -> list[Embedding]:
    tokens, known = [], []
    for document in documents:
        terms = model.analyser.document_terms(document)
        tokens.append(len(terms))
        known.append(model.dictionary.encode(terms))
    theta = fold_in(model, known, iterations=iterations, threads=threads)
    return [
        Embedding(topics if len(words) else None, count, len(words))
        for topics, count, words in zip(theta, tokens, known, strict=True)
    ]


def fold_in(
    model: TopicModel, word_ids: Sequence[Array], *, iterations: int | None = None, threads: int | None = None
) -> Array:
    """theta as float32[D, K], for books given as the model's term ids. An empty one gets the prior."""
    sweeps = FOLD_IN_SWEEPS if iterations is None else iterations
    check_range("iterations", sweeps, 1, MAX_FOLD_IN_ITERATIONS)
    theta = np.empty((len(word_ids), model.topics), np.float32)
    phi, pool, seed = read_only(model.word_topics), model.prior_draws, model.seed
    width = pool.shape[1]

    def fold(row: int) -> None:
        words = np.array(thinned(word_ids[row]), np.int32)
        words.sort()
        if len(words) and not 0 <= words[0] <= words[-1] < len(phi):
            raise IndexError("A term's id is not in the model's dictionary.")
        repeats = np.empty(len(words), np.int64)
        distinct = _merge_repeats(words, repeats)
        memory = np.zeros((distinct + 4) * width + SUMS_SCRATCH + LANES, np.float32)
        _fold_in(phi, pool, _EXPONENTIALS, words[:distinct], repeats, memory, sweeps, seed, theta[row])

    useful = len(word_ids) // FOLD_IN_DOCUMENTS_PER_THREAD
    threads = min(threads or useful, useful, usable_cpus()) if useful > 1 else 1
    if threads > 1:
        with ThreadPoolExecutor(threads, "fold-in") as workers:
            list(workers.map(fold, range(len(word_ids))))
    else:
        for row in range(len(word_ids)):
            fold(row)
    return theta


@kernel
def _merge_repeats(words: Array, repeats: Array) -> int:
    """Moves the distinct terms of a sorted array to its front, counts each, and returns their number."""
    distinct = 0
    for token in range(len(words)):
        if not distinct or words[token] != words[distinct - 1]:
            words[distinct], repeats[distinct] = words[token], 0
            distinct += 1
        repeats[distinct - 1] += 1
    return distinct


@step
def _weigh(rows: Array, row: int, theta: Array, sums: Array) -> object:
    """Fills `sums` from theta_k phi_kw, as `locate` needs it, and returns the ends of the lanes."""
    running, block = spread(0), 0
    while block < len(theta):
        running += load(rows, row + block) * load(theta, block)
        store(sums, block, running)
        block += LANES
    return cumulative(running)


@step
def _start(rows: Array, repeats: Array, alpha: Array, theta: Array, expected: Array, sums: Array) -> None:
    """Leaves theta near the posterior's mode.

    With a small alpha the chain is slow to bring back a topic that it has dropped. These rounds weigh all the
    evidence for every topic before any is dropped.
    """
    width = len(theta)
    for block in range(0, width, LANES):
        store(theta, block, spread(1))
    for _ in range(FOLD_IN_START_ROUNDS):
        for block in range(0, width, LANES):
            store(expected, block, spread(0))
        for term in range(len(repeats)):
            scale = np.float32(repeats[term]) / last(_weigh(rows, term * width, theta, sums))
            for block in range(0, width, LANES):
                store(expected, block, load(expected, block) + load(rows, term * width + block) * scale)
        for block in range(0, width, LANES):
            store(theta, block, load(theta, block) * load(expected, block) + load(alpha, block))


@kernel
def _fold_in(
    phi: Array,
    pool: Array,
    exponentials: Array,
    words: Array,
    repeats: Array,
    memory: Array,
    sweeps: int,
    seed: int,
    result: Array,
) -> None:
    """theta is unnormalised: Gamma(alpha_k + n_dk) is a Gamma(alpha_k) of the pool plus n_dk exponentials."""
    topics, width, alpha = phi.shape[1], pool.shape[1], pool[-1]
    memory = memory[-(np.int64(memory.ctypes.data) // 4) % LANES :]
    theta, coming, counts = memory[:width], memory[width : 2 * width], memory[2 * width : 3 * width]
    sums, rows = memory[3 * width : 4 * width + SUMS_SCRATCH], memory[4 * width + SUMS_SCRATCH :]
    repeats = repeats[: len(words)]

    state, tokens = np.uint64(seed), 0
    for term in range(len(words)):
        state = mix(mix(state, np.int64(words[term])), repeats[term])
        tokens += repeats[term]
        source = phi[words[term]]
        for topic in range(topics):
            put(rows, term * width + topic, item(source, topic))
    _start(rows, repeats, alpha, theta, coming, sums)

    for topic in range(topics):
        result[topic] = 0
    burn_in = sweeps // 10
    for sweep in range(sweeps):
        for block in range(0, width, LANES):
            state = advance(state)
            store(coming, block, load(pool, below(state, len(pool) - 1) * width + block))
            store(counts, block, spread(0))
        for term in range(len(words)):
            lane_ends = _weigh(rows, term * width, theta, sums)
            for _ in range(item(repeats, term)):
                state = advance(state)
                topic = min(locate(sums, width, lane_ends, fraction(state) * last(lane_ends)), topics - 1)
                state = advance(state)
                exponential = item(exponentials, below(state, 2**_EXPONENTIAL_BITS))
                put(coming, topic, item(coming, topic) + exponential)
                put(counts, topic, item(counts, topic) + np.float32(1))
        theta, coming = coming, theta
        if sweep >= burn_in:
            for topic in range(topics):
                put(result, topic, item(result, topic) + item(counts, topic))

    total = 0.0
    for topic in range(topics):
        result[topic] = result[topic] / (sweeps - burn_in) + alpha[topic]
        total += result[topic]
    for topic in range(topics):
        result[topic] /= total
