"""The labelled books that a classifier learns from: a corpus's own labels, and cataloguers' feedback."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.identity import same_book
from pressmark.runtime import peers
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.snapshots import Snapshot, take_snapshot
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification.store import feedback, meanings, subscriptions
from pressmark_classification.store.results import Result
from pressmark_classification.tables import resources

Confirmed = dict[tuple[str, str], Result]
"""Confirmed results by corpus and document."""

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
    """A verdict replaces a book's labels. A language model's choice only stands in where there are none."""
    labels = attempt.params.get("labels", {})
    snapshot = take_snapshot(attempt, labels["corpus"]) if labels else None
    names, confirmed = _feedback(attempt, vocabulary)
    scheme = labels["scheme"] if labels else _FEEDBACK_SCHEME
    if not confirmed or not (snapshot or any(map(_ids, confirmed.values()))):
        return Labelled(snapshot, scheme if labels else None, None)
    key, kept, taught = f"{attempt.work}/labelled-{attempt.job.attempt}.jsonl.gz", 0, 0
    with attempt.blobs.writing(key) as path, gzip.open(path, "wt", 1, "utf-8") as file:
        for book in snapshot or ():
            attempt.check()
            judged = confirmed.get((labels["corpus"], str(book.id)))
            if judged and _is_model_s(judged) and scheme.lower() in map(str.lower, book.subjects):
                del confirmed[labels["corpus"], str(book.id)]
                judged = None
            if not judged or not same_book(judged, book):
                kept += 1
                print(json.dumps(book.to_json()), file=file)
        for book, ids in attempt.counting(_books(confirmed), len(confirmed), stage="feedback"):
            taught += 1
            print(json.dumps(replace(book, subjects={scheme: tuple(ids)}).to_json()), file=file)
    if not labels and not taught:
        return Labelled(None, None, None)
    books = Snapshot(attempt.blobs.path(key), kept + taught, snapshot.revision if snapshot else 0)
    return Labelled(books, scheme, {"subscriptions": names, "books": taught})


def _feedback(attempt: Attempt, vocabulary: Vocabulary) -> tuple[list[str], Confirmed]:
    """The subscriptions that are listened to, and their verdicts that still hold in the vocabulary."""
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
        # Where two subscriptions have a book, the later change stands.
        guessed = feedback.chosen_by_model(db, chosen if params.get("llm_labels") else [])
        known = {
            (corpus, result.document): result
            for corpus, result in chain(guessed, feedback.confirmed(db, chosen))
            if not meanings.outdated(_subjects(result), vocabulary)
        }
    return [each.id for each in chosen if each.counts["confirmed"] or params.get("llm_labels")], known


def _subjects(result: Result) -> Sequence[Mapping[str, Any]]:
    return result.feedback["subjects"] if result.feedback else []


def _is_model_s(result: Result) -> bool:
    return "llm" in (result.feedback or {})


def _ids(result: Result) -> list[str]:
    return [subject["id"] for subject in _subjects(result)]


def _books(confirmed: Confirmed) -> Iterator[tuple[Document, Sequence[str]]]:
    """In a fixed order, so that the same feedback builds the same classifier."""
    by_corpus = defaultdict(list)
    for corpus, name in sorted(confirmed):
        if _subjects(confirmed[corpus, name]):
            by_corpus[corpus].append(name)
    for corpus, names in by_corpus.items():
        for book in books_named(corpus, names):
            # The corpus may be ahead of the subscription, and have another book under the id.
            if same_book(judged := confirmed[corpus, str(book.id)], book):
                yield book, _ids(judged)


def books_named(corpus: str, names: Iterable[str]) -> Iterator[Document]:
    """Those that the corpus has."""
    for some in batches(names, _IDS_AT_ONCE, len, _ID_CHARACTERS):
        yield from map(Document.from_json, peers.pages("corpora", corpus, "documents", id=some))
