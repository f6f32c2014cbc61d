"""Pressmark's own table form, `id,parent,label,terms`, and Annif's CSV, which is a flat kind of it."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from pressmark.document import Form, Readership
from pressmark.errors import InputError
from pressmark.formats.tables import Row, find_header, read_tables
from pressmark.formats.vocabularies.columns import column_name, column_names, one_line, sound_rows, split_list
from pressmark.subjects.vocabulary import Subject

_COLUMNS = {"id", "parent", "label", "terms", "notation", "note", "assignable", "form", "audience"}
_ALIASES = {"parents": "parent", "parent_id": "parent", "term": "terms", "notes": "note"}
_LABEL_COLUMN = re.compile(r"label_([a-z]{2,3}(?:[-_][a-z0-9]{1,8})*)")
_ASSIGNABLE = dict.fromkeys(("yes", "true", "1", "y"), True) | dict.fromkeys(("no", "false", "0", "n"), False)
_FORMS: dict[str, Form] = {"fiction": "fiction", "non-fiction": "non-fiction", "nonfiction": "non-fiction"}
_AUDIENCES: dict[str, Readership] = {"children": "children", "teen": "teen", "adult": "adult"}

T = TypeVar("T")


def read_csv(path: Path, warnings: list[str] | None = None) -> list[Subject]:
    """The subjects of a file in our form. Unknown columns are reported in `warnings`."""
    for table in read_tables(path):
        if header := find_header(table.rows, is_header):
            return read_rows(header, table.rows, [] if warnings is None else warnings)
    raise InputError("The file has no header. Its first line should be: id,parent,label,terms")


def is_header(cells: list[str]) -> bool:
    return len({"id", "parent", "label", "terms"}.intersection(column_names(cells))) >= 2


def read_rows(header: Row, rows: Iterable[Row], warnings: list[str]) -> list[Subject]:
    columns = _columns(header, warnings)
    return [_subject(row, columns) for row in sound_rows(rows, header)]


def _columns(header: Row, warnings: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for number, cell in enumerate(header.cells):
        name = _ALIASES.get(column_name(cell), column_name(cell))
        if name in columns:
            raise InputError(f"Line {header.line} has the column {name!r} twice. Remove or rename one.")
        if name in _COLUMNS or _LABEL_COLUMN.fullmatch(name) or name.startswith("map_"):
            columns[name] = number
        elif name:
            warnings.append(f"The column {cell!r} is not one that Pressmark knows, and was not read.")
    for name in ("id", "label"):
        if name not in columns:
            raise InputError(
                f"Line {header.line} has no column {name!r}. The header should be: id,parent,label,terms"
            )
    return columns


def _subject(row: Row, columns: Mapping[str, int]) -> Subject:
    cells = {name: text for name, number in columns.items() if (text := row.cell(number))}

    def choice(name: str, choices: Mapping[str, T], usual: str) -> T | None:
        word = "-".join(cells.get(name, "").casefold().split())
        if word and word not in choices:
            raise InputError(f"Line {row.line}: {name} is {cells[name]!r}. Write {usual}, or leave it empty.")
        return choices.get(word)

    return Subject(
        id=one_line(cells.get("id", "")),
        label=one_line(cells.get("label", "")),
        parents=split_list(cells.get("parent", "")),
        terms=split_list(cells.get("terms", "")),
        notation=cells.get("notation"),
        note=cells.get("note"),
        assignable=choice("assignable", _ASSIGNABLE, "yes or no") is not False,
        labels={name[6:]: one_line(text) for name, text in cells.items() if name.startswith("label_")},
        mappings={name[4:]: split_list(text) for name, text in cells.items() if name.startswith("map_")},
        form=choice("form", _FORMS, "fiction or non-fiction"),
        audience=choice("audience", _AUDIENCES, "children, teen or adult"),
        line=row.line,
    )
