"""Which subjects go into a record, and which of them may be its main one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.formats.books import markup, schemes
from pressmark.formats.records import Record


@dataclass(frozen=True, slots=True)
class Heading:
    """One subject. `code` is its notation or its id; `confirmed` says that a cataloguer approved it."""

    code: str
    label: str | None = None
    confidence: float | None = None
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class Scheme:
    """`name` is a known scheme's (thema, bic, bisac, lcc, ddc, lcsh, gnd, ...) or a house scheme's own.

    `kind` says whether MARC takes a house scheme as classes (084) or headings (650). Left out, subjects that
    are named by URIs are headings.
    """

    name: str
    version: str | None = None
    kind: Literal["classes", "headings"] | None = None

    def __post_init__(self) -> None:
        if not markup.tidy(self.name):
            raise InputError("Subjects cannot be written without the name of their scheme.", field="scheme")

    @property
    def key(self) -> str:
        return schemes.scheme_key(markup.tidy(self.name))


SubjectsOf = Callable[[Record], Sequence[Heading] | None]


@dataclass(frozen=True, slots=True)
class Plan:
    headings: list[Heading]
    """What the record does not hold yet, best first."""
    main: Heading | None = None
    age_qualifier: str | None = None
    warnings: tuple[str, ...] = ()
    why_no_main: tuple[str, ...] = ()
    """A warning for records that need a main subject from us."""


def plan(document: Document, headings: Sequence[Heading], scheme: Scheme, present: set[str]) -> Plan:
    """`present` holds the codes and headings that others gave the record in this scheme."""
    wanted: dict[str, Heading] = {}
    for heading in headings:
        if code := markup.tidy(heading.code):
            wanted.setdefault(
                code, replace(heading, code=code, label=markup.tidy(heading.label or "") or None)
            )
    ranked = list(wanted.values())
    known = {each.casefold() for each in present}
    new = [
        each
        for each in ranked
        if known.isdisjoint({each.code.casefold(), (each.label or each.code).casefold()})
    ]
    main = ranked[0] if ranked else None
    qualifier, warnings, why_no_main = None, [], []
    if ranked and scheme.key == "thema":
        main, rule = _thema_main(document, ranked)
        if not main:
            why_no_main.append(f"No subject was made the main one: in Thema, {rule}.")
        if _needs_age(new, present, document):
            qualifier = _age_qualifier(document)
            if not qualifier:
                warnings.append("Thema's Y subjects need an interest age, and the record gives none.")
    # If the best subject is already there, the second best does not become the main one in its place.
    main = main if main in new else None
    return Plan(
        sorted(new, key=lambda each: each is not main), main, qualifier, tuple(warnings), tuple(why_no_main)
    )


def _thema_main(document: Document, ranked: list[Heading]) -> tuple[Heading | None, str]:
    """Comics and graphic novels go under X whoever reads them, and picture books under YB."""
    young = document.readership in ("children", "teen")
    allowed: tuple[str, ...]
    if young and document.form == "fiction":
        allowed, rule = ("YF", "YB", "X"), "children's fiction has a main subject in YF"
    elif young:
        allowed, rule = ("Y", "X"), "a children's book has a main subject in Y"
    elif document.form == "fiction":
        allowed = ("F", "X") if document.readership else ("F", "YF", "X")
        rule = "fiction has a main subject in F"
    else:
        allowed, rule = ("",), "F is for fiction and Y for young readers"
    barred = ("F", "YF") if document.form == "non-fiction" else ()
    barred_too = ("Y",) if document.readership == "adult" else ()
    fitting = (
        each
        for each in ranked
        if each.code.startswith(allowed) and not each.code.startswith((*barred, *barred_too, *"123456"))
    )
    return next(fitting, None), rule


def _needs_age(new: list[Heading], present: set[str], document: Document) -> bool:
    """Educational books (YP) take a qualifier for their level instead, and a book has one age at most."""
    young = document.readership in ("children", "teen")
    codes = [each.code for each in new]
    for_children = any(code[0] == "Y" and code[:2] != "YP" for code in codes) or (
        young and any(code[0] == "X" for code in codes)
    )
    return for_children and not any(code.startswith("5A") for code in (*present, *codes))


def _age_qualifier(document: Document) -> str | None:
    if document.ages is None:
        return None
    youngest, oldest = document.ages
    # "Up to 12" does not say that a book is for babies.
    return None if youngest == 0 and (oldest or 0) > 5 else schemes.THEMA_AGES.get(youngest)
