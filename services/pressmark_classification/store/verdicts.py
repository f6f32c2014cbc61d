"""A book's subjects as a subscription keeps them, so that they stay readable when the classifier has gone."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from pressmark.document import Document
from pressmark.subjects.answers.options import Options
from pressmark.subjects.answers.results import Answer, Classification
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.results import Verdict
from pressmark_classification.store.subscriptions import Subscription

log = logging.getLogger(__name__)

PLAIN_BOOK = Document(title="The volcanoes of Iceland")
_FAILED = {"code": "classification_failed", "message": "A fault in Pressmark left this book unclassified."}


def suggestions(subscription: Subscription, books: Sequence[Document]) -> list[Verdict]:
    if not books:
        return []
    _, classifier = loaded.get(subscription.classifier)
    options = Options(**subscription.options)
    classifier.check(options)
    return _suggestions(subscription, classifier, options, books)


def without_subjects(subscription: Subscription, *warnings: Mapping[str, str]) -> Verdict:
    return {"classifier": subscription.classifier, "warnings": list(warnings), "subjects": []}


def confirmed_subject(vocabulary: Vocabulary, name: str, share: float) -> dict[str, Any]:
    number = vocabulary.index[name]
    subject = vocabulary.subjects[number]
    path = tuple(vocabulary.subjects[each].id for each in vocabulary.path(number))
    return _subject(
        vocabulary, Answer(name, subject.label, path, share, 1.0, notation=subject.notation), True
    )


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
) -> list[Verdict]:
    """One book that makes the classifier fail goes to a cataloguer, and does not hold up those behind it."""
    try:
        return [_verdict(subscription, classifier, each) for each in classifier.classify(books, options)]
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


def _verdict(subscription: Subscription, classifier: Classifier, found: Classification) -> Verdict:
    accepted = {answer.id for answer in found.accepted(subscription.accept_confidence)}
    return {
        "classifier": subscription.classifier,
        "warnings": [{"code": flag.code, "message": flag.message} for flag in found.warnings],
        "subjects": [_subject(classifier.vocabulary, each, each.id in accepted) for each in found.subjects],
    }


def _subject(vocabulary: Vocabulary, answer: Answer, accepted: bool) -> dict[str, Any]:
    return {**answer.to_json(), "accepted": accepted, "mappings": mappings(vocabulary, answer.id)}
