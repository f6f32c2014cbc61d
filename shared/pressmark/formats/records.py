"""What a reader of books yields for each record of a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pressmark.document import FROM_SUBJECTS, Document

TOC_FROM_ITEMS = "toc_from_items"
"""The key in `Document.metadata` that is set where `toc` lists the titles of ONIX content items."""
WORK = "work"
"""The key in `Document.metadata` that lists the work's identifiers and the ISBNs of its other formats."""
AUTHOR = "author"
"""The key in `Document.metadata` for the author, who is noted where nothing else tells two books apart."""

CATALOGUE_FIELDS = frozenset(
    ("title", "subtitle", "series", "toc", "description", "keywords", "language", "isbn", "subjects")
) | {"form", "audience", "age_range", f"metadata.{WORK}"}
"""What an ONIX or MARC record speaks of: neither the book's text nor the user's own metadata."""

_TRADE_SUBJECTS = {"subjects", "subjects.thema", "subjects.thema-qualifier", "subjects.bic", "subjects.bisac"}


@dataclass(frozen=True, slots=True)
class Record:
    """A book. `position` counts the file's records from 1; in a file of lines or rows it is the line.

    A document that comes from `read_books` always has an id.
    """

    position: int
    document: Document
    warnings: tuple[str, ...] = ()
    repeats: int | None = None
    """The position of an earlier record of the file with the same id. A warning says so too."""
    fields: frozenset[str] | None = None
    """What the file speaks of: fields, `subjects.<scheme>` and `metadata.<key>`. None is everything."""
    former_id: str | None = None
    """The id that release 0.2.0 gave this record, where it differs. Stored books may still have that id."""
    authorless_id: str | None = None
    """Its content id before its author was noted. The book that release 0.2.0 stored answers to that."""

    def apply(self, stored: Document) -> Document:
        """The stored book, under its id, with new values for what the file speaks of. Empty ones clear."""
        new, fields = self.document, self.fields
        if fields is None:
            return replace(new, id=stored.id)
        values: dict[str, Any] = {"subjects": dict(stored.subjects), "metadata": dict(stored.metadata)}
        values |= {name: getattr(new, name) for name in fields if "." not in name}
        for group, _, key in sorted(name.partition(".") for name in fields if "." in name):
            _set(values[group], key, getattr(new, group).get(key))
        if values.get("toc", stored.toc) != stored.toc:
            _set(values["metadata"], TOC_FROM_ITEMS, new.metadata.get(TOC_FROM_ITEMS))
        inferred = []
        for name in ("form", "audience", "age_range"):
            source = new if self._decides(name, stored, fields) else stored
            values[name] = getattr(source, name)
            inferred += [name] if source.is_inferred(name) else []
        _set(values["metadata"], FROM_SUBJECTS, inferred)
        return replace(stored, **values)

    def _decides(self, name: str, stored: Document, fields: frozenset[str]) -> bool:
        """Whether the record's form, audience or age range replaces the stored one."""
        if name in fields:
            # A table that was exported from a corpus repeats inferred values, which stay inferred.
            repeats = stored.is_inferred(name) and getattr(self.document, name) == getattr(stored, name)
            return "subjects" in fields or not repeats
        is_stated = getattr(stored, name) and not stored.is_inferred(name)
        return not is_stated and not fields.isdisjoint(_TRADE_SUBJECTS)


def _set(values: dict[str, Any], key: str, value: object) -> None:
    if value:
        values[key] = value
    else:
        values.pop(key, None)


def filled_fields(document: Document) -> frozenset[str]:
    """What an e-book file speaks of. It withdraws nothing by lacking it."""
    names = {name for name in document.to_json() if not document.is_inferred(name)}
    names |= {f"subjects.{scheme}" for scheme in document.subjects}
    names |= {f"metadata.{key}" for key in document.metadata}
    return frozenset(names - {"id", "subjects", "metadata"})


@dataclass(frozen=True, slots=True)
class Update:
    """An ONIX block update: new values for the fields that its blocks cover. An empty value clears one."""

    position: int
    id: str
    values: Document
    fields: frozenset[str]
    metadata: Mapping[str, object] = field(default_factory=dict)
    """The keys of `Document.metadata` that the blocks cover, with None for a key to remove."""

    def as_record(self) -> Record | None:
        """An update that holds the title describes its book well enough where there is none to update."""
        return Record(self.position, self.values, fields=CATALOGUE_FIELDS) if self.values.title else None

    def apply(self, stored: Document) -> Document:
        values = {name: getattr(self.values, name) for name in self.fields}
        changes = dict(self.metadata)
        values["toc"], changes[TOC_FROM_ITEMS] = self._contents(stored)
        metadata = {
            key: value for key, value in {**stored.metadata, **changes}.items() if changes.get(key, True)
        }
        return replace(stored, **values, metadata=metadata)

    def _contents(self, stored: Document) -> tuple[tuple[str, ...], bool]:
        """Two blocks can give the contents. Each replaces only its own; a written table beats the items."""
        new_items, old_items = self.metadata.get(TOC_FROM_ITEMS), stored.metadata.get(TOC_FROM_ITEMS)
        written, items = ((), stored.toc) if old_items else (stored.toc, ())
        if "description" in self.fields or ("toc" in self.fields and not new_items):
            written = () if new_items else self.values.toc if "toc" in self.fields else written
        if TOC_FROM_ITEMS in self.metadata:
            items = self.values.toc if new_items else ()
        return written or items, bool(items and not written)


@dataclass(frozen=True, slots=True)
class Deletion:
    """The sender withdraws a book, which may be stored under this id or under its ISBN."""

    position: int
    id: str
    isbn: str | None = None
    title: str | None = None
    former_id: str | None = None


@dataclass(frozen=True, slots=True)
class Rejection:
    """A record that could not be read. The records after it still are."""

    position: int
    reason: str


Item = Record | Update | Deletion | Rejection


def nothing_usable(rejections: Sequence[Rejection]) -> str:
    """The message for a file whose every record was rejected."""
    reasons = [f"Position {each.position}: {each.reason}" for each in rejections[:3]]
    return " ".join(["The file holds no record that can be used.", *reasons])
