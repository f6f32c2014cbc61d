"""How well a vocabulary and a collection fit each other, and which subjects explain each topic."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pressmark.errors import InputError
from pressmark.subjects.answers import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.metrics import ratio
from pressmark.subjects.paper import TermsScorer, count_subject_terms
from pressmark.subjects.profiles import describe
from pressmark.subjects.selection import best
from pressmark.subjects.survey import Survey

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

UNEXPLAINED_BELOW = 0.12
"""A topic is unexplained if no root accounts for this part of its tokens."""
_TOPIC_TERMS = 10


def coverage(classifier: Classifier, survey: Survey, model: "TopicModel | None" = None) -> dict[str, Any]:
    """Coverage both ways. The topics are those of `model`, else the classifier's own, if it has any."""
    hierarchy = classifier.hierarchy
    lexicon, own = count_subject_terms(hierarchy, classifier.reader.analyser)
    occurs = survey.term_books[[classifier.known.index[term] for term in lexicon.index]] > 0
    own_tokens, own_found = own.sum(axis=1), own @ occurs.astype(np.float32)
    tokens, found = hierarchy.branches @ own_tokens, hierarchy.branches @ own_found
    subjects = [
        {
            **describe(classifier, each),
            "coverage": ratio(float(found[each]), float(tokens[each])),
            "tokens": int(tokens[each]),
            "books": int(survey.touching_books[each]),
        }
        for each in range(hierarchy.size)
    ]
    touched = survey.touching_books > 0
    parents = classifier.vocabulary.parents
    model = model or classifier.model
    topics = topic_subjects(classifier, model, depth=1) if model else []
    return {
        "books": survey.books,
        "no_evidence": survey.books - survey.classified,
        "tokens": survey.tokens,
        "known_tokens": survey.known_tokens,
        "corpus_coverage": ratio(survey.known_tokens, survey.tokens),
        "vocabulary_coverage": ratio(float(own_found.sum()), float(own_tokens.sum())),
        "books_by_coverage": survey.coverage_bins.tolist(),
        "worst_books": [
            {
                "id": book.id,
                "title": book.title,
                "coverage": book.coverage,
                "tokens": -book.negative_tokens,
                "unknown_terms": book.unknown_terms,
            }
            for book in survey.worst
        ],
        "subjects": subjects,
        "untouched_count": int((~touched).sum()),
        # An untouched branch is listed once, by its top.
        "untouched_subjects": [
            subjects[each] for each in np.flatnonzero(~touched) if touched[list(parents[each])].all()
        ],
        "unexplained_topics": sorted(
            (topic for topic in topics if topic["explained"] < UNEXPLAINED_BELOW),
            key=lambda t: t["explained"],
        ),
    }


def topic_subjects(
    classifier: Classifier, model: "TopicModel | None" = None, *, depth: int | None = None, limit: int = 3
) -> list[dict[str, Any]]:
    """Each topic's likeliest subjects of one level: Pr(s|t) = sum_w Pr(w|t) Pr(s|w), normalised.

    `coverage` is the part of the topic's tokens that the vocabulary knows, and `explained` the part that its
    best subject accounts for. Without `depth`, the level is the second, where there is one.
    """
    if (model := model or classifier.model) is None:
        raise InputError("The classifier has no topic model. Name one.", field="model")
    classifier.check(Options(depth=depth, limit=limit))
    hierarchy = classifier.hierarchy
    level = hierarchy.levels[(depth or min(2, hierarchy.depth)) - 1]
    by_terms = TermsScorer.build(hierarchy, model.analyser)
    shared = [term for term in by_terms.lexicon.index if term in model.dictionary.index]
    rows = np.array([by_terms.lexicon.index[term] for term in shared], np.int32)
    columns = model.dictionary.encode(shared)
    sizes = model.topic_sizes / model.topic_sizes.sum()
    topics = []
    for topic in range(model.topics):
        phi = np.ascontiguousarray(model.phi[topic], np.float32)
        weights = by_terms.subject_given_term.sum(rows, phi[columns])
        total = float(weights[level].sum())
        topics.append(
            {
                "topic": topic,
                "size": round(float(sizes[topic]), 6),
                "terms": [model.dictionary.written[w] for w in best(phi, np.arange(len(phi)), _TOPIC_TERMS)],
                "coverage": round(float(phi[columns].sum()), 4),
                "explained": round(float(weights[level].max()), 4),
                "subjects": [
                    {**describe(classifier, each), "probability": ratio(float(weights[each]), total)}
                    for each in best(weights, level, limit)
                ],
            }
        )
    return topics
