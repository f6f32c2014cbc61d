"""Tables that give a vocabulary's subjects their codes in another scheme."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pressmark.errors import InputError
from pressmark.formats.results import restore_formula
from pressmark.formats.tables import MAX_ROWS_ABOVE_HEADER, Row
from pressmark.formats.vocabularies.columns import bare_id, column_name, distinct, one_line, sound_rows
from pressmark.formats.vocabularies.files import check_file, read_sheets
from pressmark.formats.vocabularies.schemes import is_thema_qualifier, mend_code
from pressmark.subjects.vocabulary.model import Vocabulary

MAX_LISTED = 1000

_KNOWN_SCHEMES = {"bic", "bisac", "clil", "ddc", "fast", "gnd", "lcc", "lcsh", "mesh", "thema", "udc", "wgs"}
_SOURCE_WORDS = {"id", "from", "source", "uri", "notation"}
_TARGET_WORDS = {"to", "target"}
_PROSE_WORDS = {
    *("caption", "comment", "comments", "description", "heading", "headings", "label", "literal", "name"),
    *("note", "notes", "qual", "qualifier", "qualifiers", "text", "version"),
}
# A comma between digits is a decimal comma.
_BETWEEN_CODES = re.compile(r"[;|\n]|,(?![0-9])|(?<![0-9]),")
_NO_CODE = {"-", "–", "—", "n/a", "#n/a", "none"}


@dataclass(frozen=True, slots=True)
class _Layout:
    source: int
    targets: Sequence[int]
    header: Row | None = None
    via: str | None = None
    """The scheme of the source column, if that is one which the vocabulary maps to and not its own."""


def apply_crosswalk(vocabulary: Vocabulary, path: Path, *, scheme: str) -> tuple[Vocabulary, dict[str, Any]]:
    """The vocabulary with the table's codes as its mappings to `scheme`, and a report of what did not map.

    A subject gets a code from a row alone, never because the other scheme has one that is spelt alike.
    Subjects that the table leaves out keep the mappings that they had.
    """
    scheme = column_name(scheme)
    if not scheme or scheme == vocabulary.scheme:
        raise InputError(
            "Name the scheme that the table maps to, which is not the vocabulary's own.", field="scheme"
        )
    check_file(path)
    codes: dict[int, list[str]] = defaultdict(list)
    unknown = []
    for layout, rows in _tables(path, vocabulary, scheme):
        subjects_of = _subjects_by_code(vocabulary, layout.via)
        for row in sound_rows(rows, layout.header):
            source = bare_id(one_line(restore_formula(row.cell(layout.source))))
            subjects = subjects_of.get(source) or subjects_of.get(
                mend_code(layout.via or vocabulary.scheme or "", source), []
            )
            if not subjects:
                unknown.append({"line": row.line, "code": source})
            for subject in subjects:
                codes[subject] += (
                    code for column in layout.targets for code in _codes(row.cell(column), scheme)
                )
    found = {subject: distinct(listed) for subject, listed in codes.items() if listed}
    if not found:
        raise InputError(
            f"No row maps a subject of the vocabulary to {scheme}. One column should hold the vocabulary's "
            f"codes, such as {vocabulary.subjects[-1].id!r}, and one named {scheme!r} the codes to give them."
        )
    subjects_now = [
        replace(subject, mappings={**subject.mappings, scheme: found[number]}) if number in found else subject
        for number, subject in enumerate(vocabulary.subjects)
    ]
    unmapped = [
        subject.id for subject in subjects_now if subject.assignable and scheme not in subject.mappings
    ]
    report = {
        "scheme": scheme,
        "mapped": len(found),
        "unmapped_count": len(unmapped),
        "unmapped": unmapped[:MAX_LISTED],
        "unknown_count": len(unknown),
        "unknown": unknown[:MAX_LISTED],
    }
    return vocabulary.with_subjects(subjects_now), report


def _tables(path: Path, vocabulary: Vocabulary, scheme: str) -> Iterator[tuple[_Layout, Sequence[Row]]]:
    """The sheets that have a header, or else the first, if it has just two columns."""
    sheets = list(read_sheets(path).values())
    found = False
    for rows in sheets:
        for number, row in enumerate(rows[: MAX_ROWS_ABOVE_HEADER + 1]):
            if row.cell(0) in vocabulary.index and not _named(row, {scheme}):
                break
            if layout := _layout(row, vocabulary, scheme):
                found = True
                yield layout, rows[number + 1 :]
                break
    if not found:
        rows = sheets[0]
        first = next((row for row in rows if len(row.cells) > 1), rows[0])
        if first.cell(0) not in vocabulary.index and _named(first, _KNOWN_SCHEMES, after=0):
            raise InputError(
                f"Line {first.line} names another scheme, and no column {scheme!r}.", field="scheme"
            )
        if wide := next((row for row in rows if len(row.cells) > 2), None):
            raise InputError(
                f"Line {wide.line} has {len(wide.cells)} cells, and no header says which to read. "
                f"Name the column of the vocabulary's codes 'id', and that of the new codes {scheme!r}."
            )
        yield _Layout(0, [1]), rows


def _words(cell: str) -> set[str]:
    """The words of a column's name, and the whole of it, for schemes whose names have several."""
    name = column_name(cell)
    words = {*re.findall(r"[^\W\d_]+", name), name, name.removeprefix("map_")}
    return words | {"ddc"} if "dewey" in words else words


def _named(row: Row, names: set[str], after: int = -1) -> list[int]:
    """The columns of codes whose header has one of the names."""
    return [
        number
        for number, words in enumerate(map(_words, row.cells))
        if number > after and words & names and not words & _PROSE_WORDS
    ]


def _layout(row: Row, vocabulary: Vocabulary, scheme: str) -> _Layout | None:
    targets = _named(row, {scheme}) or [
        column for column in _named(row, _TARGET_WORDS) if not _words(row.cells[column]) & _KNOWN_SCHEMES
    ]
    others = [column for column, cell in enumerate(row.cells) if cell and column not in targets]
    if not targets or not others:
        return None

    def first(names: set[str]) -> int | None:
        return next((column for column in _named(row, names) if column in others), None)

    if (source := first({vocabulary.scheme or ""})) is not None:
        return _Layout(source, targets, row)
    source = next(
        (
            column
            for names in (_SOURCE_WORDS, _KNOWN_SCHEMES, {"code"})
            if (column := first(names)) is not None
        ),
        others[0],
    )
    words = _words(row.cells[source])
    mapped = {name for subject in vocabulary.subjects for name in subject.mappings}
    if via := min(words & mapped, default=None):
        return _Layout(source, targets, row, via)
    if vocabulary.scheme and (named := words & _KNOWN_SCHEMES):
        raise InputError(
            f"Line {row.line}: the table maps from {min(named)}, but the vocabulary's scheme is "
            f"{vocabulary.scheme} and it has no {min(named)} codes. "
            "Codes that are spelt alike need not mean the same."
        )
    return _Layout(source, targets, row)


def _subjects_by_code(vocabulary: Vocabulary, via: str | None) -> dict[str, list[int]]:
    subjects = defaultdict(list)
    for number, subject in enumerate(vocabulary.subjects):
        for code in subject.mappings.get(via, ()) if via else distinct([subject.notation or ""]):
            subjects[code].append(number)
    return subjects if via else subjects | {key: [number] for key, number in vocabulary.index.items()}


def _codes(cell: str, scheme: str) -> Iterator[str]:
    for part in _BETWEEN_CODES.split(restore_formula(cell)):
        code = bare_id(one_line(part))
        # Thema's codes hold no space, and its qualifiers are no subjects.
        codes = [c for c in code.split() if not is_thema_qualifier(c)] if scheme == "thema" else [code]
        yield from (mend_code(scheme, each) for each in codes if each and each.casefold() not in _NO_CODE)
