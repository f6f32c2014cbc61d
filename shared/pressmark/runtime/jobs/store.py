"""The life of a job, as changes to its row."""

import secrets
import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, func, insert, select, update

from pressmark.runtime import logs, peers
from pressmark.runtime.broker import broker
from pressmark.runtime.clock import timestamp
from pressmark.runtime.errors import PROBLEM_TYPE, NotFoundError
from pressmark.runtime.resources import Resources
from pressmark.runtime.storage.database import after_commit

Job = Row[Any]

STATUSES = ("queued", "running", "succeeded", "failed", "cancelled")
LIVE = STATUSES[:2]
MAX_LAPSES = 5
"""A job whose worker has vanished this often is taken to be the cause."""


class LeaseLostError(Exception):
    """The job has passed to another attempt, or has ended. This one may write nothing more."""


class Jobs:
    def __init__(self, resources: Resources) -> None:
        self.resources = resources
        self.table = resources.tables.jobs

    def new_id(self) -> str:
        """Ids sort by age."""
        return f"{self.resources.name}-{time.time_ns() // 1000:014x}{secrets.token_hex(3)}"

    def task_name(self, kind: str) -> str:
        return f"{self.resources.name}.{kind}"

    def time_of_id(self, job_id: str) -> float:
        return int(job_id.partition("-")[2][:14], 16) / 1e6

    def is_own(self, thing: str) -> bool:
        return peers.OWNERS[thing.partition("/")[0]] == self.resources.name

    def add(
        self,
        db: Connection,
        job_id: str,
        kind: str,
        queue: str,
        params: Mapping[str, Any],
        holds: Sequence[str] = (),
        parent: Job | None = None,
        order_key: str | None = None,
    ) -> None:
        """Queues a job, and takes its holds on this service's own things. The caller has taken the others.

        It will not start before every job that was added earlier with the same `order_key` has ended.
        """
        counters = {"done": 0, "attempt": 0, "lapses": 0, "cancel_requested": False, "not_before": 0}
        what = {"kind": kind, "queue": queue, "params": params, "holds": holds}
        row: dict[str, Any] = {"id": job_id, "status": "queued", "created_at": time.time()}
        if parent:
            row.update(parent=parent.id, order_key=parent.order_key, order_number=parent.order_number)
        elif order_key:
            # Not the id, which is made before the upload is stored, and by each server's own clock.
            earlier = self.unfinished(db, order_key)
            row.update(order_key=order_key, order_number=earlier[-1].order_number + 1 if earlier else 1)
        db.execute(insert(self.table).values(**row, **what, **counters, request_id=logs.request_id.get()))
        for thing in filter(self.is_own, holds):
            self.resources.holds.take(db, thing, job_id)
        self._send_due(db, self.table.c.id == job_id)

    def find(self, db: Connection, job_id: str) -> Job:
        job = db.execute(select(self.table).where(self.table.c.id == job_id)).first()
        if job is None:
            raise NotFoundError(f"There is no job {job_id!r}.")
        return job

    def parts(self, db: Connection, job_id: str) -> Sequence[Job]:
        jobs = self.table.c
        return db.execute(select(self.table).where(jobs.parent == job_id).order_by(jobs.id)).all()

    def unfinished(self, db: Connection, order_key: str) -> Sequence[Any]:
        """The `id`, `kind` and `order_number` of the queued and running jobs with this key, in order."""
        jobs = self.table.c
        live = select(jobs.id, jobs.kind, jobs.order_number).where(jobs.status.in_(LIVE))
        return db.execute(live.where(jobs.order_key == order_key).order_by(jobs.order_number, jobs.id)).all()

    def due(self, db: Connection, *wanted: ColumnElement[bool]) -> Sequence[Any]:
        """What `send` needs of each job that may start now, oldest first."""
        jobs, earlier = self.table.c, self.table.alias("earlier").c
        is_blocked = exists().where(
            earlier.order_key == jobs.order_key,
            earlier.status.in_(LIVE),
            earlier.order_number < jobs.order_number,
        )
        is_due = (jobs.status == "queued", jobs.not_before <= time.time(), ~is_blocked)
        found = select(jobs.id, jobs.kind, jobs.queue, jobs.parent, jobs.started_at).where(*is_due, *wanted)
        return db.execute(found.order_by(jobs.id)).all()

    def send(self, job: Row[Any]) -> None:
        """Sending a job twice does no harm, because only one worker's claim succeeds."""
        is_under_way = bool(job.parent or job.started_at)
        broker().send_job(self.task_name(job.kind), job.id, job.queue, is_under_way=is_under_way)

    def claim(self, db: Connection, job_id: str, lease_seconds: float) -> Job | None:
        """Starts the job's next attempt, if the job is due."""
        if not (found := self.due(db, self.table.c.id == job_id)):
            return None
        job = self.find(db, found[0].id)
        now = time.time()
        lease = {"attempt": job.attempt + 1, "lease_until": now + lease_seconds}
        self.change(db, job.id, status="running", started_at=job.started_at or now, **lease)
        return self.find(db, job.id)

    def fenced(self, db: Connection, claimed: Job) -> Job:
        """The job as it is now. Raises LeaseLostError unless this claim still holds the lease."""
        job = db.execute(select(self.table).where(self.table.c.id == claimed.id)).first()
        if job is None or job.attempt != claimed.attempt or job.lease_until is None:
            raise LeaseLostError
        return job

    def change(self, db: Connection, job_id: str, **values: Any) -> None:
        db.execute(update(self.table).where(self.table.c.id == job_id).values(**values))

    def requeue(self, db: Connection, job: Job, delay: float = 0, **values: Any) -> None:
        if job.cancel_requested:
            self.end(db, job, "cancelled")
            return
        self.change(db, job.id, status="queued", lease_until=None, not_before=time.time() + delay, **values)
        self._send_due(db, self.table.c.id == job.id)

    def fan_out(
        self, db: Connection, job: Job, kind: str, queue: str, parts: Sequence[Mapping[str, Any]]
    ) -> None:
        """The job stays running, with no lease and no worker, until its parts have ended."""
        for number, params in enumerate(parts):
            self.add(db, f"{job.id}-{number:06d}", kind, queue, params, parent=job)
        self.change(db, job.id, lease_until=None, done=0, total=len(parts), detail={"stage": "parts"})

    def cancel(self, db: Connection, job: Job) -> None:
        """A job that a worker has stops at its next report of progress; any other, at once."""
        if job.status not in LIVE:
            return
        self.change(db, job.id, cancel_requested=True)
        if job.lease_until is None:
            self.end(db, job, "cancelled")

    def end(self, db: Connection, job: Job, status: str, **values: Any) -> None:
        self.change(db, job.id, status=status, lease_until=None, finished_at=time.time(), **values)
        for thing in filter(self.is_own, job.holds):
            self.resources.holds.release(db, thing, job.id)
        for part in self.parts(db, job.id):
            self.cancel(db, part)
        if job.order_key:
            jobs = self.table.c
            self._send_due(db, jobs.order_key == job.order_key, jobs.order_number > job.order_number)
        if job.parent:
            self._part_ended(db, self.find(db, job.parent), status, values.get("error"))
        else:
            losers = [f"kept/{job.id}/{attempt}" for attempt in range(1, job.attempt)]
            self.resources.discard(
                db, f"work/{job.id}", *(losers if status == "succeeded" else [f"kept/{job.id}"])
            )

    def drop(self, db: Connection, claimed: Job) -> None:
        """Frees the blobs of an attempt that lost its lease, unless its success was committed after all."""
        job = db.execute(select(self.table).where(self.table.c.id == claimed.id)).first()
        if job and (job.attempt, job.status) != (claimed.attempt, "succeeded"):
            self.resources.discard(db, f"kept/{claimed.id}/{claimed.attempt}")

    def waiting(self, db: Connection) -> int:
        jobs = self.table.c
        return db.scalar(select(func.count()).where(jobs.status == "queued", jobs.parent.is_(None))) or 0

    def lapse(self, db: Connection, job: Job) -> None:
        """Queues again a job whose lease has run out, or fails it if that has happened too often."""
        if job.lapses + 1 < MAX_LAPSES:
            self.requeue(db, job, lapses=job.lapses + 1)
            return
        detail = f"The job's worker vanished {MAX_LAPSES} times. It may have run out of memory."
        self.end(db, job, "failed", error=failure(detail))

    def leased(self, db: Connection, until_before: float) -> Sequence[Job]:
        jobs = self.table.c
        running = select(self.table).where(jobs.status == "running", jobs.lease_until < until_before)
        return db.execute(running).all()

    def _send_due(self, db: Connection, *wanted: ColumnElement[bool]) -> None:
        for job in self.due(db, *wanted):
            after_commit(db, partial(self.send, job))

    def _part_ended(self, db: Connection, parent: Job, status: str, error: Any) -> None:
        if parent.status not in LIVE:
            return
        if status != "succeeded":
            self.end(db, parent, status, error=error)
            return
        jobs = self.table.c
        done = db.scalar(select(func.count()).where(jobs.parent == parent.id, jobs.status == "succeeded"))
        self.change(db, parent.id, done=done)
        if done == parent.total:
            self.requeue(db, parent)


def failure(detail: str) -> dict[str, str]:
    """The `error` of a job that failed through no fault of its input."""
    return {"type": f"{PROBLEM_TYPE}internal-error", "title": "The job failed", "detail": detail}


def job_json(job: Job) -> dict[str, Any]:
    kept = {"kept": job.params["kept"]} if "kept" in job.params else {}
    return {
        "id": job.id,
        "kind": job.kind,
        "status": job.status,
        "target": job.params.get("target"),
        "progress": {"done": job.done, "total": job.total, **(job.detail or {}), **kept},
        "result": job.result,
        "error": job.error,
        "attempts": job.attempt,
        "created_at": timestamp(job.created_at),
        "started_at": timestamp(job.started_at),
        "finished_at": timestamp(job.finished_at),
    }
