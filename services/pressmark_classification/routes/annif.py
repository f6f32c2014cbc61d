"""/annif/v1: Annif's read calls, so that its clients work unchanged. A classifier is a project."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from flask import Response
from marshmallow import EXCLUDE

from pressmark import __version__
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.runtime.clock import timestamp
from pressmark.runtime.http.access import needs
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.schemas import MAX_PAGE
from pressmark.runtime.monitoring.metrics import count_books
from pressmark.runtime.versions import Version
from pressmark.subjects.answers.options import MAX_LIMIT, Options
from pressmark_classification.schemas import annif as schemas
from pressmark_classification.store.classifiers import loaded, versions
from pressmark_classification.tables import resources

blueprint = Blueprint("annif", __name__, url_prefix="/annif/v1", description="For clients written for Annif.")

_TEXT = "Volcanoes under glaciers: where magma meets meltwater"


@blueprint.get("/", strict_slashes=False)
@blueprint.response(200, schemas.AnnifInfoSchema)
@needs("classify")
def get_info() -> dict[str, Any]:
    """Get the API's name and version"""
    return {"title": "Annif REST API (Pressmark)", "version": __version__}


@blueprint.get("/projects")
@blueprint.response(200, schemas.AnnifProjectsSchema)
@needs("classify")
def list_projects() -> dict[str, Any]:
    """List the classifiers as projects"""
    found: list[Version] = []
    with resources.database.read() as db:
        while more := versions.current(db, found[-1].name if found else None, MAX_PAGE):
            found += more
    return {"projects": [_project(version.name, version) for version in found]}


@blueprint.get("/projects/<project>")
@blueprint.response(200, schemas.AnnifProjectSchema)
@needs("classify")
def get_project(project: str) -> dict[str, Any]:
    """Get a classifier as a project"""
    return _project(project, versions.get(project))


@blueprint.post("/projects/<project>/suggest")
@blueprint.arguments(schemas.AnnifSuggestSchema, location="form", example={"text": _TEXT, "limit": 3})
@blueprint.response(200, schemas.AnnifSuggestionsSchema)
@needs("classify")
def suggest(form: dict[str, Any], project: str) -> Response:
    """Suggest subjects for a text"""
    return quick_json({"results": next(_suggestions(project, [form["text"]], form))})


@blueprint.post("/projects/<project>/suggest-batch")
@blueprint.arguments(schemas.AnnifOptionsSchema, location="query", unknown=EXCLUDE)
@blueprint.arguments(schemas.AnnifBatchSchema, unknown=EXCLUDE, example={"documents": [{"text": _TEXT}]})
@blueprint.response(200, schemas.AnnifDocumentSuggestionsSchema(many=True))
@needs("classify")
def suggest_batch(query: dict[str, Any], body: dict[str, Any], project: str) -> Response:
    """Suggest subjects for several texts"""
    documents = body["documents"]
    found = zip(_suggestions(project, [each["text"] for each in documents], query), documents, strict=True)
    return quick_json([{"results": results, "document_id": each["document_id"]} for results, each in found])


def _project(name: str, version: Version) -> dict[str, Any]:
    summary = version.summary
    languages = summary["label_languages"]
    vocabulary = summary["vocabulary"].partition("@")[0]
    return {
        "project_id": name,
        "name": version.reference,
        "language": summary["language"],
        "backend": {"backend_id": f"pressmark-{summary['method']}"},
        "vocab": {
            "vocab_id": vocabulary,
            "languages": languages,
            "size": summary["subjects"],
            "loaded": True,
        },
        "vocab_language": languages[0],
        "is_trained": True,
        "modification_time": timestamp(version.created_at),
    }


def _suggestions(
    project: str, texts: Sequence[str], asked: Mapping[str, Any]
) -> Iterator[list[dict[str, Any]]]:
    """Annif's clients take a score for the chance of being right, so it is our confidence, not the share."""
    pinned, classifier = loaded.get(project)
    vocabulary = classifier.vocabulary
    language = asked.get("language") or vocabulary.language
    if language != vocabulary.language and language not in (
        known := versions.get(pinned).summary["label_languages"]
    ):
        message = f"The vocabulary has no labels in {language[:20]!r}. It has: {', '.join(known)}."
        raise InputError(message, field="language")
    options = Options(limit=min(asked["limit"], MAX_LIMIT) or 1, threshold=0)
    # JSON can spell half of a surrogate pair, which is no character.
    for book in classifier.score(Document(text=text.encode(errors="replace").decode()) for text in texts):
        # Annif's answers have no place for a warning, so a book in a language that we cannot read gets none.
        is_foreign = any(flag.code == "foreign_language" for flag in book.flags)
        answers = (
            () if is_foreign else classifier.answer(book, options, explain=False).subjects[: asked["limit"]]
        )
        count_books("classification", ["ok" if answers else "no_evidence"])
        yield [
            {
                "uri": answer.id,
                "label": vocabulary.subjects[vocabulary.index[answer.id]].labels.get(language, answer.label),
                "notation": answer.notation,
                "score": answer.confidence,
            }
            for answer in sorted(answers, key=lambda answer: -answer.confidence)
            if answer.confidence >= asked["threshold"]
        ]
