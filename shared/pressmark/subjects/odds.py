"""From log-odds to shares."""

from math import factorial, log

import numba
import numpy as np

from pressmark.compiling import FLOATS, FLOATS_OUT, array_of, compiled, in_any_order, inlined, tuple_of
from pressmark.subjects.kernels import NO_FLOATS, Floats, total_of

Scaled = tuple[Floats, float]
"""Each subject's value, and a factor for them all."""
NOTHING: Scaled = (NO_FLOATS, 0.0)

_SCALED = tuple_of(FLOATS, numba.float64)
_LEAST = np.float32(-80)
"""Below this the exponential is taken as 0, for numbers too small to be normal are slow."""
_LOWEST = np.finfo(np.float32).min
_PER_OCTAVE = np.float32(1 / log(2))
_OCTAVE = np.float32(355 / 512), np.float32(log(2) - 355 / 512)
"""log 2 in two parts, of which the first has exact multiples."""
_SERIES = tuple(np.float32(1 / factorial(power)) for power in range(7, -1, -1))


def softmax(logits: Floats, fit: Floats | None = None) -> Floats:
    shares = np.empty(len(logits), np.float32)
    fill_softmax(logits, NO_FLOATS if fit is None else fit, shares)
    return shares


@inlined
def _exp(value: np.float32) -> np.float32:
    """For values up to 0. Unlike a call of the C library's, it is done for many values at once."""
    octaves = np.floor(value * _PER_OCTAVE + np.float32(0.5))
    rest, series = value - octaves * _OCTAVE[0] - octaves * _OCTAVE[1], np.float32(0)
    for factor in _SERIES:
        series = series * rest + factor
    return series * np.int32((np.int32(octaves) + 127) << 23).view(np.float32)


@in_any_order
def _highest(logits: Floats, fit: Floats) -> np.float32:
    top = _LOWEST
    for place in range(len(logits)):
        value = logits[place] if not len(fit) or fit[place] > 0 else _LOWEST
        top = value if value > top else top
    return top


@compiled(FLOATS, FLOATS, FLOATS_OUT)
def fill_softmax(logits: Floats, fit: Floats, shares: Floats) -> None:
    top, zero = _highest(logits, fit), np.float32(0)
    for place in range(len(logits)):
        value = logits[place] - top
        bounded = _LEAST if value < _LEAST else zero if value > zero else value
        shares[place] = _exp(bounded) * np.float32(value >= _LEAST)
    for place in range(len(fit)):
        shares[place] *= fit[place]
    scale = np.float32(1) / total_of(shares)
    for place in range(len(shares)):
        shares[place] *= scale


@inlined
def _add(logits: Floats, values: Floats, factor: float) -> None:
    if factor:
        for place in range(len(values)):
            logits[place] += values[place] * np.float32(factor)


@compiled(FLOATS, array_of("float32", 2), numba.float64, numba.float64, _SCALED, _SCALED, _SCALED, FLOATS_OUT)
def add_views(
    prior: Floats,
    kinds: Floats,
    fiction: float,
    young: float,
    words: Scaled,
    concepts: Scaled,
    topics: Scaled,
    logits: Floats,
) -> None:
    logits[:] = 0
    _add(logits, *words)
    _add(logits, *concepts)
    _add(logits, *topics)
    _add(logits, prior, 1.0)
    _add(logits, kinds[0], fiction)
    _add(logits, kinds[1], young)
