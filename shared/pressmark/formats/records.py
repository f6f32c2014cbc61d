"""What a reader of books yields for each record of a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pressmark.document import Document

TOC_FROM_ITEMS = "toc_from_items"
"""The key in `Document.metadata` that is set where `toc` lists the titles of ONIX content items."""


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
        return Record(self.position, self.values) if self.values.title else None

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
    """The sender withdraws the record with this id."""

    position: int
    id: str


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
