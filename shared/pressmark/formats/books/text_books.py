"""Files of text with no markup to tell them by: tables, Annif's corpora, or one book as plain text."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath

from pressmark.document import MAX_CHARACTERS, Document
from pressmark.errors import InputError
from pressmark.formats.books import markup, table_books
from pressmark.formats.books.ebooks import plain_text
from pressmark.formats.books.streams.source import Source
from pressmark.formats.decoding import decode, open_text
from pressmark.formats.identity import former_id
from pressmark.formats.records import Item, Record, Rejection
from pressmark.formats.tables import Row

ANNIF = "annif"
"""The scheme of the labels in Annif's corpus files, which name none."""

_URI = re.compile(r"<([^<>\s]+)>")
_ANNIF_LINE = re.compile(rb"[^\t\n]*\t *(?:<[^<>\s]+> *)+(?:\t.*)?")
_ANNIF_SUBJECTS = re.compile(r"(?:<\w+:[^<>\s]+> *)+")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".kbart")


def read(source: Source, mapping: Mapping[str, str]) -> Iterator[Item]:
    suffix = PurePath(source.name).suffix.lower()
    lines = [line for line in source.head.splitlines()[:20] if line.strip()]
    with source.on_disk() as path:
        if lines and _ANNIF_LINE.fullmatch(lines[0]):
            yield from _annif_lines(path)
            return
        try:
            yield from table_books.read(path, mapping, lone_column=suffix != ".txt")
        except table_books.NoHeaderError as error:
            if any(map(_ANNIF_LINE.fullmatch, lines)):
                yield from _annif_lines(path)
            elif 2 * sum(any(map(_ANNIF_SUBJECTS.fullmatch, row.cells)) for row in error.rows) > len(lines):
                raise InputError(
                    "The file looks like an Annif corpus that was saved in another form. Each line should be "
                    "a text, a tab and <uri> <uri>, without quotes; or add the header text,subject_uris."
                ) from None
            elif mapping or is_table(source.name, error.rows):
                raise
            else:
                whole = _whole_text(path)
                then = former_id(Document(text=_without_blank_lines(whole)))
                yield Record(1, Document(text=plain_text.text_of(whole)), former_id=then)


def plain_book(source: Source) -> Document:
    """A text of Annif's full-text corpora, which is kept whole."""
    with source.on_disk() as path:
        return Document(text=_without_blank_lines(_whole_text(path)))


def annif_subjects(data: bytes) -> dict[str, tuple[str, ...]]:
    """The file that lies beside a text in Annif's full-text corpora: `<uri> TAB label`, or labels alone."""
    lines = markup.tidied(line.partition("\t")[0] for line in decode(data).splitlines())
    return {ANNIF: tuple(line.strip("<>") for line in lines)} if lines else {}


def _annif_lines(path: Path) -> Iterator[Item]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            text, tab, subjects = line.partition("\t")
            if not line.strip():
                continue
            if tab:
                uris = tuple(_URI.findall(subjects) or subjects.split())
                yield Record(number, Document(text=markup.tidy(text), subjects={ANNIF: uris} if uris else {}))
            else:
                yield Rejection(number, "The line has no tab between its text and its subjects.")


def is_table(name: str, rows: list[Row]) -> bool:
    """By the file's suffix, or by rows of one width under short names, which are not one book's text."""
    if name.lower().endswith(_TABLE_SUFFIXES):
        return True
    if len(rows) < 2 or (width := max(len(row.cells) for row in rows)) < 2:
        return False
    full = [row for row in rows if len(row.cells) == width]
    named = all(len(cell.split()) <= 3 and not re.search(r"^\d|[.!?]$", cell) for cell in full[0].cells)
    return named and len(full) >= max(2, 0.7 * len(rows))


def _whole_text(path: Path) -> str:
    with open_text(path) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.")
    return text


def _without_blank_lines(text: str) -> str:
    return "\n".join(markup.tidied(text.splitlines()))
