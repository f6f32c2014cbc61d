"""From a subject's share to the chance that it is right: a logistic function of a few signs."""

from math import exp, log
from typing import NamedTuple

from pressmark.subjects.parameters import Weights


class Situation(NamedTuple):
    """What is the same for every subject of one book."""

    scarcity: float
    """0 for a book with the usual evidence, and below it the logarithm of the part that it has."""
    contradiction: float = 0.0
    """0 unless the text speaks against what the record claims, and then below it."""
    best_share: float = 0.0
    """With labelled books: the best group's share, and the best margin."""
    best_margin: float = 0.0
    by_codes: bool = False
    has_encoder: bool = False
    has_contents: bool = False


def signs(situation: Situation, share: float, of_subject: Weights) -> dict[str, float]:
    """By the names that their weights have in the parameters."""
    by_share = _logit(share)
    return {
        "constant": 1.0,
        "share": by_share,
        **of_subject,
        "evidence": situation.scarcity,
        "record": situation.contradiction,
        "codes": float(situation.by_codes),
        "share by codes": by_share * situation.by_codes,
        "contents": float(situation.has_contents),
        "encoder": float(situation.has_encoder),
        # A book with several subjects gives each a small share, so the ratio to the best one counts too.
        "behind": min(0.0, log(max(share, 1e-6) / max(situation.best_share, 1e-6))),
        "margin": situation.best_margin,
    }


def chance(weights: Weights, values: Weights) -> float:
    return 1 / (
        1 + exp(min(50.0, -sum([weight * values.get(name, 0.0) for name, weight in weights.items()])))
    )


def _logit(share: float) -> float:
    share = min(max(share, 1e-6), 1 - 1e-3)
    return log(share / (1 - share))
