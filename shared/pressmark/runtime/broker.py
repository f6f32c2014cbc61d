"""Redis: Celery's queues, events, rate counts and cache stamps. All may be lost, as the truth is in SQL."""

import json
import logging
import ssl
import time
import uuid
from base64 import b64decode
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import Any, TypeVar
from urllib.parse import quote, unquote, urlsplit

from celery import Celery
from kombu.exceptions import OperationalError
from kombu.transport.redis import Channel
from redis import Redis, RedisError, Sentinel
from redis.backoff import NoBackoff
from redis.retry import Retry

from pressmark.runtime.settings import Settings, settings

T = TypeVar("T")
log = logging.getLogger(__name__)

DOCUMENTS_CHANGED = "documents-changed"
_TIMEOUT_SECONDS = 1.0
_REST_SECONDS = 1.0
_CHANGING = b"changing"
_STAMP_SECONDS = 0.05
"""Readers cache a stamp for this long, and writers wait as long. It spares a busy server most trips."""
_HIGH, _NORMAL = 0, 3
"""Two of Celery's priorities on Redis. Each has a list of its own."""


class Broker:
    def __init__(self, settings: Settings) -> None:
        url = settings.broker_url or f"unix://{quote(str(settings.broker_socket))}"
        self.redis = _connect(url, settings)
        timeouts = {"socket_timeout": 5, "socket_connect_timeout": _TIMEOUT_SECONDS}
        self.celery = Celery("pressmark", set_as_current=False)
        self.celery.conf.update(
            broker_url=url.replace("unix://", "redis+socket://", 1),
            broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss:") else None,
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            broker_transport_options={
                **timeouts,
                "master_name": settings.broker_master,
                "sentinel_kwargs": {**timeouts, **_sentinel_login(url, settings)},
            },
            task_acks_late=True,
            task_ignore_result=True,
            # Running jobs go on while Redis is away. Their leases are in SQL.
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_enable_prefetch_count_reduction=False,
            worker_hijack_root_logger=False,
            worker_redirect_stdouts=False,
        )
        self._resting_until = 0.0
        self._stamps: dict[str, tuple[bytes | None, float]] = {}

    def is_up(self) -> bool:
        return bool(self._try(self.redis.ping))

    def send_job(self, task: str, job_id: str, queue: str, *, is_under_way: bool) -> None:
        """Queues a job's task. Parts, and jobs that have started before, go ahead of new jobs."""

        def send() -> None:
            self.redis.ping()  # fails at once if Redis is away, where Celery would keep reconnecting
            priority = _HIGH if is_under_way else _NORMAL
            self.celery.send_task(task, (job_id,), queue=queue, priority=priority, retry=False)

        self._try(send)

    def unsent(self, queue: str, job_ids: Collection[str]) -> set[str]:
        """Those of a queue's due jobs that have no message. Empty if Redis is away."""
        lists = (queue, f"{queue}{Channel.sep}{_NORMAL}")

        def find() -> set[str]:
            # Counting is cheaper than reading. A needless message hides a lost one only until it is taken.
            if sum(self.redis.llen(name) for name in lists) >= len(job_ids):
                return set()
            sent = {_job_id(message) for name in lists for message in self.redis.lrange(name, 0, -1)}
            return {job_id for job_id in job_ids if job_id not in sent}

        return self._try(find) or set()

    def wake(self, queue: str) -> None:
        """Queues a chore's task, which is named for its queue, unless one is waiting already."""

        def send() -> None:
            if not self.redis.llen(queue):
                self.celery.send_task(queue, queue=queue, retry=False)

        self._try(send)

    def announce(self, event: str) -> None:
        self._try(lambda: self.redis.publish(f"pressmark:{event}", b""))

    def listen(self, events: list[str], patience: float) -> Iterator[str | None]:
        """Each event as it is announced, and None whenever `patience` seconds pass without one."""
        while True:
            try:
                with self.redis.pubsub(ignore_subscribe_messages=True) as channels:
                    channels.subscribe(*(f"pressmark:{event}" for event in events))
                    while True:
                        message = channels.get_message(timeout=patience)
                        yield message and message["channel"].decode().removeprefix("pressmark:")
            except RedisError:
                time.sleep(patience)
                yield None

    def spend(self, caller: str, limit: int) -> int:
        """Counts a request. Gives the seconds to wait: 0 if it is within the limit or Redis is away."""
        key = f"pressmark:rate:{caller}"
        counting = self.redis.pipeline()
        counting.set(key, 0, ex=60, nx=True)
        counting.incr(key)
        counting.ttl(key)
        _, used, seconds = self._try(counting.execute) or (None, 0, 0)
        return max(1, seconds) if used > limit else 0

    def stamp(self, collection: str) -> bytes | None:
        """A value that stays the same only while no name in the collection changes its meaning.

        None if Redis is away.
        """
        now = time.monotonic()
        stamp, until = self._stamps.get(collection, (None, 0))
        if now < until:
            return stamp
        key = f"pressmark:stamp:{collection}"
        found = self._try(lambda: self.redis.get(key) or self.restamp(collection, only_if_absent=True))
        if found == _CHANGING:
            return uuid.uuid4().bytes
        stamp = found if isinstance(found, bytes) else None
        self._stamps[collection] = stamp, now + _STAMP_SECONDS
        return stamp

    def unstamp(self, collection: str) -> None:
        """Invalidates readers' caches. Call it before a change commits, so that no reader misses it."""
        self._try(lambda: self.redis.set(f"pressmark:stamp:{collection}", _CHANGING, ex=10))
        time.sleep(_STAMP_SECONDS)

    def restamp(self, collection: str, *, only_if_absent: bool = False) -> bytes:
        stamp = uuid.uuid4().bytes
        self._try(lambda: self.redis.set(f"pressmark:stamp:{collection}", stamp, nx=only_if_absent))
        return stamp

    def _try(self, action: Callable[[], T]) -> T | None:
        """After a failure Redis is left alone for a moment, so that requests do not each wait for it."""
        if time.monotonic() < self._resting_until:
            return None
        try:
            return action()
        except (RedisError, OperationalError) as error:
            log.debug("The broker is away: %s", error)
            self._resting_until = time.monotonic() + _REST_SECONDS
            return None


def _connect(url: str, settings: Settings) -> Redis:
    patience: dict[str, Any] = {"socket_timeout": _TIMEOUT_SECONDS, "retry": Retry(NoBackoff(), 1)}
    if not url.startswith("sentinel:"):
        return Redis.from_url(url, **patience)
    # Celery's form: sentinel://:password@host:port/database, once for each sentinel, with semicolons between.
    first, *_ = places = [urlsplit(each) for each in url.split(";")]
    sentinels = Sentinel(
        [(str(place.hostname), place.port or 26379) for place in places],
        sentinel_kwargs={**patience, **_sentinel_login(url, settings)},
    )
    login: dict[str, Any] = {
        name: unquote(value) for name in ("username", "password") if (value := getattr(first, name))
    }
    redis: Redis = sentinels.master_for(
        settings.broker_master, db=int(first.path.strip("/") or 0), **login, **patience
    )
    return redis


def _sentinel_login(url: str, settings: Settings) -> dict[str, Any]:
    """With the user named, a sentinel that needs no password accepts one all the same."""
    password = settings.sentinel_password or unquote(urlsplit(url.partition(";")[0]).password or "")
    return {"username": "default", "password": password} if password else {}


def _job_id(message: Any) -> str | None:
    arguments = json.loads(b64decode(json.loads(message)["body"]))[0]
    return arguments[0] if arguments else None


@cache
def broker() -> Broker:
    return Broker(settings())
