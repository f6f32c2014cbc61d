"""The second reading of subscriptions' books, after their own answers have been stored and sent."""

import math
import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from sqlalchemy import Connection, func, select, update

from pressmark.document import Document
from pressmark.llm.client import AwayError, Reply
from pressmark.llm.prompt import Prompt
from pressmark.runtime import peers
from pressmark.runtime.errors import NotFoundError
from pressmark.runtime.jobs.attempt import StoppingError, stopping
from pressmark.runtime.jobs.kinds import Chore, Queue
from pressmark.runtime.settings import settings
from pressmark_classification import tables
from pressmark_classification.llm.ledger import has_model, ledger, usage
from pressmark_classification.store import feedback, results, standing, subscriptions, suggestions
from pressmark_classification.store.results import Answer, Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources

_LEASE_SECONDS = 10
"""It only spares workers from taking the same book. The ledger would make its calls once all the same."""
_POLL_SECONDS = 2
_HEAD_START_SECONDS, _MAX_DELAY_SECONDS = 2 * _POLL_SECONDS, 3600
_CLEARED_AT_ONCE = 200
_COLUMNS = tables.results.c


def backlog(db: Connection, subscription: Subscription) -> dict[str, Any] | None:
    if subscription.llm == "off":
        return None
    waiting = _COLUMNS.subscription == subscription.number, _COLUMNS.llm_due.is_not(None)
    cause = ledger().waiting_for(db) if has_model() else "No language model is set."
    return {"books": db.scalar(select(func.count()).where(*waiting)), "waiting_for": cause}


def _read_some() -> bool:
    """A subscription is drawn by lot, so that no backlog starves another."""
    with resources.database.read() as db:
        is_open = has_model() and not ledger().waiting_for(db)
        due = [
            each for each in subscriptions.after(db) if (is_open or each.llm == "off") and _due(db, each, 1)
        ]
    if not due:
        return False
    with suppress(NotFoundError, StoppingError):
        subscription = random.choice(due)
        if subscription.llm == "off":
            _clear(subscription)
        elif taken := _take(subscription):
            with ThreadPoolExecutor(len(taken), "second reading") as threads:
                list(threads.map(partial(_read, subscription), taken))
    return True


def _due(db: Connection, subscription: Subscription, limit: int) -> list[Result]:
    until = math.inf if subscription.llm == "off" else time.time()
    due = results.selecting(subscription, _COLUMNS.llm_due <= until).order_by(_COLUMNS.llm_due)
    return list(map(results.of_row, db.execute(due.limit(limit))))


def _take(subscription: Subscription) -> list[Result]:
    with resources.database.write() as db:
        taken = _due(db, subscription, settings().llm_at_once)
        for result in taken:
            _put_off(db, subscription, result, _LEASE_SECONDS)
    return taken


def _put_off(db: Connection, subscription: Subscription, result: Result, seconds: float) -> None:
    """It goes to the back of the queue, unless it has changed meanwhile."""
    same = _COLUMNS.subscription == subscription.number, _COLUMNS.sequence == result.sequence
    db.execute(update(tables.results).where(*same).values(llm_due=time.time() + seconds))


def _read(subscription: Subscription, result: Result) -> None:
    """A book that has changed in the corpus is left until that change has arrived."""

    def check() -> None:
        with resources.database.read() as db:
            is_wanted = subscriptions.numbered(db, subscription.number).llm != "off"
        if stopping.is_set() or not is_wanted:
            raise StoppingError

    failures: list[AwayError] = []

    def ask(key: str, prompt: Callable[[], Prompt]) -> Reply:
        try:
            return ledger().ask(key, prompt, check)
        except AwayError as error:
            failures.append(error)
            raise

    changes = peers.get("corpora", subscription.corpus, "changes", cursor=result.revision - 1, limit=1)[
        "items"
    ]
    for change in changes:
        if (change["id"], change["revision"]) == (result.document, result.revision) and change["document"]:
            book = Document.from_json(change["document"])
            (suggestion,) = suggestions.for_books(subscription, [book], ask=ask)
            if not replace(result, suggestion=suggestion).awaits_model:
                _keep(subscription, [(result, suggestion)])
                return
            with resources.database.write() as db:
                was_sent = any(each.was_sent for each in failures)
                _put_off(db, subscription, result, _delay(db, result) if was_sent else 0)


def _delay(db: Connection, result: Result) -> float:
    """A book that upsets the model's server is tried ever more rarely, and holds up no other.

    After a pause only one call is made at first. Were it this book's each time, the pauses would never end.
    """
    now, used = time.time(), usage(db)
    pause = max(0.0, used.paused_until - now) if used else 0.0
    return pause + min(max((now - result.changed_at) / 10, _HEAD_START_SECONDS), _MAX_DELAY_SECONDS)


def _clear(subscription: Subscription) -> None:
    """The model has been turned off, so the books that waited for it keep the classifier's answer."""
    with resources.database.read() as db:
        waiting = _due(db, subscription, _CLEARED_AT_ONCE)
    cleared = [(each, {k: v for k, v in (each.suggestion or {}).items() if k != "llm"}) for each in waiting]
    _keep(subscription, cleared)


def _keep(taken: Subscription, read: Sequence[tuple[Result, Answer]]) -> None:
    """Drops what a verdict, a new revision or new settings have overtaken."""
    vocabulary = feedback.vocabulary_of(taken)
    with resources.database.write() as db:
        subscription = subscriptions.numbered(db, taken.number)
        old = results.of_documents(db, subscription, (result.document for result, _ in read))
        new = [
            replace(now, suggestion=suggestion)
            for result, suggestion in read
            if (now := old[result.document]).awaits_model and now.revision == result.revision
        ]
        if subscriptions.answers_alike(subscription, taken):
            standing.store(db, subscription, vocabulary, old, new)


REREADING = Chore(Queue("classification.rereading", slots=2), _read_some, poll_seconds=_POLL_SECONDS)
