"""From a subject's share to the chance that it is right."""

from math import exp, log

import numpy as np

UNCALIBRATED = np.array([0.0, 1.0, 0.0, 0.0, 0.0], np.float32)
"""The weights of `signs` for a classifier without labelled books."""
_USUAL_EVIDENCE = 15.0


def signs(share: float, best_share: float, best_margin: float, evidence: float) -> tuple[float, ...]:
    """A book with several subjects gives each a small share, so the ratio to the best one counts too."""
    share = min(max(share, 1e-6), 1 - 1e-3)
    behind = min(0.0, log(share / max(best_share, 1e-6)))
    return (
        1.0,
        log(share / (1 - share)),
        behind,
        best_margin,
        min(0.0, log((evidence + 0.1) / _USUAL_EVIDENCE)),
    )


def chance(weights: list[float], values: tuple[float, ...]) -> float:
    return 1 / (1 + exp(min(50.0, -sum(map(float.__mul__, weights, values)))))
