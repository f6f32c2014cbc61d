"""Delivering webhooks. A receiver has one slot at most, for a short turn, so a dead one blocks no other."""

import random
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from datetime import UTC, datetime

from standardwebhooks import Webhook as Signer

from pressmark.runtime.broker import broker
from pressmark.runtime.clock import timestamp
from pressmark.runtime.jobs.attempt import stopping
from pressmark.runtime.jobs.kinds import Chore, Queue
from pressmark.runtime.settings import settings
from pressmark_classification import tables
from pressmark_classification.receivers import ANSWER_SECONDS, Receiver, Reply
from pressmark_classification.store import webhooks
from pressmark_classification.store.webhooks import Delivery, Webhook
from pressmark_classification.tables import resources

_SLOTS = 32
_TURN_SECONDS = 1.0
_TURN_DELIVERIES = 100
_LEASE_SECONDS = _TURN_SECONDS + ANSWER_SECONDS + 2
_MAX_ABSENT_SECONDS = 60
_MAX_REFUSED_SECONDS = 3600
_LOGGED_ATTEMPTS = 20
_GONE = 410
_AWAY = (None, 429, 502, 503, 504, _GONE)
"""These speak of the receiver, and hold back all its deliveries. Other answers speak of one delivery."""

_probes = threading.Semaphore(_SLOTS // 2)
"""Receivers that were away at their last turn get half of the slots at most."""


def back_off(failures: int, most: float) -> float:
    """Doubles from a second. The spread keeps deliveries that failed together from returning together."""
    return min(2.0 ** min(failures - 1, 30), most) * random.uniform(0.8, 1)


def _deliver_some() -> bool:
    with resources.database.read() as db:
        if not webhooks.ready(db, time.time()):
            return False
    with ExitStack() as stack:
        with resources.database.write() as db:
            now = time.time()
            ready = webhooks.ready(db, now)
            if not ready:
                return False
            webhook, lease = ready[0], now + _LEASE_SECONDS
            if webhook.absences:
                if not _probes.acquire(blocking=False):
                    return False
                stack.callback(_probes.release)
            webhooks.change(db, webhook.subscription, turn_at=lease)
            due = webhooks.due(db, webhook, now, _TURN_DELIVERIES)
        if len(ready) > 1:
            broker().wake(webhooks.QUEUE)
        _record(webhook, lease, _send(webhook, due))
    return True


def _send(webhook: Webhook, due: Sequence[Delivery]) -> list[tuple[Delivery, Reply]]:
    signer, end, sent = Signer(webhook.secret), time.monotonic() + _TURN_SECONDS, []
    with closing(Receiver(webhook.url, settings().webhook_allowed_hosts)) as receiver:
        for delivery in due:
            now = datetime.now(UTC)
            headers = {
                "webhook-id": delivery.id,
                "webhook-timestamp": str(int(now.timestamp())),
                "webhook-signature": signer.sign(delivery.id, now, delivery.body),
            }
            reply = receiver.post(delivery.body.encode(), headers)
            sent.append((delivery, reply))
            if reply.status in _AWAY or time.monotonic() > end or stopping.is_set():
                break
    return sent


def _record(webhook: Webhook, lease: float, sent: list[tuple[Delivery, Reply]]) -> None:
    now, (_, last) = time.time(), sent[-1]
    absences = webhook.absences + 1 if last.status in _AWAY else 0
    pause = _pause(last, absences, _MAX_ABSENT_SECONDS) if absences else 0
    with resources.database.write() as db:
        for delivery, reply in sent:
            attempts, status, wait = delivery.attempts + 1, "delivered", 0.0
            if reply.error and now > delivery.give_up_at:
                status = "failed"
            elif reply.error:
                status = "pending"
                wait = pause if reply.status in _AWAY else _pause(reply, attempts, _MAX_REFUSED_SECONDS)
            entry = {"at": timestamp(now), "status_code": reply.status, "error": reply.error}
            log = [*delivery.log, entry][-_LOGGED_ATTEMPTS:]
            webhooks.change_delivery(
                db, delivery, status=status, attempts=attempts, due_at=now + wait, log=log
            )
        health = {"absences": absences, "is_gone": last.status == _GONE, "error": last.error}
        # If the lease is no longer ours, the webhook has been changed or has passed to another worker.
        ours = tables.webhooks.c.turn_at == lease
        webhooks.change(db, webhook.subscription, ours, turn_at=now + pause, **health)


def _pause(reply: Reply, failures: int, most: float) -> float:
    return max(back_off(failures, most), min(reply.retry_after, _MAX_REFUSED_SECONDS))


WEBHOOKS = Chore(Queue(webhooks.QUEUE, _SLOTS), _deliver_some, poll_seconds=1)
