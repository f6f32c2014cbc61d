"""How a table's columns would be read, for a user who is about to map them."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pressmark.formats.books import columns, table_books, text_books
from pressmark.formats.books.detection import detect
from pressmark.formats.books.ebooks import epub
from pressmark.formats.books.reading import WORKBOOK_PARTS
from pressmark.formats.books.streams import archives
from pressmark.formats.books.streams.source import Source, file_chunks
from pressmark.formats.tables import MAX_ROWS_ABOVE_HEADER, Row, read_tables

EXAMPLES = 3
MAX_EXAMPLE_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    field: str | None
    """Such as "title", "subjects.thema" or "ignore". None for a column that goes under metadata."""
    examples: list[str]


@dataclass(frozen=True, slots=True)
class Preview:
    columns: list[Column]
    warnings: list[str]


def preview(path: Path, mapping: Mapping[str, str] | None = None, *, name: str = "") -> Preview | None:
    """The first sheet with a known header, else the first sheet under its widest early row.

    None for a file that is no table. `name` is the file's own, whose suffix may say that it is one.
    """
    mapping = columns.checked_mapping(mapping)
    if (kind := _table_kind(path)) is None:
        return None
    first: list[Row] = []
    for table in read_tables(path):
        rows = list(islice(table.rows, MAX_ROWS_ABOVE_HEADER + 1 + EXAMPLES))
        first = first or rows
        if header := table_books.header_row(rows[: MAX_ROWS_ABOVE_HEADER + 1], mapping):
            return _preview(header, rows, mapping)
    if not first or (kind == "text" and not (mapping or text_books.is_table(name, first))):
        return None
    return _preview(max(first, key=lambda row: len(row.cells)), first, mapping)


def _table_kind(path: Path) -> str | None:
    with path.open("rb") as file:
        kind, _ = detect(Source.of(path.name, file_chunks(file, lambda _: None), path))
    if kind == "zip":
        with archives.open_zip(path) as archive:
            names = set(archive.namelist())
        return "workbook" if names & WORKBOOK_PARTS and not epub.folders(names) else None
    return kind if kind in ("text", "workbook") else None


def _preview(header: Row, rows: list[Row], mapping: Mapping[str, str]) -> Preview:
    fields = columns.fields_of(header.cells, mapping)
    field_of = {column: field for field, its_columns in fields.items() for column in its_columns}
    below = [row for row in rows if row.line > header.line and not row.problem]

    def described(column: int, name: str) -> Column:
        cells = filter(None, (row.cell(column)[:MAX_EXAMPLE_CHARACTERS] for row in below))
        unmapped = columns.IGNORE if name.startswith(columns.OUR_PREFIX) else None
        return Column(name, field_of.get(column, unmapped), list(islice(cells, EXAMPLES)))

    named = [described(column, name) for column, name in enumerate(header.cells) if name]
    return Preview(named, columns.rivals(header.cells, mapping))
