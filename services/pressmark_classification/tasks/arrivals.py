"""Following each subscription's corpus, in short turns that any worker may take."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.broker import DOCUMENTS_CHANGED, broker
from pressmark.runtime.errors import outage
from pressmark.runtime.jobs.kinds import Chore, Queue
from pressmark.runtime.settings import settings
from pressmark_classification.store import feedback, subscriptions, suggestions, webhooks
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.results import Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources
from pressmark_classification.tasks import turns
from pressmark_classification.tasks.turns import Change

log = logging.getLogger(__name__)

_QUEUE = Queue("classification.arrivals", slots=2)
_TURN_DOCUMENTS = 100
_TURN_CHARACTERS = 1 << 20
_OPEN_TURNS = 32
"""For one subscription. It bounds what waits behind a slow turn, and is then stored in one transaction."""
_ERROR_SECONDS = 5

_warmed: set[str] = set()


class Unclassified(NamedTuple):
    id: str
    revision: int
    book: Document | None


def changes_after(subscription: Subscription, cursor: int, arrivals: bool = False) -> list[Unclassified]:
    """One turn's worth of the corpus's changes after a revision."""
    page = peers.get(
        "corpora", subscription.corpus, "changes", cursor=cursor, limit=_TURN_DOCUMENTS, arrivals=arrivals
    )
    read = (
        Unclassified(item["id"], item["revision"], item["document"] and Document.from_json(item["document"]))
        for item in page["items"]
    )
    return next(batches(read, _TURN_DOCUMENTS, lambda each: _size(each.book), _TURN_CHARACTERS), [])


def classified(subscription: Subscription, found: Sequence[Unclassified]) -> list[Change]:
    answers = iter(suggestions.for_books(subscription, [each.book for each in found if each.book]))
    changes = []
    for name, revision, book in found:
        shown = Result(name).describing(book) if book else Result(name)
        changes.append(
            Change(name, revision, next(answers) if book else None, shown.isbn, shown.title, shown.subtitle)
        )
    return changes


def _size(book: Document | None) -> int:
    return sum(len(passage.text) for passage in book.passages()) if book else 0


def _follow_some() -> bool:
    """New arrivals come first. Then the turn goes to the subscription whose last one was longest ago."""
    with resources.database.read() as db:
        free = [each for each in subscriptions.after(db) if each.turn_at <= time.time()]
    revisions = {corpus["id"]: corpus["revision"] for corpus in peers.pages("corpora")} if free else {}
    behind = [each for each in free if each.revision < revisions.get(each.corpus, 0)]
    behind.sort(key=lambda each: each.turn_at)
    for step in (_let_arrivals_ahead, _take_turn):
        if any(_tried(each, partial(step, each.number, revisions[each.corpus])) for each in behind):
            return True
    _warm()
    return False


def _tried(subscription: Subscription, step: Callable[[], bool]) -> bool:
    try:
        return step()
    except Exception as error:  # noqa: BLE001 - one subscription's trouble must not stop the others
        _rest(subscription, error)
        return True


def _take_turn(number: int, latest: int) -> bool:
    """Does an abandoned turn or else the next one. `latest` is the corpus's revision."""
    with resources.database.read() as db:
        subscription = subscriptions.numbered(db, number)
        open_turns = turns.unstored(db, subscription)
    if abandoned := next(filter(turns.is_abandoned, open_turns), None):
        after, until = abandoned.after, abandoned.until
        found = [each for each in changes_after(subscription, after) if each.revision <= until]
    else:
        after = turns.frontier(subscription, open_turns)
        found = changes_after(subscription, after) if after < latest and len(open_turns) < _OPEN_TURNS else []
        if not found:
            return False
        until = found[-1].revision
    with resources.database.write() as db:
        if not turns.take(db, number, after, until):
            return True
    broker().wake(_QUEUE.name)
    try:
        changes, vocabulary = classified(subscription, found), feedback.vocabulary_of(subscription)
        with resources.database.write() as db:
            turns.finish(db, subscription, vocabulary, after, changes)
    except Exception:
        with resources.database.write() as db:
            turns.give_up(db, number, after)
        raise
    return True


def _let_arrivals_ahead(number: int, latest: int) -> bool:
    """Stores the new arrivals that a backlog would keep waiting. Their own turn later finds them done.

    So nothing is lost if this fails half way.
    """
    with resources.database.read() as db:
        taken = subscriptions.numbered(db, number)
        frontier = turns.frontier(taken, turns.unstored(db, taken))
    next_turn_end = frontier + _TURN_DOCUMENTS
    if latest <= max(next_turn_end, taken.arrivals_revision):
        return False
    found = changes_after(taken, max(frontier, taken.arrivals_revision), arrivals=True)
    if found and found[0].revision <= next_turn_end:
        return False
    with resources.database.write() as db:
        if subscriptions.numbered(db, number).arrivals_revision != taken.arrivals_revision:
            return True
        subscriptions.change(db, number, arrivals_revision=found[-1].revision if found else latest)
    if found:
        changes, vocabulary = classified(taken, found), feedback.vocabulary_of(taken)
        with resources.database.write() as db:
            subscription = subscriptions.numbered(db, number)
            if subscriptions.answers_alike(subscription, taken):
                turns.store(db, subscription, vocabulary, changes)
            else:
                subscriptions.change(db, number, arrivals_revision=taken.arrivals_revision)
    return bool(found)


def _warm() -> None:
    """While nothing is due, loads the classifiers in use, so that the next book does not wait for that."""
    with resources.database.read() as db:
        references = sorted({each.classifier for each in subscriptions.after(db)})
    for reference in references[: settings().loaded_artefacts]:
        if reference not in _warmed:
            _warmed.add(reference)
            with suppress(Exception):  # a book's turn meets the same trouble, and reports it
                loaded.get(reference)[1].classify([suggestions.PLAIN_BOOK])


def _rest(subscription: Subscription, error: Exception) -> None:
    message = str(error) if isinstance(error, InputError) else outage(error)
    if message is None:
        log.error("Subscription %s failed, and will be tried again.", subscription.id, exc_info=error)
        message = f"A fault in Pressmark ({type(error).__name__}). The worker's log has the details."
    with resources.database.write() as db:
        subscriptions.change(db, subscription.number, turn_at=time.time() + _ERROR_SECONDS, error=message)


def _forget_deliveries() -> bool:
    now = time.time()
    with resources.database.read() as db:
        expired = webhooks.expired(db, now)
    if expired:
        with resources.database.write() as db:
            webhooks.forget(db, expired, now)
    return bool(expired)


ARRIVALS = Chore(_QUEUE, _follow_some, DOCUMENTS_CHANGED, poll_seconds=2)
CLEARING = Chore(
    Queue("classification.clearing"),
    lambda: subscriptions.clear_some() or _forget_deliveries(),
    poll_seconds=30,
)
