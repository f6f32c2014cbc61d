"""Each subscription's webhook, and its deliveries: an outbox and a log in one."""

import base64
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, update

from pressmark.runtime.broker import broker
from pressmark.runtime.clock import timestamp
from pressmark.runtime.errors import ConflictError, NotFoundError
from pressmark.runtime.storage.database import after_commit
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import deliveries, webhooks

Webhook = Row[Any]
Delivery = Row[Any]

QUEUE = "classification.webhooks"
STATUSES = ("pending", "delivered", "failed")
PATIENCE_SECONDS = 3 * 86_400
"""A delivery whose attempt fails this long after it was queued is given up."""
_KEPT_SECONDS = 30 * 86_400
_FORGOTTEN_AT_ONCE = 2000
_FRESH = {"turn_at": 0, "absences": 0, "is_gone": False, "error": None}


def create(db: Connection, subscription: Subscription, url: str | None, secret: str | None) -> str:
    """Gives the secret. There is one even without a URL, so that a receiver can be set up first."""
    secret = secret or f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    db.execute(insert(webhooks).values(subscription=subscription.number, url=url, secret=secret, **_FRESH))
    return secret


def find(db: Connection, subscription: Subscription) -> Webhook:
    return db.execute(select(webhooks).where(webhooks.c.subscription == subscription.number)).one()


def change(db: Connection, number: int, *only_if: ColumnElement[bool], **values: Any) -> None:
    db.execute(update(webhooks).where(webhooks.c.subscription == number, *only_if).values(**values))


def reconfigure(db: Connection, subscription: Subscription, **values: Any) -> None:
    """Whatever has been waiting for the receiver to be mended is tried at once."""
    now = time.time()
    change(db, subscription.number, **_FRESH, **values)
    waiting = update(deliveries).where(_of(subscription.number, "pending"), deliveries.c.due_at > now)
    db.execute(waiting.values(due_at=now))
    after_commit(db, lambda: broker().wake(QUEUE))


def enqueue(db: Connection, subscription: Subscription, results: Iterable[Mapping[str, Any]]) -> None:
    if not find(db, subscription).url:
        return
    now = time.time()
    start = {"subscription": subscription.number, "attempts": 0, "created_at": now, "log": [], **_queued(now)}
    event = {"type": "result.changed", "timestamp": timestamp(now), "subscription": subscription.id}
    rows = [
        {
            **start,
            "id": f"msg_{secrets.token_hex(16)}",
            "sequence": result["sequence"],
            "document": result["document"],
            "body": orjson.dumps({**event, "data": result}, option=orjson.OPT_SERIALIZE_NUMPY).decode(),
        }
        for result in results
    ]
    if rows:
        db.execute(insert(deliveries), rows)
        after_commit(db, lambda: broker().wake(QUEUE))


def ready(db: Connection, now: float) -> Sequence[Webhook]:
    """Those with something to send: receivers that answer first, and then the longest waiting."""
    due = select(deliveries.c.sequence).where(
        _of(webhooks.c.subscription, "pending"), deliveries.c.due_at <= now
    )
    free = select(webhooks).where(webhooks.c.url.is_not(None), ~webhooks.c.is_gone, webhooks.c.turn_at <= now)
    return db.execute(free.where(due.exists()).order_by(webhooks.c.absences, webhooks.c.turn_at)).all()


def due(db: Connection, webhook: Webhook, now: float, limit: int) -> Sequence[Delivery]:
    waiting = select(deliveries).where(_of(webhook.subscription, "pending"), deliveries.c.due_at <= now)
    return db.execute(waiting.order_by(deliveries.c.due_at, deliveries.c.sequence).limit(limit)).all()


def change_delivery(db: Connection, delivery: Delivery, **values: Any) -> None:
    db.execute(update(deliveries).where(deliveries.c.id == delivery.id).values(**values))


def replay(db: Connection, subscription: Subscription, choice: Mapping[str, Any]) -> int:
    if not find(db, subscription).url:
        raise ConflictError("The subscription has no webhook_url to send to. PATCH it with one first.")
    chosen = _chosen(subscription, choice)
    if "after" in choice:
        chosen.append(deliveries.c.sequence > choice["after"])
    if "delivery" in choice:
        chosen.append(deliveries.c.id == choice["delivery"])
    count = db.execute(update(deliveries).where(*chosen).values(**_queued(time.time()))).rowcount
    if "delivery" in choice and not count:
        raise NotFoundError("The log has no such delivery.", field="delivery")
    reconfigure(db, subscription)
    return count


def listed(db: Connection, subscription: Subscription, query: Mapping[str, Any]) -> Sequence[Delivery]:
    chosen = _chosen(subscription, query)
    if query["cursor"]:
        chosen.append(deliveries.c.sequence < query["cursor"])
    newest = select(*(column for column in deliveries.c if column.name != "body")).where(*chosen)
    return db.execute(newest.order_by(deliveries.c.sequence.desc()).limit(query["limit"] + 1)).all()


def expired(db: Connection, now: float) -> Sequence[str]:
    """Some of the deliveries that have been in the log long enough since they ended."""
    ours = deliveries.c.subscription.in_(select(webhooks.c.subscription))
    old = select(deliveries.c.id).where(ours, *_ended_long_ago(now))
    return db.scalars(old.limit(_FORGOTTEN_AT_ONCE)).all()


def forget(db: Connection, ids: Sequence[str], now: float) -> None:
    db.execute(delete(deliveries).where(deliveries.c.id.in_(ids), *_ended_long_ago(now)))


def webhook_json(db: Connection, subscription: Subscription) -> dict[str, Any]:
    webhook = find(db, subscription)
    if not webhook.url:
        return {"webhook_url": None, "webhook": None}
    counts = {
        status: db.scalar(select(func.count()).where(_of(subscription.number, status)))
        for status in ("pending", "failed")
    }
    state = "gone" if webhook.is_gone else "retrying" if webhook.error else "ok"
    return {"webhook_url": webhook.url, "webhook": {"state": state, **counts, "error": webhook.error}}


def delivery_json(delivery: Delivery) -> dict[str, Any]:
    return {
        **{
            name: getattr(delivery, name)
            for name in ("id", "document", "sequence", "status", "attempts", "log")
        },
        "next_attempt_at": timestamp(delivery.due_at if delivery.status == "pending" else None),
        "created_at": timestamp(delivery.created_at),
    }


def _of(number: int | ColumnElement[int], status: str) -> ColumnElement[bool]:
    return (deliveries.c.subscription == number) & (deliveries.c.status == status)


def _chosen(subscription: Subscription, choice: Mapping[str, Any]) -> list[ColumnElement[bool]]:
    equal = [deliveries.c[name] == choice[name] for name in ("status", "document") if name in choice]
    return [deliveries.c.subscription == subscription.number, *equal]


def _queued(now: float) -> dict[str, Any]:
    return {"status": "pending", "due_at": now, "give_up_at": now + PATIENCE_SECONDS}


def _ended_long_ago(now: float) -> list[ColumnElement[bool]]:
    return [deliveries.c.status.in_(STATUSES[1:]), deliveries.c.due_at < now - _KEPT_SECONDS]
