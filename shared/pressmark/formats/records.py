"""What a reader of books yields for each record of a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pressmark.document import Document


@dataclass(frozen=True, slots=True)
class Record:
    """A book. `position` counts the file's records from 1; in a file of lines or rows it is the line.

    A document that comes from `read_books` always has an id.
    """

    position: int
    document: Document
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Update:
    """An ONIX block update: new values for the fields that its blocks cover. An empty value clears a field."""

    position: int
    id: str
    values: Document
    fields: frozenset[str]
    metadata: Mapping[str, object] = field(default_factory=dict)
    """The keys of `Document.metadata` that the blocks cover, with None for a key to remove."""

    def apply(self, stored: Document) -> Document:
        metadata = {**stored.metadata, **self.metadata}
        return replace(
            stored,
            **{name: getattr(self.values, name) for name in self.fields},
            metadata={key: value for key, value in metadata.items() if self.metadata.get(key, True)},
        )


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
