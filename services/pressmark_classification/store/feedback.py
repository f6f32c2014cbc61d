"""Giving and withdrawing a cataloguer's verdict, which stands in place of the classifier's answer."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches

from sqlalchemy import Connection, select

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.identity import same_book
from pressmark.runtime import peers
from pressmark.runtime.errors import ConflictError, NotFoundError, StaleError, UnavailableError
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification import tables
from pressmark_classification.store import history, meanings, results, standing, subscriptions, suggestions
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.history import Verdict
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources


def confirm(name: str, document: str, ids: Sequence[str], *, seen: int | None, by: str | None) -> Result:
    """Adds a verdict. `seen` is the sequence of the result that it is based on, and `by` the key's name."""
    with resources.database.read() as db:
        subscription = subscriptions.find(db, name)
        known = results.of_documents(db, subscription, [document]).get(document) or Result(document)
    _refuse_if_stale(known, seen)
    vocabulary, wanted = vocabulary_of(subscription), list(dict.fromkeys(ids))
    for each in wanted:
        _check_subject(vocabulary, known, each)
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
        elif result.state == "confirmed" and (result.confirmed_by, result.ids) == (by, wanted):
            return result
        earlier = history.of_documents(db, subscription, [document])[document]
        # A record that has lost its ISBN is still the book that had it.
        isbn = result.isbn or next((each.isbn for each in earlier if not each.is_set_aside), None)
        answer = {
            **suggestions.without_subjects(subscription),
            "subjects": suggestions.confirmed(vocabulary, wanted),
        }
        history.add(
            db,
            subscription,
            [Verdict(document, len(earlier) + 1, isbn, result.title, answer, time.time(), by)],
        )
        return _store(db, subscription, vocabulary, old, result)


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
    return standing.store(db, subscription, vocabulary, old, [result]).get(result.document, result)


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
