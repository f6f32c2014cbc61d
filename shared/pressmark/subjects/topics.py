"""Which subjects explain each topic of a model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pressmark.subjects.answers import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.metrics import ratio
from pressmark.subjects.paper import TermsScorer
from pressmark.subjects.profiles import describe
from pressmark.subjects.selection import best
from pressmark.text.keys import keys_of

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

_TOPIC_TERMS = 10
_TOPICS_AT_ONCE = 16
"""So many of a term's probabilities share a cache line."""


def topic_subjects(
    classifier: Classifier, model: "TopicModel", depths: Sequence[int | None], limit: int = 3
) -> list[list[dict[str, Any]]]:
    """For each depth, each topic's likeliest subjects: Pr(s|t) = sum_w Pr(w|t) Pr(s|w), normalised.

    `coverage` is the part of the topic's tokens that the vocabulary knows, and `explained` the part that its
    best subject accounts for. The depth None is the second level, where there is one.
    """
    hierarchy = classifier.hierarchy
    for depth in depths:
        classifier.check(Options(depth=depth, limit=limit))
    levels = [hierarchy.levels[(depth or min(2, hierarchy.depth)) - 1] for depth in depths]
    by_terms = TermsScorer.build(hierarchy, model.analyser)
    numbers = by_terms.lexicon.table.find(keys_of(model.dictionary.terms))
    every, columns = np.arange(len(numbers)), np.flatnonzero(numbers >= 0)
    columns = columns[np.argsort(numbers[columns])]
    rows = numbers[columns]
    found: list[list[dict[str, Any]]] = [[] for _ in depths]
    for first in range(0, model.topics, _TOPICS_AT_ONCE):
        some = np.ascontiguousarray(model.word_topics[:, first : first + _TOPICS_AT_ONCE])
        for topic, phi in enumerate(np.ascontiguousarray(some.T), first):
            known = phi.take(columns)
            weights = by_terms.subject_given_term.sum(rows, known)
            about = {
                "topic": topic,
                "size": round(float(model.topic_shares[topic]), 6),
                "terms": [model.dictionary.written[word] for word in best(phi, every, _TOPIC_TERMS)],
                "coverage": round(float(known.sum()), 4),
            }
            for level, topics in zip(levels, found, strict=True):
                total = float(weights[level].sum())
                subjects = [
                    {**describe(classifier, each), "probability": ratio(float(weights[each]), total)}
                    for each in best(weights, level, limit)
                ]
                topics.append(
                    {**about, "explained": round(float(weights[level].max()), 4), "subjects": subjects}
                )
    return found
