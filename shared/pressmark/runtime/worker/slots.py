"""Concurrency for each queue in one Celery worker, so that no queue waits for another.

Celery has one pool and one prefetch limit for a whole worker, and a process for each queue would multiply the
memory. Here each queue gets its own channel, whose prefetch limit is the queue's slots, and its own threads.
Tasks are acknowledged late, so a message stays in Redis, free for other workers, until a slot is free.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from celery.concurrency.base import BasePool, apply_target
from celery.concurrency.thread import ApplyResult  # type: ignore[attr-defined]
from kombu import Consumer

from pressmark.runtime.jobs.kinds import Queue


class Slots:
    """Gives Celery its `consumer` and `pool` classes. `queues` has the queue of each task's name."""

    def __init__(self, queues: Mapping[str, Queue]) -> None:
        self.limits = limits = {queue.name: queue.slots for queue in queues.values()}
        # Threads, because SQLite's connections must not cross a fork. The kernels release the GIL.
        # They also keep the limit after a reconnection, when the new channel counts from zero.
        self._threads = threads = {name: ThreadPoolExecutor(slots, name) for name, slots in limits.items()}

        class ConsumerPerQueue(Consumer):
            _consumers: tuple[Consumer, ...] = ()

            def consume(self, no_ack: bool | None = None) -> None:
                self._consumers = tuple(map(self._consumer_of, self.queues))
                for consumer in self._consumers:
                    consumer.consume(no_ack)

            def cancel(self) -> None:
                for consumer in self._consumers:
                    consumer.cancel()

            def _consumer_of(self, queue: Any) -> Consumer:
                shared = {name: getattr(self, name) for name in ("accept", "on_message", "on_decode_error")}
                assert self.connection
                return Consumer(
                    self.connection.channel(), [queue], prefetch_count=limits[queue.name], **shared
                )

        class PoolPerQueue(BasePool):
            signal_safe = False

            def on_apply(self, target: Any, args: Any, kwargs: Any, **options: Any) -> ApplyResult:
                callbacks = options.get("callback"), options.get("accept_callback")
                executor = threads[queues[args[0]].name]  # Celery's first argument is the task's name
                return ApplyResult(executor.submit(apply_target, target, args, kwargs, *callbacks))

        self.consumer, self.pool = ConsumerPerQueue, PoolPerQueue

    def drain(self) -> None:
        """Waits for the tasks that are running, and drops those that have not started."""
        for executor in self._threads.values():
            executor.shutdown(cancel_futures=True)
