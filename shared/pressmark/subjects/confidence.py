"""From a subject's share to the chance that it is right."""

from math import exp, log
from operator import mul

import numpy as np

UNCALIBRATED = np.array([0.15, 0.52, 0.0, 0.0, 0.3], np.float32)
"""The weights of `signs` for a classifier without labelled books."""
_USUAL_EVIDENCE = 15.0
_DESCENT, _DESCENT_POWER = 0.92, 0.25


def signs(share: float, best_share: float, best_margin: float, evidence: float) -> tuple[float, ...]:
    """A book with several subjects gives each a small share, so the ratio to the best one counts too."""
    behind = min(0.0, log(max(share, 1e-6) / max(best_share, 1e-6)))
    plenty = min(0.0, log((evidence + 0.1) / _USUAL_EVIDENCE))
    return 1.0, _logit(share), behind, best_margin, plenty


def chance(weights: list[float], values: tuple[float, ...]) -> float:
    return 1 / (1 + exp(min(50.0, -sum(map(mul, weights, values)))))


def estimate(share: float, root_share: float, evidence: float) -> float:
    """Without labels. An answer goes down only as far as its share is clear, so doubt shows at the root."""
    weights = UNCALIBRATED.tolist()
    if share >= root_share:
        return chance(weights, signs(share, 0.0, 0.0, evidence))
    by_root = chance(weights, signs(root_share, 0.0, 0.0, evidence))
    return min(by_root * _DESCENT * float((share / root_share) ** _DESCENT_POWER), 2.5 * share)


def _logit(share: float) -> float:
    share = min(max(share, 1e-6), 1 - 1e-3)
    return log(share / (1 - share))
