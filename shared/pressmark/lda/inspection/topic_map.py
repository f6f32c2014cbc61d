"""Places the topics in a plane: Jensen-Shannon divergences, then classical scaling."""

import numpy as np
from scipy.linalg import eigh

from pressmark.compiling import kernel
from pressmark.lda.sampling.random import Array

_ROWS = 8_192


def coordinates(word_topics: Array) -> Array:
    """[K, 2]. On each axis the topic that lies farthest out is on the positive side."""
    squares = divergences(word_topics) ** 2
    means = squares.mean(axis=0)
    products = (means + means[:, None] - means.mean() - squares) / 2
    values, vectors = eigh(products, subset_by_index=(len(products) - 2, len(products) - 1))
    places = (vectors * np.sqrt(np.where(values > 1e-12, values, 0)))[:, ::-1]
    # Rounded, so that noise does not choose between two topics that lie equally far out.
    farthest = places[np.abs(places).round(9).argmax(axis=0), (0, 1)]
    return np.asarray(places * np.where(farthest < 0, -1, 1) + 0.0)


def divergences(word_topics: Array) -> Array:
    """Between all pairs of topics, in nats, from phi as [V, K].

    It is the entropy of the pair's mean less the mean of their entropies. Nearly all of a topic's terms have
    one lowest probability, its floor. So we add up as if no term were above the floor in both topics, which
    takes one logarithm for each distinct probability, and then correct for the terms that are.
    """
    terms, topics = word_topics.shape
    floors = word_topics.min(axis=0)
    pieces = [
        np.flatnonzero(word_topics[start : start + _ROWS] > floors) + start * topics
        for start in range(0, terms, _ROWS)
    ]
    words, found = np.divmod(np.concatenate(pieces), topics)
    values, floors = word_topics[words, found], floors.astype(np.float64)

    at_floors = _entropy_term(floors[:, None], floors)
    one_sided = np.zeros((topics, topics))
    keys, times = np.unique(found << 32 | values.view(np.int32), return_counts=True)
    distinct = (keys & 0xFFFFFFFF).astype(np.int32).view(np.float32)
    starts = np.searchsorted(keys >> 32, np.arange(topics + 1))
    for topic in range(topics):
        own = slice(starts[topic], starts[topic + 1])
        one_sided[topic] = times[own] @ (_entropy_term(distinct[own, None], floors) - at_floors[topic])
    _add_shared_terms(words, found, values.astype(np.float64), floors, at_floors, one_sided)

    mixed = terms * at_floors + one_sided + one_sided.T
    own_entropies = terms * at_floors.diagonal() + np.bincount(
        keys >> 32,
        times * (_entropy_term(distinct.astype(np.float64), distinct) - at_floors.diagonal()[keys >> 32]),
        topics,
    )
    result = np.maximum(mixed - (own_entropies + own_entropies[:, None]) / 2, 0)
    np.fill_diagonal(result, 0)
    return np.asarray(result)


def _entropy_term(first: Array, second: Array) -> Array:
    """What one term adds to the entropy of two topics' mean."""
    mean = (first + second) / 2
    return np.asarray(-mean * np.log(mean))


@kernel
def _add_shared_terms(
    words: Array, topics: Array, values: Array, floors: Array, at_floors: Array, sums: Array
) -> None:
    for first in range(len(words)):
        one, second = topics[first], first + 1
        while second < len(words) and words[second] == words[first]:
            other = topics[second]
            both = (values[first] + values[second]) / 2
            left, right = (values[first] + floors[other]) / 2, (floors[one] + values[second]) / 2
            counted = -left * np.log(left) - right * np.log(right) - at_floors[one, other]
            sums[one, other] += -both * np.log(both) - counted
            second += 1
