"""/v1/vocabularies."""

from typing import Any

from flask import Response
from sqlalchemy import Connection
from werkzeug.datastructures import FileStorage

from pressmark.errors import InputError
from pressmark.formats.vocabularies import write_csv, write_skos
from pressmark.runtime.errors import NotFoundError, WouldLoseWorkError
from pressmark.runtime.http.blueprint import Blueprint
from pressmark.runtime.http.downloads import send_written
from pressmark.runtime.http.schemas import JobSchema, list_of, page_of_all
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.http.version_routes import add_version_routes
from pressmark.runtime.jobs.kinds import JobKind
from pressmark.runtime.jobs.store import Jobs
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.text.languages import language_code
from pressmark_corpus import browsing
from pressmark_corpus.schemas import vocabularies as schemas
from pressmark_corpus.store import corpora, vocabularies
from pressmark_corpus.store.vocabularies import loaded, versions
from pressmark_corpus.tables import resources
from pressmark_corpus.tasks.accepting import ACCEPTANCE, count_added, enriched
from pressmark_corpus.tasks.vocabularies import CROSSWALK, VOCABULARY

blueprint = Blueprint("vocabularies", __name__, url_prefix="/v1/vocabularies", description="Subject schemes.")

_EXPORTS = {"csv": (write_csv, "csv"), "skos": (write_skos, "ttl")}


@blueprint.post("")
@blueprint.arguments(
    schemas.NewVocabularySchema, location="files", example={"id": "house", "file": "subjects.csv"}
)
@blueprint.response(202, JobSchema)
def upload_vocabulary(form: dict[str, Any]) -> Accepted:
    """Upload a vocabulary

    The job's `warnings` tell of labels that analyse to nothing or collide, and of what the current version
    has and the file lacks. `promoted` says whether the new version became the current one.
    """
    file, name = form.pop("file"), form.pop("id")
    if "language" in form:
        form["language"] = language_code(form["language"])
    params = {"promote": True, "must_promote": form.get("promote", False), **form}
    return submit(
        resources, VOCABULARY, params, upload=file, builds=(versions, name), order_key=versions.thing(name)
    )


add_version_routes(blueprint, versions, schemas.VocabularySchema)


@blueprint.post("/<reference>/crosswalks")
@blueprint.arguments(
    schemas.NewCrosswalkSchema, location="files", example={"scheme": "thema", "file": "bic-to-thema.xlsx"}
)
@blueprint.response(202, JobSchema)
def upload_crosswalk(form: dict[str, Any], reference: str) -> Accepted:
    """Map a vocabulary to another scheme, as its next version

    The job's `crosswalk` reports the codes that did not map.
    """
    return _extend(reference, CROSSWALK, form, form.pop("file"))


@blueprint.post("/<reference>/terms")
@blueprint.arguments(
    schemas.NewTermsSchema,
    example={"terms": [{"subject": "geology", "term": "caldera"}], "corpus": "backlist"},
)
@blueprint.response(202, JobSchema)
def accept_terms(body: dict[str, Any], reference: str) -> Accepted:
    """Add terms to a vocabulary, as its next version

    The job's result is the version, with `source`, `added` and, for a `corpus`, `coverage`:
    `{corpus, revision, books, tokens, books_better_covered, before, after}`, the last two each
    `{coverage, uncovered_books}`. Build the classifier again to use the terms.
    """
    pinned, source = loaded.get(reference)
    with resources.database.read() as db:
        is_changing = Jobs(resources).unfinished(db, versions.thing(pinned.partition("@")[0]))
    # Otherwise the terms are checked in their turn, against the version that they are then added to.
    if not is_changing and not count_added(source, enriched(source, body["terms"])):
        raise InputError(f"The subjects of {pinned} have all these terms already.", field="terms")
    return _extend(reference, ACCEPTANCE, body)


def _extend(
    reference: str, kind: JobKind, params: dict[str, Any], upload: FileStorage | None = None
) -> Accepted:
    """Queues a job that adds something to a version, after the jobs that are changing the vocabulary."""
    source, is_pinned = versions.get(reference), "@" in reference
    measured = [params["corpus"]] if "corpus" in params else []

    def check(db: Connection) -> None:
        versions.find(db, source.reference)
        for corpus in measured:
            corpora.find(db, corpus)
        current = vocabularies.current(db, source.name)
        if is_pinned and params["promote"] and current and current.number > source.number:
            raise WouldLoseWorkError(
                f"{current.reference} is current, and a version built on {source.reference} would lack its "
                f"changes. Send this to {source.name!r} to add to the current one, or send promote as false."
            )

    return submit(
        resources,
        kind,
        {**params, "source": source.reference, "is_pinned": is_pinned},
        holds=[versions.thing(source.reference), *map(corpora.thing, measured)],
        upload=upload,
        builds=(versions, source.name),
        check=check,
        order_key=versions.thing(source.name),
    )


@blueprint.get("/<reference>/subjects")
@blueprint.arguments(schemas.SubjectFilterSchema, location="query")
@blueprint.response(200, list_of(schemas.SubjectSchema))
def list_subjects(query: dict[str, Any], reference: str) -> dict[str, Any]:
    """Browse or search a vocabulary

    `depth=1` gives the roots of the tree, and `parent` the children of a subject.
    """
    _, vocabulary = loaded.get(reference)
    parent = _subject(vocabulary, query["parent"], "parent") if "parent" in query else None
    found = browsing.subjects(vocabulary, parent, query.get("depth"), query.get("q", ""))
    return page_of_all(found, query, lambda subject: browsing.subject_json(vocabulary, subject))


@blueprint.get("/<reference>/subjects/<text:subject>")
@blueprint.response(200, schemas.SubjectSchema)
def get_subject(reference: str, subject: str) -> dict[str, Any]:
    """Get a subject"""
    _, vocabulary = loaded.get(reference)
    return browsing.subject_json(vocabulary, _subject(vocabulary, subject))


@blueprint.get("/<reference>/export")
@blueprint.arguments(schemas.VocabularyFormatSchema, location="query")
@blueprint.download(".csv", ".ttl")
def export_vocabulary(query: dict[str, Any], reference: str) -> Response:
    """Download a vocabulary as Pressmark's CSV, or as SKOS in Turtle"""
    pinned, vocabulary = loaded.get(reference)
    write, suffix = _EXPORTS[query["format"]]
    return send_written(f"{pinned.replace('@', '-')}.{suffix}", lambda path: write(vocabulary, path))


def _subject(vocabulary: Vocabulary, subject_id: str, field: str | None = None) -> int:
    if subject_id not in vocabulary.index:
        raise NotFoundError(f"The vocabulary has no subject {subject_id!r}. Search it with q.", field=field)
    return vocabulary.index[subject_id]
