"""/v1/corpora: corpora, their documents and imports."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import islice
from typing import Any

from flask import Response
from marshmallow import fields
from orjson import Fragment
from sqlalchemy import Connection, Row

from pressmark.batches import batches
from pressmark.errors import InputError
from pressmark.formats.document_schema import DocumentSchema, parse_document
from pressmark.formats.records import Record, Rejection
from pressmark.keywords.query import parse
from pressmark.runtime.broker import broker
from pressmark.runtime.http.access import needs
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.idempotency import once
from pressmark.runtime.http.schemas import (
    BINARY,
    EXAMPLE_BOOK,
    DeletedSchema,
    JobSchema,
    PagingSchema,
    QuerySchema,
    about,
    list_of,
    page,
)
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.http.version_routes import add_hold_routes
from pressmark.runtime.jobs import snapshots
from pressmark.text.analyser import Analyser
from pressmark.text.languages import language_code
from pressmark_corpus.schemas import corpora as schemas
from pressmark_corpus.store import corpora, documents, index, overtaken, writing
from pressmark_corpus.tables import resources
from pressmark_corpus.tasks.exports import EXPORT
from pressmark_corpus.tasks.imports import IMPORT
from pressmark_corpus.tasks.upkeep import UPKEEP

blueprint = Blueprint("corpora", __name__, url_prefix="/v1/corpora", description="Collections of books.")

_PAGE_CHARACTERS = 16 << 20
"""A page of long documents ends early."""


@blueprint.post("")
@blueprint.arguments(schemas.NewCorpusSchema, example={"id": "backlist", "language": "en"})
@blueprint.response(201, schemas.CorpusSchema)
def create_corpus(body: dict[str, Any]) -> Any:
    """Create a corpus"""
    language = language_code(body["language"])
    return once(resources, lambda db: corpora.corpus_json(corpora.create(db, body["id"], language)))


@blueprint.get("")
@blueprint.arguments(PagingSchema, location="query")
@blueprint.response(200, list_of(schemas.CorpusSchema))
def list_corpora(paging: dict[str, Any]) -> dict[str, Any]:
    """List corpora"""
    with resources.database.read() as db:
        found = corpora.after(db, paging.get("cursor", ""), paging["limit"] + 1)
    return page(found, paging["limit"], lambda corpus: corpus.id, corpora.corpus_json)


@blueprint.get("/<corpus>")
@blueprint.response(200, schemas.CorpusSchema)
def get_corpus(corpus: str) -> dict[str, Any]:
    """Get a corpus"""
    return corpora.corpus_json(corpora.get(corpus))


@blueprint.patch("/<corpus>")
@blueprint.arguments(schemas.CorpusChangeSchema, example={"language": "de"})
@blueprint.response(200, schemas.CorpusSchema)
def change_corpus(body: dict[str, Any], corpus: str) -> dict[str, Any]:
    """Change the language of an empty corpus"""
    language = language_code(body["language"])
    with resources.database.write() as db:
        corpora.set_language(db, corpora.find(db, corpus), language)
        return corpora.corpus_json(corpora.find(db, corpus))


@blueprint.delete("/<corpus>")
@blueprint.response(200, DeletedSchema)
@needs("admin")
def delete_corpus(corpus: str) -> dict[str, Any]:
    """Delete a corpus and its documents

    Models and classifiers that were built from it stay.
    """
    with resources.database.write() as db:
        corpora.retire(db, corpus)
    broker().wake(UPKEEP.queue.name)
    return {"deleted": [corpus]}


@blueprint.post("/<corpus>/documents")
@blueprint.doc(**{"x-idempotent": True})
@blueprint.arguments(schemas.NewDocumentsSchema, example={"documents": [EXAMPLE_BOOK]})
@blueprint.response(200, schemas.DocumentsAddedSchema)
def add_documents(body: dict[str, Any], corpus: str) -> Any:
    """Add or replace documents

    A bad document is reported by its position, and the others are kept. The call takes effect at once, and
    imports that were accepted before it do not undo it.
    """
    items = [_record(position, value) for position, value in enumerate(body["documents"], 1)]

    def add(db: Connection) -> dict[str, Any]:
        outcome = writing.put(
            db, corpora.find(db, corpus), [item for item in items if isinstance(item, Record)]
        )
        rejections = [item for item in items if isinstance(item, Rejection)] + outcome.rejections
        return {
            **{name: outcome.counts[name] for name in ("added", "updated", "unchanged", "replaced")},
            "rejected": [asdict(each) for each in sorted(rejections, key=lambda each: each.position)],
            "revision": corpora.find(db, corpus).revision,
        }

    return once(resources, add)


def _record(position: int, value: object) -> Record | Rejection:
    try:
        document = parse_document(value)
    except InputError as error:
        return Rejection(position, str(error))
    return Record(position, document) if document.id else Rejection(position, "id: A stored book needs one.")


@blueprint.get("/<corpus>/documents")
@blueprint.arguments(schemas.DocumentFilterSchema, location="query")
@blueprint.response(
    200, list_of(DocumentSchema, total=fields.Integer(required=True, metadata=about("On all pages.")))
)
def list_documents(query: dict[str, Any], corpus: str) -> Response:
    """List or search documents, in the order of their ids"""
    only = _matching(corpus, query)
    with resources.database.read() as db:
        found = corpora.find(db, corpus)
        if "id" in query:
            named = frozenset(row.revision for row in documents.with_ids(db, found, set(query["id"])))
            only = named if only is None else only & named
        rows = documents.in_id_order(db, found, query.get("cursor", ""), only)
        listed = _page(rows, query["limit"], "id", lambda row: Fragment(row.body))
    return quick_json({**listed, "total": found.documents if only is None else len(only)})


@blueprint.get("/<corpus>/documents/<text:document>")
@blueprint.response(200, DocumentSchema, example=EXAMPLE_BOOK)
def get_document(corpus: str, document: str) -> Response:
    """Get a document"""
    with resources.database.read() as db:
        return quick_json(Fragment(documents.body_of(db, corpora.find(db, corpus), document)))


@blueprint.delete("/<corpus>/documents/<text:document>")
@blueprint.response(200, DeletedSchema)
def delete_document(corpus: str, document: str) -> dict[str, Any]:
    """Delete a document"""
    with resources.database.write() as db:
        writing.remove(db, corpora.find(db, corpus), document)
    return {"deleted": [document]}


@blueprint.get("/<corpus>/changes")
@blueprint.arguments(schemas.ChangeFilterSchema, location="query")
@blueprint.response(200, list_of(schemas.ChangeSchema))
def list_changes(paging: dict[str, Any], corpus: str) -> Response:
    """List the changes after a revision

    The cursor is a revision. Each document appears once, with its latest change.
    """

    def change(row: Row[Any]) -> dict[str, Any]:
        return {"id": row.id, "revision": row.revision, "document": row.body and Fragment(row.body)}

    with resources.database.read() as db:
        found = corpora.find(db, corpus)
        corpora.check_cursor(db, found, paging["cursor"])
        rows = documents.changes(db, found, paging["cursor"], paging.get("arrivals", False))
        return quick_json(_page(rows, paging["limit"], "revision", change))


@blueprint.get("/<corpus>/snapshot")
@blueprint.arguments(QuerySchema, location="query")
@blueprint.response(200, BINARY, content_type=snapshots.MEDIA_TYPE)
def download_snapshot(query: dict[str, Any], corpus: str) -> Response:
    """Download the documents as they are at one moment, as JSON Lines

    The headers Pressmark-Revision and Pressmark-Documents give the revision and the number of lines.
    """
    only = _matching(corpus, query)
    headers = {}

    def blocks() -> Iterator[str]:
        with resources.database.read() as db:
            found = corpora.find(db, corpus)
            current = None if only is None else documents.still_current(db, found, only)
            headers[snapshots.REVISION_HEADER] = str(found.revision)
            headers[snapshots.COUNT_HEADER] = str(found.documents if current is None else len(current))
            yield ""
            lines = (f"{row.body}\n" for row in documents.in_id_order(db, found, only=current))
            yield from map("".join, batches(lines, 1000, len, 1 << 20))

    body = blocks()
    next(body)  # opens the transaction, so that the headers tell of the same moment as the lines
    return Response(body, headers=headers, content_type=snapshots.MEDIA_TYPE)


@blueprint.post("/<corpus>/imports")
@blueprint.arguments(schemas.NewImportSchema, location="files", example={"file": "feed.xml"})
@blueprint.response(202, JobSchema)
def import_file(form: dict[str, Any], corpus: str) -> Accepted:
    """Import a file of books

    A corpus's imports run in the order posted. A file changes only what it speaks of, and a record whose
    id belongs to another book is rejected unless `replace` is set.
    """
    return submit(
        resources,
        IMPORT,
        {"target": corpus, "columns": form.get("columns"), "replace": form["replace"]},
        holds=[corpora.thing(corpus)],
        upload=form["file"],
        check=lambda db: overtaken.last_import(db, corpora.find(db, corpus)),
        order_key=corpora.thing(corpus),
    )


@blueprint.post("/<corpus>/exports")
@blueprint.arguments(schemas.NewCorpusExportSchema, example={"q": "magma OR lava", "format": "xlsx"})
@blueprint.response(202, JobSchema)
def export_documents(body: dict[str, Any], corpus: str) -> Accepted:
    """Export the documents, or those that a query finds

    The job's result is `{corpus, revision, documents, url}`.
    """
    query = body.get("q", "").strip()
    if query:
        parse(query, Analyser.from_json(corpora.get(corpus).analyser), "q")
    return submit(
        resources,
        EXPORT,
        {"target": corpus, "q": query, "format": body["format"]},
        holds=[corpora.thing(corpus)],
        check=lambda db: corpora.find(db, corpus),
    )


add_hold_routes(blueprint, resources, "corpus", lambda db, name: corpora.thing(corpora.find(db, name).id))


def _matching(corpus: str, query: dict[str, Any]) -> frozenset[int] | None:
    return index.search(corpus, query["q"]) if query.get("q", "").strip() else None


def _page(rows: Any, limit: int, cursor: str, show: Callable[[Row[Any]], object]) -> dict[str, Any]:
    with closing(rows):
        taken = next(batches(rows, limit, lambda row: len(row.body or ""), _PAGE_CHARACTERS), [])
        found = [*taken, *islice(rows, 1)]
    return page(found, len(taken), lambda row: getattr(row, cursor), show)
