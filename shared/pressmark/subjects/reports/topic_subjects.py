"""Which subjects explain each topic of a model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from pressmark.subjects.answers.options import Options
from pressmark.subjects.answers.selection import best
from pressmark.subjects.arrays.kernels import Floats, greatest
from pressmark.subjects.baselines import TermsScorer
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.reports.metrics import ratio
from pressmark.subjects.reports.profiles import describe
from pressmark.text.keys import keys_of

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

_TOPIC_TERMS = 10
_TOPICS_AT_ONCE = 16
"""So many of a term's probabilities share a cache line."""


def topic_subjects(
    classifier: Classifier, model: "TopicModel", depth: int | None = None, limit: int = 3
) -> list[dict[str, Any]]:
    """Each topic's likeliest subjects of one level: Pr(s|t) = sum_w Pr(w|t) Pr(s|w), normalised.

    `coverage` is the part of the topic's tokens that the vocabulary knows, and `explained` the part that its
    best subject accounts for. Without `depth`, the level is the second, where there is one.
    """
    classifier.check(Options(depth=depth, limit=limit))
    hierarchy = classifier.hierarchy
    level = hierarchy.levels[(depth or min(2, hierarchy.depth)) - 1]
    by_terms = TermsScorer.build(hierarchy, model.analyser)
    numbers = by_terms.lexicon.table.find(keys_of(model.dictionary.terms))
    columns = np.flatnonzero(numbers >= 0)
    columns = columns[np.argsort(numbers[columns])]
    rows = numbers[columns]
    topics = []
    for topic, phi in enumerate(_each_topic(model)):
        known = phi.take(columns)
        weights = by_terms.subject_given_term.sum(rows, known)
        total = float(weights[level].sum())
        topics.append(
            {
                "topic": topic,
                "size": round(float(model.topic_shares[topic]), 6),
                "terms": [model.dictionary.written[word] for word in greatest(phi, _TOPIC_TERMS)[0]],
                "coverage": round(float(known.sum()), 4),
                "explained": round(float(weights[level].max()), 4),
                "subjects": [
                    {**describe(classifier, each), "probability": ratio(float(weights[each]), total)}
                    for each in best(weights, level, limit)
                ],
            }
        )
    return topics


def _each_topic(model: "TopicModel") -> Iterator[Floats]:
    for first in range(0, model.topics, _TOPICS_AT_ONCE):
        some = np.ascontiguousarray(model.word_topics[:, first : first + _TOPICS_AT_ONCE], np.float32)
        yield from np.ascontiguousarray(some.T)
