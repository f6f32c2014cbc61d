"""Ways to rank a term by how well it tells one set of documents from another.

In each, `a` of the `n_a` documents of the set that the term favours hold it, and `b` of the other set's
`n_b`. Higher is better.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln

Numbers = NDArray[np.float64]
_PRECISION_WEIGHT = 0.9


def likelihood(a: Numbers, b: Numbers, n_a: int, n_b: int) -> Numbers:
    """King, Lam and Roberts's: the log chance of the partition given the term, under uniform Beta priors."""
    return np.asarray(betaln(a + 1, b + 1) + betaln(n_a - a + 1, n_b - b + 1))


def chi_square(a: Numbers, b: Numbers, n_a: int, n_b: int) -> Numbers:
    spread = (a + b) * (n_a + n_b - a - b) * n_a * n_b
    return (n_a + n_b) * (a * n_b - b * n_a) ** 2 / np.maximum(spread, 1)


def f_score(a: Numbers, b: Numbers, n_a: int, n_b: int) -> Numbers:
    """F with beta = 1/3 of the term as a query for the set: many keywords will share the work of recall."""
    return a / (_PRECISION_WEIGHT * (a + b) + (1 - _PRECISION_WEIGHT) * n_a)


def log_odds(a: Numbers, b: Numbers, n_a: int, n_b: int) -> Numbers:
    """The log odds ratio with half a document added to each cell. It brings up rare, exclusive terms."""
    return np.log((a + 0.5) * (n_b - b + 0.5) / ((b + 0.5) * (n_a - a + 0.5)))


def frequency(a: Numbers, b: Numbers, n_a: int, n_b: int) -> Numbers:
    return a


METRICS: dict[str, Callable[[Numbers, Numbers, int, int], Numbers]] = {
    metric.__name__: metric for metric in (likelihood, chi_square, f_score, log_odds, frequency)
}
