"""A file's books all at once, for classifying them without a corpus."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pressmark.errors import InputError
from pressmark.formats.books.reading import read_books
from pressmark.formats.records import Deletion, Item, Record, Rejection, Update, nothing_usable
from pressmark.formats.works import with_shared_evidence

MAX_RECORDS = 10_000
MAX_CHARACTERS = 64_000_000
_CURE = "Import it into a corpus, and classify that."


def read_whole(
    path: Path, *, name: str | None = None, columns: Mapping[str, str] | None = None
) -> tuple[list[Record], list[Rejection]]:
    """The formats of one work share their evidence, as they do in a corpus."""
    records: list[Record] = []
    rejections: list[Rejection] = []
    characters = 0
    for count, item in enumerate(read_books(path, name=name, columns=columns), 1):
        if isinstance(item, Update):
            item = item.as_record() or item
        if isinstance(item, Record):
            records.append(item)
            characters += sum(len(passage.text) for passage in item.document.passages())
        else:
            rejections.append(_as_rejection(item))
        if count > MAX_RECORDS or characters > MAX_CHARACTERS:
            limits = f"{MAX_RECORDS:,} records or {MAX_CHARACTERS:,} characters of text"
            raise InputError(f"The file holds more than {limits}. {_CURE}", field="file")
    if not records:
        raise InputError(nothing_usable(rejections), field="file")
    documents = with_shared_evidence([record.document for record in records])
    return [replace(record, document=d) for record, d in zip(records, documents, strict=True)], rejections


def _as_rejection(item: Item) -> Rejection:
    if isinstance(item, Rejection):
        return item
    what = "a deletion" if isinstance(item, Deletion) else "an update of some blocks"
    return Rejection(item.position, f"The record is {what}, which only a corpus can apply.")
