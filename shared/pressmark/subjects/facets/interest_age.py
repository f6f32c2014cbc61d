"""The ages that a book for children or teenagers is meant for, and Thema's qualifiers for them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from pressmark.document import Document, Passage
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.facets.qualifying import Book
from pressmark.subjects.results import FacetValue
from pressmark.subjects.vocabulary.model import Subject, Vocabulary
from pressmark.subjects.vocabulary.thema import AGE_QUALIFIERS

Ages = tuple[int, int | None]

_BABY, _PRESCHOOL, _PICTURES, _FIRST_READING = (0, 3), (2, 5), (3, 7), (5, 8)
_CHAPTERS, _PRIMARY, _MIDDLE, _TEEN = (6, 9), (6, 10), (8, 12), (13, 17)
_BANDS = (_BABY, _PRESCHOOL, _PICTURES, _FIRST_READING, _CHAPTERS, _PRIMARY, _MIDDLE, _TEEN)
_BY_BRANCH: dict[str, Ages] = {
    # The built-in vocabulary's subjects.
    "children.picture-books": _PICTURES,
    "children.early-learning": _PRESCHOOL,
    "children.early-learning.baby": _BABY,
    "children.activity": _FIRST_READING,
    "children.activity.puzzles": _PRIMARY,
    "children.activity.making": _PRIMARY,
    "children.stories": _MIDDLE,
    "children.stories.first-readers": _FIRST_READING,
    "children.stories.first-readers.chapter": _CHAPTERS,
    **{
        f"children.stories.{theme}": _PICTURES
        for theme in ("emotions", "confidence", "values", "school.baby", "school.grandparents", "fairy-tales")
    },
    "children.stories.tie-ins": _FIRST_READING,
    "children.facts": _PRIMARY,
    "children.facts.history": _MIDDLE,
    "children.facts.lives": _MIDDLE,
    "children.school": _PRIMARY,
    "children.poems": _PRIMARY,
    # Thema's, for other vocabularies.
    "YB": _PICTURES,
    "YBCB": _BABY,
    "YBL": _PRESCHOOL,
    "YF": _MIDDLE,
    "YN": _PRIMARY,
}
_BY_FORMAT = {
    "board book": _BABY, "toddler": _BABY, "preschooler": _PRESCHOOL, "picture book": _PICTURES,
    "early reader": _FIRST_READING, "beginning reader": _FIRST_READING, "easy reader": _FIRST_READING,
    "chapter book": _CHAPTERS, "middle grade": _MIDDLE, "middle-grade": _MIDDLE,
    "key stage 1": (5, 7), "key stage 2": (7, 11), "key stage 3": (11, 14), "gcse": (14, 16),
}  # fmt: skip
_NUMBERS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
)  # fmt: skip
_N = rf"(?:1?\d|{'|'.join(_NUMBERS)})\b"
_TO = r"(?: ?[-–—] ?|-? to |-? through )"
_UP = r"(?P<up> ?\+| (?:years )?(?:and|&|or) (?:up|over|older|above))"
_STATED = (
    ("age", re.compile(rf"age[sd]?:? (?:from )?(?P<first>{_N})(?:{_TO}(?P<last>{_N})|{_UP})(?! months)")),
    ("olds", re.compile(rf"\b(?P<first>{_N}){_TO}(?P<last>{_N})[ -]year[ -]olds")),
    ("grade", re.compile(rf"grades?:? (?P<first>pre-?k|k\b|{_N})(?:{_TO}(?P<last>{_N})|{_UP})?")),
    (" ab ", re.compile(rf"ab (?P<first>{_N})(?P<up> jahren)")),
)
"""Each pattern, after a word that any text it matches must hold."""
_HERO = re.compile(rf"\b({_N})[ -]year[ -]old\b")
_FIRST_SCHOOL_AGE, _TEEN_AGE, _ADULT_AGE = 5, 12, 18
_HERO_LEAD = 2
"""Children read about heroes who are up to so many years older."""
_LONGEST_PASSAGE = 10_000

_LEVELS = (
    (11, "4CL", "For secondary school"),
    (5, "4CD", "For primary school"),
    (0, "4CA", "For pre-school"),
)


class InterestAge(NamedTuple):
    ages: Ages
    confidence: float
    source: str
    quoted: tuple[Passage, int, int] | None = None

    @property
    def facet(self) -> FacetValue:
        first, last = self.ages
        value = f"{first}+" if last is None else str(first) if first == last else f"{first}-{last}"
        return FacetValue(value, round(self.confidence, 4), self.source)

    def qualifier(self, is_educational: bool) -> tuple[str, str]:
        """Its code and our label. Thema gives a school book a level in place of an age."""
        first, last = self.ages
        if not first and last and last > _FIRST_SCHOOL_AGE:  # "up to 12" does not mean babies
            first = max(_PICTURES[0], last - 4)
        if is_educational:
            return next((code, label) for age, code, label in _LEVELS if first >= age)
        return AGE_QUALIFIERS[first], f"From age {first}" if first else "For babies and toddlers"


class InterestAges:
    def __init__(self, vocabulary: Vocabulary) -> None:
        bands = np.full(len(vocabulary), len(_BANDS))
        for number in vocabulary.order:
            if band := _band_of(vocabulary.subjects[number]):
                bands[number] = _BANDS.index(band)
            elif (parent := vocabulary.main_parent(number)) is not None:
                bands[number] = bands[parent]
        self._bands = bands
        """Each subject's place in `_BANDS`, or one past its end."""

    def judge(self, book: Book, own: Floats, facets: Mapping[str, FacetValue]) -> InterestAge | None:
        """By the record; else by ages that the text states, by its hints, or by the book's subjects."""
        document, audience = book.document, facets.get("audience")
        if document.readership in ("children", "teen") and (ages := document.ages) and ages[0] < _ADULT_AGE:
            return InterestAge(ages, 1.0, "record")
        if audience is None or audience.value == "adult":
            return None
        passages = [(each, each.text[:_LONGEST_PASSAGE].lower()) for each in _about_the_book(document)]
        if stated := next(_stated(passages), None):
            return InterestAge(stated[0], book.settings.stated_age_confidence, "text", stated[1])
        confidence = book.settings.hinted_age_confidence * audience.confidence
        for ages, quoted in _hinted(passages):
            if (ages[0] >= _TEEN_AGE - 1) == (audience.value == "teen"):
                return InterestAge(ages, confidence, "text", quoted)
        if audience.value == "teen":
            return InterestAge(_TEEN, confidence, "text")
        shares = np.bincount(self._bands, own, len(_BANDS))[: _BANDS.index(_TEEN)]
        if not shares.any():
            return InterestAge(_PRIMARY, confidence / 2, "text")
        return InterestAge(_BANDS[shares.argmax()], confidence * float(shares.max() / shares.sum()), "text")


def _band_of(subject: Subject) -> Ages | None:
    codes = () if subject.id.startswith("children") else subject.mappings.get("thema", ())
    starts = (code[:end] for code in codes for end in (4, 3, 2))
    return next(
        (_BY_BRANCH[key] for key in (subject.notation or subject.id, *starts) if key in _BY_BRANCH), None
    )


def _about_the_book(document: Document) -> Iterator[Passage]:
    return (each for each in document.passages() if each.field not in ("toc", "text"))


def _number(word: str) -> int:
    return int(word) if word.isdigit() else _NUMBERS.index(word) if word in _NUMBERS else -(word != "k")


def _stated(passages: list[tuple[Passage, str]]) -> Iterator[tuple[Ages, tuple[Passage, int, int]]]:
    for passage, text in passages:
        for word, pattern in _STATED:
            for found in pattern.finditer(text) if word in text else ():
                first, written_last = _number(found["first"]), found.groupdict().get("last")
                last = _number(written_last) if written_last else None if found["up"] else first
                if word == "grade":
                    first, last = (
                        first + _FIRST_SCHOOL_AGE,
                        None if last is None else last + _FIRST_SCHOOL_AGE + 1,
                    )
                is_word = not text[found.start() - 1 : found.start()].isalpha()  # "pages 4-8" are no ages
                if is_word and first < _ADULT_AGE and (last is None or first <= last):
                    yield (first, last), (passage, *found.span())


def _hinted(passages: list[tuple[Passage, str]]) -> Iterator[tuple[Ages, tuple[Passage, int, int]]]:
    for passage, text in passages:
        for words, ages in _BY_FORMAT.items():
            if (start := text.find(words)) >= 0:
                yield ages, (passage, start, start + len(words))
    for passage, text in passages:
        if "old" in text and (hero := _HERO.search(text)) and (age := _number(hero[1])) > _FIRST_SCHOOL_AGE:
            first = min(age - _HERO_LEAD, 14)
            yield (first, min(first + 4, _ADULT_AGE - 1)), (passage, *hero.span())
