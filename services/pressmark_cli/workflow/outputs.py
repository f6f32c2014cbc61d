"""A run's results for the terminal, as a file, or in the user's own records."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from pressmark.formats.enrich import Heading, Scheme, enrich
from pressmark.formats.records import Record
from pressmark.formats.results import TableFormat
from pressmark.formats.subject_tables import write_subjects
from pressmark_cli.terminal import text
from pressmark_cli.terminal.progress import bar
from pressmark_cli.workflow.classifying import Run

_HEADER = ("book", "subject", "label", "confidence", "because")
_TERMS_SHOWN = 3


def print_results(run: Run) -> None:
    rows = (row for result in run.shelf.results() for row in _rows(result))
    text.print_table(_HEADER, rows, prose=("book", "label", "because"))


def _rows(result: Mapping[str, Any]) -> Iterator[Sequence[object]]:
    book = result["title"] or result["id"]
    if not result["subjects"]:
        yield book, "", "(no evidence)" if result["status"] == "no_evidence" else "(none fits)", "", ""
    for subject in result["subjects"]:
        terms = [each["term"] for each in subject["evidence"]["terms"][:_TERMS_SHOWN]]
        confidence = f"{subject['confidence']:.2f}" + ("" if subject["accepted"] else " review")
        yield book, _code(subject), subject["label"], confidence, terms
        book = ""
    for warning in result["warnings"]:
        yield "", "", f"({warning['code'].replace('_', ' ')})", "", ""


def print_json(run: Run) -> None:
    sys.stdout.buffer.writelines(_json_pieces(run))


def _json_pieces(run: Run) -> Iterator[bytes]:
    yield b'{"classifier": %b, "scheme": %b, "results": ' % tuple(
        map(text.as_json, (run.judge.name, run.judge.scheme))
    )
    yield from text.json_list(run.shelf.results())
    yield b', "rejected": '
    yield from text.json_list(run.shelf.rejections())
    yield b"}\n"


def write_results(run: Run, path: Path, format: TableFormat) -> None:
    if format == "json":
        with path.open("wb") as file:
            file.writelines(_json_pieces(run))
    else:
        write_subjects((_table_book(run, result) for result in run.shelf.results()), path, format)


def _table_book(run: Run, result: Mapping[str, Any]) -> dict[str, Any]:
    headings = _headings(run, result["subjects"])
    return {
        **result,
        "document": result["id"],
        "scheme": run.judge.scheme,
        "classifier": run.judge.name,
        "subjects": [
            {"id": each.code, "label": each.label, "confidence": each.confidence} for each in headings
        ],
    }


def write_records(run: Run, source: Path, path: Path, unreviewed: bool) -> dict[str, Any]:
    def subjects_of(record: Record) -> list[Heading] | None:
        result = run.shelf.result_at(record.position)
        if result is None:
            return None
        return _headings(run, [each for each in result["subjects"] if each["accepted"] or unreviewed])

    judge = run.judge
    scheme = Scheme(judge.scheme, None if judge.options["scheme"] else judge.scheme_version)
    with bar("Writing") as show:
        return enrich(
            source, path, subjects_of, scheme, on_progress=lambda done, size: show(done, size, "")
        ).to_json()


def _headings(run: Run, subjects: Sequence[Mapping[str, Any]]) -> list[Heading]:
    is_mapped = run.judge.options["scheme"]  # and then our label is not the other scheme's heading
    return [
        Heading(_code(each), None if is_mapped else each["label"], each["confidence"]) for each in subjects
    ]


def _code(subject: Mapping[str, Any]) -> str:
    return str(subject["notation"] or subject["id"])


def note_rejections(run: Run) -> None:
    some = [
        {**each, "reason": f"{each['file']}: {each['reason']}"} if "file" in each else each
        for each in islice(run.shelf.rejections(), 100)
    ]
    text.note_some("Rejected", some, run.shelf.rejection_count)
