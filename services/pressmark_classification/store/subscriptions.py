"""Subscriptions: each ties a corpus to one version of a classifier, and holds both."""

import hashlib
import json
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, tuple_, update

from pressmark.errors import InputError
from pressmark.formats.subject_tables import other_scheme
from pressmark.runtime.broker import DOCUMENTS_CHANGED, broker
from pressmark.runtime.errors import NameTakenError, NotFoundError, UnavailableError
from pressmark.runtime.holds import release_remote, take_remote
from pressmark.runtime.storage.database import after_commit
from pressmark.runtime.versions import Version
from pressmark_classification.store.classifiers import versions
from pressmark_classification.tables import (
    deliveries,
    resources,
    results,
    subscriptions,
    turns,
    verdicts,
    webhooks,
)

Subscription = Row[Any]

STATES = ("accepted", "needs_review", "confirmed", "deleted")
_DRAFT_SECONDS = 600
"""Longer than any call to the corpus service, with its retries."""
_CLEARED_AT_ONCE = 2000


def find(db: Connection, name: str, field: str | None = None) -> Subscription:
    found = db.execute(select(subscriptions).where(subscriptions.c.id == name)).first()
    if found is None:
        raise NotFoundError(
            f"There is no subscription {name!r}. GET /v1/subscriptions lists those there are.", field=field
        )
    return found


def get(name: str) -> Subscription:
    with resources.database.read() as db:
        return find(db, name)


def numbered(db: Connection, number: int) -> Subscription:
    """For work under way, which must not pass to a later subscription of the same name."""
    found = db.execute(select(subscriptions).where(subscriptions.c.number == number)).first()
    if found is None or found.id is None:
        raise NotFoundError("The subscription has been deleted.")
    return found


def after(db: Connection, cursor: str = "", limit: int | None = None) -> Sequence[Subscription]:
    later = select(subscriptions).where(subscriptions.c.id > cursor)
    return db.execute(later.order_by(subscriptions.c.id).limit(limit)).all()


def change(db: Connection, number: int, **values: Any) -> None:
    db.execute(update(subscriptions).where(subscriptions.c.number == number).values(**values))


def asked(subscription: Subscription) -> str:
    """A fingerprint of the settings that decide its answers."""
    settings = [
        getattr(subscription, name)
        for name in ("classifier", "options", "accept_confidence", "schemes", "llm")
    ]
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:12]


def answers_alike(one: Subscription, other: Subscription) -> bool:
    return asked(one) == asked(other)


def own_scheme(subscription: Subscription) -> str:
    """The scheme of its vocabulary's ids, or else the vocabulary's name."""
    return str(subscription.scheme or subscription.vocabulary.partition("@")[0])


def spelt_schemes(own: str, mapped: Sequence[str], named: Iterable[str]) -> list[str]:
    """The schemes as the vocabulary spells them, each once. Raises `InputError` for one that it lacks."""
    return list(dict.fromkeys(other_scheme(own, name, mapped) or own for name in named if name))


def shares_ids(subscription: Subscription, vocabulary: str, scheme: str | None) -> bool:
    """Whether an id in its results and feedback means the same subject in that vocabulary."""
    same_name = subscription.vocabulary.partition("@")[0] == vocabulary.partition("@")[0]
    return bool(same_name or (scheme and scheme == subscription.scheme))


@contextmanager
def drafting(name: str, corpus: str, version: Version, **settings: Any) -> Iterator[int]:
    """The number of a nameless subscription that holds its corpus. Unless it is opened, it goes again.

    The row comes before the hold, so that no crash can leave a hold that nothing knows of.
    """
    holder, now = f"subscription-{name}-{secrets.token_hex(3)}", time.time()
    start = {"revision": 0, "sequence": 0, "counts": dict.fromkeys(STATES, 0), "turn_at": 0}
    row = {"holder": holder, "corpus": corpus, "clear_at": now + _DRAFT_SECONDS, "created_at": now}
    draft = insert(subscriptions).values(
        feed=str(secrets.randbits(48)), **row, **start, **settings, **_on(version)
    )
    with resources.database.write() as db:
        number = db.scalars(draft.returning(subscriptions.c.number)).one()
    try:
        take_remote(f"corpora/{corpus}", holder, None)
        yield number
    finally:
        with resources.database.read() as db:
            left = db.execute(_nameless().where(subscriptions.c.number == number)).first()
        if left:
            with resources.database.write() as db:
                _discard(db, left)


def open_draft(db: Connection, number: int, name: str) -> Subscription:
    if db.scalar(select(subscriptions.c.number).where(subscriptions.c.id == name)):
        raise NameTakenError(f"There is a subscription {name!r} already. Choose another id.", field="id")
    change(db, number, id=name, clear_at=None)
    opened = numbered(db, number)
    versions.find(db, opened.classifier, "classifier")
    resources.holds.take(db, versions.thing(opened.classifier), opened.holder)
    after_commit(db, lambda: broker().announce(DOCUMENTS_CHANGED))
    return opened


def move(db: Connection, subscription: Subscription, reference: str) -> None:
    version = versions.find(db, reference, "classifier")
    vocabulary = version.summary["vocabulary"]
    if not shares_ids(subscription, vocabulary, version.summary["scheme"]):
        raise InputError(
            f"{version.reference} answers in the vocabulary {vocabulary}, and the results and "
            f"feedback are in {subscription.vocabulary}. Create another subscription for it.",
            field="classifier",
        )
    resources.holds.release(db, versions.thing(subscription.classifier), subscription.holder)
    resources.holds.take(db, versions.thing(version.reference), subscription.holder)
    change(db, subscription.number, **_on(version), turn_at=0)


def retire(db: Connection, subscription: Subscription) -> None:
    """It is gone at once. `clear_some` frees its rows, without keeping other writers waiting."""
    resources.holds.release(db, versions.thing(subscription.classifier), subscription.holder)
    db.execute(delete(webhooks).where(webhooks.c.subscription == subscription.number))
    _discard(db, subscription)


def clear_some() -> bool:
    with resources.database.read() as db:
        doomed = db.execute(_nameless().where(subscriptions.c.clear_at <= time.time())).first()
    if doomed is None:
        return False
    with resources.database.write() as db:
        for table in (results, turns, verdicts, deliveries):
            some = select(*table.primary_key).where(table.c.subscription == doomed.number)
            removal = delete(table).where(tuple_(*table.primary_key).in_(some.limit(_CLEARED_AT_ONCE)))
            if db.execute(removal).rowcount:
                return True
    _release_corpus(doomed)
    with resources.database.write() as db:
        db.execute(delete(subscriptions).where(subscriptions.c.number == doomed.number))
    return True


def _on(version: Version) -> Mapping[str, Any]:
    summary = version.summary
    return {"classifier": version.reference, "vocabulary": summary["vocabulary"], "scheme": summary["scheme"]}


def _nameless() -> Any:
    return select(subscriptions).where(subscriptions.c.id.is_(None))


def _discard(db: Connection, subscription: Subscription) -> None:
    def release() -> None:
        """So that the corpus can be deleted straight away. If this fails, `clear_some` does it."""
        with suppress(UnavailableError):
            _release_corpus(subscription)

    change(db, subscription.number, id=None, clear_at=0)
    after_commit(db, release)


def _release_corpus(subscription: Subscription) -> None:
    with suppress(NotFoundError):
        release_remote(f"corpora/{subscription.corpus}", subscription.holder)
