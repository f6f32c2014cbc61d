"""Chooses the number of topics and the seed: each trial trains without some books, and is scored on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.errors import InputError
from pressmark.lda.inspection.quality import TOP_TERMS, coherences, completion_perplexity
from pressmark.lda.inspection.top_terms import most_probable
from pressmark.lda.sampling.grid import starts_of
from pressmark.lda.sampling.random import Array
from pressmark.lda.settings import MAX_TOPICS, MIN_TOPICS, TrainingSettings, check_corpus, default_topics
from pressmark.lda.training import Sweep, train, within_limit
from pressmark.text.analyser import Analyser
from pressmark.text.bags import Bags

MIN_BOOKS = 10
"""One book in so many is held out."""
MAX_HELD_OUT = 2_000
PERPLEXITY_MARGIN = 0.05


@dataclass(frozen=True)
class Trial:
    topics: int
    seed: int
    coherence: float
    """The mean NPMI of the topics, over all the books; higher is better."""
    perplexity: float
    """By document completion on the held-out books; lower is better."""
    log_likelihood_per_token: float

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        return cls(**values)


@dataclass(frozen=True)
class Recommendation:
    topics: int
    seed: int
    reason: str


def default_candidates(bags: Bags) -> list[int]:
    """Numbers of topics around the default."""
    check_corpus(bags)
    usual = default_topics(int(np.count_nonzero(np.diff(bags.offsets))), len(bags.words))
    return sorted({min(max(round(usual * factor), MIN_TOPICS), MAX_TOPICS) for factor in (0.25, 0.5, 1, 2)})


def hold_out(bags: Bags) -> tuple[Bags, list[Array]]:
    """The books to train on, and the words of the others. Every trial on a corpus holds out the same ones."""
    lengths = np.diff(bags.offsets)
    usable = np.flatnonzero(lengths >= 2)
    if len(usable) < MIN_BOOKS:
        raise InputError(
            f"A search needs at least {MIN_BOOKS} documents with two terms or more, and the corpus has "
            f"{len(usable)}. Add documents, or train one model.",
            field="corpus",
        )
    # Steps of the golden ratio spread evenly, and fall in with no rhythm that the ids may have.
    turns = np.arange(len(usable)) * (5**0.5 - 1) / 2 % 1
    held = np.sort(usable[np.argsort(turns)[: min(len(usable) // MIN_BOOKS, MAX_HELD_OUT)]])
    kept = np.ones(len(bags), bool)
    kept[held] = False
    ids = [bags.ids[row] for row in np.flatnonzero(kept)]
    rest = Bags(ids, starts_of(lengths[kept]), bags.words[np.repeat(kept, lengths)], bags.dictionary)
    return rest, [bags.words[bags.offsets[row] : bags.offsets[row + 1]] for row in held]


def run_trial(
    bags: Bags,
    analyser: Analyser,
    settings: TrainingSettings,
    *,
    threads: int | None = None,
    on_sweep: Callable[[Sweep], None] | None = None,
    resume: Artefact | None = None,
) -> Trial:
    check_corpus(bags)
    bags = within_limit(bags)
    rest, held = hold_out(bags)
    model = train(rest, analyser, settings, threads=threads, on_sweep=on_sweep, resume=resume).model
    coherence = coherences(most_probable(model, TOP_TERMS), bags.offsets, bags.words, len(bags.dictionary))
    perplexity = completion_perplexity(model, held, threads=threads)
    return Trial(
        settings.topics, settings.seed, float(coherence.mean()), perplexity, model.log_likelihood_per_token
    )


def recommend(trials: Sequence[Trial]) -> Recommendation:
    """The most coherent number of topics among those that predict nearly best, by means over the seeds.

    Perplexity alone keeps falling as topics split, and coherence alone favours a few broad topics.
    """
    groups = {
        topics: [t for t in trials if t.topics == topics] for topics in sorted({t.topics for t in trials})
    }
    perplexity = {topics: fmean(t.perplexity for t in group) for topics, group in groups.items()}
    coherence = {topics: fmean(t.coherence for t in group) for topics, group in groups.items()}
    close = [
        topics
        for topics in groups
        if perplexity[topics] <= min(perplexity.values()) * (1 + PERPLEXITY_MARGIN)
    ]
    topics = max(close, key=coherence.__getitem__)
    best = max(groups[topics], key=lambda trial: (trial.coherence, -trial.seed))
    margin = f"within {PERPLEXITY_MARGIN:.0%} of the lowest held-out perplexity"
    reason = (
        f"Of the numbers of topics {margin} ({', '.join(map(str, close))}), {topics} is the most coherent."
        if len(close) > 1
        else f"Only {topics} topics came {margin}."
    )
    if len(groups) > 1 and topics == max(groups):
        reason += " It is the largest number tried, so more topics may do better still."
    return Recommendation(topics, best.seed, reason)
