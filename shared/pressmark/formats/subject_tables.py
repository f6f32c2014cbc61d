"""Books with their subjects as a table, the same from a subscription and from the command line."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson

from pressmark.errors import InputError
from pressmark.formats.books.schemes import scheme_key
from pressmark.formats.results import Cell, TableFormat, write_table

# With the prefix, a table that is imported again does not bring our subjects back as people's labels.
_OURS = ("state", "scheme", "code", "label", "confidence", "other_codes", "other_labels", "classifier")
_HEADER = ("id", "isbn", "title", *(f"pressmark_{name}" for name in _OURS))


def other_scheme(own: str, asked: str | None, mapped: Sequence[str]) -> str | None:
    """The other scheme that is asked for, as the vocabulary spells it, or None for the vocabulary's own."""
    if not asked or scheme_key(asked) == scheme_key(own):
        return None
    for name in mapped:
        if scheme_key(name) == scheme_key(asked):
            return name
    cure = f"It maps to {', '.join(mapped)}." if mapped else "Give it a crosswalk first."
    raise InputError(f"The vocabulary has no codes of the scheme {asked!r}. {cure}", field="scheme")


def write_subjects(books: Iterable[Mapping[str, Any]], path: Path, format: TableFormat) -> None:
    """A book is `{document, isbn, title, state, scheme, classifier, subjects: [{id, label, confidence}]}`."""
    if format == "json":
        with path.open("wb") as file:
            file.writelines(_json_pieces(books))
    else:
        write_table(_HEADER, map(_row, books), path, format)


def _row(book: Mapping[str, Any]) -> list[Cell]:
    main, *others = book["subjects"] or [{}]
    return [
        *(book[name] for name in ("document", "isbn", "title", "state", "scheme")),
        *(main.get(name) for name in ("id", "label", "confidence")),
        *("; ".join(each[name] for each in others if each[name]) for name in ("id", "label")),
        book["classifier"],
    ]


def _json_pieces(books: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    yield b"["
    for number, book in enumerate(books):
        yield (b",\n" if number else b"\n") + orjson.dumps(book)
    yield b"\n]\n"
