"""The labelled books that a classifier learns from: a corpus's own labels, and cataloguers' feedback."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.snapshots import Snapshot, take_snapshot
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification.store import feedback, subscriptions
from pressmark_classification.tables import resources

_FEEDBACK_SCHEME = "feedback"
_IDS_AT_ONCE = 200
_ID_CHARACTERS = 4000
"""Keeps a request's address within its limit, even if every character must be escaped."""


class Labelled(NamedTuple):
    books: Snapshot | None
    scheme: str | None
    feedback: Mapping[str, Any] | None
    """What the version's summary says of the feedback."""


def labelled_books(attempt: Attempt, vocabulary: Vocabulary) -> Labelled:
    """Where a book has both, the feedback replaces its labels."""
    labels = attempt.params.get("labels", {})
    snapshot = take_snapshot(attempt, labels["corpus"]) if labels else None
    names, confirmed = _feedback(attempt, vocabulary)
    scheme = labels["scheme"] if labels else _FEEDBACK_SCHEME
    if not confirmed or not (snapshot or any(confirmed.values())):
        return Labelled(snapshot, scheme if labels else None, None)
    key, kept, taught = f"{attempt.work}/labelled-{attempt.job.attempt}.jsonl.gz", 0, 0
    with attempt.blobs.writing(key) as path, gzip.open(path, "wt", 1, "utf-8") as file:
        for book in snapshot or ():
            attempt.check()
            if (labels["corpus"], str(book.id)) not in confirmed:
                kept += 1
                print(json.dumps(book.to_json()), file=file)
        for book, ids in attempt.counting(_books(confirmed), len(confirmed), stage="feedback"):
            taught += 1
            print(json.dumps(replace(book, subjects={scheme: tuple(ids)}).to_json()), file=file)
    if not labels and not taught:
        return Labelled(None, None, None)
    books = Snapshot(attempt.blobs.path(key), kept + taught, snapshot.revision if snapshot else 0)
    return Labelled(books, scheme, {"subscriptions": names, "books": taught})


def _feedback(attempt: Attempt, vocabulary: Vocabulary) -> tuple[list[str], dict[tuple[str, str], list[str]]]:
    """The subscriptions that are listened to, and their confirmed subjects that the vocabulary has."""
    params = attempt.params
    if params["method"] != "blend":
        return [], {}
    name = params["target"].partition("@")[0]
    with resources.database.read() as db:
        fitting = {
            each.id: each
            for each in subscriptions.after(db)
            if subscriptions.shares_ids(each, params["vocabulary"], vocabulary.scheme)
        }
        users = (each.id for each in fitting.values() if each.classifier.partition("@")[0] == name)
        names = list(dict.fromkeys(params.get("feedback", users)))
        for other in (subscriptions.find(db, each) for each in names if each not in fitting):
            raise InputError(f"The feedback of {other.id!r} is in another vocabulary, {other.vocabulary}.")
        chosen = [fitting[each] for each in names]
        confirmed = feedback.confirmed(db, chosen)
    known = {book: [each for each in ids if each in vocabulary.index] for book, ids in confirmed.items()}
    return [each.id for each in chosen if each.counts["confirmed"]], known


def _books(confirmed: Mapping[tuple[str, str], Sequence[str]]) -> Iterator[tuple[Document, Sequence[str]]]:
    """In a fixed order, so that the same feedback builds the same classifier."""
    by_corpus = defaultdict(list)
    for (corpus, name), ids in sorted(confirmed.items()):
        if ids:
            by_corpus[corpus].append(name)
    for corpus, names in by_corpus.items():
        for some in batches(names, _IDS_AT_ONCE, len, _ID_CHARACTERS):
            for book in peers.pages("corpora", corpus, "documents", id=some):
                yield Document.from_json(book), confirmed[corpus, book["id"]]
