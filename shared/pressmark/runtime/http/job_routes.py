"""/v1/jobs. A job's id starts with its service's name."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flask import Response, current_app, send_file
from marshmallow import INCLUDE, Schema, fields, validate
from sqlalchemy import delete, null, or_, select

from pressmark.runtime.errors import ConflictError, NotFoundError
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.downloads import MEDIA_TYPES, media_type
from pressmark.runtime.http.schemas import (
    CountedPagingSchema,
    DeletedSchema,
    JobSchema,
    PagingSchema,
    list_of,
    page,
)
from pressmark.runtime.jobs import bulk
from pressmark.runtime.jobs.running import release_inputs
from pressmark.runtime.jobs.store import LIVE, STATUSES, Job, Jobs, job_json

blueprint = Blueprint("jobs", __name__, url_prefix="/v1/jobs", description="Slow work and its progress.")


_JOB_LIST = list_of(JobSchema)


class JobFilterSchema(PagingSchema):
    status = fields.String(validate=validate.OneOf(STATUSES))
    kind = fields.String()


class JobResultSchema(Schema):
    """One book's result, in the shape that the single call gives."""

    class Meta:
        unknown = INCLUDE

    id = fields.String(required=True)
    status = fields.String(required=True)


def _stores() -> dict[str, Jobs]:
    stores: dict[str, Jobs] = current_app.extensions["pressmark.jobs"]
    return stores


def _find(job_id: str) -> tuple[Jobs, Job]:
    jobs = _stores().get(job_id.partition("-")[0])
    if jobs is None:
        raise NotFoundError(f"There is no job {job_id!r} here. An id starts with the service to ask.")
    with jobs.resources.database.read() as db:
        return jobs, jobs.find(db, job_id)


def _age(job: Job) -> str:
    return str(job.id).partition("-")[2]


def listing(name: str, prefix: str, services: Sequence[str]) -> Blueprint:
    """Each service lists its own jobs, and a server that has all the services also lists them together."""
    jobs = Blueprint(name, __name__, url_prefix=prefix, description=f"The jobs of: {', '.join(services)}.")

    @jobs.get("")
    @jobs.arguments(JobFilterSchema, location="query")
    @jobs.response(200, _JOB_LIST)
    def list_jobs(query: dict[str, Any]) -> dict[str, Any]:
        """List jobs, newest first

        Results can be large, so `result` is null here: get the job itself.
        """
        return _newest(services, query)

    return jobs


def _newest(services: Sequence[str], query: dict[str, Any]) -> dict[str, Any]:
    found: list[Job] = []
    for service in services:
        jobs = _stores()[service]
        table = jobs.table
        wanted = [table.c[name] == query[name] for name in ("status", "kind") if name in query]
        if "cursor" in query:
            wanted.append(table.c.id < f"{service}-{query['cursor']}")
        columns = [column for column in table.c if column.name != "result"]
        newest = select(*columns, null().label("result")).where(table.c.parent.is_(None), *wanted)
        with jobs.resources.database.read() as db:
            found += db.execute(newest.order_by(table.c.id.desc()).limit(query["limit"] + 1))
    return page(sorted(found, key=_age, reverse=True), query["limit"], _age, job_json)


@blueprint.get("/<job>")
@blueprint.response(200, JobSchema)
def get_job(job: str) -> dict[str, Any]:
    """Get a job

    Its `kind` decides the shape of its `result`.
    """
    return job_json(_find(job)[1])


@blueprint.post("/<job>/cancel")
@blueprint.response(200, JobSchema)
def cancel_job(job: str) -> dict[str, Any]:
    """Cancel a job

    A running job stops within moments. A job that has ended stays as it is.
    """
    jobs, _ = _find(job)
    with jobs.resources.database.write() as db:
        jobs.cancel(db, jobs.find(db, job))
        now = jobs.find(db, job)
    if now.status == "cancelled":
        release_inputs(jobs, now)
    return job_json(now)


@blueprint.delete("/<job>")
@blueprint.response(200, DeletedSchema)
def delete_job(job: str) -> dict[str, Any]:
    """Forget a job that has ended, with the files that it offers

    A vocabulary, model or classifier that it built stays.
    """
    jobs, found = _find(job)
    if found.status in LIVE or found.parent:
        raise ConflictError(f"Job {job} has not ended, or is part of another. Cancel it first.")
    table, versions = jobs.table, jobs.resources.tables.versions
    with jobs.resources.database.write() as db:
        db.execute(delete(table).where(or_(table.c.id == job, table.c.parent == job)))
        built = db.scalar(select(versions.c.name).where(versions.c.folder.startswith(f"kept/{job}/")))
        if not built:
            jobs.resources.discard(db, f"kept/{job}")
    return {"deleted": [job]}


@blueprint.get("/<job>/files/<name>")
@blueprint.download(*MEDIA_TYPES)
def download_job_file(job: str, name: str) -> Response:
    """Download a file that a job made

    The job's `result.url` is such a path.
    """
    path = _file(job, name)
    return send_file(path, media_type(path.suffix), as_attachment=True)


@blueprint.get("/<job>/results")
@blueprint.arguments(CountedPagingSchema, location="query")
@blueprint.response(200, list_of(JobResultSchema))
def list_job_results(paging: dict[str, Any], job: str) -> Response:
    """Page through the results of a job that classified or embedded a corpus"""
    return quick_json(bulk.page(_file(job, bulk.RESULTS), paging["cursor"], paging["limit"]))


def _file(job_id: str, name: str) -> Path:
    jobs, job = _find(job_id)
    folder = f"kept/{job.id}/{job.attempt}"
    if job.status != "succeeded" or name not in jobs.resources.blobs.list(folder):
        raise NotFoundError(f"Job {job_id} has no file {name!r}. Its status is {job.status}.")
    return jobs.resources.blobs.path(f"{folder}/{name}")
