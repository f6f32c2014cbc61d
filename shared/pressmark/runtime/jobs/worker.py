"""A Celery worker for some queues. A message only names a queue; the worker takes the work from SQL."""

import logging
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from celery.exceptions import SecurityWarning
from celery.signals import setup_logging, worker_shutting_down

from pressmark.errors import InputError
from pressmark.runtime.broker import WAKE_TASK, broker
from pressmark.runtime.errors import outage
from pressmark.runtime.jobs import sweeper
from pressmark.runtime.jobs.attempt import stopping
from pressmark.runtime.jobs.kinds import Chore, Queue
from pressmark.runtime.jobs.running import run_next
from pressmark.runtime.jobs.store import Jobs
from pressmark.runtime.service import Service
from pressmark.runtime.settings import settings

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 1.0
_HOUSEKEEPING_SECONDS = 600.0


class _Lane:
    """A queue's own slots in this worker, so that no queue waits for another."""

    def __init__(self, queue: Queue, step: Callable[[], bool]) -> None:
        self.queue = queue
        self._step = step
        self._slots = threading.Semaphore(queue.slots)
        self._woken = threading.Event()

    def wake(self) -> None:
        """Works until nothing is due. If every slot is busy, leaves word for them to look again."""
        self._woken.set()
        while self._woken.is_set() and not stopping.is_set() and self._slots.acquire(blocking=False):
            try:
                self._woken.clear()
                with _surviving():
                    while not stopping.is_set() and self._step():
                        pass
            finally:
                self._slots.release()

    def close(self) -> None:
        """Waits for the work in hand."""
        for _ in range(self.queue.slots):
            self._slots.acquire()


def work(services: Sequence[Service], wanted: Sequence[str]) -> None:
    """Runs until SIGTERM. `wanted` names queues, or services for all of theirs; none means all."""
    every = {name: lane for service in services for name, lane in _lanes(service).items()}
    for name in set(wanted) - every.keys() - {service.name for service in services}:
        raise InputError(f"There is no queue {name!r}. There are: {', '.join(sorted(every))}.")
    lanes = {
        name: lane for name, lane in every.items() if not wanted or {name, name.partition(".")[0]} & {*wanted}
    }
    for service in services:
        queues = [name for name in lanes if name.startswith(f"{service.name}.")]
        _in_background(partial(_sweep, Jobs(service.resources), queues))
        for chore in service.chores:
            if chore.queue.name in lanes:
                _in_background(partial(_watch, chore))

    _in_background(_show_life)

    celery = broker().celery

    @celery.task(name=WAKE_TASK)
    def wake(queue: str) -> None:
        lanes[queue].wake()

    setup_logging.connect(lambda **_: None, weak=False)  # a receiver keeps Celery's hands off the logs
    worker_shutting_down.connect(lambda **_: _in_background(partial(_leave, lanes.values())), weak=False)
    # Celery warns root against unpickling messages. These are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    celery.Worker(
        hostname=f"pressmark-{os.getpid()}",
        queues=list(lanes),
        # Threads, because SQLite's connections must not cross a fork. The kernels release the GIL.
        pool="threads",
        # One more than all slots, so that there is always a thread to leave word.
        concurrency=sum(lane.queue.slots for lane in lanes.values()) + 1,
        loglevel=logging.WARNING,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _leave(lanes: Iterable[_Lane]) -> None:
    """Once the jobs are put back, nothing is owed to the broker, for which Celery would wait some seconds."""
    stopping.set()
    for lane in lanes:
        lane.close()
    os._exit(0)


def _lanes(service: Service) -> dict[str, _Lane]:
    jobs = Jobs(service.resources)
    kinds = {kind.name: kind for kind in service.jobs}
    lanes = [
        _Lane(queue, partial(run_next, jobs, kinds, queue.name, settings().lease_seconds))
        for queue in {kind.queue for kind in service.jobs}
    ]
    lanes += [_Lane(chore.queue, chore.step) for chore in service.chores]
    return {lane.queue.name: lane for lane in lanes}


def _sweep(jobs: Jobs, queues: list[str]) -> None:
    next_housekeeping = 0.0
    while not stopping.is_set():
        with _surviving():
            sweeper.sweep(jobs, queues)
            if time.monotonic() > next_housekeeping:
                next_housekeeping = time.monotonic() + _HOUSEKEEPING_SECONDS
                sweeper.keep_house(jobs)
        stopping.wait(_SWEEP_SECONDS)


def _show_life() -> None:
    """A worker has no port to probe, so a liveness check looks at this file's age."""
    while not stopping.is_set():
        with suppress(OSError):
            (settings().data_dir / "worker-alive").touch()
        stopping.wait(_SWEEP_SECONDS)


def _watch(chore: Chore) -> None:
    for _ in broker().listen([chore.event or chore.queue.name], chore.poll_seconds):
        broker().wake(chore.queue.name)


def _in_background(action: Callable[[], None]) -> None:
    threading.Thread(target=action, daemon=True).start()


@contextmanager
def _surviving() -> Iterator[None]:
    """The next sweep or poll tries again."""
    try:
        yield
    except Exception as error:
        if cause := outage(error):
            log.warning("%s", cause)
        else:
            log.exception("Background work failed, and will be tried again.")
