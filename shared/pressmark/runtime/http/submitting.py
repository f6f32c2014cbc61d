"""From a request to a queued job."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from sqlalchemy import Connection
from werkzeug.datastructures import FileStorage

from pressmark.runtime.errors import TooManyError, UnavailableError
from pressmark.runtime.holds import release_remote, take_remote
from pressmark.runtime.http.idempotency import Key
from pressmark.runtime.jobs.kinds import JobKind
from pressmark.runtime.jobs.store import Jobs, job_json
from pressmark.runtime.jobs.sweeper import HOLD_SECONDS
from pressmark.runtime.resources import Resources
from pressmark.runtime.settings import settings
from pressmark.runtime.versions import Versions

Accepted = tuple[dict[str, Any], int, dict[str, str]]


def submit(
    resources: Resources,
    kind: JobKind,
    params: Mapping[str, Any],
    *,
    holds: Sequence[str] = (),
    upload: FileStorage | None = None,
    builds: tuple[Versions, str] | None = None,
    check: Callable[[Connection], object] | None = None,
    order_key: str | None = None,
) -> Accepted:
    """The 202 answer.

    `holds` names the job's inputs. `builds` is the name whose next version the job makes: its pinned
    reference becomes `params["target"]`. `check` runs in the transaction that queues the job,
    and a mapping that it returns is added to the params.
    Jobs with the same `order_key`, such as `corpora/backlist`, run one at a time in the order accepted.
    """
    jobs = Jobs(resources)
    job_id = jobs.new_id()
    key = Key.of_request(resources)
    with ExitStack() as undo:
        if upload is not None:
            undo.callback(_quietly, resources.blobs.delete, f"work/{job_id}")
            with resources.blobs.writing(f"work/{job_id}/upload") as path:
                upload.save(path, buffer_size=1 << 20)
            params = {**params, "filename": upload.filename}
        for thing in holds:
            if not jobs.is_own(thing):
                take_remote(thing, job_id, HOLD_SECONDS)
                undo.callback(_quietly, release_remote, thing, job_id)
        with resources.database.write() as db:
            earlier = key.recall(db)
            if earlier is None:
                _refuse_if_full(jobs, db)
                if check and isinstance(more := check(db), Mapping):
                    params = {**params, **more}
                if builds:
                    versions, name = builds
                    params = {**params, "target": versions.reserve(db, name)}
                    holds = [*holds, versions.thing(params["target"])]
                jobs.add(db, job_id, kind.name, kind.queue.name, params, holds, order_key=order_key)
                key.remember(db, job_id)
                # Before the commit, which can succeed and still raise. Housekeeping frees what is left over.
                undo.pop_all()
            job = jobs.find(db, earlier or job_id)
    return job_json(job), 202, {"Location": f"/v1/jobs/{job.id}"}


def _refuse_if_full(jobs: Jobs, db: Connection) -> None:
    limit = settings().max_queued_jobs
    if jobs.waiting(db) >= limit:
        raise TooManyError(f"The limit of {limit:,} queued jobs is reached. Wait for some, or cancel some.")


def _quietly(undo: Callable[..., None], *arguments: str) -> None:
    with suppress(UnavailableError):
        undo(*arguments)
