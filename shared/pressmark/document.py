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

_TEEN = re.compile(r"\b(teen\w*|young[ -]adults?|ya|adolescents?)\b")
_CHILDREN = re.compile(
    r"\b(child\w*|juvenile|kids?|pre-?school|primary(?!\W+(and\W+)?secondary)|middle[ -]grade)\b"
)
_ADULT = re.compile(r"\b(adults?|professionals?|scholarly|academic|college|tertiary)\b")
_MONTHS = r"months?|mos?\b|monate?n?"
_AGE = rf"(?<!\d)(\d{{1,3}})(?!\d)\s*({_MONTHS}|years?|yrs?|jahre?n?)?\.?\s*"
_AGES = re.compile(
    r"(?P<below>(?:up to|under|birth\W+(?:to)?|bis|^\s*to)\s*(?:ages?\s*)?)?"
    rf"(?P<above>\b(?:from|over|ab)\s*)?{_AGE}"
    rf"(?:(?:[-–—/]|to|through|bis)\s*{_AGE})?"
    r"(?:(?P<open>\+|plus|-?\s*(?:and|&|or)?\s*(?:up|over|older|above))"
    r"|(?:and|&|or) (?P<under>under|younger))?"
)
_ALL_AGES = 30
"""A range that reaches this age, such as 0-99, means readers of any age."""


def age_limits(text: str) -> tuple[int, int | None] | None:
    """The youngest and oldest age, in years, of "8-12", "14+", "up to 12" or "18 months and up"."""
    found = _AGES.search(text[:200].casefold())
    if not found:
        return None
    first, first_unit, last, last_unit = found.group(3, 4, 5, 6)

    def years(number: str, unit: str | None) -> int:
        return int(number) // 12 if re.match(_MONTHS, unit or "") else int(number)

    youngest = years(first, first_unit or last_unit)
    if found["below"] or found["under"]:
        return 0, youngest
    if found["open"] or (found["above"] and not last):
        return youngest, None
    return youngest, years(last, last_unit) if last else youngest


class Passage(NamedTuple):
    """One piece of a book's text. `entry` counts from 0 within a list field and is 0 in the others."""

    field: str
    entry: int
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    """`subjects` holds existing labels by scheme. `text` is running text, or a sample of an e-book's."""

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
        return age_limits(self.age_range) if self.age_range else None

    @property
    def readership(self) -> Readership | None:
        """Who the book is for, if its audience or age range says so.

        An adult audience wins over others beside it. "General" and "trade" alone say nothing, nor do schools
        of all levels. Publishers send ONIX's "general adult" for children's books too, so a child's ages
        overrule it.
        """
        audience = (self.audience or "").casefold()
        youngest, oldest = self.ages or (None, None)
        if youngest is not None and youngest < 18 and (oldest or 0) >= _ALL_AGES:
            youngest = None
        if youngest is not None and (oldest <= 18 if oldest and oldest > youngest else 0 < youngest < 12):
            audience = audience.replace("general adult", "")
        if _ADULT.search(_TEEN.sub("", audience)):
            return "adult"
        stated: Readership | None = (
            "teen" if _TEEN.search(audience) else "children" if _CHILDREN.search(audience) else None
        )
        if youngest is None:
            return stated
        return "children" if youngest < 12 else "teen" if youngest < 18 else stated or "adult"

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
