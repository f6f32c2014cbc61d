"""Two small regressions, fitted on held-out books. With few books they stay near their defaults."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from pressmark.subjects.confidence import UNCALIBRATED
from pressmark.subjects.kernels import Floats

DEFAULT_MIX = np.array([4.0, 0.9, 0.2, 0.5, 0.2], np.float32)
_MIX_BOUNDS = [(0, None), (0, None), (0, None), (None, None), (None, None)]
_MIX_PRIOR = np.array([1.0, 10.0, 10.0, 2.0, 10.0])
_SCALES = (1.0, 0.6, 0.3, 0.1)
_ENOUGH_TO_RANK, _RANKED, _AS_GOOD = 500, 5, 0.995
_CALIBRATION_BOUNDS = [(None, None), (0.1, None), (0, None), (0, None), (0, None)]
"""More share, margin or evidence never lowers confidence."""
_CALIBRATION_PRIOR = 20.0

Doubles = NDArray[np.float64]


def fit_mix(choices: Sequence[tuple[Floats, Doubles, int, float]]) -> Floats:
    """A conditional logit.

    A choice is [candidate, signal], the groups that each candidate stands for, how many of the first
    candidates are right, and its weight.
    """
    if not choices:
        return DEFAULT_MIX
    values = np.concatenate([choice[0] for choice in choices], dtype=np.float64)
    offsets = np.log(np.concatenate([choice[1] for choice in choices]))
    sizes = np.array([len(choice[0]) for choice in choices])
    weights = np.array([choice[3] for choice in choices])
    starts = np.cumsum(sizes) - sizes
    wanted = weights @ np.array([offered[:right].mean(axis=0) for offered, _, right, _ in choices])

    def loss(mix: Doubles) -> tuple[float, Doubles]:
        logits = values @ mix + offsets
        tops = np.maximum.reduceat(logits, starts)
        odds = np.exp(logits - np.repeat(tops, sizes))
        totals = np.add.reduceat(odds, starts)
        away = mix - DEFAULT_MIX
        value = weights @ (tops + np.log(totals)) - wanted @ mix + _MIX_PRIOR @ away**2 / 2
        return value, (odds * np.repeat(weights / totals, sizes)) @ values - wanted + _MIX_PRIOR * away

    return np.asarray(minimize(loss, DEFAULT_MIX.astype(float), jac=True, bounds=_MIX_BOUNDS).x, np.float32)


def temper_mix(
    mix: Floats, choices: Sequence[tuple[Floats, Doubles, int, float]], all_taught: bool
) -> Floats:
    """Lowers the vocabulary's say where that ranks the held-out books better.

    The likelihood is earned largely on labels that no ranking would reach, and pays for them at the top.
    """
    if len(choices) < _ENOUGH_TO_RANK:
        return mix
    mixes = mix * np.array([[1, scale, scale, scale, 1] for scale in _SCALES], np.float32)
    gains = np.zeros(len(mixes))
    for offered, _, right, _ in choices:
        # Reversed, so that a tie does not go to the right candidates, which stand first.
        ranked = len(offered) - 1 - np.argsort(-(offered[::-1] @ mixes.T), axis=0, kind="stable")[:_RANKED]
        gains += (1 / np.arange(1, len(ranked) + 1)) @ (ranked < right) / right
    chosen = np.argmax(gains >= _AS_GOOD * gains.max())
    # Held-out books need the vocabulary for the subjects that only they have. Where every subject has
    # examples, new books never will, so a vocabulary that is too loud even here is lowered by half again.
    return np.asarray(mixes[chosen] * ([1, 0.5, 0.5, 0.5, 1] if chosen and all_taught else 1), np.float32)


def fit_calibration(rows: Sequence[tuple[tuple[float, ...], bool, float]]) -> Floats:
    """A logistic regression. A row is an answer's signs, whether it was right, and its weight."""
    if not rows:
        return UNCALIBRATED
    values, right, weights = (np.array(column, np.float64) for column in zip(*rows, strict=True))

    def loss(slopes: Doubles) -> tuple[float, Doubles]:
        logits, away = values @ slopes, slopes - UNCALIBRATED
        value = weights @ (np.logaddexp(0, logits) - right * logits) + _CALIBRATION_PRIOR * away @ away / 2
        return float(value), (weights * (expit(logits) - right)) @ values + _CALIBRATION_PRIOR * away

    start = UNCALIBRATED.astype(float)
    return np.asarray(minimize(loss, start, jac=True, bounds=_CALIBRATION_BOUNDS).x, np.float32)
