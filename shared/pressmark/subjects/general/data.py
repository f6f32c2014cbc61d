"""The built-in vocabulary and its shelf of model-written examples. Each has one file a root."""

import csv
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pressmark.document import Document
from pressmark.subjects.vocabulary.model import Subject, Vocabulary

NAME = "general"
SUBJECTS, SHELF = Path(__file__).with_name("subjects"), Path(__file__).with_name("shelf")


class Example(NamedTuple):
    book: Document
    subjects: tuple[str, ...]
    facets: dict[str, str]


@cache
def general_vocabulary() -> Vocabulary:
    return Vocabulary(
        Subject(
            row["id"],
            row["label"],
            _items(row["parent"]),
            _items(row["terms"]),
            mappings={key.removeprefix("map_"): (row[key],) for key in row if key.startswith("map_")},
            form=row["form"] or None,
            audience=row["audience"] or None,
        )
        for row in _rows(SUBJECTS)
    )


@cache
def shelf() -> list[Example]:
    return [
        Example(_book(row), _items(row["subjects"]), {name: row[name] for name in ("form", "audience")})
        for row in _rows(SHELF, delimiter="|", quoting=csv.QUOTE_NONE, restval="")
    ]


@cache
def data_checksum(*folders: Path) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted(folder.iterdir()):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _book(row: dict[str, str]) -> Document:
    title, _, subtitle = row["title"].partition(": ")
    return Document(
        title=title,
        subtitle=subtitle or None,
        description=row["description"] or None,
        toc=_items(row["contents"]),
        text=row["text"].replace(" / ", "\n") or None,
        language="en",
    )


def _rows(folder: Path, **dialect: Any) -> Iterator[dict[str, Any]]:
    for path in sorted(folder.iterdir()):
        with path.open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file, **dialect)


def _items(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split(";"))))
