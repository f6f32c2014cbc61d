"""Spot checks: the books drawn, the precision that they show, and the confidence that holds a precision."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, logit

DEFAULT_SHARE = 0.02
_Z = 1.96
"""For an interval of 95%."""
_OFFSETS = np.linspace(-8, 4, 241)
_BARS = np.arange(50, 100) / 100
_MARGIN = 0.001
"""Keeps a confidence's logit finite."""


def draw(seed: str, document: str) -> float:
    """A book's lot, evenly spread from 0 to 0.9999. It is checked if that is below the share to check."""
    digest = hashlib.sha256(f"{seed}/{document}".encode()).digest()
    return int.from_bytes(digest[:8]) % 10_000 / 10_000


def measured(rights: Sequence[bool]) -> dict[str, Any]:
    """The share that was right, with Wilson's score interval."""
    count, right = len(rights), sum(rights)
    if not count:
        return {"value": None, "checked": 0, "right": 0, "low": None, "high": None}
    centre = (right + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * (right * (count - right) / count + _Z**2 / 4) ** 0.5 / (count + _Z**2)
    shares = {"value": right / count, "low": max(0.0, centre - reach), "high": min(1.0, centre + reach)}
    return {"checked": count, "right": right, **{name: round(each, 4) for name, each in shares.items()}}


def confidence_for(precision: float, confidences: Sequence[float], rights: Sequence[bool]) -> float:
    """The lowest confidence, from 0.5 to 0.99, above which books are expected to have this precision.

    The checks recalibrate confidences by one offset to their logits, fitted under a standard normal prior.
    The precision must hold both for the checked books above the bar and for books spread evenly above it,
    since no check has seen the books that a lower bar would let in.
    """
    checked = np.array(confidences, dtype=float)
    signs = np.where(rights, 1.0, -1.0)
    likelihoods = log_expit(signs * (_logits(checked) + _OFFSETS[:, None])).sum(axis=1)
    offset = _OFFSETS[np.argmax(likelihoods - _OFFSETS**2 / 2)]

    def holds(books: NDArray[np.float64]) -> bool:
        return not len(books) or bool(expit(_logits(books) + offset).mean() >= precision - _MARGIN)

    holding = (bar for bar in _BARS if holds(np.linspace(bar, 1)) and holds(checked[checked >= bar]))
    return float(next(holding, _BARS[-1]))


def _logits(confidences: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(logit(confidences.clip(_MARGIN, 1 - _MARGIN)))
