"""A Celery worker for some queues. Each kind of job is a task that takes a job's id. Chores are tasks too."""

import logging
import os
import socket
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.signals import setup_logging, worker_shutting_down

from pressmark.errors import InputError
from pressmark.runtime.broker import broker
from pressmark.runtime.errors import is_disk_full, outage
from pressmark.runtime.jobs import sweeper
from pressmark.runtime.jobs.attempt import stopping
from pressmark.runtime.jobs.kinds import Chore, JobKind, Queue
from pressmark.runtime.jobs.running import run_job
from pressmark.runtime.jobs.store import Jobs
from pressmark.runtime.service import Service
from pressmark.runtime.settings import settings
from pressmark.runtime.storage import cache
from pressmark.runtime.worker.slots import Slots

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 1.0
_HOUSEKEEPING_SECONDS = 600.0


class JobFailedError(Exception):
    """Shows a failed job as a failed task. The job's `error` has the cause."""


def work(services: Sequence[Service], wanted: Sequence[str]) -> None:
    """Runs until SIGTERM. `wanted` names queues, or services for all of theirs; none means all."""
    chosen = _chosen_queues(services, wanted)
    slots = Slots({name: queue for service in services for name, queue in _start(service, chosen)})
    _in_background(_touch_liveness_file)
    setup_logging.connect(lambda **_: None, weak=False)  # with a receiver, Celery leaves the logging alone
    worker_shutting_down.connect(lambda **_: _in_background(partial(_exit, slots)), weak=False)
    # Celery warns root against unpickling messages. These are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    # At each lost connection it announces a new default, for a setting that the broker sets.
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    celery = broker().celery
    celery.amqp.Consumer = slots.consumer
    celery.Worker(
        hostname=f"pressmark-{os.getpid()}@{socket.gethostname()}",
        queues=sorted(chosen),
        pool_cls=slots.pool,
        concurrency=sum(slots.limits.values()),
        loglevel=logging.WARNING,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
    ).start()


def _chosen_queues(services: Sequence[Service], wanted: Sequence[str]) -> set[str]:
    every = {kind.queue.name for service in services for kind in service.jobs}
    every |= {chore.queue.name for service in services for chore in service.chores}
    for name in set(wanted) - every - {service.name for service in services}:
        raise InputError(f"There is no queue {name!r}. There are: {', '.join(sorted(every))}.")
    return {name for name in every if not wanted or {name, name.partition(".")[0]} & {*wanted}}


def _start(service: Service, queues: set[str]) -> Iterator[tuple[str, Queue]]:
    """Registers a service's tasks in these queues and starts its sweeper. Yields their names and queues."""
    jobs, celery = Jobs(service.resources), broker().celery
    kinds = [kind for kind in service.jobs if kind.queue.name in queues]
    for kind in kinds:
        name = jobs.task_name(kind.name)
        celery.task(name=name, throws=(JobFailedError,))(_job_task(jobs, kind))
        yield name, kind.queue
    for chore in service.chores:
        if chore.queue.name in queues:
            celery.task(name=chore.queue.name)(_chore_task(chore))
            _in_background(partial(_schedule, chore))
            yield chore.queue.name, chore.queue
    _in_background(partial(_sweep, jobs, {kind.queue.name for kind in kinds}))


def _job_task(jobs: Jobs, kind: JobKind) -> Callable[[str], str]:
    def task(job_id: str) -> str:
        status = "skipped"
        with _errors_logged():
            if not stopping.is_set():
                status = run_job(jobs, kind, job_id, settings().lease_seconds)
        if status == "failed":
            raise JobFailedError(job_id)
        return status

    return task


def _chore_task(chore: Chore) -> Callable[[], None]:
    def task() -> None:
        with _errors_logged():
            while not stopping.is_set() and chore.step():
                pass

    return task


def _exit(slots: Slots) -> None:
    """Exits once the running jobs are back in their queues. Celery would wait seconds more for the broker."""
    stopping.set()
    slots.drain()
    os._exit(0)


def _sweep(jobs: Jobs, queues: set[str]) -> None:
    next_housekeeping = 0.0
    while not stopping.is_set():
        with _errors_logged():
            sweeper.sweep(jobs, queues)
            if time.monotonic() > next_housekeeping:
                next_housekeeping = time.monotonic() + _HOUSEKEEPING_SECONDS
                sweeper.keep_house(jobs)
        stopping.wait(_SWEEP_SECONDS)


def _touch_liveness_file() -> None:
    """A worker has no port to probe, so a liveness check looks at this file's age."""
    while not stopping.is_set():
        with suppress(OSError):
            (settings().data_dir / "worker-alive").touch()
        stopping.wait(_SWEEP_SECONDS)


def _schedule(chore: Chore) -> None:
    for _ in broker().listen([chore.event or chore.queue.name], chore.poll_seconds):
        broker().wake(chore.queue.name)


def _in_background(action: Callable[[], None]) -> None:
    threading.Thread(target=action, daemon=True).start()


@contextmanager
def _errors_logged() -> Iterator[None]:
    """Logs an error and goes on. The next sweep or poll tries the work again."""
    try:
        yield
    except Exception as error:
        if cause := outage(error):
            log.warning("%s", cause)
        else:
            log.exception("Background work failed, and will be tried again.")
        if is_disk_full(error):
            cache.make_room()
        stopping.wait(_SWEEP_SECONDS / 4)  # or a long queue would run into the same outage at full speed
