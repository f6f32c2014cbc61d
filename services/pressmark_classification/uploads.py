"""Uploaded files, classified together and handed back with their subjects. Nothing is stored."""

import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from pressmark.errors import InputError
from pressmark.formats import assigned
from pressmark.formats.assigned import Assigner
from pressmark.formats.books.whole import MAX_CHARACTERS, MAX_RECORDS, read_whole
from pressmark.formats.enrich import Enrichment, Report, enrich, enriched_type
from pressmark.formats.records import Record, Rejection
from pressmark.formats.results import TableFormat
from pressmark.formats.subject_tables import write_subjects
from pressmark.formats.works import with_shared_evidence

Result = dict[str, Any]


@dataclass
class Upload:
    name: str
    path: Path
    records: list[Record] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    refusal: str | None = None
    suffix: str | None = None
    """That of its copy with subjects. None if it is neither ONIX nor MARC."""


def read(files: Iterable[tuple[str, Path]]) -> list[Upload]:
    """Reads files, given by name and path. One that is refused does not stop the others."""
    uploads, records, characters = [], 0, 0
    for name, path in files:
        uploads.append(upload := Upload(name, path))
        try:
            upload.records, upload.rejected = read_whole(path, name=name)
            upload.suffix = enriched_type(path)[1]
        except InputError as error:
            upload.refusal = None if upload.records else str(error)
        records += len(upload.records)
        characters += sum(len(each.text) for record in upload.records for each in record.document.passages())
        if records > MAX_RECORDS or characters > MAX_CHARACTERS:
            raise InputError(
                f"The files hold more than {MAX_RECORDS:,} records or {MAX_CHARACTERS:,} characters of text. "
                "Import them into a corpus, and classify that.",
                field="file",
            )
    if not records:
        first = uploads[0]
        raise InputError(f"{first.name} was not read. {first.refusal}", field="file")
    return uploads


def classify(assigner: Assigner, uploads: Sequence[Upload]) -> list[Result]:
    """The formats of one work share their evidence, whichever files they stand in."""
    placed = [(number, record) for number, upload in enumerate(uploads) for record in upload.records]
    books = with_shared_evidence([record.document for _, record in placed])
    return [
        {
            "file": number,
            "position": record.position,
            **assigned.book_result(book, answers),
            "document": book.to_json(),
        }
        for (number, record), book, answers in zip(placed, books, assigner.classify(books), strict=True)
    ]


def write_table(
    assigner: Assigner, uploads: Sequence[Upload], results: Sequence[Result], path: Path, format: TableFormat
) -> Counter[str]:
    """A row for each book, with its state. Gives the counts of what was written."""
    write_subjects(
        (assigned.table_book(assigner, each) for each in results), path, format, assigner.schemes[1:]
    )
    codes = [sum(map(len, assigned.subjects_by_scheme(assigner, each).values())) for each in results]
    return Counter(
        records=len(results),
        enriched=sum(map(bool, codes)),
        subjects=sum(codes),
        needs_review=_waiting(results),
        unread=sum(len(upload.rejected) + bool(upload.refusal) for upload in uploads),
    )


def write_records(
    assigner: Assigner, uploads: Sequence[Upload], results: Sequence[Result], folder: Path, unreviewed: bool
) -> tuple[Path, Counter[str]]:
    """Copies the ONIX and MARC files with subjects. Gives the copy, or a zip of several, and the counts."""
    counts: Counter[str] = Counter(records=0, subjects=0)
    copies: dict[str, Path] = {}
    for number, upload in enumerate(uploads):
        if upload.suffix:
            its_results = [each for each in results if each["file"] == number]
            copy = folder / f"copy-{number}{upload.suffix}"
            report = _enrich(assigner, upload, its_results, copy, unreviewed)
            counts.update(
                {name: getattr(report, name) for name in ("records", "enriched", "damaged", "subjects")}
            )
            counts.update(needs_review=_waiting(its_results), warned=len(report.warnings))
            name = PurePosixPath(upload.name.replace("\\", "/")).stem + upload.suffix
            copies[f"{number + 1}-{name}" if name in copies else name] = copy
    if not copies:
        raise InputError("None of the files is ONIX or MARC. Download a table instead.", field="format")
    if len(copies) == 1:
        return copy, counts
    with zipfile.ZipFile(path := folder / "records.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, copy in copies.items():
            archive.write(copy, name)
    return path, counts


def _enrich(
    assigner: Assigner, upload: Upload, results: Sequence[Result], copy: Path, unreviewed: bool
) -> Report:
    by_position = {each["position"]: each for each in results}

    def enrichment_of(record: Record) -> Enrichment | None:
        result = by_position.get(record.position)
        return assigned.enrichment(assigner, result, unreviewed) if result else None

    return enrich(upload.path, copy, enrichment_of, assigned.record_schemes(assigner))


def _waiting(results: Sequence[Result]) -> int:
    return sum(each["state"] == "needs_review" for each in results)
