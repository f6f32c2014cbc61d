"""How well a vocabulary and a collection fit each other."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pressmark.document import Document
from pressmark.subjects.baselines import count_subject_terms
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.reports.metrics import ratio
from pressmark.subjects.reports.profiles import describe
from pressmark.subjects.reports.survey import Survey
from pressmark.subjects.reports.topic_subjects import topic_subjects
from pressmark.subjects.vocabulary.labels import LabelReader

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

UNEXPLAINED_BELOW = 0.12
"""A topic is unexplained if no root accounts for this part of its tokens, and no subject names it."""
_NAMING_PROBABILITY = 0.1
_SCHEMES_READ = 10


def is_named(topic: Mapping[str, Any]) -> bool:
    """Whether a topic of `topic_subjects` may go by the name of its likeliest subject.

    Every topic has one, but it misleads for a topic of blurb words, or of words that the vocabulary lacks.
    """
    is_likely = any(each["probability"] >= _NAMING_PROBABILITY for each in topic["subjects"])
    return is_likely and topic["coverage"] >= UNEXPLAINED_BELOW


def count_labelled(classifier: Classifier, books: Sequence[Document]) -> NDArray[np.int64]:
    """The books that their own labels put in each branch.

    A scheme counts if the vocabulary knows its labels more often than not. In any other, a match is chance.
    """
    subjects: list[set[int]] = [set() for _ in books]
    for scheme, _ in Counter(name for book in books for name in book.subjects).most_common(_SCHEMES_READ):
        reader = LabelReader(classifier.vocabulary, scheme)
        read = [reader.read(book) for book in books]
        if reader.used_books > reader.unknown.total():
            subjects = [known.union(more) for known, more in zip(subjects, read, strict=True)]
    counts = np.zeros(classifier.hierarchy.size, np.int64)
    for some in subjects:
        counts[list(classifier.hierarchy.with_ancestors(list(some)))] += 1
    return counts


def coverage(
    classifier: Classifier,
    survey: Survey,
    model: "TopicModel | None" = None,
    labelled: NDArray[np.int64] | None = None,
) -> dict[str, Any]:
    """Coverage both ways. The topics are those of `model`, else the classifier's own, if it has any.

    `labelled` comes from `count_labelled`. A subject that has such books is not untouched.
    """
    labelled = np.zeros_like(survey.touching_books) if labelled is None else labelled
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
            "labelled_books": int(labelled[each]),
        }
        for each in range(hierarchy.size)
    ]
    touched = survey.touching_books + labelled > 0
    parents = classifier.vocabulary.parents
    model = model or classifier.model
    topics = topic_subjects(classifier, model, depth=1) if model else []
    named = (
        {each["topic"] for each in topic_subjects(classifier, model) if is_named(each)} if model else set()
    )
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
            (
                topic
                for topic in topics
                if topic["explained"] < UNEXPLAINED_BELOW and topic["topic"] not in named
            ),
            key=lambda t: t["explained"],
        ),
    }
