"""Reports: jobs whose result describes a corpus. They are listed by their inputs, so no id need be kept."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from marshmallow import Schema, fields, validate
from sqlalchemy import Select, select

from pressmark.runtime import peers
from pressmark.runtime.clock import timestamp
from pressmark.runtime.errors import ConflictError, NotFoundError
from pressmark.runtime.http.schemas import PagingSchema, about, list_of, page, time_field
from pressmark.runtime.jobs.store import STATUSES, Job, Jobs
from pressmark.runtime.resources import Resources


class ReportFilterSchema(PagingSchema):
    corpus = fields.String()
    status = fields.String(validate=validate.OneOf(STATUSES))


class ReportSchema(Schema):
    job = fields.String(required=True)
    kind = fields.String(required=True)
    status = fields.String(required=True, validate=validate.OneOf(STATUSES))
    inputs = fields.Dict(required=True, metadata=about("What was posted, with its versions pinned."))
    revision = fields.Integer(required=True, allow_none=True, metadata=about("Of the corpus, once read."))
    stale = fields.Boolean(required=True, metadata=about("The corpus has changed or gone since."))
    created_at = time_field(required=True)
    finished_at = time_field(required=True, allow_none=True)


ReportListSchema = list_of(ReportSchema)


def report_params(target: str, inputs: Mapping[str, Any], corpus: Mapping[str, Any]) -> dict[str, Any]:
    """A report job's params. The creation time distinguishes the corpus from a later one of the same name."""
    return {"target": target, "inputs": inputs, "corpus_created_at": corpus["created_at"]}


def list_reports(
    resources: Resources,
    kinds: Collection[str],
    query: Mapping[str, Any],
    fits: Callable[[Mapping[str, Any]], bool] = lambda _: True,
) -> dict[str, Any]:
    """A page under a `ReportFilterSchema`, newest first. `fits` is asked of each job's inputs."""
    jobs = resources.tables.jobs.c
    wanted = [jobs.kind.in_(kinds)]
    if "status" in query:
        wanted.append(jobs.status == query["status"])
    if "corpus" in query:
        wanted.append(jobs.params[("inputs", "corpus")].as_string() == query["corpus"])
    if "cursor" in query:
        wanted.append(jobs.id < query["cursor"])
    newest: Select[Any] = select(
        jobs.id, jobs.kind, jobs.status, jobs.params, jobs.created_at, jobs.finished_at
    )
    with resources.database.read() as db, db.execute(newest.where(*wanted).order_by(jobs.id.desc())) as rows:
        found = list(islice((job for job in rows if fits(job.params["inputs"])), query["limit"] + 1))
    state = cache(_state)
    return page(
        found,
        query["limit"],
        lambda job: job.id,
        lambda job: _json(job, state(job.params["inputs"]["corpus"])),
    )


def finished(resources: Resources, job_id: str, kind: str) -> Job:
    with resources.database.read() as db:
        job = Jobs(resources).find(db, job_id)
    if job.kind != kind:
        raise NotFoundError(f"Job {job_id} is of the kind {job.kind!r}, and this route reads {kind!r}.")
    if job.status != "succeeded":
        raise ConflictError(f"Job {job_id} has no result. Its status is {job.status}.")
    return job


def kept_file(resources: Resources, job: Job, name: str) -> Path:
    return resources.blobs.path(f"kept/{job.id}/{job.attempt}/{name}")


def _state(corpus: str) -> tuple[str, int] | None:
    try:
        found = peers.get("corpora", corpus)
    except NotFoundError:
        return None
    return found["created_at"], found["revision"]


def _json(job: Job, state: tuple[str, int] | None) -> dict[str, Any]:
    *_, revision = job.params.get("snapshot", [None])
    return {
        "job": job.id,
        "kind": job.kind,
        "status": job.status,
        "inputs": job.params["inputs"],
        "revision": revision,
        "stale": revision is not None and state != (job.params["corpus_created_at"], revision),
        "created_at": timestamp(job.created_at),
        "finished_at": timestamp(job.finished_at),
    }
