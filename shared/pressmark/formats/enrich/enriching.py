"""One pass over a file: each record is copied, with or without new subjects, as it is read."""

import codecs
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pressmark.errors import InputError
from pressmark.formats.books.detection import container_format, detect
from pressmark.formats.books.marc import records as marc_records
from pressmark.formats.books.onix.products import Message
from pressmark.formats.books.streams import archives
from pressmark.formats.books.streams.source import DamagedRecordError, Source, file_chunks
from pressmark.formats.books.streams.xml_records import Piece
from pressmark.formats.enrich.headings import Scheme, SubjectsOf
from pressmark.formats.enrich.marc import MarcEnricher
from pressmark.formats.enrich.onix import enrich_product
from pressmark.formats.enrich.report import Outcome, Report
from pressmark.formats.enrich.rules import Planner

_TYPES = {
    "onix": ("application/xml", ".xml"),
    "marcxml": ("application/marcxml+xml", ".xml"),
    "marc": ("application/marc", ".mrc"),
}
_WRONG_FORMAT = (
    "Subjects are written into one ONIX, MARC or MARCXML file. For others, export JSON, CSV or xlsx."
)


class _Feed(NamedTuple):
    format: str
    source: Source


def enriched_type(path: Path) -> tuple[str, str]:
    """The media type and the suffix of what `enrich` makes of this file. InputError if it would refuse it."""
    with _opened(path, lambda _: None) as feed:
        return _TYPES[feed.format]


def enrich(
    source: Path,
    target: Path,
    subjects_of: SubjectsOf,
    schemes: Scheme | Sequence[Scheme],
    *,
    always: Collection[str] = (),
    on_progress: Callable[[int, int], None] | None = None,
    today: date | None = None,
) -> Report:
    """Copies `source` to `target`, replacing what we wrote before with what `subjects_of` answers.

    `subjects_of` gets each record, under the id that `read_books` gives it. It answers with an `Enrichment`,
    or with just the subjects in the first scheme; None leaves the record alone. `always` names those of
    `FACETS` to write even where the record has its own. Damaged records are copied as they are, and reported.
    """
    planner = Planner(subjects_of, [schemes] if isinstance(schemes, Scheme) else schemes, always)
    if target.exists() and target.samefile(source):
        raise InputError("The enriched file needs a name of its own.")
    size = source.stat().st_size
    progress = on_progress or (lambda done, total: None)
    with _opened(source, lambda done: progress(done, size)) as feed:
        report = Report(feed.format)
        pieces, change = _pieces(feed, planner, today or datetime.now(UTC).date())
        try:
            with target.open("wb") as file:
                file.write(feed.source.as_it_came(codecs.BOM_UTF8 * feed.source.had_byte_order_mark))
                for piece in pieces:
                    file.write(feed.source.as_it_came(_handed_back(piece, change, report)))
        except BaseException:
            target.unlink(missing_ok=True)
            raise
    progress(size, size)
    return report


def _pieces(feed: _Feed, planner: Planner, today: date) -> tuple[Iterable[Piece], Callable[[Piece], Outcome]]:
    if feed.format == "onix":
        message = Message(feed.source)
        return message.records, partial(enrich_product, message, planner)
    enricher = MarcEnricher(planner, today)
    if feed.format == "marc":
        return marc_records.binary_pieces(feed.source), enricher.binary
    records = marc_records.xml_records(feed.source)
    return records, partial(enricher.xml, records)


def _handed_back(piece: Piece, change: Callable[[Piece], Outcome], report: Report) -> bytes:
    if piece.problem:
        report.reject(piece.position, piece.problem)
    elif piece.position:
        try:
            outcome = change(piece)
        except DamagedRecordError as error:
            report.reject(piece.position, str(error))
        else:
            report.count(piece.position, piece.data, outcome)
            return outcome.data
    return piece.data


@contextmanager
def _opened(path: Path, on_offset: Callable[[int], None]) -> Iterator[_Feed]:
    allowance = archives.Allowance.for_size(path.stat().st_size)
    with ExitStack() as stack:
        source = Source.of(path.name, file_chunks(stack.enter_context(path.open("rb")), on_offset), path)
        if container_format(source.head) == "zip":
            archive = stack.enter_context(archives.open_zip(path))
            members = archives.members(archive, allowance)
            if len(members) != 1:
                raise InputError(_WRONG_FORMAT)
            source = Source.of(source.name, archives.unzip(archive, members[0], allowance))
        if container_format(source.head) == "gzip":
            source = Source.of(source.name, archives.gunzip(source.chunks, allowance))
        kind, source = detect(source)
        if kind not in _TYPES:
            raise InputError(_WRONG_FORMAT)
        yield _Feed(kind, source)
