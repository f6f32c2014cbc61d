"""Files that are read and not stored: classifying several at once, and previewing a table's columns."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from flask import Response, send_file
from werkzeug.datastructures import FileStorage

from pressmark.document import Document
from pressmark.formats.assigned import Assigner, options_by_scheme
from pressmark.formats.books.preview import preview
from pressmark.runtime.http.access import needs
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.downloads import media_type
from pressmark.runtime.monitoring.metrics import count_books
from pressmark_classification import uploads
from pressmark_classification.schemas import files as schemas
from pressmark_classification.schemas.answers import options_of
from pressmark_classification.store.classifiers import loaded, versions

blueprint = Blueprint("files", __name__, url_prefix="/v1", description="Files that are read and not stored.")

_EXAMPLE = {"file": "feed.xml", "scheme": "thema"}


@blueprint.post("/classifiers/<reference>/classify-files")
@blueprint.arguments(schemas.ClassifyFilesSchema, location="files", example=_EXAMPLE)
@blueprint.response(200, schemas.FileResultsSchema)
@needs("classify")
def classify_files(form: dict[str, Any], reference: str) -> Response:
    """Classify the books of several files, in several schemes

    A file that cannot be read is reported, and the others are still answered.
    """
    assigner = _assigner(reference, form)
    with _saved(form["file"]) as (_, files):
        read = uploads.read(files)
    results = uploads.classify(assigner, read)
    count_books("classification", (result["status"] for result in results))
    shown = [
        {
            "name": each.name,
            "refusal": each.refusal,
            "rejected": [asdict(rejection) for rejection in each.rejected],
            "takes_subjects": each.suffix is not None,
        }
        for each in read
    ]
    return quick_json({"classifier": assigner.name, "files": shown, "results": results})


@blueprint.post("/classifiers/<reference>/classify-files/download")
@blueprint.arguments(schemas.DownloadFilesSchema, location="files", example={**_EXAMPLE, "format": "records"})
@blueprint.download(".xlsx", ".csv", ".xml", ".mrc", ".zip")
@needs("classify")
def download_classified_files(form: dict[str, Any], reference: str) -> Response:
    """Classify files, and download a table of their books or the files themselves with subjects

    The header Pressmark-Report has JSON that counts the `records`, those `enriched`, their `subjects`, and
    those that are `damaged`, `unread` or `warned` of, or that wait as `needs_review`.
    """
    assigner, kind = _assigner(reference, form), form["format"]
    with _saved(form["file"]) as (folder, files):
        read = uploads.read(files)
        results = uploads.classify(assigner, read)
        if kind == "records":
            path, counts = uploads.write_records(assigner, read, results, folder, form["unreviewed"])
        else:
            counts = uploads.write_table(assigner, read, results, path := folder / f"table.{kind}", kind)
        # The response has opened the file, and keeps its content after the folder has gone.
        response = send_file(path, media_type(path.suffix), True, f"subjects{path.suffix}", False, False)
    response.headers["Pressmark-Report"] = json.dumps(counts)
    return response


@blueprint.post("/previews")
@blueprint.arguments(schemas.NewPreviewSchema, location="files", example={"file": "books.csv"})
@blueprint.response(200, schemas.PreviewSchema)
@needs("classify")
def preview_table(form: dict[str, Any]) -> dict[str, Any]:
    """See which field each column of a table would be read as"""
    with _saved([form["file"]]) as (_, [(name, path)]):
        found = preview(path, form.get("columns"), name=name)
    return asdict(found) if found else {"columns": [], "warnings": []}


@contextmanager
def _saved(files: Sequence[FileStorage]) -> Iterator[tuple[Path, list[tuple[str, Path]]]]:
    """A temporary folder, and the name of each file with its path in there."""
    with TemporaryDirectory(prefix="pressmark-") as folder:
        saved = [
            (file.filename or "The file", Path(folder, str(number))) for number, file in enumerate(files)
        ]
        for file, (_, path) in zip(files, saved, strict=True):
            file.save(path, buffer_size=1 << 20)
        yield Path(folder), saved


def _assigner(reference: str, form: Mapping[str, Any]) -> Assigner:
    pinned, classifier = loaded.get(reference)
    summary = versions.get(pinned).summary
    own = summary["scheme"] or summary["vocabulary"].partition("@")[0]
    options = options_by_scheme(own, classifier.schemes, form["scheme"], form)
    for each in options.values():
        classifier.check(options_of(each))

    def answer(books: list[Document], asked: Mapping[str, Any]) -> list[dict[str, Any]]:
        return [result.to_json() for result in classifier.classify(books, options_of(asked))]

    return Assigner(pinned, own, summary["scheme_version"], options, answer)
