"""Each topic's leading terms at every lambda, for all the topics in one pass over phi."""

import numpy as np

from pressmark.lda.model import TopicModel
from pressmark.lda.reading import highest
from pressmark.lda.sampling.counts import read_only
from pressmark.lda.sampling.random import Array
from pressmark.lda.sampling.simd import item, kernel

LAMBDAS = np.linspace(0, 1, 101)
_ROWS = 4_096
_COARSE_STEP = 10


def most_probable(model: TopicModel, limit: int) -> Array:
    """The ids of each topic's most probable terms, as [K, limit]."""
    found = enumerate(_contenders(model, limit))
    return np.array([words[highest(model.word_topics[words, topic], limit)] for topic, words in found])


def most_relevant(model: TopicModel, limit: int) -> list[Array]:
    """For each topic, the terms among its first `limit` at any of LAMBDAS, the most probable first."""
    result = []
    for topic, words in enumerate(_contenders(model, limit)):
        phi = model.word_topics[words, topic].astype(np.float64)
        log_phi, log_lift = np.log(phi), np.log(phi / model.term_shares[words])
        kept = _near_the_top(log_phi, log_lift, limit)
        scores = _relevances(LAMBDAS, log_phi[kept], log_lift[kept])
        kept = kept[np.unique(np.argsort(-scores, axis=1, kind="stable")[:, :limit])]
        result.append(words[kept[highest(phi[kept], len(kept))]])
    return result


def _relevances(lambdas: Array, log_phi: Array, log_lift: Array) -> Array:
    return np.asarray(lambdas[:, None] * log_phi + (1 - lambdas[:, None]) * log_lift)


def _near_the_top(log_phi: Array, log_lift: Array, limit: int) -> Array:
    """Relevance is linear in lambda: a term that trails another at both ends of a step does so throughout."""
    scores = _relevances(LAMBDAS[::_COARSE_STEP], log_phi, log_lift)
    before, after = scores[:-1], scores[1:]
    count = min(limit, len(log_phi))
    leaders = np.argpartition(before + after, -count, axis=1)[:, -count:]
    reach = [
        end >= np.take_along_axis(end, leaders, axis=1).min(axis=1, keepdims=True) for end in (before, after)
    ]
    return np.flatnonzero((reach[0] | reach[1]).any(axis=0))


def _contenders(model: TopicModel, limit: int) -> list[Array]:
    """For each topic, rarest first, the terms that fewer than `limit` rarer ones match in phi.

    At no lambda can another term be among the first `limit`.
    """
    rarest_first = np.argsort(model.term_shares, kind="stable")
    best, bars = np.zeros((model.topics, limit), np.float32), np.zeros(model.topics, np.float32)
    found, pieces = np.empty(_ROWS * model.topics, np.int64), []
    for start in range(0, len(rarest_first), _ROWS):
        count = _pass(read_only(model.word_topics), rarest_first[start : start + _ROWS], best, bars, found)
        pieces.append(found[:count].copy())
    words, topics = np.divmod(np.concatenate(pieces), model.topics)
    by_topic = np.argsort(topics.astype(np.uint16), kind="stable")
    return np.split(words[by_topic], np.cumsum(np.bincount(topics))[:-1])


@kernel
def _pass(phi: Array, words: Array, best: Array, bars: Array, found: Array) -> int:
    """`best` holds each topic's highest values so far, rising, and `bars` the lowest of them."""
    count, topics, limit = 0, best.shape[0], best.shape[1]
    for index in range(len(words)):
        row = words[index] * topics
        for topic in range(topics):
            value = item(phi, row + topic)
            if value > item(bars, topic):
                place = 0
                while place + 1 < limit and best[topic, place + 1] < value:
                    best[topic, place] = best[topic, place + 1]
                    place += 1
                best[topic, place] = value
                bars[topic] = best[topic, 0]
                found[count] = row + topic
                count += 1
    return count
