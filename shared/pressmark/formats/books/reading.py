"""From a file of any format to its books."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from pressmark.errors import InputError
from pressmark.formats.books import archives, json_books
from pressmark.formats.books.source import CHUNK_BYTES, BrokenOffError, Source
from pressmark.formats.records import Item, Record, Rejection


def read_books(
    path: Path,
    *,
    name: str | None = None,
    columns: Mapping[str, str] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Iterator[Item]:
    size = path.stat().st_size
    with path.open("rb") as file:
        source = Source.of(name or path.name, iter(lambda: file.read(CHUNK_BYTES), b""), path)
        if source.head.startswith(b"\x1f\x8b"):
            chunks = archives.gunzip(path, archives.Allowance.for_size(size), lambda _: None)
            source = Source.of(source.name, chunks)
        if not source.head.strip():
            raise InputError("The file is empty.")
        position = 0
        try:
            for item in json_books.read(source.narrowed()):
                position = item.position
                if on_progress and source.path:
                    on_progress(file.tell(), size)
                yield _settled(item) if isinstance(item, Record) else item
        except BrokenOffError as error:
            yield Rejection(position + 1, str(error))


def _settled(record: Record) -> Item:
    document = record.document
    if not any(passage.text.strip() for passage in document.passages()):
        return Rejection(record.position, "The record has no text: no title, contents or description.")
    if document.id:
        return record
    content = json.dumps(document.to_json(), sort_keys=True).encode()
    identifier = document.isbn or hashlib.sha256(content).hexdigest()[:20]
    return replace(record, document=replace(document, id=identifier))
