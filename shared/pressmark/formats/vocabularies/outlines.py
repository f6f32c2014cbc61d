"""Vocabularies that come without ids: indented outlines, and workbooks with a sheet a subject."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pressmark.errors import InputError
from pressmark.formats.tables import Row
from pressmark.formats.vocabularies.columns import column_name, distinct, one_line, slug, split_list
from pressmark.formats.vocabularies.contents import Contents
from pressmark.subjects.vocabulary.model import MAX_DEPTH, Subject

MAX_LABEL_CHARACTERS = 300

_WORDS_IN_PROSE = 8
_HEADING = re.compile(r"(#{1,6})\s+")
_BULLET = re.compile(r"[-*+•◦▪–]\s+")
_NUMBER = re.compile(r"([0-9]+(?:\.[0-9]+)*)[.)]?\s+(?=\S)")
_SHEET_HEADERS = {"term", "terms", "keyword", "keywords"}
_DEFAULT_SHEET_NAME = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|φύλλο) ?[0-9]+", re.IGNORECASE)
_GREEK_LOOKALIKES = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEZHIKMNOPTYX")


@dataclass(frozen=True, slots=True)
class _Entry:
    line: int
    indent: int
    text: str


def read_text_outline(lines: Sequence[str]) -> Contents:
    _check_indentation(lines)
    entries = []
    for number, line in enumerate(lines, 1):
        if text := line.strip():
            indent = len(line[: line.index(text[0])].expandtabs(4))
            # Markdown's headings rank above any list under them.
            if heading := _HEADING.match(text):
                indent, text = len(heading[1]) - 7, text[heading.end() :]
            elif bullet := _BULLET.match(text):
                text = text[bullet.end() :]
            entries.append(_Entry(number, indent, one_line(text)))
    return _read(entries)


def _check_indentation(lines: Sequence[str]) -> None:
    """Beside steps of four spaces a tab is one step. Beside others there is no telling."""
    if any(line.startswith("\t") and line.strip() for line in lines):
        for number, line in enumerate(lines, 1):
            if line.strip() and (len(line) - len(line.lstrip(" "))) % 4:
                raise InputError(
                    f"Line {number} is indented with spaces, and others with tabs. Use one kind."
                )


def is_staircase(rows: Sequence[Row]) -> bool:
    """Whether each row has one cell, so that its column can be its level."""
    return all(not any(row.cells[:-1]) for row in rows)


def read_staircase(rows: Sequence[Row]) -> Contents:
    return _read([_Entry(row.line, len(row.cells), one_line(row.cells[-1])) for row in rows])


def read_sheets_as_subjects(sheets: Mapping[str, Sequence[Row]]) -> Contents:
    subjects = []
    for name, rows in sheets.items():
        if _DEFAULT_SHEET_NAME.fullmatch(name):
            raise InputError(
                f"The sheet {name!r} has no header and is not named after a subject. Name it after the "
                "subject whose terms it lists, or give it the header id,parent,label,terms."
            )
        terms = [one_line(cell) for row in rows for cell in row.cells if cell]
        if column_name(terms[0]) in _SHEET_HEADERS:
            del terms[0]
        # Excel reserves the name History, so people write _History.
        label = " ".join(map(_in_one_alphabet, name.replace("_", " ").split()))
        subjects.append(Subject(slug(label), label, terms=distinct(terms)))
    return Contents(subjects)


def _in_one_alphabet(word: str) -> str:
    """A Latin word begun on a Greek keyboard looks right and matches nothing."""
    latin = word.translate(_GREEK_LOOKALIKES)
    return latin if latin.isascii() and re.search("[A-Za-z]", word) else word


def _read(entries: Sequence[_Entry]) -> Contents:
    numbers = [found for entry in entries if (found := _NUMBER.match(entry.text))]
    notations: list[str | None] = [None] * len(entries)
    # Only if all are numbered: "1968 protests" is a label.
    if len(numbers) == len(entries) > 1:
        flat = len({entry.indent for entry in entries}) == 1
        entries = [
            _Entry(entry.line, number[1].count(".") if flat else entry.indent, entry.text[number.end() :])
            for entry, number in zip(entries, numbers, strict=True)
        ]
        if len({number[1] for number in numbers}) == len(numbers):
            notations = [number[1] for number in numbers]
        if flat:
            _check_numbering(entries, [number[1] for number in numbers])
    labelled = [_label_and_terms(entry) for entry in entries]
    if 2 * sum(len(label.split()) > _WORDS_IN_PROSE for label, _ in labelled) > len(labelled):
        raise InputError(
            "The file reads as running text, not as a vocabulary. An outline has one subject a line, and a "
            "table starts with the header id,parent,label,terms."
        )
    slugs = [slug(label) for label, _ in labelled]
    uses = Counter(slugs)
    subjects: list[Subject] = []
    for number, parent in enumerate(_parents(entries)):
        parents = () if parent is None else (subjects[parent].id,)
        key = slugs[number] if uses[slugs[number]] == 1 else ".".join((*parents, slugs[number]))
        label, terms = labelled[number]
        subjects.append(Subject(key, label, parents, terms, notations[number], line=entries[number].line))
    return Contents(subjects)


def _check_numbering(entries: Sequence[_Entry], numbers: Sequence[str]) -> None:
    """Where numbers alone give the levels, 2.1 must not end up under 1."""
    for number, parent in enumerate(_parents(entries)):
        if parent is not None and not numbers[number].startswith(numbers[parent] + "."):
            raise InputError(
                f"Line {entries[number].line}: {numbers[number]} stands under {numbers[parent]}. "
                "Add its parent, or show the levels by indenting."
            )


def _parents(entries: Sequence[_Entry]) -> list[int | None]:
    parents: list[int | None] = []
    open_entries: list[int] = []
    for number, entry in enumerate(entries):
        closed = None
        while open_entries and entries[open_entries[-1]].indent >= entry.indent:
            closed = entries[open_entries.pop()]
        if closed and closed.indent != entry.indent and closed.indent >= 0 and entry.indent >= 0:
            raise InputError(
                f"Line {entry.line} is indented less than line {closed.line}, but not as any line above "
                "that. Indent the subjects of one level alike."
            )
        if len(open_entries) == MAX_DEPTH:
            raise InputError(f"Line {entry.line} lies deeper than the limit of {MAX_DEPTH} levels.")
        parents.append(open_entries[-1] if open_entries else None)
        open_entries.append(number)
    return parents


def _label_and_terms(entry: _Entry) -> tuple[str, tuple[str, ...]]:
    # Labels have colons too ("Cookery: baking"), so it takes a semicolon to make a list of terms.
    label, _, terms = entry.text.partition(";")[0].rpartition(":")
    if label and ";" in entry.text:
        terms = entry.text[len(label) + 1 :]
    else:
        label, terms = entry.text, ""
    if len(label) > MAX_LABEL_CHARACTERS:
        raise InputError(
            f"Line {entry.line} is longer than the {MAX_LABEL_CHARACTERS} characters that a subject in an "
            "outline may have. If the file is a table, give it the header id,parent,label,terms."
        )
    return label.strip(" :"), split_list(terms)
