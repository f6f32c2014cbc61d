"""Following each subscription's corpus. They take short turns, so that no backlog starves another."""

import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.broker import DOCUMENTS_CHANGED, broker
from pressmark.runtime.errors import NotFoundError, outage
from pressmark.runtime.jobs.kinds import Chore, Queue
from pressmark.runtime.settings import settings
from pressmark_classification.store import feedback, results, standing, subscriptions, suggestions, webhooks
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.store.results import Answer, Result
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources

log = logging.getLogger(__name__)

_QUEUE = Queue("classification.arrivals", slots=2)
_TURN_DOCUMENTS = 100
_TURN_CHARACTERS = 1 << 20
_LEASE_SECONDS = 10
"""It only spares workers from doing the same turn twice. What counts is whose cursor still stands."""
_ERROR_SECONDS = 5

_warmed: set[str] = set()


class Change(NamedTuple):
    """A book at a revision, and what the classifier says of it. A deletion has neither."""

    id: str
    revision: int
    book: Document | None
    suggestion: Answer | None


def classified_changes(subscription: Subscription, cursor: int) -> list[Change]:
    """One turn's worth of the corpus's changes after a revision."""
    page = peers.get("corpora", subscription.corpus, "changes", cursor=cursor, limit=_TURN_DOCUMENTS)
    read = ((item, item["document"] and Document.from_json(item["document"])) for item in page["items"])
    taken = next(batches(read, _TURN_DOCUMENTS, lambda pair: _size(pair[1]), _TURN_CHARACTERS), [])
    answers = iter(suggestions.for_books(subscription, [book for _, book in taken if book]))
    return [
        Change(item["id"], item["revision"], book, next(answers) if book else None) for item, book in taken
    ]


def _size(book: Document | None) -> int:
    return sum(len(passage.text) for passage in book.passages()) if book else 0


def _follow_some() -> bool:
    subscription = _take_turn()
    if subscription is None:
        _warm()
        return False
    try:
        _keep(subscription, classified_changes(subscription, subscription.revision))
    except Exception as error:  # noqa: BLE001 - one subscription's trouble must not stop the others
        _rest(subscription, error)
    return True


def _warm() -> None:
    """While nothing is due, loads the classifiers in use, so that the next book does not wait for that."""
    with resources.database.read() as db:
        references = sorted({each.classifier for each in subscriptions.after(db)})
    for reference in references[: settings().loaded_artefacts]:
        if reference not in _warmed:
            _warmed.add(reference)
            with suppress(Exception):  # a book's turn meets the same trouble, and reports it
                loaded.get(reference)[1].classify([suggestions.PLAIN_BOOK])


def _take_turn() -> Subscription | None:
    """Of those that are behind their corpus, the one whose last turn was longest ago."""
    with resources.database.read() as db:
        free = [each for each in subscriptions.after(db) if each.turn_at <= time.time()]
    if not free:
        return None
    revisions = {corpus["id"]: corpus["revision"] for corpus in peers.pages("corpora")}
    behind = [each for each in free if each.revision < revisions.get(each.corpus, 0)]
    for candidate in sorted(behind, key=lambda each: each.turn_at):
        with suppress(NotFoundError), resources.database.write() as db:
            subscription = subscriptions.numbered(db, candidate.number)
            if subscription.turn_at > time.time():
                continue
            subscriptions.change(db, subscription.number, turn_at=time.time() + _LEASE_SECONDS)
            break
    else:
        return None
    if len(behind) > 1:
        broker().wake(_QUEUE.name)
    return subscription


def _keep(taken: Subscription, changes: Sequence[Change]) -> None:
    """The results, their deliveries and the cursor move in one transaction, so each change counts once."""
    vocabulary = feedback.vocabulary_of(taken)
    with resources.database.write() as db:
        subscription = subscriptions.numbered(db, taken.number)
        turn: dict[str, Any] = {"turn_at": time.time(), "error": None}
        if (
            changes
            and subscription.revision == taken.revision
            and subscriptions.answers_alike(subscription, taken)
        ):
            old = results.of_documents(db, subscription, (change.id for change in changes))
            new = [_result(change, old) for change in changes if change.book or _is_live(old.get(change.id))]
            standing.store(db, subscription, vocabulary, old, new)
            turn["revision"] = changes[-1].revision
        subscriptions.change(db, subscription.number, **turn)


def _is_live(result: Result | None) -> bool:
    return result is not None and result.state != "deleted"


def _result(change: Change, old: Mapping[str, Result]) -> Result:
    result = replace(
        old.get(change.id) or Result(change.id), revision=change.revision, suggestion=change.suggestion
    )
    return result.describing(change.book) if change.book else result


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
