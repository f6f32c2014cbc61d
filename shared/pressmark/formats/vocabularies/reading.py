"""Any vocabulary file, its format known from its content."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pressmark.errors import InputError
from pressmark.formats.decoding import decode, open_text
from pressmark.formats.tables import Row, find_header
from pressmark.formats.vocabularies import csv_form, openalex, outlines, paths, rdf, skos
from pressmark.formats.vocabularies.contents import Contents, some
from pressmark.formats.vocabularies.files import check_file, read_sheets
from pressmark.formats.vocabularies.schemes import recognised_scheme, thema_qualifiers, with_scheme_rules
from pressmark.formats.vocabularies.thema import read_thema
from pressmark.formats.workbooks import is_workbook
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.text.languages import language_code

_START_BYTES = 1 << 16
_XML = re.compile(r"\s*<(\?xml|!|[\w.-]+(:[\w.-]+)?\s+[\w:.-]+\s*=|rdf:RDF|html>)")
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"\]])')
_TURTLE = re.compile(
    r"(?:\s|#[^\r\n]*+)*+(@prefix\s|@base\s|(?i:prefix\s+\S*:\s*|base\s+)<|(<[^<>\s]*>|_:\S+)\s+(a\s+)?<\S+>)"
)
_UNKNOWN_TABLE = (
    "{place} has several columns, but no header that Pressmark knows. The first row should be "
    "id,parent,label,terms, or code,path for paths such as 'COMPUTERS / Programming'."
)


def read_vocabulary(
    path: Path, *, language: str | None = None, scheme: str | None = None, scheme_version: str | None = None
) -> tuple[Vocabulary, list[str]]:
    """The vocabulary, and warnings about what in the file was not read.

    The arguments overrule what the file declares. `language` also chooses among labels in several languages.
    """
    check_file(path)
    warnings: list[str] = []
    language = language_code(language) if language else None
    contents = _read(path, language, warnings)
    scheme = (scheme or contents.scheme or "").strip().lower() or recognised_scheme(contents.subjects)
    vocabulary = Vocabulary(
        with_scheme_rules(contents.subjects, scheme),
        language or language_code(contents.language or "en"),
        scheme,
        scheme_version or contents.scheme_version,
        thema_qualifiers(contents.subjects) if scheme == "thema" else (),
    )
    return vocabulary, list(dict.fromkeys(warnings))


def _read(path: Path, language: str | None, warnings: list[str]) -> Contents:
    if not is_workbook(path):
        start = _start(path)
        if _XML.match(start):
            return skos.read_skos(rdf.read_rdf_xml(path, skos.PREDICATES), language, warnings)
        if _TURTLE.match(start):
            return skos.read_skos(
                rdf.read_turtle(decode(path.read_bytes()), skos.PREDICATES), language, warnings
            )
        if _JSON.match(start):
            return read_thema(decode(path.read_bytes()))
    sheets = read_sheets(path)
    if table := _read_tables(sheets, language, warnings):
        return table
    listed = _read_list(path, sheets)
    if not any(subject.parents or subject.terms for subject in listed.subjects):
        warnings.append("The file has no header and no indentation, and was read as one subject a line.")
    return listed


def _start(path: Path) -> str:
    """The ASCII at the file's start, which is all that tells formats apart, whatever the encoding."""
    with path.open("rb") as file:
        return file.read(_START_BYTES).replace(b"\0", b"").decode("ascii", "ignore")


def _read_tables(
    sheets: Mapping[str, Sequence[Row]], language: str | None, warnings: list[str]
) -> Contents | None:
    """The sheets that are tables of subjects, as one vocabulary."""
    tables = {}
    for name, rows in sheets.items():
        try:
            if table := _read_table(rows, language, warnings):
                tables[name] = table
        except InputError as error:
            if len(sheets) == 1:
                raise
            raise InputError(f"Sheet {name!r}: {error}", field=error.field) from None
    if not tables:
        return None
    if unread := [repr(name) for name in sheets if name not in tables]:
        warnings.append(f"Sheets without a header that Pressmark knows were not read: {some(unread)}.")
    subjects = [subject for table in tables.values() for subject in table.subjects]
    return replace(next(iter(tables.values())), subjects=subjects)


def _read_table(rows: Sequence[Row], language: str | None, warnings: list[str]) -> Contents | None:
    rest = iter(rows)
    header = find_header(rest, lambda cells: openalex.is_header(cells) or csv_form.is_header(cells))
    if header is None:
        if csv_form.is_annif_tsv(rows):
            return csv_form.read_annif_tsv(rows)
        return paths.read_without_header(rows, warnings)
    if openalex.is_header(header.cells):
        return openalex.read_rows(header, list(rest))
    columns = csv_form.find_columns(header.cells)
    has_paths = "path" in columns and "parent" not in columns
    if has_paths:
        # The path ends in the label, and stands in for it.
        names = {columns.get("label"): "", columns["path"]: "label"}
        header = replace(header, cells=[names.get(number, cell) for number, cell in enumerate(header.cells)])
    table = csv_form.read_rows(header, list(rest), language, warnings)
    if has_paths or ("parent" not in columns and paths.are_paths([each.label for each in table.subjects])):
        return paths.as_hierarchy(table, warnings)
    return table


def _read_list(path: Path, sheets: Mapping[str, Sequence[Row]]) -> Contents:
    """A file that is no table of subjects: sheets of terms, or an outline."""
    if len(sheets) > 1:
        return outlines.read_sheets_as_subjects(sheets)
    [(name, rows)] = sheets.items()
    if name:
        if not outlines.is_staircase(rows):
            raise InputError(_UNKNOWN_TABLE.format(place=f"The sheet {name!r}"))
        return outlines.read_staircase(rows)
    with open_text(path) as file:
        lines = list(file)
    if outlines.is_staircase(rows) and any(line.startswith((",", ";")) for line in lines):
        return outlines.read_staircase(rows)
    # "Label: term; term" splits like a row of a table, and so does a label with a comma.
    split = [row for row in rows if any(row.cells[:-1]) and ": " not in row.cells[0]]
    indented = sum(line[0] in " \t-*•" and bool(line.strip()) for line in lines)
    if 2 * len(split) > len(rows) and 3 * indented < len(rows):
        raise InputError(_UNKNOWN_TABLE.format(place=f"Line {split[0].line}"))
    return outlines.read_text_outline(lines)
