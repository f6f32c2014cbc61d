"""A subscription's subjects as a table, or written into the user's own ONIX or MARC file."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from pressmark.formats.enrich import Heading, Scheme, enrich, enriched_type
from pressmark.formats.records import Record
from pressmark.formats.subject_tables import other_scheme, write_subjects
from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark_classification import tables
from pressmark_classification.schemas.subscriptions import SubscriptionExportSchema
from pressmark_classification.store import meanings, results, subscriptions, suggestions
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources

QUEUE = Queue("classification.exports", slots=2)
_WAIT_SECONDS = 10
"""After this long behind a backlog, the job gives its place to others and comes back."""


def own_scheme(subscription: Subscription) -> str:
    return str(subscription.scheme or subscription.vocabulary.partition("@")[0])


def mapped_scheme(subscription: Subscription, asked: str | None, mapped: Sequence[str]) -> str | None:
    return other_scheme(own_scheme(subscription), asked, mapped)


class _Headings:
    """Chooses what is written for each result, and counts."""

    def __init__(self, subscription: Subscription, params: Mapping[str, Any]) -> None:
        _, classifier = loaded.get(subscription.classifier)
        self._vocabulary = classifier.vocabulary
        self._mapped = mapped_scheme(subscription, params.get("scheme"), classifier.schemes)
        self._unreviewed = params["unreviewed"]
        own = Scheme(own_scheme(subscription), self._vocabulary.scheme_version)
        self.scheme = Scheme(self._mapped) if self._mapped else own
        self.counts = Counter(records=0, enriched=0, subjects=0, needs_review=0, unmapped=0)

    def of(self, result: Result) -> list[Heading]:
        confirmed = result.state == "confirmed"
        chosen = [subject for subject in result.subjects if subject["accepted"] or self._unreviewed]
        found: dict[str, Heading] = {}
        for subject in chosen:
            confidence = None if confirmed else subject["confidence"]
            # Our label is not the other scheme's heading.
            label = None if self._mapped else subject["label"]
            codes = self._codes(subject)
            self.counts["unmapped"] += not codes
            for code in codes:
                found.setdefault(code, Heading(code, label, confidence, confirmed))
        self.counts.update(records=1, subjects=len(found), needs_review=result.state == "needs_review")
        self.counts["enriched"] += bool(found)
        return list(found.values())

    def _codes(self, subject: Mapping[str, Any]) -> Sequence[str]:
        is_known = meanings.keeps_meaning(subject, self._vocabulary)
        if not self._mapped:
            # A result from before a move must not write an id that has passed to another subject.
            is_reused = not is_known and subject["id"] in self._vocabulary.index
            return [] if is_reused else [subject["notation"] or subject["id"]]
        # Today's crosswalk, which may be younger than the result.
        mappings = suggestions.mappings(self._vocabulary, subject["id"]) if is_known else subject["mappings"]
        return mappings.get(self._mapped, [])


def _export(attempt: Attempt) -> Done:
    catch_up(attempt)
    with resources.database.read() as db:
        subscription = subscriptions.numbered(db, attempt.params["subscription"])
        headings = _Headings(subscription, attempt.params)
        write = _write_table if "format" in attempt.params else _write_records
        report = write(attempt, db, subscription, headings)
    counts = {name: int(count) for name, count in headings.counts.items()}
    return Done({"subscription": subscription.id, "scheme": headings.scheme.name, **counts, **report})


def catch_up(attempt: Attempt) -> None:
    """Waits for the results of every book that the corpus had when the job was asked for."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        with resources.database.read() as db:
            subscription = subscriptions.numbered(db, attempt.params["subscription"])
        if subscription.revision >= attempt.params["revision"]:
            return
        attempt.progress(subscription.revision, attempt.params["revision"], stage="waiting for results")
        if time.monotonic() > deadline:
            raise UnavailableError(f"Subscription {subscription.id} has not caught up with its corpus.")
        time.sleep(0.05)


def _write_table(
    attempt: Attempt, db: Connection, subscription: Subscription, headings: _Headings
) -> dict[str, Any]:
    columns, kind = tables.results.c, attempt.params["format"]
    live = results.selecting(subscription, columns.state != "deleted").order_by(columns.document)
    total = sum(subscription.counts.values()) - subscription.counts["deleted"]
    name = f"{subscription.id}.{kind}"
    with attempt.keeping(name) as path, db.execute(live.execution_options(yield_per=500)) as rows:
        found = attempt.counting(map(results.of_row, rows), total, stage="writing")
        books = (_book(result, headings) for result in found)
        write_subjects(books, path, kind)
    return {"format": kind, **attempt.offer(name)}


def _book(result: Result, headings: _Headings) -> dict[str, Any]:
    shown = result.to_json()
    return {
        **{name: shown[name] for name in ("document", "revision", "isbn", "title", "state", "classifier")},
        "scheme": headings.scheme.name,
        "subjects": [
            {"id": each.code, "label": each.label, "confidence": 1.0 if each.confirmed else each.confidence}
            for each in headings.of(result)
        ],
    }


def _write_records(
    attempt: Attempt, db: Connection, subscription: Subscription, headings: _Headings
) -> dict[str, Any]:
    strangers = 0

    def subjects_of(record: Record) -> list[Heading] | None:
        nonlocal strangers
        book = record.document
        result = results.of_book(db, subscription, book, own_id=book.id, doubtful_id=record.former_id)
        if result is None or result.state == "deleted":
            strangers += 1
            (suggestion,) = suggestions.for_books(subscription, [book])
            result = replace(result or Result(""), suggestion=suggestion)
        return headings.of(result)

    _, suffix = enriched_type(attempt.upload)
    with attempt.keeping(name := f"{subscription.id}{suffix}") as path:
        report = enrich(
            attempt.upload,
            path,
            subjects_of,
            headings.scheme,
            on_progress=lambda done, total: attempt.progress(done, total, stage="writing"),
        )
    return {**report.to_json(), "not_in_corpus": strangers, **attempt.offer(name)}


EXPORT = JobKind("export", QUEUE, _export, result=SubscriptionExportSchema)
