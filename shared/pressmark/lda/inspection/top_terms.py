"""Each topic's leading terms at every lambda, for all the topics in one pass over phi."""

import numpy as np

from pressmark.compiling import kernel
from pressmark.lda.model import TopicModel
from pressmark.lda.reading import top_k
from pressmark.lda.sampling.counts import read_only
from pressmark.lda.sampling.random import Array
from pressmark.lda.sampling.simd import item

LAMBDAS = np.linspace(0, 1, 101)
_ROWS = 4_096
_COARSE_STEP = 10


def most_probable(model: TopicModel, limit: int) -> Array:
    """The ids of each topic's most probable terms, as [K, limit]."""
    found = enumerate(_candidates(model, limit))
    return np.array([words[top_k(model.word_topics[words, topic], limit)] for topic, words in found])


def most_relevant(model: TopicModel, limit: int) -> list[Array]:
    """For each topic, the terms among its first `limit` at any of LAMBDAS, the most probable first."""
    result = []
    for topic, words in enumerate(_candidates(model, limit)):
        phi = model.word_topics[words, topic].astype(np.float64)
        log_phi, log_lift = np.log(phi), np.log(phi / model.term_shares[words])
        kept = _possibly_relevant(log_phi, log_lift, limit)
        scores = _relevances(LAMBDAS, log_phi[kept], log_lift[kept])
        kept = kept[np.unique(np.argsort(-scores, axis=1, kind="stable")[:, :limit])]
        result.append(words[kept[top_k(phi[kept], len(kept))]])
    return result


def _relevances(lambdas: Array, log_phi: Array, log_lift: Array) -> Array:
    return np.asarray(lambdas[:, None] * log_phi + (1 - lambdas[:, None]) * log_lift)


def _possibly_relevant(log_phi: Array, log_lift: Array, limit: int) -> Array:
    """The places of the terms that can be among the first `limit` at some lambda.

    Relevance is linear in lambda, so a term that trails another at both ends of a step trails it throughout.
    """
    scores = _relevances(LAMBDAS[::_COARSE_STEP], log_phi, log_lift)
    before, after = scores[:-1], scores[1:]
    count = min(limit, len(log_phi))
    best = np.argpartition(before + after, -count, axis=1)[:, -count:]
    reach = [
        end >= np.take_along_axis(end, best, axis=1).min(axis=1, keepdims=True) for end in (before, after)
    ]
    return np.flatnonzero((reach[0] | reach[1]).any(axis=0))


def _candidates(model: TopicModel, limit: int) -> list[Array]:
    """For each topic, the terms that have fewer than `limit` rarer terms with a phi as high.

    A rarer term with as high a phi is at least as relevant at every lambda, so no other term can be among the
    first `limit`.
    """
    rarest_first = np.argsort(model.term_shares, kind="stable")
    best, thresholds = np.zeros((model.topics, limit), np.float32), np.zeros(model.topics, np.float32)
    found, pieces = np.empty(_ROWS * model.topics, np.int64), []
    for start in range(0, len(rarest_first), _ROWS):
        count = _scan_rows(
            read_only(model.word_topics), rarest_first[start : start + _ROWS], best, thresholds, found
        )
        pieces.append(found[:count].copy())
    words, topics = np.divmod(np.concatenate(pieces), model.topics)
    by_topic = np.argsort(topics.astype(np.uint16), kind="stable")
    return np.split(words[by_topic], np.cumsum(np.bincount(topics))[:-1])


@kernel
def _scan_rows(phi: Array, words: Array, best: Array, thresholds: Array, found: Array) -> int:
    """Lists in `found` the entries of phi that enter a topic's best so far, and returns their number.

    `best` holds each topic's highest values in rising order, and `thresholds` the lowest of them.
    """
    count, topics, limit = 0, best.shape[0], best.shape[1]
    for index in range(len(words)):
        row = words[index] * topics
        for topic in range(topics):
            value = item(phi, row + topic)
            if value > item(thresholds, topic):
                place = 0
                while place + 1 < limit and best[topic, place + 1] < value:
                    best[topic, place] = best[topic, place + 1]
                    place += 1
                best[topic, place] = value
                thresholds[topic] = best[topic, 0]
                found[count] = row + topic
                count += 1
    return count
