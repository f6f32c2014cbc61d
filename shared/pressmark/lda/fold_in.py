"""Embeds new books against fixed topics. The answer depends on the model and the book's terms alone."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from pressmark.document import Document
from pressmark.lda.machine import usable_cpus
from pressmark.lda.model import TopicModel
from pressmark.lda.sampling.counts import thinned
from pressmark.lda.sampling.random import Array
from pressmark.lda.sampling.uncollapsed import sample_theta
from pressmark.lda.settings import check_range
from pressmark.lda.tuning import FOLD_IN_DOCUMENTS_PER_THREAD, FOLD_IN_SWEEPS
from pressmark.text.scanning import scan_in_batches

MAX_FOLD_IN_ITERATIONS = 10_000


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
    tokens: list[int] = []
    known: list[Array] = []
    for batch in scan_in_batches(documents, model.analyser):
        tokens += [len(found) for _, found in batch]
        known += [model.dictionary.table.known(found.keys) for _, found in batch]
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
    phi, pool, seed = np.ascontiguousarray(model.word_topics), model.prior_draws, model.seed

    def fold(book: int) -> None:
        words = np.array(thinned(word_ids[book]), np.int32)
        words.sort()
        if len(words) and not 0 <= words[0] <= words[-1] < len(phi):
            raise IndexError("A term's id is not in the model's dictionary.")
        sample_theta(phi, pool, words, sweeps, seed, theta[book])

    useful = len(word_ids) // FOLD_IN_DOCUMENTS_PER_THREAD
    threads = min(threads or useful, useful, usable_cpus()) if useful > 1 else 1
    if threads > 1:
        with ThreadPoolExecutor(threads, "fold-in") as workers:
            list(workers.map(fold, range(len(word_ids))))
    else:
        for book in range(len(word_ids)):
            fold(book)
    return theta
