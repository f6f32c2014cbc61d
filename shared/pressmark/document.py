"""A book, as every part of Pressmark sees it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, Self

Form = Literal["fiction", "non-fiction"]
Readership = Literal["children", "teen", "adult"]

MAX_CHARACTERS = 5_000_000
"""The most text that one document may hold, over all its fields."""

FROM_SUBJECTS = "from_subjects"
"""The key in `Document.metadata` that lists which of form, audience and age range were only inferred from
the record's subject codes."""

_READERSHIPS: dict[Readership, re.Pattern[str]] = {
    "teen": re.compile(r"\b(teen\w*|young[ -]adults?|ya|adolescents?)\b"),
    "children": re.compile(r"\b(child\w*|juvenile|kids?|pre-?school|primary|middle[ -]grade)\b"),
    "adult": re.compile(r"\b(adults?|professionals?|scholarly|academic|college|tertiary)\b"),
}


class Passage(NamedTuple):
    """One piece of a book's text. `entry` counts from 0 within a list field and is 0 in the others."""

    field: str
    entry: int
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    """`subjects` holds existing labels by scheme; they are never read as text."""

    id: str | None = None
    title: str | None = None
    subtitle: str | None = None
    toc: tuple[str, ...] = ()
    description: str | None = None
    text: str | None = None
    language: str | None = None
    isbn: str | None = None
    keywords: tuple[str, ...] = ()
    series: str | None = None
    audience: str | None = None
    age_range: str | None = None
    """Years of age, as "8-12", "14+" or "5"."""
    form: Form | None = None
    subjects: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    metadata: Mapping[str, Any] = field(default_factory=dict)

    def passages(self) -> Iterator[Passage]:
        """The pieces of text that say what the book is about."""
        for name in ("title", "subtitle", "series", "keywords", "toc", "description", "text"):
            value = getattr(self, name)
            for entry, text in enumerate((value,) if isinstance(value, str) else value or ()):
                if text:
                    yield Passage(name, entry, text)

    @property
    def ages(self) -> tuple[int, int | None] | None:
        """The youngest and the oldest reader's age; the oldest is None in an open range."""
        found = [int(age) for age in re.findall(r"\d{1,3}", self.age_range or "")]
        if not found:
            return None
        return found[0], None if "+" in (self.age_range or "") else found[-1]

    @property
    def readership(self) -> Readership | None:
        """Who the book is for, if its audience or age range says so.

        "General" and "trade" say nothing: publishers send them for children's books too.
        """
        audience = (self.audience or "").casefold()
        stated = next((name for name, words in _READERSHIPS.items() if words.search(audience)), None)
        if self.ages is None or stated == "adult":
            return stated
        return "children" if self.ages[0] < 12 else "teen" if self.ages[0] < 18 else stated or "adult"

    def is_inferred(self, name: str) -> bool:
        """Whether the form, audience or age range was only inferred from the record's subject codes."""
        listed = self.metadata.get(FROM_SUBJECTS)
        return isinstance(listed, list | tuple) and name in listed

    def to_json(self) -> dict[str, Any]:
        """The fields that are set, as the API writes them."""
        values = {name: value for name in _FIELDS if (value := getattr(self, name))}
        for name in values.keys() & {"toc", "keywords"}:
            values[name] = list(values[name])
        if self.subjects:
            values["subjects"] = {scheme: list(codes) for scheme, codes in self.subjects.items()}
        return values

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`. It checks nothing: users' JSON goes through `formats.document_schema`."""
        return cls(
            **{
                **values,
                "toc": tuple(values.get("toc") or ()),
                "keywords": tuple(values.get("keywords") or ()),
                "subjects": {name: tuple(codes) for name, codes in (values.get("subjects") or {}).items()},
                "metadata": values.get("metadata") or {},
            }
        )


_FIELDS = tuple(each.name for each in fields(Document))
