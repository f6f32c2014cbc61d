"""A subscription's results: one for each book, numbered in the order of their latest change."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, insert, select

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.formats.identity import Book, same_book, titles_alike
from pressmark.formats.isbn import isbn13
from pressmark.runtime.clock import timestamp
from pressmark_classification import tables
from pressmark_classification.review import precision, shipping
from pressmark_classification.review.shipping import Answer as Answer
from pressmark_classification.store import subscriptions, webhooks
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources, results

_KEYS_AT_ONCE = 500
_SHOWN_CHARACTERS = 500
_SHARING_AN_ISBN = 50
_NO_ANSWER: Answer = {
    "classifier": None,
    "warnings": [],
    "subjects": [],
    "schemes": {},
    "qualifiers": [],
    "facets": {},
    "keywords": [],
}
_UNSHOWN = ("own", "asked")


@dataclass(frozen=True, slots=True)
class Result:
    document: str
    revision: int = 0
    isbn: str | None = None
    title: str | None = None
    subtitle: str | None = None
    suggestion: Answer | None = None
    feedback: Answer | None = None
    sequence: int = 0
    changed_at: float = 0
    verdict: int | None = None
    """The number of the latest verdict in the book's history."""
    confirmed_by: str | None = None
    doubt: Mapping[str, str] | None = None
    """A warning that sends the book to review, whatever the suggestion says."""
    spot_check: Mapping[str, Any] | None = None
    """What was accepted when the book was checked, and whether the verdicts bear it out."""
    checked_at: float | None = None

    @property
    def answer(self) -> Answer | None:
        """What the result shows. None once the book is deleted."""
        if self.suggestion and self.doubt:
            return shipping.doubted(self.suggestion, self.doubt)
        if self.suggestion and self.feedback:
            return shipping.confirmed(self.suggestion, self.feedback)
        return self.suggestion

    @property
    def subjects(self) -> Sequence[Mapping[str, Any]]:
        return answer["subjects"] if (answer := self.answer) else []

    @property
    def ids(self) -> list[str]:
        return [subject["id"] for subject in self.subjects]

    @property
    def state(self) -> str:
        if self.suggestion is None:
            return "deleted"
        if self.feedback:
            return "confirmed"
        is_sure = all(map(shipping.is_accepted, shipping.shipped(self.suggestion).values()))
        return "accepted" if is_sure and not self.doubt else "needs_review"

    @property
    def confidence(self) -> float:
        if self.state == "confirmed":
            return 1.0
        return shipping.confidence(self.suggestion) if self.suggestion else 0.0

    @property
    def llm_status(self) -> str | None:
        """That of the second reading, which no confirmed result shows."""
        reading = self.suggestion.get("llm") if self.suggestion and not self.feedback else None
        return str(reading["status"]) if reading else None

    @property
    def awaits_model(self) -> bool:
        return self.llm_status == "pending"

    @property
    def news(self) -> object:
        """What a catalogue acts on. A change to anything else, such as a confidence, is not worth sending."""
        keys = ("id", "label", "notation", "mappings", "accepted")
        answer = {**_NO_ANSWER, **(self.answer or {})}
        subjects = [[subject[key] for key in keys] for subject in answer["subjects"]]
        codes = {
            scheme: [(each["id"], each["accepted"]) for each in some]
            for scheme, some in answer["schemes"].items()
        }
        qualifiers = [each["id"] for each in answer["qualifiers"]]
        return self.revision, self.state, self.verdict, self.llm_status, subjects, codes, qualifiers

    def describing(self, book: Document) -> "Result":
        return replace(
            self, isbn=book.isbn and isbn_key(book.isbn), title=_cut(book.title), subtitle=_cut(book.subtitle)
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "document": self.document,
            "revision": self.revision,
            "sequence": self.sequence,
            "state": self.state,
            "title": self.title,
            "subtitle": self.subtitle,
            "isbn": self.isbn,
            "confidence": self.confidence,
            **_NO_ANSWER,
            **{name: value for name, value in (self.answer or {}).items() if name not in _UNSHOWN},
            "confirmed_in": list(self.feedback.get("codes", ())) if self.suggestion and self.feedback else [],
            "check": self.spot_check and ("right" if self.spot_check["is_right"] else "wrong"),
            "confirmed_by": self.confirmed_by if self.state == "confirmed" else None,
            "suggested": self.suggestion["subjects"] if self.suggestion and self.feedback else None,
            "changed_at": timestamp(self.changed_at),
        }


_STORED = tuple(field.name for field in fields(Result))


def isbn_key(isbn: str) -> str:
    return isbn13(isbn) or isbn[:50].replace("\0", "")


def selecting(subscription: Subscription, *wanted: ColumnElement[bool]) -> Select[Any]:
    return select(*(results.c[name] for name in _STORED)).where(
        results.c.subscription == subscription.number, *wanted
    )


def of_row(row: Row[Any]) -> Result:
    return Result(*row)


def of_documents(db: Connection, subscription: Subscription, names: Iterable[str]) -> dict[str, Result]:
    return {
        row.document: of_row(row)
        for some in in_groups(names)
        for row in db.execute(selecting(subscription, results.c.document.in_(some)))
    }


def of_book(
    db: Connection,
    subscription: Subscription,
    book: Book,
    *,
    own_id: str | None = None,
    doubtful_id: str | None = None,
) -> Result | None:
    """The result of the book that a record describes: by id, unless another book has it, or else by ISBN.

    `doubtful_id` counts only if the title or the ISBN agrees too. A deleted book is the last choice.
    """
    isbn = isbn13(book.isbn or "")
    named = of_documents(db, subscription, filter(None, (own_id, doubtful_id)))
    found = []
    if own_id in named and same_book(named[own_id], book):
        found.append(named[own_id])
    if (other := named.get(doubtful_id or "")) and (
        (isbn and other.isbn == isbn) or titles_alike(other.title or "", book.title or "")
    ):
        found.append(other)
    if isbn and all(each.state == "deleted" for each in found):
        alike = selecting(subscription, results.c.isbn == isbn).order_by(results.c.sequence.desc())
        sharing = map(of_row, db.execute(alike.limit(_SHARING_AN_ISBN)))
        found += sorted(sharing, key=lambda each: each.verdict is None)
    return min(found, key=lambda each: each.state == "deleted", default=None)


def with_verdicts(db: Connection, subscription: Subscription, after: str, limit: int) -> list[Result]:
    """A page of the results that have a verdict, in the order of their ids."""
    judged = selecting(subscription, results.c.verdict.is_not(None), results.c.document > after)
    return list(map(of_row, db.execute(judged.order_by(results.c.document).limit(limit))))


def store(
    db: Connection, subscription: Subscription, old: Mapping[str, Result], new: Iterable[Result]
) -> dict[str, Result]:
    """Stores results, and gives those that are news, which go to the end of the feed and to the webhook.

    `subscription` and `old` must have been read in this transaction.
    """
    counts, sequence, now = Counter(subscription.counts), subscription.sequence, time.time()
    last = resources.counters.last_used(db, tables.subscriptions.c.sequence, subscription.number, sequence)
    rows, changed = [], {}
    for result in new:
        before = old.get(result.document)
        if result == before:
            continue
        if before is None or before.news != result.news:
            sequence = max(sequence, last) + 1
            changed[result.document] = result = replace(result, sequence=sequence, changed_at=now)
        counts[result.state] += 1
        if before:
            counts[before.state] -= 1
        draw = precision.draw(subscription.feed, result.document)
        rows.append({**_row(result), "subscription": subscription.number, "draw": draw})
    if rows:
        for some in in_groups(row["document"] for row in rows if row["document"] in old):
            ours = results.c.subscription == subscription.number
            db.execute(delete(results).where(ours, results.c.document.in_(some)))
        db.execute(insert(results), rows)
        subscriptions.change(db, subscription.number, sequence=sequence, counts=dict(counts))
        webhooks.enqueue(db, subscription, (result.to_json() for result in changed.values()))
    return changed


def marked(names: Iterable[str]) -> str:
    """A list as text, in which the marked form of a name is found only if the list has that whole name."""
    return "".join(f"\n{name}\n" for name in names)


def _row(result: Result) -> dict[str, Any]:
    answer = result.answer or _NO_ANSWER
    return {
        **{name: getattr(result, name) for name in (*_STORED, "state", "confidence")},
        "llm_due": time.time() if result.awaits_model else None,
        "folded_title": f"{result.title or ''} {result.subtitle or ''}".casefold(),
        "main_path": marked(answer["subjects"][0]["path"] if answer["subjects"] else ()),
        "warning_codes": marked(warning["code"] for warning in answer["warnings"]),
    }


def _cut(text: str | None) -> str | None:
    # PostgreSQL's text cannot hold NUL.
    return text and text[:_SHOWN_CHARACTERS].replace("\0", "")


def in_groups(names: Iterable[str]) -> Iterable[list[str]]:
    return batches(names, _KEYS_AT_ONCE, lambda _: 0, 0)
