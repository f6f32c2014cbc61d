"""The subjects, keywords and readers that an ONIX product states."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pressmark.formats.books import markup, schemes
from pressmark.formats.books.onix.tags import Composite
from pressmark.formats.books.streams.xml_parsing import Element

MAIN_SUBJECT_ELEMENTS = {"10": ("BASICMainSubject", "BASICVersion"), "12": ("BICMainSubject", "BICVersion")}
"""ONIX 2.1 has elements of their own for the main BISAC and BIC subjects."""

KEYWORD_SCHEMES = ("20", "B2")
_NAME_SCHEMES = ("B4", "B5")
# Code list 28.
_AUDIENCES = {
    "01": "general adult",
    "02": "children",
    "03": "teen",
    "04": "primary and secondary education",
    "05": "tertiary education",
    "06": "professional and scholarly",
    "07": "language teaching",
    "08": "adult education",
    "09": "language teaching",
    "11": "pre-school education",
    "12": "primary education",
    "13": "teen",
    "14": "upper secondary education",
}
INTEREST_YEARS, INTEREST_MONTHS, US_GRADES = "17", "16", "11"
EXACT, FROM, TO = "01", "03", "04"


class StatedSubject(NamedTuple):
    element: Element
    scheme_code: str
    scheme: str
    code: str
    heading: str
    main: bool

    @property
    def source(self) -> str | None:
        return self.element.get("sourcename")


def stated_subjects(detail: Composite) -> Iterator[StatedSubject]:
    for scheme_code, (name, _) in MAIN_SUBJECT_ELEMENTS.items():
        for element in detail.children.get(name, ()):
            code = (element.text or "").strip()
            yield StatedSubject(element, scheme_code, schemes.ONIX_SCHEMES[scheme_code], code, "", True)
    for name, identifier in (
        ("MainSubject", "MainSubjectSchemeIdentifier"),
        ("Subject", "SubjectSchemeIdentifier"),
    ):
        for subject in detail.all(name):
            scheme_code = subject.code(identifier)
            if scheme_code == schemes.ONIX_HOUSE_SCHEME:
                scheme = schemes.scheme_key(subject.line("SubjectSchemeName")) or "proprietary"
            else:
                scheme = schemes.ONIX_SCHEMES.get(scheme_code) or f"onix-{scheme_code.lower()}"
            code, heading = subject.code("SubjectCode"), subject.code("SubjectHeadingText")
            main = name == "MainSubject" or "MainSubject" in subject.children
            yield StatedSubject(subject.element, scheme_code, scheme, code, heading, main)


def labels_and_keywords(detail: Composite) -> tuple[dict[str, tuple[str, ...]], tuple[str, ...]]:
    found: list[tuple[str, str]] = []
    keywords: list[str] = []
    for subject in sorted(stated_subjects(detail), key=lambda subject: not subject.main):
        if subject.scheme_code in KEYWORD_SCHEMES:
            if not schemes.is_ours(subject.source):
                keywords += markup.keywords(subject.heading or subject.code)
        elif subject.scheme_code not in _NAME_SCHEMES and not schemes.is_machine_made(subject.source):
            found.append((subject.scheme, subject.code or markup.one_line(subject.heading)))
    return schemes.labels(found), tuple(dict.fromkeys(keywords))


def audience(detail: Composite) -> str | None:
    codes = detail.codes("AudienceCode") + [
        each.code("AudienceCodeValue")
        for each in _by_others(detail, "Audience")
        if each.code("AudienceCodeType") == "01"
    ]
    return "; ".join(dict.fromkeys(_AUDIENCES[code] for code in codes if code in _AUDIENCES)) or None


def age_range(detail: Composite) -> str | None:
    """The interest age. A reading age says how hard the text is, not whom the book is for."""
    ranges: dict[str, dict[str, str]] = {}
    for each in _by_others(detail, "AudienceRange"):
        limits = zip(each.codes("AudienceRangePrecision"), each.codes("AudienceRangeValue"), strict=False)
        ranges.setdefault(each.code("AudienceRangeQualifier"), {}).update(limits)
    if stated := detail.code("InterestAge").lower():
        limits_of_age = re.findall(r"(from|to)?\s*(\d+)", stated)
        by_precision = {{"from": FROM, "to": TO}.get(word, EXACT): age for word, age in limits_of_age[::-1]}
        ranges.setdefault(INTEREST_YEARS, by_precision)
    for unit in (INTEREST_YEARS, INTEREST_MONTHS, US_GRADES):
        years = {precision: _years(unit, value) for precision, value in ranges.get(unit, {}).items()}
        youngest, oldest = years.get(FROM, years.get(EXACT)), years.get(TO)
        if oldest is not None:
            return f"{youngest or 0}-{oldest}"
        if youngest is not None:
            return f"{youngest}+" if FROM in years else str(youngest)
    return None


def _by_others(detail: Composite, name: str) -> list[Composite]:
    return [each for each in detail.all(name) if not schemes.is_ours(each.element.get("sourcename"))]


def _years(unit: str, value: str) -> int | None:
    if unit == US_GRADES and value in ("P", "K"):
        return 4 if value == "P" else 5
    if not (value.isdecimal() and len(value) < 4):
        return None
    return int(value) // 12 if unit == INTEREST_MONTHS else int(value) + 5 * (unit == US_GRADES)
