"""What a kind of Thema qualifier is, and how mentions in a book add up to qualifiers."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Protocol

from pressmark.document import Document, Passage
from pressmark.subjects.facets.asides import Span, asides
from pressmark.subjects.facets.settings import DetailSettings
from pressmark.subjects.vocabulary.model import Subject
from pressmark.text.analyser import Analyser
from pressmark.text.scanning import Tokens

_SETTING = re.compile(
    r"(?:\b(?:in|across|throughout|through|around|near|during|outside|rural|wartime|occupied|postwar|century"
    r"|(?:north|south|east|west)(?:ern)?|coastal|modern|contemporary|colonial|medieval|victorian|\d{4}s?"
    r"|(?:history|streets|heart|coast|hills|mountains|people|state|island|city|invasion|birds) of"
    r"|(?:guide|travels?|trip|journey|moves?|returns?) to)(?: the)?) $",
    re.IGNORECASE,
)
_CONTEXT = 22


@dataclass(frozen=True)
class Book:
    """A scanned book, with what several readers of it need."""

    document: Document
    tokens: Tokens
    settings: DetailSettings

    @cached_property
    def asides(self) -> list[Span]:
        return asides(self.document.description or "")

    def is_aside(self, passage: Passage, start: int) -> bool:
        spans = self.asides if passage.field == "description" else None
        return any(a <= start < b for a, b in spans) if spans else False

    def weight(self, passage: Passage, start: int) -> float:
        """What a mention weighs for where it stands. In praise, credits and the author's life it is 0."""
        settings = self.settings
        if self.is_aside(passage, start):
            return 0.0
        weight = settings.field_weights[passage.field]
        if passage.field != "description":
            return weight
        if start < settings.opening_characters:
            return weight * settings.opening_weight
        return weight * (settings.late_weight if start > settings.late_characters else 1.0)


def names_a_setting(text: str, start: int) -> bool:
    """Whether the words before this place are such as lead to a place or a time."""
    return bool(_SETTING.search(text, max(0, start - _CONTEXT), start))


class Mention(NamedTuple):
    code: str
    weight: float
    passage: Passage
    start: int
    end: int
    is_name: bool = True
    """False for an adjective or a date, which make no keyword."""


class Finding(NamedTuple):
    code: str
    weight: float
    mentions: list[Mention]


class QualifierKind(Protocol):
    """To add a kind, write a class like this and name it in `answers.details.QUALIFIER_KINDS`."""

    expected_with: ClassVar[tuple[str, ...]]
    """The starts of the Thema codes whose books usually have such a qualifier."""
    unexpected_with: ClassVar[tuple[str, ...]]
    labels: Mapping[str, str]

    def __init__(self, analyser: Analyser, uploaded: Sequence[Subject]) -> None:
        """`uploaded` holds the qualifiers of the user's own copy of Thema, of all kinds."""

    def mentions(self, book: Book, subject: str) -> list[Mention]:
        """`subject` is the Thema code of the book's main subject, or empty."""

    def findings(self, mentions: list[Mention], least: float, settings: DetailSettings) -> list[Finding]:
        """The qualifiers that weigh `least` or more, best first."""


def nearest(code: str, known: Mapping[str, str]) -> str:
    """The code if it is known, else its nearest known ancestor, else "". Ancestors are a code's starts."""
    return next((code[:end] for end in range(len(code), 1, -1) if code[:end] in known), "")


def add_up(
    mentions: list[Mention], whole_of: Callable[[str], str], least: float, settings: DetailSettings
) -> list[Finding]:
    """Sums the mentions of each whole, such as a country or a century, and keeps the strong ones.

    A whole is then narrowed to the most specific code that most of its mentions agree on.
    """
    if not mentions:
        return []
    wholes: dict[str, list[Mention]] = {}
    for mention in mentions:
        wholes.setdefault(whole_of(mention.code), []).append(mention)
    summed = [Finding(code, sum(each.weight for each in some), some) for code, some in wholes.items()]
    summed.sort(key=lambda each: -each.weight)
    if summed[0].weight < least:
        return []
    further = max(least, settings.least_further_weight, settings.rival_share * summed[0].weight)
    strong = [_narrowed(each, settings) for each in summed if each is summed[0] or each.weight >= further]
    return [
        each
        for each in strong
        if not any(other is not each and other.code.startswith(each.code) for other in strong)
    ]


def _narrowed(whole: Finding, settings: DetailSettings) -> Finding:
    if len(whole.mentions) == 1:
        return whole._replace(code=whole.mentions[0].code)
    weights: dict[str, float] = {}
    for mention in whole.mentions:
        weights[mention.code] = weights.get(mention.code, 0.0) + mention.weight
    for code in sorted(weights, key=len, reverse=True):
        inside = sum(weight for other, weight in weights.items() if other.startswith(code))
        above = sum(weight for other, weight in weights.items() if other != code and code.startswith(other))
        agrees = inside >= settings.narrowing_share * (whole.weight - above)
        if agrees and inside >= settings.part_share * above:
            return whole._replace(code=code)
    return whole
