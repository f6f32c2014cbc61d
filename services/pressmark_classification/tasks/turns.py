"""Turns: stretches of a corpus's changes that workers classify side by side, and that are stored in order.

A turn that is done before those ahead of it waits in its row. Whoever stores the turn ahead stores it too.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select, update

from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification.review.shipping import Answer
from pressmark_classification.store import results, standing, subscriptions
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import turns

_LEASE_SECONDS = 10
"""It only spares workers from doing a turn twice. What counts is who finishes first."""


class Change(NamedTuple):
    """A book at a revision, and what the classifier says of it. A deletion has only an id and a revision."""

    id: str
    revision: int
    suggestion: Answer | None = None
    isbn: str | None = None
    title: str | None = None
    subtitle: str | None = None


def unstored(db: Connection, subscription: Subscription) -> Sequence[Row[Any]]:
    """In the order of the corpus's changes, without gaps from the subscription's revision on."""
    ours = select(*turns.c["after", "until", "leased_until", "asked"]).order_by(turns.c.after)
    return db.execute(ours.where(turns.c.subscription == subscription.number)).all()


def frontier(subscription: Subscription, open_turns: Sequence[Row[Any]]) -> int:
    """The revision up to which changes have been stored or shared out."""
    return int(open_turns[-1].until if open_turns else subscription.revision)


def is_abandoned(turn: Row[Any]) -> bool:
    return turn.asked is None and turn.leased_until <= time.time()


def take(db: Connection, number: int, after: int, until: int) -> bool:
    """Leases the next turn or an abandoned one. False if another worker was quicker."""
    subscription, lease = subscriptions.numbered(db, number), time.time() + _LEASE_SECONDS
    open_turns = unstored(db, subscription)
    if frontier(subscription, open_turns) == after:
        db.execute(insert(turns).values(subscription=number, after=after, until=until, leased_until=lease))
    elif any((turn.after, turn.until) == (after, until) and is_abandoned(turn) for turn in open_turns):
        db.execute(update(turns).where(_is(number, after)).values(leased_until=lease))
    else:
        return False
    subscriptions.change(db, number, turn_at=time.time())
    return True


def give_up(db: Connection, number: int, after: int) -> None:
    db.execute(update(turns).where(_is(number, after)).values(leased_until=0, asked=None, changes=None))


def finish(
    db: Connection, taken: Subscription, vocabulary: Vocabulary, after: int, changes: Sequence[Change]
) -> None:
    """Results, their deliveries and the revision move in one transaction, so each change counts once."""
    number, asked = taken.number, subscriptions.asked(taken)
    subscription = subscriptions.numbered(db, number)
    if not subscriptions.answers_alike(subscription, taken):
        give_up(db, number, after)
        return
    subscriptions.change(db, number, error=None)
    if after != subscription.revision:
        db.execute(
            update(turns).where(_is(number, after)).values(asked=asked, changes=list(map(list, changes)))
        )
        return
    for turn in unstored(db, subscription):
        if turn.after != after:
            if turn.asked != asked:
                if turn.asked:
                    give_up(db, number, turn.after)
                return
            waiting = db.scalars(select(turns.c.changes).where(_is(number, turn.after))).one()
            changes = [Change(*each) for each in waiting]
        store(db, subscriptions.numbered(db, number), vocabulary, changes)
        db.execute(delete(turns).where(_is(number, turn.after)))
        subscriptions.change(db, number, revision=turn.until)


def store(
    db: Connection, subscription: Subscription, vocabulary: Vocabulary, changes: Sequence[Change]
) -> None:
    """Stores the changes that neither a turn nor an arrival that went ahead of its turn has stored."""
    old = results.of_documents(db, subscription, (change.id for change in changes))
    new = [
        _result(change, old.get(change.id) or Result(change.id))
        for change in changes
        if change.revision > subscription.revision and _is_new(change, old.get(change.id))
    ]
    standing.store(db, subscription, vocabulary, old, new)


def _is_new(change: Change, old: Result | None) -> bool:
    if old is None or old.suggestion is None:
        return change.suggestion is not None and (old is None or change.revision > old.revision)
    if change.suggestion and change.revision == old.revision:
        return bool(change.suggestion["asked"] != old.suggestion.get("asked"))
    return change.revision > old.revision


def _result(change: Change, old: Result) -> Result:
    result = replace(old, revision=change.revision, suggestion=change.suggestion, doubt=None)
    if change.suggestion is None:
        return result
    return replace(result, isbn=change.isbn, title=change.title, subtitle=change.subtitle)


def _is(number: int, after: int) -> ColumnElement[bool]:
    return (turns.c.subscription == number) & (turns.c.after == after)
