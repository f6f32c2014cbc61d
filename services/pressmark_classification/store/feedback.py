"""Giving and withdrawing a cataloguer's verdict, which stands in place of the classifier's answer."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from sqlalchemy import Connection, select

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.assigned import code
from pressmark.formats.books.schemes import scheme_key
from pressmark.formats.identity import same_book
from pressmark.formats.subject_tables import other_scheme
from pressmark.runtime import peers
from pressmark.runtime.errors import ConflictError, NotFoundError, StaleError, UnavailableError
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification import tables
from pressmark_classification.review import codes
from pressmark_classification.review.shipping import Answer
from pressmark_classification.store import (
    checks,
    history,
    meanings,
    results,
    standing,
    subscriptions,
    suggestions,
)
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.history import Verdict
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources


class Given(NamedTuple):
    """What a cataloguer sends. Without a scheme, `subjects` are the vocabulary's ids."""

    subjects: Sequence[str]
    scheme: str | None = None
    qualifiers: Sequence[str] = ()


def confirm(name: str, document: str, given: Given, *, seen: int | None, by: str | None) -> Result:
    """Adds a verdict. `seen` is the sequence of the result that it is based on, and `by` the key's name."""
    with resources.database.read() as db:
        subscription = subscriptions.find(db, name)
        known = results.of_documents(db, subscription, [document]).get(document) or Result(document)
    _refuse_if_stale(known, seen)
    vocabulary, answer = vocabulary_of(subscription), _answer(subscription, known, given)
    revision, book = _from_corpus(subscription, known)

    with _writing(subscription) as (db, subscription):
        old = results.of_documents(db, subscription, [document])
        result = old.get(document) or known
        _refuse_if_stale(result, seen)
        if result.state == "deleted" or not same_book(result, book):
            # The book is still on its way here, unless the feed has meanwhile passed a later change.
            if seen and result.state != "deleted":
                raise StaleError(f"Another book has just taken the id {document!r}.", result.to_json())
            if result.revision > revision or (not old and subscription.revision > revision):
                raise UnavailableError(f"The document {document!r} has just changed. Try again.")
            result = replace(result.describing(book), suggestion=suggestions.without_subjects(subscription))
        earlier = history.of_documents(db, subscription, [document])[document]
        # A record that has lost its ISBN is still the book that had it.
        isbn = result.isbn or next((each.isbn for each in earlier if not each.is_set_aside), None)
        verdict = Verdict(document, len(earlier) + 1, isbn, result.title, answer, time.time(), by)
        is_unchanged = result.state == "confirmed" and result == old.get(document)
        if is_unchanged and any(each.says == verdict.says for each in history.standing(earlier)):
            return result
        history.add(db, subscription, [verdict])
        return _store(db, subscription, vocabulary, old, checks.opened(subscription, result))


def withdraw(name: str, document: str, *, every: bool, seen: int | None, by: str | None) -> Result:
    """Withdraws the latest verdict, so that the one before it stands again, or `every` one."""
    subscription = subscriptions.get(name)
    vocabulary = vocabulary_of(subscription)
    with _writing(subscription) as (db, subscription):
        old = results.of_documents(db, subscription, [document])
        if document not in old:
            raise NotFoundError(f"The subscription {subscription.id!r} has no result for {document!r}.")
        _refuse_if_stale(old[document], seen)
        holding = [
            each for each in history.of_documents(db, subscription, [document])[document] if each.holds
        ]
        if not holding:
            return old[document]
        for verdict in holding if every else holding[-1:]:
            history.save(db, subscription, replace(verdict, withdrawn_at=time.time(), withdrawn_by=by))
        return _store(db, subscription, vocabulary, old, old[document])


def confirmed(db: Connection, chosen: Sequence[Subscription]) -> Iterator[tuple[str, Result]]:
    """Confirmed results without their suggestions, each with its corpus, oldest change first."""
    corpora, columns = {each.number: each.corpus for each in chosen}, tables.results.c
    query = select(*columns["subscription", "document", "isbn", "title", "feedback"])
    query = query.where(columns.subscription.in_(corpora), columns.state == "confirmed")
    for row in db.execute(query.order_by(columns.changed_at)):
        yield (
            corpora[row.subscription],
            Result(row.document, isbn=row.isbn, title=row.title, feedback=row.feedback),
        )


def confirmed_codes(subscription: Subscription, result: Result, scheme: str | None) -> list[str]:
    """A confirmed result's codes in a scheme, or with None in the vocabulary's own. Qualifiers come last."""
    verdicts, own = result.feedback or {"subjects": []}, subscriptions.own_scheme(subscription)
    key = scheme_key(scheme or own)
    given = {scheme_key(name): some for name, some in verdicts.get("codes", {}).items()}
    if key in given or key == scheme_key(own):
        found = list(map(code, given[key] if key in given else verdicts["subjects"]))
    else:
        mappings = (mapping for each in verdicts["subjects"] for mapping in each["mappings"].items())
        found = [each for name, some in mappings if scheme_key(name) == key for each in some]
    qualifiers = [each["id"] for each in verdicts.get("qualifiers", ()) if key == "thema"]
    return list(dict.fromkeys(found + qualifiers))


def chosen_by_model(db: Connection, chosen: Sequence[Subscription]) -> Iterator[tuple[str, Result]]:
    """As `confirmed`, with a language model's main subject standing in for a verdict that nobody gave."""
    for subscription in chosen:
        for result in map(results.of_row, db.execute(results.selecting(subscription))):
            if (
                result.verdict is None
                and (reading := (result.answer or {}).get("llm"))
                and reading["subjects"]
            ):
                answer = {"llm": reading, "subjects": result.subjects[:1]}
                yield (
                    subscription.corpus,
                    Result(result.document, isbn=result.isbn, title=result.title, feedback=answer),
                )


def vocabulary_of(subscription: Subscription) -> Vocabulary:
    return loaded.get(subscription.classifier)[1].vocabulary


@contextmanager
def _writing(seen: Subscription) -> Iterator[tuple[Connection, Subscription]]:
    with resources.database.write() as db:
        subscription = subscriptions.numbered(db, seen.number)
        if subscription.classifier != seen.classifier:
            raise UnavailableError("The subscription has just moved to another classifier. Try again.")
        yield db, subscription


def _store(
    db: Connection, subscription: Subscription, vocabulary: Vocabulary, old: dict[str, Result], result: Result
) -> Result:
    subscriptions.change(db, subscription.number, feedback_at=time.time())
    stored = standing.store(db, subscription, vocabulary, old, [result]).get(result.document, result)
    if result.spot_check:
        checks.hold_precision(db, subscription.number)
    return stored


def _refuse_if_stale(result: Result, seen: int | None) -> None:
    if seen is not None and result.sequence and seen != result.sequence:
        who = f" {result.confirmed_by} has confirmed it." if result.confirmed_by else ""
        raise StaleError(
            f"The result for {result.document!r} has changed since you saw it.{who} "
            f"Look at it as it is now, and send its sequence, {result.sequence}, to overrule it.",
            result.to_json(),
        )


def _from_corpus(subscription: Subscription, known: Result) -> tuple[int, Document]:
    """The book that has the id now, and a revision that it is no older than.

    While the corpus service is away, reviewing goes on with the book as the result describes it.
    """
    try:
        revision = peers.get("corpora", subscription.corpus)["revision"]
        # Not in the path, where a gateway would take an id's "../" for a step up.
        books = peers.get("corpora", subscription.corpus, "documents", id=known.document)["items"]
    except UnavailableError:
        if known.state == "deleted":
            raise
        return known.revision, Document(title=known.title, isbn=known.isbn)
    if not books:
        raise NotFoundError(
            f"The corpus {subscription.corpus!r} has no document {known.document!r}.", field="document"
        )
    return revision, Document.from_json(books[0])


def _answer(subscription: Subscription, known: Result, given: Given) -> Answer:
    """The verdict's content. Raises `InputError` for a scheme, a subject or a qualifier that there is not."""
    _, classifier = loaded.get(subscription.classifier)
    vocabulary, own = classifier.vocabulary, subscriptions.own_scheme(subscription)
    scheme = other_scheme(own, given.scheme, classifier.schemes)
    names, qualifiers = list(dict.fromkeys(given.subjects)), list(given.qualifiers)
    if scheme_key(scheme or own) == "thema":
        # In a record, qualifiers stand among the subjects.
        qualifiers += (each for each in names if codes.is_qualifier(each) and each not in vocabulary.index)
        names = [each for each in names if each not in qualifiers]
    qualifiers = codes.checked_qualifiers(scheme or own, qualifiers)
    if qualifiers and not names:
        raise InputError("A qualifier only adds to a subject. Give one.", field="subjects")
    if scheme:
        shown = {
            each["id"]: each["label"] for each in (known.answer or {}).get("schemes", {}).get(scheme, ())
        }
        subjects = [
            {"id": each, "label": shown.get(each, each)} for each in codes.checked(vocabulary, scheme, names)
        ]
    else:
        if given.scheme and not vocabulary.index.keys() >= set(names):
            ids = {each.notation: each.id for each in vocabulary.subjects}
            names = list(dict.fromkeys(ids.get(each, each) for each in names))
        for each in names:
            _check_subject(vocabulary, known, each)
        subjects = suggestions.confirmed(vocabulary, names)
    return {
        "classifier": subscription.classifier,
        "scheme": scheme,
        "subjects": subjects,
        "qualifiers": qualifiers,
    }


def _check_subject(vocabulary: Vocabulary, known: Result, name: str) -> None:
    shown = [subject for subject in known.subjects if subject["id"] == name]
    if cause := meanings.outdated(shown, vocabulary):
        raise ConflictError(f"{cause} The result is older than that. Reclassify first.", field="subjects")
    if name not in vocabulary.index:
        named = [each.id for each in vocabulary.subjects if name in (each.label, each.notation)]
        near = named or get_close_matches(name[:100], list(vocabulary.index)[:5000], n=1)
        hint = f" Did you mean {near[0]!r}?" if near else ""
        raise InputError(f"{name[:200]!r} is no subject id of the vocabulary.{hint}", field="subjects")
    if not shown and not vocabulary.subjects[vocabulary.index[name]].assignable:
        raise InputError(f"{name!r} only groups other subjects. Choose one below it.", field="subjects")
