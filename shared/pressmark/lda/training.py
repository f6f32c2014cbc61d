"""Trains a topic model: sweeps the chain, learns the priors, and keeps the best sample."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from pressmark import __version__
from pressmark.artefact import Artefact, checksum
from pressmark.kernel_cache import kernel_cache_key
from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.estimates import count_words, estimate_phi
from pressmark.lda.machine import usable_cpus
from pressmark.lda.model import TopicModel, TracePoint
from pressmark.lda.sampling.annealing import NO_ANNEALING, Annealing
from pressmark.lda.sampling.chain import Chain
from pressmark.lda.sampling.counts import thinned_corpus, topic_lists
from pressmark.lda.sampling.priors import learn_priors, log_joint
from pressmark.lda.sampling.random import Array, draw_topics
from pressmark.lda.sampling.scheduler import Scheduler
from pressmark.lda.settings import AVERAGED_SAMPLES, TrainingSettings, check_corpus
from pressmark.lda.tuning import TUNING, Tuning
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags

_SETTLING_SWEEPS = 50
"""Priors are learnt once the topics have formed: after the annealing, or this long after a given start."""


class Training(NamedTuple):
    model: TopicModel
    documents: TrainedDocuments


@dataclass(frozen=True)
class Sweep:
    number: int
    """Counts from 1."""
    log_likelihood_per_token: float | None
    checkpoint: Callable[[], Artefact]
    """Gives what `resume` needs. Call it before `on_sweep` returns."""
    assignments: Callable[[], Array]
    """Gives each token's topic. Call it before `on_sweep` returns."""


@dataclass(frozen=True)
class Sample:
    assignments: Array
    alpha: Array
    beta: float
    sweep: int = 0
    log_likelihood_per_token: float = -np.inf


@dataclass
class _Progress:
    """All that a checkpoint holds besides the chain. Assignments are in the chain's order."""

    alpha: Array
    beta: float
    best: Sample
    sweep: int = 0
    trace: list[TracePoint] = field(default_factory=list)
    late_samples: list[Array] = field(default_factory=list)


def train(
    bags: Bags,
    analyser: Analyser,
    settings: TrainingSettings,
    *,
    threads: int | None = None,
    on_sweep: Callable[[Sweep], None] | None = None,
    resume: Artefact | None = None,
    tuning: Tuning = TUNING,
    start: Sample | None = None,
) -> Training:
    """Trains a model on the bags. `on_sweep` may raise to cancel, and `start` replaces the random start.

    `resume` is ignored if it is a checkpoint of other books, settings or kernels.
    """
    check_corpus(bags)
    bags = within_limit(bags)
    annealing = NO_ANNEALING  # it would dissolve the topics of a given start
    if start is None:
        annealing = Annealing.plan(settings.iterations, settings.beta, tuning)
        start = Sample(
            np.empty(len(bags.words), np.uint16),
            np.full(settings.topics, float(settings.alpha)),
            settings.beta,
        )
        draw_topics(start.assignments, settings.topics, settings.seed)
    best, samples, trace = _run_chain(bags, settings, start, annealing, threads, on_sweep, resume, tuning)
    return _estimate(bags, analyser, settings, best, samples, trace)


def within_limit(bags: Bags) -> Bags:
    """The bags, with any book of more than MAX_DOCUMENT_TOKENS thinned."""
    return Bags(bags.ids, *thinned_corpus(bags.offsets, bags.words), bags.dictionary)


def _run_chain(
    bags: Bags,
    settings: TrainingSettings,
    start: Sample,
    annealing: Annealing,
    threads: int | None,
    on_sweep: Callable[[Sweep], None] | None,
    resume: Artefact | None,
    tuning: Tuning,
) -> tuple[Sample, Array, list[TracePoint]]:
    """Returns the best sample, the samples to estimate from, and the trace."""
    chain = Chain(bags.offsets, bags.words, len(bags.dictionary), start.assignments, settings.topics, tuning)

    @cache
    def identity() -> str:
        inputs = checksum({"offsets": bags.offsets, "words": bags.words, "start": start.assignments})
        return f"{inputs} {settings.to_json()} {asdict(tuning)} {__version__} {kernel_cache_key('lda')}"

    if resume is not None and resume.meta["identity"] == identity():
        progress = _restore(resume, chain)
    else:
        progress = _Progress(start.alpha, start.beta, start)
    averaged = _averaged_sweeps(settings, tuning)
    learning_from = annealing.sweeps or min(_SETTLING_SWEEPS, settings.iterations // 2)
    with Scheduler(min(threads or usable_cpus(), usable_cpus(), chain.parts)) as scheduler:
        for number in range(progress.sweep + 1, settings.iterations + 1):
            alpha, beta = annealing.priors(number, progress.alpha, progress.beta)
            chain.sweep(alpha, beta, settings.seed, number, scheduler)
            progress.sweep = number
            likelihood = _evaluate(chain, progress, settings, tuning, learning_from)
            if number in averaged:
                progress.late_samples.append(chain.sampler.assignments.copy())
            if on_sweep:
                on_sweep(
                    Sweep(number, likelihood, lambda: _checkpoint(identity(), chain, progress), chain.sample)
                )

    best = replace(progress.best, assignments=chain.in_corpus_order(progress.best.assignments))
    if not averaged:
        return best, best.assignments[None], progress.trace
    samples = np.empty((len(averaged), len(bags.words)), np.uint16)
    for row in samples:
        row[:] = chain.in_corpus_order(progress.late_samples.pop())
    return best, samples, progress.trace


def _averaged_sweeps(settings: TrainingSettings, tuning: Tuning) -> range:
    """The sweeps whose samples are averaged: evenly spaced, within the last quarter of the run."""
    if settings.estimate != "average":
        return range(0)
    gap = max(1, min(tuning.evaluation_interval, settings.iterations // (4 * AVERAGED_SAMPLES)))
    return range(settings.iterations, settings.iterations * 3 // 4, -gap)[:AVERAGED_SAMPLES]


def _evaluate(
    chain: Chain, progress: _Progress, settings: TrainingSettings, tuning: Tuning, learning_from: int
) -> float | None:
    """If this sweep is due: updates the priors, scores the sample, and keeps it if it is the best."""
    number = progress.sweep
    regular = number % tuning.evaluation_interval == 0
    if not (regular or number == 1 or number > settings.iterations - tuning.final_evaluations):
        return None
    statistics = chain.statistics()
    if settings.optimize_priors and regular and number >= learning_from:
        progress.alpha, progress.beta = learn_priors(statistics, progress.alpha, progress.beta)
    assignments = chain.sampler.assignments
    likelihood = log_joint(statistics, progress.alpha, progress.beta) / len(assignments)
    progress.trace.append(TracePoint(number, likelihood))
    if likelihood > progress.best.log_likelihood_per_token:
        progress.best = Sample(assignments.copy(), progress.alpha, progress.beta, number, likelihood)
    return likelihood


def _checkpoint(identity: str, chain: Chain, progress: _Progress) -> Artefact:
    best = progress.best
    meta = {
        "identity": identity,
        "sweep": progress.sweep,
        "beta": progress.beta,
        "best": {
            "beta": best.beta,
            "sweep": best.sweep,
            "log_likelihood_per_token": best.log_likelihood_per_token,
        },
        "trace": [list(point) for point in progress.trace],
        "late_samples": len(progress.late_samples),
    }
    arrays = {"alpha": progress.alpha, "best_alpha": best.alpha, "best_assignments": best.assignments}
    arrays |= {f"late_{index}": sample for index, sample in enumerate(progress.late_samples)}
    state = {name: array.copy() for name, array in chain.state().items()}
    return Artefact(meta, arrays).with_part("chain", Artefact({}, state))


def _restore(checkpoint: Artefact, chain: Chain) -> _Progress:
    meta, arrays = checkpoint.meta, checkpoint.arrays
    chain.restore(checkpoint.part("chain").arrays)
    return _Progress(
        arrays["alpha"],
        meta["beta"],
        Sample(arrays["best_assignments"], arrays["best_alpha"], **meta["best"]),
        meta["sweep"],
        [TracePoint(*point) for point in meta["trace"]],
        [arrays[f"late_{index}"] for index in range(meta["late_samples"])],
    )


def _estimate(
    bags: Bags,
    analyser: Analyser,
    settings: TrainingSettings,
    best: Sample,
    samples: Array,
    trace: list[TracePoint],
) -> Training:
    terms, topics, draw = len(bags.dictionary), settings.topics, settings.estimate == "draw"
    documents = TrainedDocuments(
        bags.ids,
        bags.offsets,
        bags.words,
        best.assignments,
        *topic_lists(bags.offsets, samples, topics),
        alpha=best.alpha,
        draw_seed=2 * settings.seed if draw else None,
    )
    counts = count_words(bags.words, samples, terms, topics)
    phi = estimate_phi(counts, terms, topics, best.beta, 2 * settings.seed + 1 if draw else None)
    sizes = documents.topic_sizes()
    model = TopicModel(
        settings=settings,
        analyser=analyser,
        dictionary=bags.dictionary,
        word_topics=phi,
        alpha=best.alpha,
        beta=best.beta,
        topic_sizes=sizes,
        term_frequencies=np.einsum("wk,k->w", phi, sizes),
        tokens=len(bags.words),
        log_likelihood_per_token=best.log_likelihood_per_token,
        best_sweep=best.sweep,
        trace=tuple(trace),
        checksum=checksum({"phi": phi, "alpha": best.alpha, "beta": np.array([best.beta], np.float64)}),
    )
    return Training(model, documents)
