"""Recovery from lost workers and lost messages. Every worker sweeps; sweeping twice does no harm."""

import math
import time
from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import delete, select

from pressmark.errors import InputError
from pressmark.runtime.broker import broker
from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.holds import take_remote
from pressmark.runtime.jobs.store import LIVE, Jobs

HOLD_SECONDS = 3600
"""How long a job's hold on another service's thing lasts unless it is renewed."""
ANSWER_SECONDS = 24 * 3600
"""How long an Idempotency-Key is remembered."""
_UPLOAD_SECONDS = 3600
_SENDING_SECONDS = 1
"""A job younger than this is left to the process that queued it, which may still be sending it."""


def sweep(jobs: Jobs, queues: Iterable[str]) -> None:
    """Puts back the jobs whose lease has run out, and sends the due jobs that have no message in Redis."""
    columns, now = jobs.table.c, time.time()
    is_old = columns.created_at < now - _SENDING_SECONDS
    with jobs.resources.database.read() as db:
        any_lapsed = bool(jobs.leased(db, now))
        due = {queue: jobs.due(db, columns.queue == queue, is_old) for queue in queues}
    if any_lapsed:
        take_back(jobs, now)
    for queue, waiting in due.items():
        unsent = broker().unsent(queue, [job.id for job in waiting]) if waiting else ()
        for job in waiting:
            if job.id in unsent:
                jobs.send(job)
    jobs.resources.collect_garbage()


def take_back(jobs: Jobs, leased_until_before: float = math.inf) -> None:
    with jobs.resources.database.write() as db:
        for job in jobs.leased(db, leased_until_before):
            jobs.lapse(db, jobs.find(db, job.id))


def keep_house(jobs: Jobs) -> None:
    """Renews live jobs' holds, and frees what a crash or old age left behind."""
    resources, table = jobs.resources, jobs.table
    with resources.database.write() as db:
        answers, holds = resources.tables.answers, resources.tables.holds
        db.execute(delete(holds).where(holds.c.expires_at < time.time()))
        db.execute(delete(answers).where(answers.c.created_at < time.time() - ANSWER_SECONDS))
        live = db.execute(select(table).where(table.c.status.in_(LIVE), table.c.parent.is_(None))).all()
    for job in live:
        for thing in job.holds:
            if not jobs.is_own(thing):
                with suppress(UnavailableError, InputError):
                    take_remote(thing, job.id, HOLD_SECONDS)
    for job_id in resources.blobs.list("work"):
        with resources.database.write() as db:
            status = db.scalar(select(table.c.status).where(table.c.id == job_id))
            # An upload is stored just before its job is.
            if status not in LIVE and (status or jobs.time_of_id(job_id) < time.time() - _UPLOAD_SECONDS):
                resources.discard(db, f"work/{job_id}")
