"""Claiming a job, running it, and recording how it ended."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pressmark.errors import InputError
from pressmark.runtime.errors import UnavailableError, outage
from pressmark.runtime.holds import release_remote
from pressmark.runtime.jobs.attempt import Attempt, CancelledError, StoppingError
from pressmark.runtime.jobs.kinds import Done, FanOut, JobKind
from pressmark.runtime.jobs.store import Job, Jobs, LeaseLostError
from pressmark.runtime.monitoring import logs

log = logging.getLogger(__name__)

_MAX_RETRY_SECONDS = 30


def run_next(jobs: Jobs, kinds: Mapping[str, JobKind], queue: str, lease_seconds: float) -> bool:
    """Runs the oldest job that is due in a queue, if there is one."""
    with jobs.resources.database.write() as db:
        job = jobs.claim(db, queue, lease_seconds)
    if job is None:
        return False
    with logs.on_behalf_of(job.request_id):
        try:
            _run(jobs, kinds[job.kind], Attempt(jobs, job, lease_seconds))
        except LeaseLostError:
            log.warning("Job %s went on without attempt %d.", job.id, job.attempt)
            with jobs.resources.database.write() as db:
                jobs.drop(db, job)
    return True


def release_inputs(jobs: Jobs, job: Job) -> None:
    """Gives up the holds on other services' things. One that cannot be reached lapses by itself."""
    for thing in job.holds:
        if not jobs.is_own(thing):
            with suppress(UnavailableError, InputError):
                release_remote(thing, job.id)


def _run(jobs: Jobs, kind: JobKind, attempt: Attempt) -> None:
    job = attempt.job
    try:
        with attempt.leased():
            outcome = _outcome(jobs, kind, attempt)
        _record(jobs, attempt, outcome)
    except LeaseLostError:
        raise
    except StoppingError:
        _put_back(jobs, attempt, 0)
    except CancelledError:
        _end(jobs, attempt, "cancelled")
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the client must hear of it
        if cause := outage(error):
            log.warning("Job %s will be tried again. %s", job.id, cause)
            _put_back(
                jobs, attempt, min(0.25 * 2 ** min(job.attempt, 10), _MAX_RETRY_SECONDS), waiting_for=cause
            )
        else:
            _end(jobs, attempt, "failed", error=_problem(job, error))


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
            jobs.fan_out(db, job, outcome)
            return
        if outcome.publish:
            outcome.publish(db)
        total = attempt.reported.get("total") or job.total or 1
        jobs.end(db, job, "succeeded", result=outcome.result, done=total, total=total, detail=None)
    if not job.parent:
        log.info("Job %s (%s) succeeded.", job.id, job.kind)


def _put_back(jobs: Jobs, attempt: Attempt, delay: float, **detail: str) -> None:
    with attempt.write() as db:
        jobs.requeue(db, jobs.find(db, attempt.job.id), delay, detail=detail)


def _end(jobs: Jobs, attempt: Attempt, status: str, **values: Any) -> None:
    with jobs.resources.database.read() as db:
        jobs.fenced(db, attempt.job)
        whole = jobs.find(db, attempt.job.parent or attempt.job.id)
    release_inputs(jobs, whole)
    with attempt.write() as db:
        jobs.end(db, attempt.job, status, **values)
    log.info("Job %s (%s) ended as %s.", attempt.job.id, attempt.job.kind, status)


def _problem(job: Job, error: Exception) -> dict[str, str]:
    if isinstance(error, InputError):
        return {"title": "The job's input cannot be used", "detail": str(error)}
    log.error("Job %s (%s) failed.", job.id, job.kind, exc_info=error)
    if isinstance(error, MemoryError):
        detail = "The worker ran out of memory."
    elif isinstance(error, OSError) and error.strerror:
        detail = f"The worker could not use a file: {error.strerror}."
    else:
        detail = f"A fault in Pressmark ({type(error).__name__}). The worker's log has the details."
    return {"title": "The job failed", "detail": detail}
