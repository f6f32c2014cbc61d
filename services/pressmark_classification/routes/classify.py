"""/v1/classifiers/{id}/classify: from books to their subjects."""

from dataclasses import asdict
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from flask import Response, request

from pressmark.formats.books.whole import read_whole
from pressmark.runtime.http.access import needs
from pressmark.runtime.http.blueprint import Blueprint, books_request, parser, quick_json
from pressmark.runtime.http.schemas import EXAMPLE_BOOK, JobSchema
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.jobs.snapshots import filled_corpus
from pressmark.runtime.monitoring.metrics import count_books
from pressmark.subjects.classifier import Classifier
from pressmark_classification.llm.stage import check_mode
from pressmark_classification.schemas import answers
from pressmark_classification.store.classifiers import loaded, versions
from pressmark_classification.tables import resources
from pressmark_classification.tasks.bulk import BULK

blueprint = Blueprint(
    "classify", __name__, url_prefix="/v1/classifiers/<reference>", description="What books are about."
)

_JSON, _FORM = answers.ClassifyRequestSchema(), answers.ClassifyFileSchema()
_BODIES = {
    "application/json": {"schema": _JSON, "example": {"documents": [EXAMPLE_BOOK], "limit": 3}},
    "multipart/form-data": {"schema": _FORM, "example": {"file": "book.epub"}},
}


@blueprint.post("/classify")
@blueprint.doc(requestBody={"required": True, "content": _BODIES})
@blueprint.response(200, answers.ClassificationsSchema)
@needs("classify")
def classify(reference: str) -> Response:
    """Classify books, sent as JSON or as a file

    Nothing is stored. Results come in the order of the books.
    """
    pinned, classifier = loaded.get(reference)
    if request.mimetype == "multipart/form-data":
        return quick_json(
            {"classifier": pinned, **_of_file(classifier, parser.parse(_FORM, location="files"))}
        )
    body = books_request(_JSON)
    results = classifier.classify(body["documents"], answers.options_of(body))
    count_books("classification", (result.status for result in results))
    return quick_json({"classifier": pinned, "results": [result.to_json() for result in results]})


def _of_file(classifier: Classifier, form: dict[str, Any]) -> dict[str, Any]:
    options = answers.options_of(form)
    classifier.check(options)
    with NamedTemporaryFile(prefix="pressmark-") as copy:
        form["file"].save(copy.name, buffer_size=1 << 20)
        records, rejections = read_whole(
            Path(copy.name), name=form["file"].filename, columns=form.get("columns")
        )
    results = classifier.classify([record.document for record in records], options)
    count_books("classification", (result.status for result in results))
    return {
        "results": [
            {
                "position": record.position,
                "title": record.document.title,
                "isbn": record.document.isbn,
                **result.to_json(),
                **({"document": record.document.to_json()} if form["with_documents"] else {}),
            }
            for record, result in zip(records, results, strict=True)
        ],
        "rejected": [asdict(rejection) for rejection in rejections],
    }


@blueprint.post("/bulk")
@blueprint.arguments(answers.ClassifyCorpusSchema, example={"corpus": "backlist", "limit": 3})
@blueprint.response(202, JobSchema)
def classify_corpus(body: dict[str, Any], reference: str) -> Accepted:
    """Classify a whole corpus

    Page through the job's `results_url`, or download its `url`.
    """
    pinned, classifier = loaded.get(reference)
    classifier.check(answers.options_of(body))
    check_mode(body.get("llm"))
    filled_corpus(body["corpus"], query=body.get("q"))
    holds = [versions.thing(pinned), f"corpora/{body['corpus']}"]
    return submit(
        resources, BULK, {**body, "target": pinned}, holds=holds, check=versions.still_there(pinned)
    )
