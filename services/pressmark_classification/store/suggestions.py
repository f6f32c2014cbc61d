"""Classifying books for a subscription. Subjects are kept whole, so they outlast their classifier."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pressmark.document import Document
from pressmark.llm.reader import Ask
from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.results import Answer as RankedSubject
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification.llm import schemes as second
from pressmark_classification.llm.ledger import ask_records
from pressmark_classification.store import subscriptions
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.results import Answer
from pressmark_classification.store.subscriptions import Subscription

log = logging.getLogger(__name__)

PLAIN_BOOK = Document(title="The volcanoes of Iceland")
_FAILED = {"code": "classification_failed", "message": "A fault in Pressmark left this book unclassified."}


def for_books(
    subscription: Subscription,
    books: Sequence[Document],
    schemes: Sequence[str] | None = None,
    ask: Ask = ask_records,
) -> list[Answer]:
    """The answers in the vocabulary's own scheme, and in the subscription's schemes or the given ones.

    A book that is to have a second reading gets it if `ask` gives it, and is else marked as waiting.
    """
    if not books:
        return []
    _, classifier = loaded.get(subscription.classifier)
    schemes = subscription.schemes if schemes is None else schemes
    for options in options_by_scheme(subscription, schemes).values():
        classifier.check(options)
    return _suggestions(subscription, classifier, schemes, books, ask)


def options_by_scheme(subscription: Subscription, schemes: Sequence[str]) -> dict[str, Options]:
    """What the classifier is asked for the vocabulary's own scheme, and then for each other one."""
    own = subscriptions.own_scheme(subscription)
    options = Options(**subscription.options, accept_confidence=subscription.accept_confidence)
    return {name: replace(options, scheme=None if name == own else name) for name in (own, *schemes)}


def without_subjects(
    subscription: Subscription, *warnings: Mapping[str, str], schemes: Sequence[str] | None = None
) -> Answer:
    return {
        "classifier": subscription.classifier,
        "own": subscriptions.own_scheme(subscription),
        "asked": subscriptions.asked(subscription),
        "warnings": list(warnings),
        "subjects": [],
        "schemes": {name: [] for name in (subscription.schemes if schemes is None else schemes)},
    }


def confirmed(vocabulary: Vocabulary, ids: Sequence[str]) -> list[dict[str, Any]]:
    """A cataloguer's subjects in the shape of the classifier's, with equal shares."""
    found = []
    for name in ids:
        number = vocabulary.index[name]
        subject, share = vocabulary.subjects[number], round(1 / len(ids), 7)
        path = tuple(vocabulary.subjects[each].id for each in vocabulary.path(number))
        ranked = RankedSubject(
            name, subject.label, path, share, 1.0, notation=subject.notation, accepted=True
        )
        found.append(_with_mappings(vocabulary, ranked.to_json()))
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
    subscription: Subscription,
    classifier: Classifier,
    schemes: Sequence[str],
    books: Sequence[Document],
    ask: Ask,
) -> list[Answer]:
    """One book that makes the classifier fail goes to a cataloguer, and does not hold up those behind it."""
    asking, empty = options_by_scheme(subscription, schemes), without_subjects(subscription, schemes=schemes)
    try:
        found = _classified(classifier, asking, books)
    except (MemoryError, OSError):
        raise
    except Exception:
        _classified(classifier, asking, [PLAIN_BOOK])  # raises if the fault is not these books'
        if len(books) > 1:
            return [
                one for book in books for one in _suggestions(subscription, classifier, schemes, [book], ask)
            ]
        log.exception(
            "%s could not classify a book of subscription %s.", subscription.classifier, subscription.id
        )
        return [{**empty, "warnings": [_FAILED]}]
    if subscription.llm != "off":
        found = second.reread(
            subscription.llm, classifier, asking, schemes, zip(books, found, strict=True), ask
        )
    return [_joined(empty, classifier.vocabulary, each) for each in found]


def _classified(
    classifier: Classifier, asking: Mapping[str, Options], books: Sequence[Document]
) -> list[dict[str, Answer]]:
    """Each book's answers by scheme, as classify gives them.

    A book is scored once, unless it has headings that must stay unread for one scheme and not for another.
    """
    answers: list[dict[str, Answer]] = [{} for _ in books]
    readings: dict[tuple[int, tuple[str, ...]], tuple[Document, list[str]]] = {}
    for scheme, options in asking.items():
        for number, book in enumerate(classifier.with_headings(books, [options.scheme])):
            readings.setdefault((number, tuple(book.keywords)), (book, []))[1].append(scheme)
    scores = classifier.score(book for book, _ in readings.values())
    for ((number, _), (_, schemes)), scored in zip(readings.items(), scores, strict=True):
        answers[number] |= {scheme: classifier.answer(scored, asking[scheme]).to_json() for scheme in schemes}
    return answers


def _joined(empty: Answer, vocabulary: Vocabulary, answers: Mapping[str, Answer]) -> Answer:
    """The warnings and details are those of the schemes that ship."""
    own = empty["own"]
    shipping = [answers[name] for name in empty["schemes"] or [own]]
    subjects = [_with_mappings(vocabulary, each) for each in answers[own]["subjects"]]
    warnings = {(each["code"], each["message"]): each for answer in shipping for each in answer["warnings"]}
    return {
        **empty,
        "warnings": list(warnings.values()),
        "subjects": subjects,
        "schemes": {
            name: subjects if name == own else answers[name]["subjects"] for name in empty["schemes"]
        },
        "qualifiers": next(filter(None, (each.get("qualifiers") for each in (*shipping, answers[own]))), []),
        "facets": shipping[0]["facets"],
        "keywords": shipping[0]["keywords"],
        **second.reading_of(answers[own], shipping),
    }


def _with_mappings(vocabulary: Vocabulary, subject: Mapping[str, Any]) -> dict[str, Any]:
    return {**subject, "mappings": mappings(vocabulary, subject["id"])}
