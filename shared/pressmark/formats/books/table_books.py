"""A book a row: CSV, TSV, KBART and workbooks."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from pressmark.document import FROM_SUBJECTS, Document, Form
from pressmark.errors import InputError
from pressmark.formats.books import columns, markup, schemes
from pressmark.formats.books.values import language_of, trade_values
from pressmark.formats.dewey import dewey_number
from pressmark.formats.identity import former_id, has_id
from pressmark.formats.isbn import isbn13, written_isbn
from pressmark.formats.records import WORK, Item, Record, Rejection
from pressmark.formats.results import restore_formula
from pressmark.formats.tables import MAX_ROWS_ABOVE_HEADER, Row, read_tables

_SCIENTIFIC = re.compile(r"\d[.,](\d{1,20})E\+(\d\d)", re.IGNORECASE)
_GUARDED = re.compile(r"""="(.*)"|'(\d[\dXx-]*)|(\d{9,})[.,]0+""")
_GROUPED = re.compile(r"\d{1,3}(?:[,.'\s]\d{3}){2,4}(?:[.,]00?)?")
_MONTH = "(?i:jan|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[yi]|ju[nli]|aug|sep|o[ck]t|nov|d[eéi][cz])"
_DATE = re.compile(rf"\d{{4}}-\d\d-\d\d|\d\d?[-/. ]+{_MONTH}|{_MONTH}-\d|\d\d?[/.]\d\d?[/.]\d")
_CODE_FENCE = "```"
_TOTALS = ("total", "totals", "subtotal", "grandtotal", "sum", "summe", "gesamt")
_CODE_SCHEMES = ("thema", "bic", "bisac", "annif")
_FORMS: dict[str, Form] = {
    **dict.fromkeys(("fiction", "f", "yes", "y", "true", "1", "belletristik"), "fiction"),
    **dict.fromkeys(("nonfiction", "nf", "no", "n", "false", "0", "sachbuch"), "non-fiction"),
}

_ReadIsbn = Callable[[str], str | None]


class NoHeaderError(InputError):
    """No row names a column of text. `rows` are the file's first; it may be no table at all."""

    def __init__(self, rows: list[Row]) -> None:
        widest = max(rows, key=lambda row: len(row.cells)).cells if rows else []
        super().__init__(
            "No column is known to hold a title, contents or a description. The table starts with "
            f"{', '.join(repr(cell[:40]) for cell in widest[:12]) or 'nothing'}. Add a header row with a "
            "name such as title, or map your own names with columns.",
            field="columns",
        )
        self.rows = rows


@dataclass(frozen=True)
class _Header:
    row: Row
    fields: dict[str, list[int]]
    mapping: Mapping[str, str]

    @cached_property
    def others(self) -> list[int]:
        """The columns that go under metadata."""
        used = set(chain.from_iterable(self.fields.values()))
        names = enumerate(self.row.cells)
        return [c for c, name in names if name and c not in used and not name.startswith(columns.OUR_PREFIX)]

    @cached_property
    def former(self) -> "_Header":
        return _Header(self.row, columns.former_fields_of(self.row.cells, self.mapping), self.mapping)

    @cached_property
    def speaks_of(self) -> frozenset[str]:
        """The fields that the table has columns for."""
        names = self.fields.keys() - {"id", columns.IGNORE}
        names |= {f"{name}-qualifier" for name in names & {"subjects.thema", "subjects.bic"}}
        names |= {f"metadata.{self.row.cells[column]}" for column in self.others}
        if len(self.fields.get("isbn", ())) > 1:
            names.add(f"metadata.{WORK}")
        # In a table of our results, the title and ISBN only say which book a row is about.
        is_ours = any(name.startswith(columns.OUR_PREFIX) for name in self.row.cells)
        return frozenset(names - {"title", "isbn"} if is_ours else names)

    def values(self, row: Row, field: str) -> list[str]:
        cells = (row.cell(column) for column in self.fields.get(field, ()))
        return [restore_formula(cell) for cell in cells if cell]

    def value(self, row: Row, field: str) -> str:
        return next(iter(self.values(row, field)), "")


def read(path: Path, mapping: Mapping[str, str], *, lone_column: bool = True) -> Iterator[Item]:
    """Positions are lines, and run on from one sheet to the next. Sheets without a header are passed over."""
    first_rows: list[Row] = []
    offset, found = 0, False
    refusal: InputError | None = None
    for table in read_tables(path):
        start = list(islice(table.rows, MAX_ROWS_ABOVE_HEADER + 1))
        first_rows = first_rows or start
        if not mapping and start and columns.is_vocabulary(start[0].cells):
            refusal = refusal or InputError(columns.IS_A_VOCABULARY)
        elif header := _find_header(start, mapping, lone_column):
            found, position, warnings = True, offset, columns.rivals(header.row.cells, mapping)
            for row in chain(start[start.index(header.row) + 1 :], table.rows):
                position = offset + row.line
                if row.cells not in (header.row.cells, [_CODE_FENCE]):
                    place = f"Sheet {table.name!r}, row {row.line}" if table.name else f"Line {row.line}"
                    item = _item(position, place, header, row, warnings)
                    warnings = [] if isinstance(item, Record) else warnings
                    yield item
            offset = position
    if not found:
        raise refusal or NoHeaderError(first_rows)


def header_row(rows: list[Row], mapping: Mapping[str, str]) -> Row | None:
    """The row among a sheet's first that `read` takes for the header."""
    header = _find_header(rows, mapping, lone_column=True)
    return header.row if header else None


def _find_header(rows: list[Row], mapping: Mapping[str, str], lone_column: bool) -> _Header | None:
    """The first row that names two known columns, else the first that names one, as a title above may."""
    named = [(row, columns.fields_of(row.cells, mapping)) for row in rows]
    named = [(row, fields) for row, fields in named if fields.keys() & columns.TEXT_FIELDS]
    widest = max((len(row.cells) for row in rows), default=0)
    candidates = [each for each in named if len(each[1]) > 1] or [
        (row, fields)
        for row, fields in named
        if len(row.cells) > 1 or mapping or (lone_column and "toc" not in fields and widest < 3)
    ]
    if not candidates:
        return None
    row, fields = candidates[0]
    if missing := [name for name in mapping if columns.plain(name) not in map(columns.plain, row.cells)]:
        raise InputError(
            f"The table has no column {missing[0]!r}. Its columns are {', '.join(row.cells[:50])}.",
            field="columns",
        )
    return _Header(row, fields, mapping)


def _item(position: int, place: str, header: _Header, row: Row, of_header: list[str]) -> Item:
    if row.problem:
        return Rejection(position, f"{place}: {row.problem}")
    if len(row.cells) > len(header.row.cells):
        return Rejection(
            position,
            f"{place} has {len(row.cells)} cells, and the header {len(header.row.cells)}. "
            "Name every column, and put a cell that holds the separator in quotes.",
        )
    warnings = list(of_header)
    try:
        document = _document(header, row, warnings, isbn13)
        former = None if has_id(document) else _former_id(header, row, document)
    except InputError as error:
        return Rejection(position, f"{place}: {error}")
    if _is_total(document, row):
        return Rejection(position, f"{place} is a row of totals. If it is a book, give it an id or an ISBN.")
    return Record(position, document, tuple(warnings), fields=header.speaks_of, former_id=former)


def _is_total(document: Document, row: Row) -> bool:
    words = (
        [cell for cell in row.cells if any(map(str.isalpha, cell))]
        if not (document.id or document.isbn)
        else []
    )
    return len(words) == 1 and len(row.cells) > 1 and columns.plain(words[0]) in _TOTALS


def _former_id(header: _Header, row: Row, document: Document) -> str:
    first = header.value(row, "isbn").replace("-", "")
    return first if first == document.isbn else former_id(_document(header.former, row, [], written_isbn))


def _document(header: _Header, row: Row, warnings: list[str], read_isbn: _ReadIsbn) -> Document:
    identifier = _as_typed(header.value(row, "id"))
    isbns = _isbns(header.values(row, "isbn"), warnings, read_isbn, needed=not identifier)
    subjects = schemes.labels(
        (scheme, code)
        for field in header.fields
        if (scheme := field.removeprefix(columns.SUBJECTS)) != field
        for cell in header.values(row, field)
        for code in _codes(scheme, cell)
    )
    ages = header.value(row, "age_range")
    if _DATE.match(ages):
        warnings.append(
            f"A spreadsheet turned the age range into the date {ages}. Format the column as text."
        )
        ages = ""
    values, inferred = trade_values(
        subjects,
        markup.tidy(header.value(row, "audience")) or None,
        re.sub(r"(?i)\s*(?:years?\s*)?(?:and|&) (?:up|over|older)", "+", ages) or None,
        _FORMS.get(columns.plain(header.value(row, "form"))),
    )
    metadata: dict[str, Any] = {header.row.cells[column]: row.cell(column) for column in header.others}
    metadata |= {WORK: [*filter(None, [metadata.get(WORK)]), *isbns[1:]], FROM_SUBJECTS: inferred}
    return Document(
        id=identifier or None,
        title=markup.one_line(header.value(row, "title")) or None,
        subtitle=markup.one_line(header.value(row, "subtitle")) or None,
        toc=markup.contents(header.value(row, "toc")),
        description=markup.paragraphs(header.value(row, "description")) or None,
        text=markup.paragraphs("\n".join(header.values(row, "text"))) or None,
        language=language_of(header.value(row, "language")),
        isbn=isbns[0] if isbns else None,
        keywords=markup.distinct(chain.from_iterable(map(markup.keywords, header.values(row, "keywords")))),
        series=markup.one_line(header.value(row, "series")) or None,
        subjects=subjects,
        metadata={key: value for key, value in metadata.items() if value},
        **values,
    )


def _as_typed(cell: str) -> str:
    """An identifier as it was before a spreadsheet took it for a number, or was kept from doing so."""
    if guarded := _GUARDED.fullmatch(cell):
        return guarded[guarded.lastindex or 0]
    if number := _SCIENTIFIC.fullmatch(cell):
        if len(number[1]) < int(number[2]):
            raise InputError(
                f"a spreadsheet has rounded an ISBN or id to {cell}, and its last digits are lost. "
                "Format the column as text, enter the values again, and save."
            )
        return str(int(Decimal(cell.replace(",", "."))))
    return cell


def _isbns(cells: Iterable[str], warnings: list[str], read_isbn: _ReadIsbn, *, needed: bool) -> list[str]:
    found = []
    for cell in cells:
        try:
            text = _as_typed(unicodedata.normalize("NFKC", cell))
        except InputError as error:
            if needed:
                raise
            warnings.append(f"The ISBN was left out: {error}")
            continue
        if _GROUPED.fullmatch(text):
            text = re.sub(r"[.,]00?$|\D", "", text)
        # As a number, an ISBN-10 loses its leading zeros.
        parts = [text.zfill(10)] if text.isdecimal() and len(text) >= 7 else re.split(r"[;,|]", text)
        isbns = list(filter(None, map(read_isbn, parts)))
        # Journals in KBART have an ISSN here, and "n/a" is no mistake either.
        if not isbns and sum(map(str.isdecimal, text)) > 8:
            warnings.append(f"{cell[:40]!r} is no ISBN, and was left out.")
        found += isbns
    return list(dict.fromkeys(found))


def _codes(scheme: str, cell: str) -> Iterable[str]:
    if cell.startswith("<"):
        return re.findall(r"<([^<>]+)>", cell)
    if scheme == "bisac" and (codes := re.findall(r"\b[A-Za-z]{3}\d{6}\b", cell)):
        return codes
    if scheme in _CODE_SCHEMES and not re.search(r" / |[a-z]{4} |[A-Z][a-z]+ ", cell):
        return re.split(r"[\s,;|]+", cell)
    if scheme == "ddc":
        return [dewey_number(part.strip()) for part in re.split(r"[,;|\n]", dewey_number(cell))]
    return markup.tidied(re.split(r"[;|\n]", cell))
