"""Brings a model up to date with its corpus, keeping the topics' numbers.

The chain starts where the earlier one stopped. A token that was there before keeps its topic, and a new one
draws its topic from the earlier model. Then all are resampled together, so that the topics take in the new
books and terms.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pressmark.artefact import Artefact
from pressmark.compiling import kernel
from pressmark.errors import InputError
from pressmark.lda.fold_in import fold_in
from pressmark.lda.sampling.counts import read_only
from pressmark.lda.sampling.random import Array, advance, fraction, split
from pressmark.lda.settings import TrainingSettings, check_corpus
from pressmark.lda.training import Sample, Sweep, Training, train, within_limit
from pressmark.text.bags import Bags

UPDATE_SWEEPS = 100
_START_SWEEPS = 20
_BOOKS = 1_024
_NEW = np.iinfo(np.uint16).max
"""The topic of a token that has none yet."""


def update_settings(
    earlier: TrainingSettings, *, iterations: int | None = None, seed: int | None = None
) -> TrainingSettings:
    return replace(
        earlier,
        iterations=UPDATE_SWEEPS if iterations is None else iterations,
        seed=earlier.seed if seed is None else seed,
    )


def update(
    earlier: Training,
    bags: Bags,
    settings: TrainingSettings,
    *,
    threads: int | None = None,
    on_sweep: Callable[[Sweep], None] | None = None,
    resume: Artefact | None = None,
) -> Training:
    """Continues the earlier model's chain on `bags`: the whole corpus, counted with that model's analyser.

    Books may have come, changed or gone, and so may terms.
    """
    model = earlier.model
    if settings.topics != model.topics:
        raise InputError(f"An update keeps the model's {model.topics} topics.", field="topics")
    check_corpus(bags)
    bags = within_limit(bags)
    start = Sample(_first_sample(earlier, bags, settings.seed, threads), model.alpha, model.beta)
    return train(
        bags, model.analyser, settings, threads=threads, on_sweep=on_sweep, resume=resume, start=start
    )


def _first_sample(earlier: Training, bags: Bags, seed: int, threads: int | None) -> Array:
    """Each token's starting topic: its earlier one if it had one, else a draw from the earlier model."""
    model, documents = earlier
    old_ids = np.array([model.dictionary.index.get(term, -1) for term in bags.dictionary.terms], np.int32)
    if (old_ids < 0).all():
        raise InputError("The corpus shares no term with the model. Train a new one.", field="corpus")
    offsets, words = read_only(bags.offsets), old_ids[bags.words]
    rows = np.array([documents.rows.get(name, -1) for name in bags.ids], np.int64)

    assignments, carried = np.full(len(words), _NEW, np.uint16), np.zeros(len(bags), np.int64)
    before = map(read_only, (documents.offsets, documents.words, documents.assignments))
    firsts, nexts = np.full(len(model.dictionary), -1, np.int64), np.empty(documents.lengths.max(), np.int64)
    _carry_over(*before, rows, offsets, words, firsts, nexts, assignments, carried)

    lengths, sums = np.diff(offsets), np.empty(model.topics)
    unfinished = np.flatnonzero(carried < lengths)
    for batch in np.split(unfinished, range(_BOOKS, len(unfinished), _BOOKS)):
        theta = np.empty((len(batch), model.topics), np.float32)
        familiar = 2 * carried[batch] > lengths[batch]
        theta[familiar] = documents.mean_theta(rows[batch[familiar]])
        texts = [words[offsets[row] : offsets[row + 1]] for row in batch[~familiar]]
        known = [text[text >= 0] for text in texts]
        theta[~familiar] = fold_in(model, known, iterations=_START_SWEEPS, threads=threads)
        _draw_new(read_only(model.word_topics), theta, batch, offsets, words, sums, seed, assignments)
    return assignments


@kernel
def _carry_over(
    old_offsets: Array,
    old_words: Array,
    old_assignments: Array,
    old_rows: Array,
    offsets: Array,
    words: Array,
    firsts: Array,
    nexts: Array,
    assignments: Array,
    carried: Array,
) -> None:
    """Pairs each book's tokens with its earlier ones of the same term, which `firsts` and `nexts` link."""
    for row in range(len(old_rows)):
        if old_rows[row] < 0:
            continue
        start, end = old_offsets[old_rows[row]], old_offsets[old_rows[row] + 1]
        for old in range(end - 1, start - 1, -1):
            nexts[old - start] = firsts[old_words[old]]
            firsts[old_words[old]] = old
        for token in range(offsets[row], offsets[row + 1]):
            if words[token] >= 0 and firsts[words[token]] >= 0:
                old = firsts[words[token]]
                assignments[token], firsts[words[token]] = old_assignments[old], nexts[old - start]
                carried[row] += 1
        for old in range(start, end):
            firsts[old_words[old]] = -1


@kernel
def _draw_new(
    phi: Array,
    theta: Array,
    rows: Array,
    offsets: Array,
    words: Array,
    sums: Array,
    seed: int,
    assignments: Array,
) -> None:
    """Draws each new token's topic in proportion to theta_dk phi_kw, or to theta_dk for an unknown term."""
    for place in range(len(rows)):
        state = split(split(np.uint64(seed), 2), rows[place])
        for token in range(offsets[rows[place]], offsets[rows[place] + 1]):
            if assignments[token] == _NEW:
                word, total = words[token], 0.0
                for topic in range(len(sums)):
                    total += theta[place, topic] * (phi[word, topic] if word >= 0 else 1.0)
                    sums[topic] = total
                state = advance(state)
                target, topic = fraction(state) * total, 0
                while sums[topic] <= target:
                    topic += 1
                assignments[token] = topic
