"""From a request to a queued job."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from sqlalchemy import Connection
from werkzeug.datastructures import FileStorage

from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.holds import release_remote, take_remote
from pressmark.runtime.http.idempotency import Key
from pressmark.runtime.jobs.kinds import JobKind
from pressmark.runtime.jobs.store import Jobs, job_json
from pressmark.runtime.jobs.sweeper import HOLD_SECONDS
from pressmark.runtime.resources import Resources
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
) -> Accepted:
    """The 202 answer.

    `holds` names the job's inputs. `builds` is the name whose next version the job makes: its pinned
    reference becomes `params["target"]`. `check` runs in the transaction that queues the job.
    """
    jobs = Jobs(resources)
    job_id = jobs.new_id()
    key = Key.of_request(resources)
    with ExitStack() as undo:
        if upload is not None:
            undo.callback(resources.blobs.delete, f"work/{job_id}")
            with resources.blobs.writing(f"work/{job_id}/upload") as path:
                upload.save(path, buffer_size=1 << 20)
            params = {**params, "filename": upload.filename}
        for thing in holds:
            if not jobs.is_own(thing):
                take_remote(thing, job_id, HOLD_SECONDS)
                undo.callback(_release, thing, job_id)
        with resources.database.write() as db:
            earlier = key.recall(db)
            if earlier is None:
                if check:
                    check(db)
                if builds:
                    versions, name = builds
                    params = {**params, "target": versions.reserve(db, name)}
                    holds = [*holds, versions.thing(params["target"])]
                jobs.add(db, job_id, kind, params, holds)
                key.remember(db, job_id)
            job = jobs.find(db, earlier or job_id)
        if earlier is None:
            undo.pop_all()
    return job_json(job), 202, {"Location": f"/v1/jobs/{job.id}"}


def _release(thing: str, holder: str) -> None:
    with suppress(UnavailableError):
        release_remote(thing, holder)
