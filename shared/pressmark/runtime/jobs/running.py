"""Claiming a job, running it, and recording how it ended."""

import logging
from contextlib import suppress
from typing import Any

from pressmark.errors import InputError
from pressmark.runtime import logs
from pressmark.runtime.errors import PROBLEM_TYPE, UnavailableError, is_disk_full, outage
from pressmark.runtime.holds import release_remote
from pressmark.runtime.jobs.attempt import Attempt, CancelledError, StoppingError
from pressmark.runtime.jobs.kinds import Done, FanOut, JobKind
from pressmark.runtime.jobs.store import Job, Jobs, LeaseLostError, failure
from pressmark.runtime.storage import cache

log = logging.getLogger(__name__)

_MAX_RETRY_SECONDS = 30


def run_job(jobs: Jobs, kind: JobKind, job_id: str, lease_seconds: float) -> str:
    """Makes one attempt at a job, and gives its status afterwards: `skipped` if the job was not due."""
    with jobs.resources.database.write() as db:
        job = jobs.claim(db, job_id, lease_seconds)
    if job is None:
        return "skipped"
    with logs.on_behalf_of(job.request_id):
        try:
            return _run(jobs, kind, Attempt(jobs, job, lease_seconds))
        except LeaseLostError:
            log.warning("Job %s went on without attempt %d.", job.id, job.attempt)
            with jobs.resources.database.write() as db:
                jobs.drop(db, job)
            return "lease lost"


def release_inputs(jobs: Jobs, job: Job) -> None:
    """Gives up the holds on other services' things. One that cannot be reached lapses by itself."""
    for thing in job.holds:
        if not jobs.is_own(thing):
            with suppress(UnavailableError, InputError):
                release_remote(thing, job.id)


def _run(jobs: Jobs, kind: JobKind, attempt: Attempt) -> str:
    job = attempt.job
    try:
        with attempt.leased(), cache.pinning():
            outcome = _outcome(jobs, kind, attempt)
        _record(jobs, attempt, outcome)
    except LeaseLostError:
        raise
    except StoppingError:
        return _put_back(jobs, attempt, 0)
    except CancelledError:
        return _end(jobs, attempt, "cancelled")
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the client must hear of it
        if not (cause := outage(error)):
            return _end(jobs, attempt, "failed", error=_problem(job, error))
        log.warning("Job %s will be tried again. %s", job.id, cause)
        if is_disk_full(error):
            cache.make_room()
        delay = min(0.25 * 2 ** min(job.attempt, 10), _MAX_RETRY_SECONDS)
        return _put_back(jobs, attempt, delay, waiting_for=cause)
    return "succeeded" if isinstance(outcome, Done) else "running"


def _outcome(jobs: Jobs, kind: JobKind, attempt: Attempt) -> Done | FanOut:
    with jobs.resources.database.read() as db:
        parts = jobs.parts(db, attempt.job.id)
    if kind.gather and parts:
        return kind.gather(attempt, [part.result for part in parts])
    return kind.run(attempt)


def _record(jobs: Jobs, attempt: Attempt, outcome: Done | FanOut) -> None:
    if isinstance(outcome, Done):
        # Before the job is seen to have ended, so that a client can delete its inputs at once.
        release_inputs(jobs, attempt.job)
    with attempt.write() as db:
        job = jobs.find(db, attempt.job.id)
        if job.cancel_requested:
            raise CancelledError
        if isinstance(outcome, FanOut):
            jobs.fan_out(db, job, outcome.kind.name, outcome.kind.queue.name, outcome.parts)
            return
        if outcome.publish:
            outcome.publish(db)
        total = attempt.reported.get("total") or job.total or 1
        jobs.end(db, job, "succeeded", result=outcome.result, done=total, total=total, detail=None)
    if not job.parent:
        log.info("Job %s (%s) succeeded.", job.id, job.kind)


def _put_back(jobs: Jobs, attempt: Attempt, delay: float, **detail: str) -> str:
    with attempt.write() as db:
        jobs.requeue(db, jobs.find(db, attempt.job.id), delay, detail=detail)
    return "queued"


def _end(jobs: Jobs, attempt: Attempt, status: str, **values: Any) -> str:
    with jobs.resources.database.read() as db:
        jobs.fenced(db, attempt.job)
        whole = jobs.find(db, attempt.job.parent or attempt.job.id)
    release_inputs(jobs, whole)
    with attempt.write() as db:
        jobs.end(db, attempt.job, status, **values)
    log.info("Job %s (%s) ended as %s.", attempt.job.id, attempt.job.kind, status)
    return status


def _problem(job: Job, error: Exception) -> dict[str, str]:
    if isinstance(error, InputError):
        return {
            "type": f"{PROBLEM_TYPE}invalid-input",
            "title": "The job's input cannot be used",
            "detail": str(error),
        }
    log.error("Job %s (%s) failed.", job.id, job.kind, exc_info=error)
    if isinstance(error, MemoryError):
        detail = "The worker ran out of memory."
    elif isinstance(error, OSError) and error.strerror:
        detail = f"The worker could not use a file: {error.strerror}."
    else:
        detail = f"A fault in Pressmark ({type(error).__name__}). The worker's log has the details."
    return failure(detail)
