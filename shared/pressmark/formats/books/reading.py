"""From a file of any format to its books."""

import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from pressmark.document import MAX_CHARACTERS, Document
from pressmark.errors import InputError
from pressmark.formats.books import json_books, table_books, text_books
from pressmark.formats.books.columns import checked_mapping
from pressmark.formats.books.detection import detect
from pressmark.formats.books.ebooks import epub, pdf
from pressmark.formats.books.marc import bibliographic as marc
from pressmark.formats.books.onix import products as onix
from pressmark.formats.books.streams import archives
from pressmark.formats.books.streams.source import (
    MAX_RECORD_BYTES,
    BrokenOffError,
    Source,
    at_most,
    file_chunks,
)
from pressmark.formats.document_schema import MAX_ID_LENGTH
from pressmark.formats.identity import identified
from pressmark.formats.records import Item, Record, Rejection, Update

MAX_REMEMBERED_IDS = 500_000
"""Repeats are noticed among this many ids, which keeps memory flat however long the file is."""

_READERS: dict[str, Callable[[Source], Iterator[Item]]] = {
    "onix": onix.read,
    "marc": marc.read_binary,
    "marcxml": marc.read_xml,
    "json": json_books.read,
    "pdf": pdf.read,
}
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}


@dataclass(frozen=True)
class _Upload:
    mapping: Mapping[str, str]
    allowance: archives.Allowance
    on_share: Callable[[float], None]
    """Takes the share of the outermost archive that has been read."""


def read_books(
    path: Path,
    *,
    name: str | None = None,
    columns: Mapping[str, str] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    keeps_start: bool = False,
) -> Iterator[Item]:
    """The file's records in order. Its format is known from its content.

    `columns` maps a table's own column names to fields. `on_progress` takes the bytes read, and the size.
    A file that cannot be used raises InputError. One that breaks off midway ends with a Rejection.
    With `keeps_start`, so does one that passes a limit on unpacking after its first record.
    """
    size = path.stat().st_size
    report = on_progress or (lambda done, total: None)
    upload = _Upload(
        checked_mapping(columns),
        archives.Allowance.for_size(size),
        lambda share: report(int(share * size), size),
    )
    first_seen: dict[int, int] = {}
    with path.open("rb") as file:
        source = Source.of(name or path.name, file_chunks(file, lambda done: report(done, size)), path)
        for item in _until_broken(_items(source, upload, 0), keeps_start):
            yield _settled(item, first_seen) if isinstance(item, Record) else _within_limits(item)
    report(size, size)


def _until_broken(items: Iterator[Item], keeps_start: bool) -> Iterator[Item]:
    position = 0
    try:
        for item in items:
            position = item.position
            yield item
    except InputError as error:
        if not position or (isinstance(error, archives.LimitError) and not keeps_start):
            raise
        suffix = "" if isinstance(error, BrokenOffError) else " Nothing after this was read."
        yield Rejection(position + 1, f"{error}{suffix}")


def _items(source: Source, upload: _Upload, depth: int) -> Iterator[Item]:
    kind, source = detect(source)
    if kind in _READERS:
        yield from _READERS[kind](source)
    elif kind == "text":
        yield from text_books.read(source, upload.mapping)
    elif kind == "gzip":
        archives.check_nesting(depth)
        unpacked = Source.of(
            source.name.removesuffix(".gz"), archives.gunzip(source.chunks, upload.allowance)
        )
        yield from _items(unpacked, upload, depth + 1)
    else:
        with source.on_disk() as path:
            yield from (
                _zip_items(path, upload, depth) if kind == "zip" else table_books.read(path, upload.mapping)
            )


def _zip_items(path: Path, upload: _Upload, depth: int) -> Iterator[Item]:
    with archives.open_zip(path) as archive:
        names = set(archive.namelist())
        if folders := epub.folders(names):
            yield from epub.read(archive, folders, upload.allowance)
        elif names & WORKBOOK_PARTS:
            yield from table_books.read(path, upload.mapping)
        elif "[Content_Types].xml" in names:
            raise InputError("The file is a Word or PowerPoint document. Save it as plain text or PDF.")
        else:
            archives.check_nesting(depth)
            yield from _members(archive, upload, depth)


def _members(archive: zipfile.ZipFile, upload: _Upload, depth: int) -> Iterator[Item]:
    """Positions run on from one file to the next. A file that cannot be used takes one position."""
    members = archives.members(archive, upload.allowance)
    if not members:
        raise InputError("The zip archive holds no files.")
    subject_files = _annif_subject_files(members)
    beside = set(subject_files.values())
    offset = 0
    for number, member in enumerate(each for each in members if each not in beside):
        position = 0
        try:
            for item in _member_items(archive, member, subject_files.get(member), upload, depth):
                position = item.position
                if isinstance(item, Rejection):
                    item = replace(item, reason=f"{member.filename}, position {position}: {item.reason}")
                yield replace(item, position=offset + position)
        except InputError as error:
            if len(members) == 1 or isinstance(error, archives.LimitError):
                raise
            position += 1
            yield Rejection(offset + position, f"{member.filename}: {error}")
        offset += position
        if not depth:
            upload.on_share((number + 1) / (len(members) - len(beside)))


def _member_items(
    archive: zipfile.ZipFile,
    member: zipfile.ZipInfo,
    subject_file: zipfile.ZipInfo | None,
    upload: _Upload,
    depth: int,
) -> Iterator[Item]:
    source = Source.of(member.filename, archives.unzip(archive, member, upload.allowance))
    if subject_file is None:
        yield from _items(source, upload, depth + 1)
        return
    chunks = archives.unzip(archive, subject_file, upload.allowance)
    subjects = text_books.annif_subjects(b"".join(at_most(chunks, MAX_RECORD_BYTES, subject_file.filename)))
    document = text_books.plain_book(source)
    yield Record(1, replace(document, id=PurePosixPath(member.filename).stem, subjects=subjects))


def _annif_subject_files(members: list[zipfile.ZipInfo]) -> dict[zipfile.ZipInfo, zipfile.ZipInfo]:
    """In Annif's full-text corpora, the subjects of `name.txt` are in `name.tsv` or `name.key`."""
    by_name = {member.filename: member for member in members}
    return {
        member: by_name[name[:-4] + suffix]
        for name, member in by_name.items()
        for suffix in (".key", ".tsv")
        if name.endswith(".txt") and name[:-4] + suffix in by_name
    }


def _within_limits(item: Item) -> Item:
    if isinstance(item, Update) and (excess := _excess(item.values)):
        return Rejection(item.position, excess)
    return item


def _excess(document: Document) -> str | None:
    if sum(len(passage.text) for passage in document.passages()) > MAX_CHARACTERS:
        return f"The record is longer than the limit of {MAX_CHARACTERS:,} characters."
    if document.id and (len(document.id) > MAX_ID_LENGTH or min(document.id) < " "):
        return f"An id must be one line of at most {MAX_ID_LENGTH} characters."
    return None


def _settled(record: Record, first_seen: dict[int, int]) -> Item:
    if not any(passage.text.strip() for passage in record.document.passages()):
        return Rejection(record.position, "The record has no text: no title, contents or description.")
    if excess := _excess(record.document):
        return Rejection(record.position, excess)
    record = identified(record)
    identifier = record.document.id
    if earlier := first_seen.get(hash(identifier)):
        warning = f"The id {identifier!r} repeats that at position {earlier}. The later record counts."
        return replace(record, warnings=(*record.warnings, warning), repeats=earlier)
    if len(first_seen) < MAX_REMEMBERED_IDS:
        first_seen[hash(identifier)] = record.position
    return record
