"""Pairs the topics of two models that were trained apart, and so number them differently."""

import numpy as np
from scipy import sparse

from pressmark.lda.inspection.top_terms import most_probable
from pressmark.lda.model import TopicModel

COMPARED_TERMS = 50
LEAST_AFFINITY = 0.6


def matching_topics(model: TopicModel, other: TopicModel) -> dict[int, int]:
    """For each topic of `model` that `other` has too, its number there.

    Two topics match if each is the other's nearest, and the Bhattacharyya coefficient of their most probable
    terms is at least LEAST_AFFINITY.
    """
    columns: dict[str, int] = {}
    own, others = _top_roots(model, columns), _top_roots(other, columns)
    own.resize((model.topics, len(columns)))
    affinities = (own @ others.T).toarray()
    nearest_own = affinities.argmax(axis=0)
    return {
        topic: nearest
        for topic, nearest in enumerate(affinities.argmax(axis=1).tolist())
        if nearest_own[nearest] == topic and affinities[topic, nearest] >= LEAST_AFFINITY
    }


def _top_roots(model: TopicModel, columns: dict[str, int]) -> sparse.csr_array:
    """A row for each topic, with the roots of its top terms' shares. New terms are added to `columns`."""
    top = most_probable(model, COMPARED_TERMS)
    topics = np.repeat(np.arange(model.topics), top.shape[1])
    phi = model.word_topics[top.ravel(), topics].reshape(top.shape)
    roots = np.sqrt(phi / phi.sum(axis=1, keepdims=True)).ravel()
    places = [columns.setdefault(model.dictionary.terms[word], len(columns)) for word in top.ravel()]
    return sparse.csr_array((roots, (topics, places)), (model.topics, len(columns)))
