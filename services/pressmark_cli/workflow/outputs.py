"""A run's results for the terminal, as a file, or in the user's own records."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from pressmark.formats import assigned
from pressmark.formats.enrich import Enrichment, enrich
from pressmark.formats.records import Record
from pressmark.formats.results import TableFormat
from pressmark.formats.subject_tables import write_subjects
from pressmark_cli.terminal import text
from pressmark_cli.terminal.progress import bar
from pressmark_cli.workflow.classifying import Run

_HEADER = ("book", "subject", "label", "confidence", "because")
_TERMS_SHOWN = 3


def print_results(run: Run) -> None:
    rows = (row for result in run.results() for row in _rows(run, result))
    text.print_table(_HEADER, rows, prose=("book", "label", "because"))


def _rows(run: Run, result: Mapping[str, Any]) -> Iterator[Sequence[object]]:
    book = result["title"] or result["id"]
    by_scheme = assigned.subjects_by_scheme(run.assigner, result)
    subjects = [(scheme, subject) for scheme, some in by_scheme.items() for subject in some]
    if not subjects:
        yield book, "", "(no evidence)" if result["status"] == "no_evidence" else "(none fits)", "", ""
    for scheme, subject in subjects:
        terms = [each["term"] for each in subject["evidence"]["terms"][:_TERMS_SHOWN]]
        confidence = f"{subject['confidence']:.2f}" + ("" if subject["accepted"] else " review")
        code = f"{scheme} {assigned.code(subject)}" if len(by_scheme) > 1 else assigned.code(subject)
        yield book, code, subject["label"], confidence, terms
        book = ""
    if reading := result.get("llm"):
        yield "", "", f"({reading['model']} {reading['status']})", "", reading["reason"]
    for warning in result["warnings"]:
        yield "", "", f"({warning['code'].replace('_', ' ')})", "", ""


def print_json(run: Run) -> None:
    sys.stdout.buffer.writelines(_json_pieces(run))


def _json_pieces(run: Run) -> Iterator[bytes]:
    yield b'{"classifier": %b, "scheme": %b, "results": ' % tuple(
        map(text.as_json, (run.assigner.name, run.assigner.schemes[0]))
    )
    yield from text.json_list(run.results())
    yield b', "rejected": '
    yield from text.json_list(run.spool.rejections())
    yield b"}\n"


def write_results(run: Run, path: Path, format: TableFormat) -> None:
    if format == "json":
        with path.open("wb") as file:
            file.writelines(_json_pieces(run))
    else:
        write_table(run, path, format)


def write_table(run: Run, path: Path, format: TableFormat, state: str | None = None) -> None:
    books = (assigned.table_book(run.assigner, result) for result in run.results(state))
    write_subjects(books, path, format, run.assigner.schemes[1:])


def write_records(
    run: Run, source: Path, path: Path, *, file: int = 0, unreviewed: bool, always: Sequence[str]
) -> dict[str, Any]:
    """Copies `source`, which is the run's file number `file`, to `path` with the subjects added."""

    def enrichment_of(record: Record) -> Enrichment | None:
        result = run.spool.result_at(file, record.position)
        return assigned.enrichment(run.assigner, result, unreviewed) if result else None

    schemes = assigned.record_schemes(run.assigner)
    with bar("Writing") as show:
        return enrich(
            source,
            path,
            enrichment_of,
            schemes,
            always=always,
            on_progress=lambda done, size: show(done, size, ""),
        ).to_json()


def summary(run: Run) -> str:
    books, states = text.counted(run.states.total(), "book"), run.states
    counts = f"{states['accepted']:,} accepted, {states['needs_review']:,} to review"
    return f"{books} by {run.assigner.name}: {counts}."


def note_rejections(run: Run) -> None:
    some = [
        {**each, "reason": f"{each['file']}: {each['reason']}"} if "file" in each else each
        for each in islice(run.spool.rejections(), 100)
    ]
    text.note_some("Rejected", some, run.spool.rejection_count)
