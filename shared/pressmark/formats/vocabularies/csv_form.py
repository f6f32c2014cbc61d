"""Pressmark's own table form, `id,parent,label,terms`, and its flat kin, Annif's CSV and TSV."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, get_args

from pressmark.document import Readership
from pressmark.errors import InputError
from pressmark.formats.results import restore_formula, write_table
from pressmark.formats.tables import Row
from pressmark.formats.vocabularies.columns import (
    bare_id,
    column_name,
    column_names,
    distinct,
    join_list,
    one_line,
    sound_rows,
    split_list,
)
from pressmark.formats.vocabularies.contents import Contents, base_language, choose_language, some
from pressmark.formats.vocabularies.schemes import mend_code
from pressmark.subjects.vocabulary.model import Subject, SubjectForm, Vocabulary

# Each column, and the names under which it is found when it is not there under its own, best first.
_COLUMNS = {
    "id": ("uri", "code", "subject_id", "subject_code", "code_value", "codevalue", "bisac_code", "bisac",
           "thema_code", "bic_code", "identifier"),
    "parent": ("parents", "parent_id", "parentid", "parent_code", "code_parent", "codeparent", "broader"),
    "label": ("name", "heading", "english_heading", "subject_heading", "bisac_heading", "literal", "caption",
              "preflabel", "code_description", "codedescription", "subject", "description"),
    "terms": ("term", "keywords", "synonyms", "altlabel", "alt_labels"),
    "notation": ("code",),
    "note": ("notes", "scope_note", "code_notes", "codenotes"),
    "path": ("full_path", "hierarchy"),
    "assignable": (), "form": (), "audience": (), "language": (), "scheme": (), "scheme_version": (),
}  # fmt: skip
_LABEL_COLUMN = re.compile(r"label_[a-z]{2,3}(?:[-_][a-z0-9]{1,8})*")
_ASSIGNABLE = dict.fromkeys(("yes", "true", "1", "y"), True) | dict.fromkeys(("no", "false", "0", "n"), False)
_FORMS: dict[str, SubjectForm] = {form: form for form in get_args(SubjectForm)} | {
    "nonfiction": "non-fiction"
}
_AUDIENCES: dict[str, Readership] = {"children": "children", "teen": "teen", "adult": "adult"}
_ANNIF_URI = re.compile(r"<[^<>\s]+>|https?://\S+")

T = TypeVar("T")


def is_header(cells: list[str]) -> bool:
    found = find_columns(cells)
    labelled = any(name in ("label", "path") or name.startswith("label_") for name in found)
    own_names = {"id", "parent", "label", "terms"}.intersection(column_names(cells))
    return ("id" in found and labelled) or len(own_names) >= 2


def find_columns(cells: list[str]) -> dict[str, int]:
    """Where each known column stands."""
    names = column_names(cells)
    columns = {
        name: number
        for number, name in enumerate(names)
        if name in _COLUMNS or _LABEL_COLUMN.fullmatch(name) or (name.startswith("map_") and name[4:])
    }
    for name, aliases in _COLUMNS.items():
        for alias in aliases:
            if alias in names and names.index(alias) not in columns.values():
                columns.setdefault(name, names.index(alias))
    return columns


def read_rows(header: Row, rows: Sequence[Row], language: str | None, warnings: list[str]) -> Contents:
    columns = _checked_columns(header, warnings)
    rows = list(sound_rows(rows, header))
    stated, scheme, version = (
        _declared(name, rows, columns, warnings) for name in ("language", "scheme", "scheme_version")
    )
    subjects = [_subject(row, columns) for row in rows]
    own = base_language(stated) if stated else None
    others = Counter(base_language(tag) for subject in subjects for tag in subject.labels)
    if "label" not in columns and others:
        language = choose_language(others, language or own)
    elif language not in others or language == own:
        return Contents(subjects, own, scheme, version)
    assert language is not None
    return Contents(_in_language(subjects, language, own or "en", warnings), language, scheme, version)


def is_annif_tsv(rows: Sequence[Row]) -> bool:
    return len(rows[0].cells) > 1 and bool(_ANNIF_URI.fullmatch(rows[0].cell(0)))


def read_annif_tsv(rows: Sequence[Row]) -> Contents:
    for row in rows:
        if not _ANNIF_URI.fullmatch(row.cell(0)):
            raise InputError(f"Line {row.line} should be a <URI>, a tab and a label, as the lines before it.")
    return Contents([_subject(row, {"id": 0, "label": 1, "notation": 2}) for row in sound_rows(rows)])


def write_csv(vocabulary: Vocabulary, path: Path) -> None:
    """Optional columns are written only if a subject uses them."""
    declared = {
        "language": None if vocabulary.language == "en" else vocabulary.language,
        "scheme": vocabulary.scheme,
        "scheme_version": vocabulary.scheme_version,
    }
    used = {name for subject in vocabulary.subjects for name, text in _cells(subject).items() if text}
    used |= {"id", "parent", "label", "terms", *(name for name, text in declared.items() if text)}
    header = [name for name in _COLUMNS if name in used] + sorted(used - _COLUMNS.keys())
    # On every row, so that sorting or deleting rows in a spreadsheet cannot lose them.
    rows = (_cells(subject) | declared for subject in vocabulary.subjects)
    write_table(header, ([cells.get(name) for name in header] for cells in rows), path, "csv")


def _cells(subject: Subject) -> dict[str, str | None]:
    return {
        "id": subject.id,
        "parent": join_list(subject.parents),
        "label": subject.label,
        "terms": join_list(subject.terms),
        "notation": subject.notation,
        "note": subject.note,
        "assignable": None if subject.assignable else "no",
        "form": subject.form,
        "audience": subject.audience,
        **{f"label_{language}": label for language, label in subject.labels.items()},
        **{f"map_{scheme}": join_list(codes) for scheme, codes in subject.mappings.items()},
    }


def _checked_columns(header: Row, warnings: list[str]) -> dict[str, int]:
    columns = find_columns(header.cells)
    columns.pop("path", None)
    for number, cell in enumerate(header.cells):
        name = column_name(cell)
        if columns.get(name, number) != number:
            raise InputError(f"Line {header.line} has the column {name!r} twice. Remove or rename one.")
        if name and number not in columns.values():
            warnings.append(f"The column {cell!r} is not one that Pressmark knows, and was not read.")
    for name in ("id", "label"):
        if not any(found.partition("_")[0] == name for found in columns):
            raise InputError(
                f"Line {header.line} has no column {name!r}. The header should be: id,parent,label,terms"
            )
    return columns


def _declared(name: str, rows: Sequence[Row], columns: Mapping[str, int], warnings: list[str]) -> str | None:
    """The value of a column that speaks of the whole vocabulary."""
    values = distinct(restore_formula(row.cell(columns.get(name))) for row in rows)
    if len(values) > 1:
        warnings.append(
            f"The column {name!r} was not read: it should hold one value, and has {some(values)}."
        )
    return values[0] if len(values) == 1 else None


def _in_language(subjects: Sequence[Subject], language: str, own: str, warnings: list[str]) -> list[Subject]:
    """Makes the label in `language` the label. What stood in the column `label` is kept under `own`."""
    translated, lacking = [], []
    for subject in subjects:
        labels = dict(subject.labels)
        tags = [language, *(tag for tag in labels if base_language(tag) == language)]
        if label := next((labels.pop(tag) for tag in tags if tag in labels), None):
            if subject.label and own != language:
                labels.setdefault(own, subject.label)
        else:
            label = subject.label or next(iter(labels.values()), "")
            lacking.append(subject.id)
        translated.append(replace(subject, label=label, labels=labels))
    if lacking:
        warnings.append(
            f"Subjects with no label in {language!r} keep one in another language: {some(lacking)}."
        )
    return translated


def _subject(row: Row, columns: Mapping[str, int]) -> Subject:
    cells = {name: restore_formula(text) for name, number in columns.items() if (text := row.cell(number))}

    def choice(name: str, choices: Mapping[str, T], usual: str) -> T | None:
        word = "-".join(cells.get(name, "").casefold().split())
        if word and word not in choices:
            raise InputError(f"Line {row.line}: {name} is {cells[name]!r}. Write {usual}, or leave it empty.")
        return choices.get(word)

    return Subject(
        id=bare_id(one_line(cells.get("id", ""))),
        label=one_line(cells.get("label", "")),
        parents=distinct(map(bare_id, split_list(cells.get("parent", "")))),
        terms=split_list(cells.get("terms", "")),
        notation=one_line(cells.get("notation", "")) or None,
        note=cells.get("note"),
        assignable=choice("assignable", _ASSIGNABLE, "yes or no") is not False,
        labels={name[6:]: one_line(text) for name, text in cells.items() if name.startswith("label_")},
        mappings={
            name[4:]: codes
            for name, text in cells.items()
            if name.startswith("map_")
            and (codes := distinct(mend_code(name[4:], c) for c in split_list(text)))
        },
        form=choice("form", _FORMS, "fiction, non-fiction, verse, drama, comics or life"),
        audience=choice("audience", _AUDIENCES, "children, teen or adult"),
        line=row.line,
    )
