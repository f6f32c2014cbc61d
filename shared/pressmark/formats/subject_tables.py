"""Books with their subjects as a table, the same from a subscription and from the command line."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from pressmark.errors import InputError
from pressmark.formats.books.columns import OUR_PREFIX
from pressmark.formats.books.schemes import scheme_key
from pressmark.formats.results import Cell, TableFormat, write_table

_SUBJECT_COLUMNS = ("code", "label", "confidence", "other_codes", "other_labels")
_FACETS = ("form", "audience", "interest_age")


def other_scheme(own: str, asked: str | None, mapped: Sequence[str]) -> str | None:
    """The other scheme that is asked for, as the vocabulary spells it, or None for the vocabulary's own."""
    if not asked or scheme_key(asked) == scheme_key(own):
        return None
    for name in mapped:
        if scheme_key(name) == scheme_key(asked):
            return name
    cure = f"It maps to {', '.join(mapped)}." if mapped else "Give it a crosswalk first."
    raise InputError(f"The vocabulary has no codes of the scheme {asked!r}. {cure}", field="scheme")


def write_subjects(
    books: Iterable[Mapping[str, Any]], path: Path, format: TableFormat, more_schemes: Sequence[str] = ()
) -> None:
    """A book is `{document, isbn, title, state, scheme, classifier, subjects: [{id, label, confidence}]}`.

    It may have a result's `qualifiers`, `facets` and `keywords`, and under `schemes` its subjects in each of
    `more_schemes`.
    """
    if format == "json":
        with path.open("wb") as file:
            file.writelines(_json_pieces(books))
        return
    ours = ["state", "scheme", *_SUBJECT_COLUMNS, "classifier", "qualifiers", *_FACETS, "keywords"]
    ours += [f"{scheme}_{name}" for scheme in more_schemes for name in _SUBJECT_COLUMNS]
    header = ["id", "isbn", "title", *(OUR_PREFIX + name for name in ours)]
    write_table(header, (_row(book, more_schemes) for book in books), path, format)


def _row(book: Mapping[str, Any], more_schemes: Sequence[str]) -> list[Cell]:
    facets, schemes = book.get("facets") or {}, book.get("schemes") or {}
    return [
        *(book[name] for name in ("document", "isbn", "title", "state", "scheme")),
        *_subject_cells(book["subjects"]),
        book["classifier"],
        "; ".join(each["id"] for each in book.get("qualifiers") or ()),
        (facets.get("form") or {}).get("value"),
        (facets.get("audience") or {}).get("value"),
        # A spreadsheet would take a bare 8-12 for a date.
        f"{age} years" if (age := (facets.get("interest_age") or {}).get("value")) else None,
        "; ".join(book.get("keywords") or ()),
        *(cell for scheme in more_schemes for cell in _subject_cells(schemes.get(scheme, ()))),
    ]


def _subject_cells(subjects: Sequence[Mapping[str, Any]]) -> list[Cell]:
    main, *others = subjects or [{}]
    return [
        *(main.get(name) for name in ("id", "label", "confidence")),
        *("; ".join(each[name] for each in others if each[name]) for name in ("id", "label")),
    ]


def _json_pieces(books: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    yield b"["
    for number, book in enumerate(books):
        yield (b",\n" if number else b"\n") + orjson.dumps(book)
    yield b"\n]\n"
