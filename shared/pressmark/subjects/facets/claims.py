"""What a record claims of a book's facets, and how far it is believed."""

from typing import NamedTuple

from pressmark.document import Document
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.facets import FACETS
from pressmark.subjects.parameters import Parameters


class Claim(NamedTuple):
    facet: str
    value: str
    admits: Floats
    """For each of the facet's classes, how well it agrees with the claim."""
    doubt: float
    """The odds that the record is wrong."""
    inferred: bool
    """Whether a reader of files took it from the record's subject codes."""


def claims_of(book: Document, parameters: Parameters) -> list[Claim]:
    claims = []
    for facet in FACETS:
        if statement := facet.of_record(book):
            derived = book.metadata.get("from_subjects")
            inferred = isinstance(derived, list | tuple) and statement.field in derived
            doubt = parameters.record_doubts["inferred" if inferred else statement.field]
            claims.append(Claim(facet.name, statement.value, facet.admits(statement.value), doubt, inferred))
    return claims
