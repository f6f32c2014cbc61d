"""What a reader of books yields for each record of a file."""

from dataclasses import dataclass

from pressmark.document import Document


@dataclass(frozen=True, slots=True)
class Record:
    """A book. `position` counts the file's records from 1; in a file of lines or rows it is the line."""

    position: int
    document: Document


@dataclass(frozen=True, slots=True)
class Rejection:
    """A record that could not be read. The records after it still are."""

    position: int
    reason: str
