"""Classifying books for a subscription. Subjects are kept whole, so they outlast their classifier."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from pressmark.document import Document
from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.results import Answer as RankedSubject
from pressmark.subjects.results import Classification
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.results import Answer
from pressmark_classification.store.subscriptions import Subscription

log = logging.getLogger(__name__)

PLAIN_BOOK = Document(title="The volcanoes of Iceland")
_FAILED = {"code": "classification_failed", "message": "A fault in Pressmark left this book unclassified."}


def for_books(subscription: Subscription, books: Sequence[Document]) -> list[Answer]:
    if not books:
        return []
    _, classifier = loaded.get(subscription.classifier)
    options = Options(**subscription.options, accept_confidence=subscription.accept_confidence)
    classifier.check(options)
    return _suggestions(subscription, classifier, options, books)


def without_subjects(subscription: Subscription, *warnings: Mapping[str, str]) -> Answer:
    return {"classifier": subscription.classifier, "warnings": list(warnings), "subjects": []}


def confirmed(vocabulary: Vocabulary, ids: Sequence[str]) -> list[dict[str, Any]]:
    """A cataloguer's subjects in the shape of the classifier's, with equal shares."""
    found = []
    for name in ids:
        number = vocabulary.index[name]
        subject, share = vocabulary.subjects[number], round(1 / len(ids), 7)
        path = tuple(vocabulary.subjects[each].id for each in vocabulary.path(number))
        ranked = RankedSubject(name, subject.label, path, share, 1.0, notation=subject.notation)
        found.append(_subject(vocabulary, ranked, True))
    return found


def mappings(vocabulary: Vocabulary, name: str) -> dict[str, list[str]]:
    """A subject's codes in other schemes. Where it has none, those of the nearest subject above it."""
    found: dict[str, list[str]] = {}
    level = [vocabulary.index[name]]
    seen = set(level)
    while level:
        for number in level:
            for scheme, codes in vocabulary.subjects[number].mappings.items():
                if any(codes):
                    found.setdefault(scheme, list(dict.fromkeys(filter(None, codes))))
        parents = (parent for number in level for parent in vocabulary.parents[number] if parent not in seen)
        level = list(dict.fromkeys(parents))
        seen.update(level)
    return found


def _suggestions(
    subscription: Subscription, classifier: Classifier, options: Options, books: Sequence[Document]
) -> list[Answer]:
    """One book that makes the classifier fail goes to a cataloguer, and does not hold up those behind it."""
    try:
        return [_answer(subscription, classifier, each) for each in classifier.classify(books, options)]
    except (MemoryError, OSError):
        raise
    except Exception:
        classifier.classify([PLAIN_BOOK], options)  # raises if the fault is not these books'
        if len(books) > 1:
            return [one for book in books for one in _suggestions(subscription, classifier, options, [book])]
        log.exception(
            "%s could not classify a book of subscription %s.", subscription.classifier, subscription.id
        )
        return [without_subjects(subscription, _FAILED)]


def _answer(subscription: Subscription, classifier: Classifier, found: Classification) -> Answer:
    return {
        "classifier": subscription.classifier,
        "warnings": [{"code": flag.code, "message": flag.message} for flag in found.warnings],
        "subjects": [_subject(classifier.vocabulary, each, each.accepted) for each in found.subjects],
    }


def _subject(vocabulary: Vocabulary, answer: RankedSubject, accepted: bool) -> dict[str, Any]:
    return {**answer.to_json(), "accepted": accepted, "mappings": mappings(vocabulary, answer.id)}
