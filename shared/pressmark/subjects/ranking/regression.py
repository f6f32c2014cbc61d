"""Fitting named weights. `make fit` and a build with labelled books both use these two regressions."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.parameters import Weights

Doubles = NDArray[np.float64]
_LIKELIEST, _DRAWN = 60, 40


class Choice(NamedTuple):
    """One book's choice among candidates, of which the first few are right."""

    features: Floats
    """[candidate, feature]"""
    log_counts: Doubles
    """A candidate that was drawn by lot stands for many."""
    right: int
    weight: float = 1.0


class Outcome(NamedTuple):
    signs: Weights
    right: bool
    weight: float = 1.0


def candidates(
    likelihood: Floats, among: NDArray[np.bool_], random: np.random.Generator
) -> tuple[NDArray[np.intp], Doubles]:
    """The likeliest of these and a sample of the rest, with the logarithm of how many each stands for."""
    places = np.flatnonzero(among)
    if len(places) <= _LIKELIEST + _DRAWN:
        return places, np.zeros(len(places))
    ordered = places[np.argpartition(-likelihood[places], _LIKELIEST)]
    drawn = random.choice(ordered[_LIKELIEST:], _DRAWN)
    log_counts = np.repeat([0, np.log((len(places) - _LIKELIEST) / _DRAWN)], [_LIKELIEST, _DRAWN])
    return np.concatenate([ordered[:_LIKELIEST], drawn]), log_counts


def fit_choices(
    choices: Sequence[Choice],
    start: Weights,
    prior: float,
    positive: Collection[str] = (),
    noise: float = 0.0,
) -> dict[str, float]:
    """A conditional logit that gives the right candidates, together, the greatest share.

    The features are in the order of `start`, towards which `prior` draws the weights. `noise` is added to
    each book's likelihood, so that one with a wrong label cannot hold the weights down.
    """
    values = np.concatenate([each.features for each in choices], dtype=np.float32)
    offsets = np.concatenate([each.log_counts for each in choices])
    sizes = np.array([len(each.features) for each in choices])
    weights, starts = np.array([each.weight for each in choices]), np.cumsum(sizes) - sizes
    is_right = np.concatenate([np.arange(len(each.features)) < each.right for each in choices])

    def loss(slopes: Doubles) -> tuple[float, Doubles]:
        logits = values @ slopes.astype(np.float32) + offsets
        odds = np.exp(np.maximum(logits - np.repeat(np.maximum.reduceat(logits, starts), sizes), -60))
        shares = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
        right = np.add.reduceat(shares * is_right, starts)
        pulls = np.repeat(weights / (right + noise), sizes) * shares * (np.repeat(right, sizes) - is_right)
        return -weights @ np.log(right + noise), (pulls.astype(np.float32) @ values).astype(float)

    return _minimise(loss, start, prior, positive)


def fit_outcomes(
    outcomes: Sequence[Outcome], start: Weights, prior: float, positive: Collection[str] = ()
) -> dict[str, float]:
    """A logistic regression on the signs that `start` names."""
    values = np.array([[each.signs.get(name, 0.0) for name in start] for each in outcomes])
    right, weights = np.array([each.right for each in outcomes]), np.array([each.weight for each in outcomes])

    def loss(slopes: Doubles) -> tuple[float, Doubles]:
        logits = values @ slopes
        return weights @ (np.logaddexp(0, logits) - right * logits), (
            weights * (expit(logits) - right)
        ) @ values

    return _minimise(loss, start, prior, positive)


def _minimise(
    loss: Callable[[Doubles], tuple[float, Doubles]], start: Weights, prior: float, positive: Collection[str]
) -> dict[str, float]:
    centre = np.array(list(start.values()), float)

    def penalised(slopes: Doubles) -> tuple[float, Doubles]:
        (value, gradient), away = loss(slopes), slopes - centre
        return value + prior * away @ away / 2, gradient + prior * away

    bounds = [(0 if name in positive else None, None) for name in start]
    found = minimize(penalised, centre, jac=True, bounds=bounds, options={"ftol": 1e-6}).x
    return {name: round(float(weight), 3) for name, weight in zip(start, found, strict=True)}
