"""Each book's history of verdicts. Nothing is removed from it: a withdrawal only marks a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, func, insert, select, tuple_, update

from pressmark.runtime.clock import timestamp
from pressmark_classification.store.results import Answer, in_groups
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import verdicts


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a cataloguer said of a book. `isbn` and `title` say which, since an id can pass to another."""

    document: str
    number: int
    """Counts the verdicts under one id, from 1."""
    isbn: str | None
    title: str | None
    answer: Answer
    given_at: float
    given_by: str | None = None
    withdrawn_at: float | None = None
    withdrawn_by: str | None = None
    is_set_aside: bool = False
    """Another book has the id now."""

    @property
    def subjects(self) -> Sequence[Mapping[str, Any]]:
        return self.answer["subjects"]  # type: ignore[no-any-return]

    @property
    def ids(self) -> list[str]:
        return [subject["id"] for subject in self.subjects]

    @property
    def scheme(self) -> str | None:
        """The scheme of its subjects. None for the vocabulary's own."""
        return self.answer.get("scheme")

    @property
    def qualifiers(self) -> list[str]:
        return list(self.answer.get("qualifiers") or ())

    @property
    def says(self) -> tuple[object, ...]:
        """Who gave it, and what they gave."""
        return self.given_by, self.scheme, *self.ids, *self.qualifiers

    @property
    def holds(self) -> bool:
        return self.withdrawn_at is None and not self.is_set_aside

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("document", "number", "isbn", "title")},
            "subjects": [{name: each[name] for name in ("id", "label")} for each in self.subjects],
            "scheme": self.scheme,
            "qualifiers": self.qualifiers,
            "classifier": self.answer["classifier"],
            "given_by": self.given_by,
            "given_at": timestamp(self.given_at),
            "withdrawn_by": self.withdrawn_by,
            "withdrawn_at": timestamp(self.withdrawn_at),
            "set_aside": self.is_set_aside,
        }


_STORED = tuple(field.name for field in fields(Verdict))


def standing(history: Sequence[Verdict]) -> list[Verdict]:
    """The verdicts that count for the book that has the id now: the latest in each scheme, oldest first."""
    latest = {verdict.scheme: verdict for verdict in history if verdict.holds}
    return sorted(latest.values(), key=lambda verdict: verdict.number)


def of_documents(
    db: Connection, subscription: Subscription, names: Iterable[str]
) -> defaultdict[str, list[Verdict]]:
    """Each book's verdicts, oldest first."""
    found = defaultdict(list)
    for some in in_groups(names):
        for row in db.execute(_selecting(subscription, verdicts.c.document.in_(some))):
            found[row.document].append(_of_row(row))
    return found


def after(
    db: Connection, subscription: Subscription, key: tuple[str, int], limit: int, document: str | None = None
) -> list[Verdict]:
    """A page, by book and then by age, after the verdict with this document and number."""
    wanted = [tuple_(verdicts.c.document, verdicts.c.number) > key]
    if document is not None:
        wanted.append(verdicts.c.document == document)
    return [_of_row(row) for row in db.execute(_selecting(subscription, *wanted).limit(limit))]


def every(db: Connection, subscription: Subscription) -> Iterable[Verdict]:
    """By book and then by age, read as they are asked for."""
    with db.execute(_selecting(subscription)) as rows:
        yield from map(_of_row, rows)


def count_books(db: Connection, subscription: Subscription) -> int:
    """The books with a verdict that has not been withdrawn, even if they have left the corpus."""
    ours = (verdicts.c.subscription == subscription.number, verdicts.c.withdrawn_at.is_(None))
    return db.scalar(select(func.count(verdicts.c.document.distinct())).where(*ours)) or 0


def add(db: Connection, subscription: Subscription, new: Sequence[Verdict]) -> None:
    if new:
        db.execute(insert(verdicts), [{**_row(each), "subscription": subscription.number} for each in new])


def save(db: Connection, subscription: Subscription, verdict: Verdict) -> None:
    key = (verdicts.c.document == verdict.document, verdicts.c.number == verdict.number)
    db.execute(update(verdicts).where(verdicts.c.subscription == subscription.number, *key), _row(verdict))


def _of_row(row: Row[Any]) -> Verdict:
    return Verdict(**row._asdict())


def _row(verdict: Verdict) -> dict[str, Any]:
    return {name: getattr(verdict, name) for name in _STORED}


def _selecting(subscription: Subscription, *wanted: ColumnElement[bool]) -> Select[Any]:
    chosen = select(*(verdicts.c[name] for name in _STORED))
    chosen = chosen.where(verdicts.c.subscription == subscription.number, *wanted)
    return chosen.order_by(verdicts.c.document, verdicts.c.number)
