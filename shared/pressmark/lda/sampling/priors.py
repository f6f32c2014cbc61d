"""The joint probability of a sample, and the priors that make it likeliest.

Both depend only on how often each count occurs, so they work on histograms, which are small.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, gammaln

from pressmark.lda.sampling.random import Array

_FIXED_POINT_ROUNDS = 10
# A topic whose prior fell to zero could never return, and a tiny corpus can push either prior without end.
_ALPHA_RANGE = (1e-4, 50.0)
_BETA_RANGE = (1e-4, 1.0)


@dataclass(frozen=True)
class Histogram:
    """`values[i]`, which is above zero, occurs `times[i]` times."""

    values: Array
    times: Array

    def log_rising(self, prior: Array | float) -> float:
        """The sum of log Gamma(value + prior) - log Gamma(prior) over all occurrences."""
        return float((self.times * (gammaln(self.values + prior) - gammaln(prior))).sum())

    def slopes(self, prior: Array | float) -> Array:
        """The derivative of each value's part of `log_rising`, with respect to the prior."""
        return np.asarray(self.times * (digamma(self.values + prior) - digamma(prior)))


@dataclass(frozen=True)
class Statistics:
    document_counts: Histogram
    """Of n_dk, for each topic apart."""
    topics: Array
    """The topic of each entry of `document_counts`."""
    lengths: Histogram
    word_counts: Histogram
    totals: Histogram
    terms: int


def histogram(values: Array) -> Histogram:
    return Histogram(*np.unique(values[values > 0], return_counts=True))


def log_joint(statistics: Statistics, alpha: Array, beta: float) -> float:
    """log p(w, z), with phi and theta integrated out."""
    return (
        statistics.document_counts.log_rising(alpha[statistics.topics])
        - statistics.lengths.log_rising(alpha.sum())
        + statistics.word_counts.log_rising(beta)
        - statistics.totals.log_rising(beta * statistics.terms)
    )


def learn_priors(statistics: Statistics, alpha: Array, beta: float) -> tuple[Array, float]:
    """Minka's fixed point: an alpha for each topic, and one beta."""
    for _ in range(_FIXED_POINT_ROUNDS):
        slopes = statistics.document_counts.slopes(alpha[statistics.topics])
        gain = np.bincount(statistics.topics, slopes, len(alpha))
        alpha = np.clip(alpha * gain / statistics.lengths.slopes(alpha.sum()).sum(), *_ALPHA_RANGE)
        loss = statistics.terms * statistics.totals.slopes(beta * statistics.terms).sum()
        beta = float(np.clip(beta * statistics.word_counts.slopes(beta).sum() / loss, *_BETA_RANGE))
    return alpha, beta
