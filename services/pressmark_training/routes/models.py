"""/v1/models: training a model, and what it was made from."""

import secrets
from collections.abc import Mapping
from typing import Any

from flask import Response, send_file

from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.errors import WouldLoseWorkError
from pressmark.runtime.http.access import needs
from pressmark.runtime.http.blueprint import Blueprint
from pressmark.runtime.http.downloads import send_written
from pressmark.runtime.http.schemas import (
    BINARY,
    CountedPagingSchema,
    DeletedSchema,
    JobSchema,
    list_of,
    page_of_all,
)
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.http.version_routes import add_version_routes
from pressmark.runtime.jobs import snapshots
from pressmark_training import matrices, names, sizing
from pressmark_training.schemas import models as schemas
from pressmark_training.schemas.topics import model_field
from pressmark_training.store import DOCUMENTS, SNAPSHOT, loaded, versions
from pressmark_training.tables import resources
from pressmark_training.tasks.training import TRAINING, UPDATE

blueprint = Blueprint("models", __name__, url_prefix="/v1/models", description="Topic models.")


@blueprint.post("")
@blueprint.arguments(schemas.NewModelSchema, example={"id": "topics", "corpus": "backlist", "seed": 1})
@blueprint.response(202, JobSchema)
def train_model(body: dict[str, Any]) -> Accepted:
    """Train a topic model

    It learns from the corpus as it is when the job starts. `progress.trace` shows the likelihood.
    A topic that the current version has too keeps its name. The result's `names_left_behind` lists the rest.
    """
    name, corpus = body.pop("id"), snapshots.filled_corpus(body["corpus"])
    sizing.check_training(corpus, body)
    # Drawn now, so that a job that is started again makes the same model.
    params, holds = pinned_inputs(corpus, {"seed": secrets.randbelow(2**31), **body})
    return submit(resources, TRAINING, params, holds=holds, builds=(versions, name))


@blueprint.post("/<reference>/updates")
@blueprint.arguments(schemas.UpdateSchema, example={})
@blueprint.response(202, JobSchema)
def update_model(body: dict[str, Any], reference: str) -> Accepted:
    """Bring a model up to date with its corpus, as its next version

    The topics keep their numbers and their names, and take in the new books and terms.
    """
    source = versions.get(reference)
    earlier = source.summary
    corpus = snapshots.filled_corpus(body.get("corpus", earlier["corpus"]))
    if corpus["language"] != earlier["language"]:
        raise InputError(
            f"The corpus's language is {corpus['language']!r}, and the model's is {earlier['language']!r}. "
            "Train a new model.",
            field="corpus",
        )
    sizing.check_update(corpus, earlier)
    inherited = {name: earlier[name] for name in ("corpus", "analysis", "vocabulary") if earlier[name]}
    params, holds = pinned_inputs(corpus, {**inherited, **body, "updated_from": source.reference})
    return submit(
        resources,
        UPDATE,
        params,
        holds=[*holds, versions.thing(source.reference)],
        builds=(versions, source.name),
        check=versions.still_there(source.reference),
    )


def pinned_inputs(corpus: Mapping[str, Any], asked: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """A sampling job's params, and the things that it must hold."""
    params, holds = {**asked, "language": corpus["language"]}, [f"corpora/{corpus['id']}"]
    if "vocabulary" in asked:
        params["vocabulary"] = peers.get("vocabularies", asked["vocabulary"], field="vocabulary")["reference"]
        holds.append(f"vocabularies/{params['vocabulary']}")
    return params, holds


add_version_routes(blueprint, versions, schemas.ModelSchema, deletable=False)


@blueprint.delete("/<reference>")
@blueprint.arguments(schemas.ModelDeletionSchema, location="query")
@blueprint.response(200, DeletedSchema)
@needs("admin")
def delete(query: dict[str, Any], reference: str) -> dict[str, Any]:
    """Delete a model: one version if it is pinned, else all

    It is refused if topic names would be lost, unless `discard_names` is true.
    """
    with resources.database.write() as db:
        doomed = [versions.find(db, reference)] if "@" in reference else versions.of(db, reference)
        if doomed and not query["discard_names"] and (lost := names.lost_with(db, doomed)):
            raise WouldLoseWorkError(
                f"Deleting {reference} would lose topic names that people gave: {len(lost):,}, such as "
                f"{lost[0]!r}. To delete it anyway, give discard_names=true.",
                field="discard_names",
            )
        return {"deleted": [version.reference for version in versions.delete(db, reference)]}


@blueprint.get("/<reference>/trace")
@blueprint.arguments(CountedPagingSchema, location="query")
@blueprint.response(200, list_of(schemas.TracePointSchema, model=model_field()))
def list_trace(paging: dict[str, Any], reference: str) -> dict[str, Any]:
    """List the likelihood of the samples that training looked at"""
    pinned, stored = loaded.get(reference)
    return {"model": pinned, **page_of_all(stored.model.trace, paging, lambda point: point._asdict())}


@blueprint.get("/<reference>/phi")
@blueprint.arguments(schemas.MatrixFormatSchema, location="query")
@blueprint.download(".csv", ".npz")
def export_phi(query: dict[str, Any], reference: str) -> Response:
    """Download phi: a row for each term, and a column for each topic that sums to 1"""
    pinned, stored = loaded.get(reference)
    return _send(matrices.phi(stored), pinned, query["format"])


@blueprint.get("/<reference>/theta")
@blueprint.arguments(schemas.MatrixFormatSchema, location="query")
@blueprint.download(".csv", ".npz")
def export_theta(query: dict[str, Any], reference: str) -> Response:
    """Download theta: a row for each book that sums to 1, and a column for each topic"""
    pinned, stored = loaded.get(reference)
    return _send(matrices.theta(stored), pinned, query["format"])


@blueprint.get("/<reference>/snapshot")
@blueprint.response(200, BINARY, content_type="application/gzip")
def download_books(reference: str) -> Response:
    """Download the books that a model learnt from, as gzipped JSON Lines"""
    version = versions.get(reference)
    name = f"{version.name}-{version.number}.jsonl.gz"
    return send_file(versions.file(version, SNAPSHOT), "application/gzip", True, name)


@blueprint.get("/<reference>/documents/artefact")
@blueprint.response(200, BINARY, content_type="application/octet-stream")
def download_documents(reference: str) -> Response:
    """Download the topics of a model's books, as Pressmark stores them"""
    version = versions.get(reference)
    name = f"{version.name}-{version.number}-documents.safetensors"
    return send_file(versions.file(version, DOCUMENTS), "application/octet-stream", True, name)


def _send(matrix: matrices.Matrix, pinned: str, format: str) -> Response:
    name = f"{pinned.replace('@', '-')}-{matrix.name}.{format}"
    if format == "npz":
        return send_written(name, lambda path: matrices.write_npz(matrix, path))
    response = Response(matrices.csv_blocks(matrix), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
