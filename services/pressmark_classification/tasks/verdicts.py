"""Exporting a subscription's verdicts, and carrying verdicts into a subscription."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain, groupby, islice
from typing import Any

import orjson
from marshmallow import EXCLUDE, ValidationError
from sqlalchemy import Connection, select

from pressmark.batches import batches
from pressmark.errors import InputError
from pressmark.formats.books.schemes import scheme_key
from pressmark.formats.results import Cell, write_table
from pressmark.runtime.clock import timestamp
from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind
from pressmark.runtime.jobs.store import LIVE
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification.schemas.verdicts import (
    VerdictsCarriedSchema,
    VerdictSchema,
    VerdictsExportedSchema,
)
from pressmark_classification.store import feedback, history, results, standing, subscriptions
from pressmark_classification.store.history import Verdict
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources
from pressmark_classification.tasks.exports import QUEUE, catch_up

_BOOKS_AT_ONCE = 200
_MAX_LISTED = 1000
_MAX_LINE_BYTES = 1 << 20
_COUNTS = ("carried", "unchanged", "overruled", "not_found", "outdated")
_PLAIN_COLUMNS = (
    "number",
    "isbn",
    "title",
    "given_by",
    "given_at",
    "withdrawn_by",
    "withdrawn_at",
    "set_aside",
)


def job_reading(db: Connection, subscription: Subscription) -> str | None:
    """The id of a queued or running job that exports or copies this subscription's verdicts."""
    jobs = resources.tables.jobs.c
    ours = (jobs.status.in_(LIVE), jobs.kind.in_([VERDICT_EXPORT.name, VERDICT_IMPORT.name]))
    live = db.execute(select(jobs.id, jobs.params).where(*ours)).all()
    return next((job.id for job in live if job.params.get("source") == subscription.number), None)


def _export(attempt: Attempt) -> Done:
    kind, count = attempt.params["format"], 0

    def shown() -> Iterator[dict[str, Any]]:
        nonlocal count
        for verdict in attempt.counting(_stored(attempt), None, stage="writing"):
            count += 1
            yield verdict.to_json()

    with attempt.keeping(name := f"{attempt.params['target']}-verdicts.{kind}") as path:
        if kind == "jsonl":
            with path.open("wb") as file:
                file.writelines(orjson.dumps(each) + b"\n" for each in shown())
        else:
            write_table(
                ("document", *_PLAIN_COLUMNS, "subjects", "labels", "scheme", "qualifiers"),
                map(_row, shown()),
                path,
                kind,
            )
    return Done({"subscription": attempt.params["target"], "verdicts": count, **attempt.offer(name)})


def _row(verdict: Mapping[str, Any]) -> list[Cell]:
    subjects = ("; ".join(each[name] for each in verdict["subjects"]) for name in ("id", "label"))
    return [
        *(verdict[name] for name in ("document", *_PLAIN_COLUMNS)),
        *subjects,
        verdict["scheme"],
        "; ".join(verdict["qualifiers"]),
    ]


def _import(attempt: Attempt) -> Done:
    """A batch of books a transaction. A new attempt goes on after the last batch stored."""
    catch_up(attempt)
    if "source" in attempt.params:
        verdicts = _stored(attempt)
    else:
        for _ in attempt.counting(_uploaded(attempt), None, stage="checking"):
            pass  # a damaged file changes nothing
        verdicts = _uploaded(attempt)
    books = (list(its) for _, its in groupby(verdicts, lambda each: each.document))
    start = {"books": 0, "counts": dict.fromkeys(_COUNTS, 0), "left_out": []}
    report = attempt.params.get("report", start)
    for batch in batches(islice(books, report["books"], None), _BOOKS_AT_ONCE, len, 10 * _BOOKS_AT_ONCE):
        attempt.progress(report["books"], None, stage="books")
        with resources.database.read() as db:
            seen = subscriptions.numbered(db, attempt.params["subscription"])
        vocabulary = feedback.vocabulary_of(seen)
        with attempt.write() as db:
            subscription = subscriptions.numbered(db, seen.number)
            if subscription.classifier != seen.classifier:
                raise UnavailableError("The subscription has just moved to another classifier.")
            fates = _carry(db, subscription, vocabulary, chain.from_iterable(batch))
            counts = Counter(report["counts"])
            counts.update(fate for _, fate in fates)
            counts["carried"] += sum(fate == "outdated" for _, fate in fates)
            left_out = [
                {"document": verdict.document, "number": verdict.number, "reason": fate}
                for verdict, fate in fates
                if fate in ("overruled", "not_found")
            ]
            listed = [*report["left_out"], *left_out][:_MAX_LISTED]
            report = {"books": report["books"] + len(batch), "counts": dict(counts), "left_out": listed}
            attempt.remember(db, report=report)
    return Done(
        {"subscription": attempt.params["target"], **report["counts"], "left_out": report["left_out"]}
    )


def _carry(
    db: Connection, subscription: Subscription, vocabulary: Vocabulary, verdicts: Iterable[Verdict]
) -> list[tuple[Verdict, str]]:
    """Adds the verdicts to their books' histories, and gives what became of each."""
    fates, arriving = [], defaultdict(list)
    old: dict[str, Result] = {}
    own = scheme_key(subscriptions.own_scheme(subscription))
    for each in verdicts:
        # A code that was given in another scheme there may be a subject of the vocabulary here.
        is_own = scheme_key(each.scheme or "") == own
        verdict = replace(each, answer={**each.answer, "scheme": None}) if is_own else each
        # Two catalogues may use one id for two books, so the id alone does not do.
        if result := results.of_book(db, subscription, verdict, doubtful_id=verdict.document):
            old[result.document] = result
            arriving[result.document].append(verdict)
        else:
            fates.append((verdict, "not_found"))
    histories, added = history.of_documents(db, subscription, old), []
    for name, theirs in arriving.items():
        ours = histories[name]
        here, there = set(map(_mark, ours)), set(map(_mark, theirs))
        has_own = any(each.holds and _mark(each) not in there for each in ours)
        for verdict in theirs:
            if _mark(verdict) in here or has_own:
                fates.append((verdict, "unchanged" if _mark(verdict) in here else "overruled"))
                continue
            book = {"document": name, "isbn": old[name].isbn, "title": old[name].title}
            ours.append(replace(verdict, **book, number=len(ours) + 1, is_set_aside=False))  # type: ignore[arg-type]
            added.append(ours[-1])
            fates.append((verdict, "outdated" if standing.outdated(verdict, vocabulary) else "carried"))
    if added:
        history.add(db, subscription, added)
        subscriptions.change(db, subscription.number, feedback_at=time.time())
        standing.store(db, subscription, vocabulary, old, list(old.values()))
    return fates


def _mark(verdict: Verdict) -> tuple[object, ...]:
    """What tells a verdict from any other on its book, wherever it has been carried."""
    return timestamp(verdict.given_at), *verdict.says


def _stored(attempt: Attempt) -> Iterator[Verdict]:
    with resources.database.read() as db:
        yield from history.every(db, subscriptions.numbered(db, attempt.params["source"]))


def _uploaded(attempt: Attempt) -> Iterator[Verdict]:
    schema = VerdictSchema(unknown=EXCLUDE)
    with attempt.upload.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b""), 1):
            try:
                if text := line.decode("utf-8-sig").strip():
                    yield _from_json(schema.load(orjson.loads(text)))
            except (ValueError, OverflowError, ValidationError):
                raise InputError(
                    f"Line {number} is no verdict, so nothing was carried. "
                    "Send a file that verdict-exports wrote in the format jsonl."
                ) from None


def _from_json(shown: Mapping[str, Any]) -> Verdict:
    subjects: Sequence[Mapping[str, str]] = shown["subjects"]
    return Verdict(
        **{name: shown[name] for name in ("document", "number", "isbn", "title", "given_by", "withdrawn_by")},
        answer={
            "classifier": shown["classifier"],
            "subjects": subjects,
            **{name: shown.get(name) for name in ("scheme", "qualifiers")},
        },
        given_at=_seconds(shown["given_at"]),
        withdrawn_at=_seconds(shown["withdrawn_at"]) if shown["withdrawn_at"] else None,
    )


def _seconds(time_text: str) -> float:
    return datetime.fromisoformat(time_text).timestamp()


VERDICT_EXPORT = JobKind("verdict-export", QUEUE, _export, result=VerdictsExportedSchema)
VERDICT_IMPORT = JobKind("verdict-import", QUEUE, _import, result=VerdictsCarriedSchema)
