"""A trained topic model: all that is needed to embed a new book and to read the topics."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.lda.sampling.random import Array, stratified_gammas
from pressmark.lda.sampling.simd import aligned_zeros, padded
from pressmark.lda.settings import TrainingSettings
from pressmark.lda.tuning import FOLD_IN_POOL_ROWS
from pressmark.text.analyser import Analyser
from pressmark.text.dictionary import Dictionary

_ARRAYS = ("word_topics", "alpha", "topic_sizes", "term_frequencies")
_VALUES = ("beta", "tokens", "log_likelihood_per_token", "best_sweep", "checksum")


class TracePoint(NamedTuple):
    sweep: int
    log_likelihood_per_token: float


@dataclass(frozen=True, eq=False)
class TopicModel:
    settings: TrainingSettings
    analyser: Analyser
    dictionary: Dictionary
    word_topics: Array
    """phi as float32[V, K]: a fold-in reads one row for each term."""
    alpha: Array
    beta: float
    topic_sizes: Array
    """N_k: how many tokens each topic has, by theta."""
    term_frequencies: Array
    """The sum over the topics of phi_kw N_k."""
    tokens: int
    log_likelihood_per_token: float
    """log p(w, z) of the best sample, over the number of tokens."""
    best_sweep: int
    trace: tuple[TracePoint, ...]
    checksum: str
    """Of phi and the priors."""

    @property
    def topics(self) -> int:
        return len(self.alpha)

    @property
    def phi(self) -> Array:
        """Pr(term | topic) as a [K, V] view."""
        return self.word_topics.T

    @cached_property
    def topic_shares(self) -> Array:
        """P_k."""
        return np.asarray(self.topic_sizes / self.topic_sizes.sum())

    @cached_property
    def term_shares(self) -> Array:
        """p_w."""
        return np.asarray(self.term_frequencies / self.term_frequencies.sum())

    @cached_property
    def term_masses(self) -> Array:
        """The sum over the topics of phi_kw."""
        return np.asarray(np.einsum("wk->w", self.word_topics), np.float64)

    @cached_property
    def prior_draws(self) -> Array:
        """Rows of Gamma(alpha_k) draws for fold-in, padded with zeros. The last row is alpha itself."""
        draws = np.vstack((stratified_gammas(self.alpha, FOLD_IN_POOL_ROWS, self.seed), self.alpha))
        pool = aligned_zeros(len(draws) * padded(self.topics), np.float32).reshape(len(draws), -1)
        pool[:, : self.topics] = draws
        return pool

    @cached_property
    def seed(self) -> int:
        """The seed of fold-in's draws. It follows from the checksum, not from the training's seed."""
        return int(self.checksum[:12], 16)

    def to_artefact(self) -> Artefact:
        meta = {
            "settings": self.settings.to_json(),
            "analyser": self.analyser.to_json(),
            "trace": [list(point) for point in self.trace],
            **{name: getattr(self, name) for name in _VALUES},
        }
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return Artefact(meta, arrays).with_part("dictionary", self.dictionary.to_artefact())

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        stored = {name: artefact.meta[name] for name in _VALUES}
        stored |= {name: artefact.arrays[name] for name in _ARRAYS}
        return cls(
            settings=TrainingSettings.from_json(artefact.meta["settings"]),
            analyser=Analyser.from_json(artefact.meta["analyser"]),
            dictionary=Dictionary.from_artefact(artefact.part("dictionary")),
            trace=tuple(TracePoint(*point) for point in artefact.meta["trace"]),
            **stored,
        )
