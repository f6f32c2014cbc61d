"""What a caller offers for a record: subjects in some schemes, an audience, an age and keywords."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pressmark.document import Readership
from pressmark.errors import InputError
from pressmark.formats.books import markup, schemes
from pressmark.formats.records import Record

FACETS = ("audience", "interest_age", "keywords")
"""What is written besides subjects, where the record has none of its own."""


@dataclass(frozen=True, slots=True)
class Heading:
    """One subject. `code` is its notation or its id; `confirmed` says that a cataloguer approved it."""

    code: str
    label: str | None = None
    confidence: float | None = None
    confirmed: bool = False
    model: str | None = None
    """The language model that had a part in choosing it."""


@dataclass(frozen=True, slots=True)
class Scheme:
    """`name` is a known scheme's (thema, bic, bisac, lcc, ddc, lcsh, gnd, ...) or a house scheme's own.

    `kind` says whether MARC takes a house scheme as classes (084) or headings (650). Left out, subjects that
    are named by URIs are headings. `ancestors` gives all codes above a code, where its spelling does not.
    """

    name: str
    version: str | None = None
    kind: Literal["classes", "headings"] | None = None
    ancestors: Callable[[str], Collection[str]] | None = None

    def __post_init__(self) -> None:
        if not markup.tidy(self.name):
            raise InputError("Subjects cannot be written without the name of their scheme.", field="scheme")

    @property
    def key(self) -> str:
        return schemes.scheme_key(markup.tidy(self.name))


@dataclass(frozen=True, slots=True)
class Enrichment:
    """What we have to say of one book. It replaces what we wrote before; None leaves that as it is."""

    subjects: Mapping[str, Sequence[Heading]] = field(default_factory=dict)
    """By `Scheme.name`, best first. Thema's qualifiers stand among its subjects."""
    audience: Readership | None = None
    interest_age: str | None = None
    keywords: Sequence[str] | None = None
    corrects: Mapping[str, Collection[str]] | None = None
    """Makes this a correction: by `Scheme.name`, the record's own codes that `subjects` take the place of.

    They go only if the record then has one of `subjects`. Subjects that we wrote before stay too, unless a
    cataloguer confirmed the new ones.
    """

    @classmethod
    def of_result(cls, result: Mapping[str, Any], subjects: Mapping[str, Sequence[Heading]]) -> Self:
        """The chosen subjects, with a classification result's qualifiers, facets and keywords.

        A book that gets no subject, because it waits for review, gets none of those either.
        """
        if not any(subjects.values()):
            return cls(subjects)
        qualifiers = [
            Heading(each["id"], each.get("label"), each.get("confidence"))
            for each in result.get("qualifiers") or ()
        ]
        qualified = {
            name: [*headings, *qualifiers] if schemes.scheme_key(name) == "thema" else headings
            for name, headings in subjects.items()
        }
        facets = {name: facet["value"] for name, facet in (result.get("facets") or {}).items() if facet}
        return cls(qualified, facets.get("audience"), facets.get("interest_age"), result.get("keywords"))


SubjectsOf = Callable[[Record], Enrichment | Sequence[Heading] | None]
