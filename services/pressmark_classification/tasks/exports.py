"""A subscription's subjects as a table, or written into the user's own ONIX or MARC file."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pressmark.formats.enrich import Enrichment, enrich, enriched_type
from pressmark.formats.records import Record
from pressmark.formats.subject_tables import write_subjects
from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark_classification import tables
from pressmark_classification.schemas.subscriptions import SubscriptionExportSchema
from pressmark_classification.store import results, subscriptions
from pressmark_classification.store.results import Result
from pressmark_classification.tables import resources
from pressmark_classification.tasks.shipment import Shipment

QUEUE = Queue("classification.exports", slots=2)
_WAIT_SECONDS = 10
"""After this long behind a backlog, the job gives its place to others and comes back."""
_ROWS_AT_ONCE = 200


def _export(attempt: Attempt) -> Done:
    catch_up(attempt)
    with resources.database.read() as db:
        subscription = subscriptions.numbered(db, attempt.params["subscription"])
    shipment = Shipment(subscription, attempt.params)
    report = (_write_table if "format" in attempt.params else _write_records)(attempt, shipment)
    names = {"subscription": subscription.id, "scheme": shipment.names[0], "schemes": shipment.names}
    return Done({**names, **{name: int(count) for name, count in shipment.counts.items()}, **report})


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


def _write_table(attempt: Attempt, shipment: Shipment) -> dict[str, Any]:
    subscription, kind = shipment.subscription, attempt.params["format"]
    total = sum(subscription.counts.values()) - subscription.counts["deleted"]
    with attempt.keeping(name := f"{subscription.id}.{kind}") as path:
        found = attempt.counting(_live_results(shipment), total, stage="writing")
        write_subjects(map(shipment.row, found), path, kind, shipment.names[1:])
    return {"format": kind, **attempt.offer(name)}


def _live_results(shipment: Shipment) -> Iterator[Result]:
    """A page a transaction, since classifying them again may take long."""
    columns, last = tables.results.c, ""
    while True:
        with resources.database.read() as db:
            subscription = subscriptions.numbered(db, shipment.subscription.number)
            live = results.selecting(subscription, columns.state != "deleted", columns.document > last)
            page = list(map(results.of_row, db.execute(live.order_by(columns.document).limit(_ROWS_AT_ONCE))))
        if not page:
            return
        yield from shipment.answered(page)
        last = page[-1].document


def _write_records(attempt: Attempt, shipment: Shipment) -> dict[str, Any]:
    strangers = 0

    def enrichment_of(record: Record) -> Enrichment:
        nonlocal strangers
        book = record.document
        with resources.database.read() as db:
            subscription = subscriptions.numbered(db, shipment.subscription.number)
            result = results.of_book(db, subscription, book, own_id=book.id, doubtful_id=record.former_id)
        if result and result.state != "deleted":
            return shipment.enrichment(book, shipment.answered([result])[0])
        strangers += 1
        (suggestion,) = shipment.suggest([book])
        return shipment.enrichment(book, replace(result or Result(""), suggestion=suggestion))

    _, suffix = enriched_type(attempt.upload)
    with attempt.keeping(name := f"{shipment.subscription.id}{suffix}") as path:
        report = enrich(
            attempt.upload,
            path,
            enrichment_of,
            shipment.schemes,
            always=attempt.params.get("always", ()),
            on_progress=lambda done, total: attempt.progress(done, total, stage="writing"),
        )
    return {**report.to_json(), "not_in_corpus": strangers, **attempt.offer(name)}


EXPORT = JobKind("export", QUEUE, _export, result=SubscriptionExportSchema)
