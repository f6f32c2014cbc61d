"""A cataloguer's word on a book, which stands in place of the classifier's until it is withdrawn."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from sqlalchemy import Connection, select

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.errors import NotFoundError, UnavailableError
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification import tables
from pressmark_classification.store import results, subscriptions, verdicts
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources


def confirm(name: str, document: str, ids: Sequence[str]) -> Result:
    with resources.database.read() as db:
        subscription = subscriptions.find(db, name)
        known = results.of_documents(db, subscription, [document]).get(document) or Result(document)
    _, classifier = loaded.get(subscription.classifier)
    wanted = list(dict.fromkeys(ids))
    subjects = [_subject(classifier.vocabulary, known, each, round(1 / len(wanted), 7)) for each in wanted]
    feedback = {"classifier": subscription.classifier, "warnings": [], "subjects": subjects}
    revision, book = (0, None) if known.suggestion else _from_corpus(subscription, document)

    with resources.database.write() as db:
        subscription = subscriptions.numbered(db, subscription.number)
        old = results.of_documents(db, subscription, [document])
        result = old.get(document) or known
        if not result.suggestion:
            # The book is still on its way here, unless the feed has meanwhile passed its deletion.
            if book is None or subscription.revision > revision:
                raise UnavailableError(f"The document {document!r} has just changed. Try again.")
            result = replace(result.describing(book), suggestion=verdicts.without_subjects(subscription))
        result = replace(result, feedback=feedback)
        return results.store(db, subscription, old, [result]).get(document, result)


def withdraw(db: Connection, subscription: Subscription, document: str) -> Result:
    old = results.of_documents(db, subscription, [document])
    if document not in old:
        raise NotFoundError(f"The subscription {subscription.id!r} has no result for {document!r}.")
    result = replace(old[document], feedback=None)
    return results.store(db, subscription, old, [result]).get(document, result)


def confirmed(db: Connection, chosen: Sequence[Subscription]) -> dict[tuple[str, str], list[str]]:
    """Subject ids by corpus and document. Where two subscriptions have a book, the later change stands."""
    corpora, columns = {each.number: each.corpus for each in chosen}, tables.results.c
    query = select(columns.subscription, columns.document, columns.feedback)
    query = query.where(columns.subscription.in_(corpora), columns.state == "confirmed")
    return {
        (corpora[row.subscription], row.document): [subject["id"] for subject in row.feedback["subjects"]]
        for row in db.execute(query.order_by(columns.changed_at))
    }


def _from_corpus(subscription: Subscription, document: str) -> tuple[int, Document]:
    """The book, and a revision that it is no older than."""
    revision = peers.get("corpora", subscription.corpus)["revision"]
    book = peers.get("corpora", subscription.corpus, "documents", document, field="document")
    return revision, Document.from_json(book)


def _subject(vocabulary: Vocabulary, known: Result, name: str, share: float) -> Mapping[str, Any]:
    shown = next((subject for subject in known.subjects if subject["id"] == name), None)
    if name in vocabulary.index:
        if not shown and not vocabulary.subjects[vocabulary.index[name]].assignable:
            raise InputError(f"{name!r} only groups other subjects. Choose one below it.", field="subjects")
        return verdicts.confirmed_subject(vocabulary, name, share)
    if shown:  # a later version of the vocabulary has dropped it
        return {**shown, "score": share, "confidence": 1.0, "accepted": True}
    named = [each.id for each in vocabulary.subjects if name in (each.label, each.notation)]
    near = named or get_close_matches(name[:100], list(vocabulary.index)[:5000], n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise InputError(f"{name[:200]!r} is no subject id of the vocabulary.{hint}", field="subjects")
