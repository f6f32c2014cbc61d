"""The periods that a book is about, as Thema's qualifiers: from dates, and from the names in periods.txt."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from pressmark.document import Passage
from pressmark.subjects.facets.names import Doubt, Name, NameIndex, read_names
from pressmark.subjects.facets.qualifying import Book, Finding, Mention, add_up, names_a_setting, nearest
from pressmark.subjects.facets.settings import DetailSettings
from pressmark.subjects.vocabulary.model import Subject
from pressmark.text.analyser import Analyser

_CENTURIES = (
    "3KBF", "3KBK", "3KBN", "3KBW", "3KBY", "3KHF", "3KHK", "3KHN", "3KHW", "3KHY",
    "3KLF", "3KLK", "3KLN", "3KLW", "3KLY", "3MD", "3MG", "3ML", "3MN", "3MP", "3MR",
)  # fmt: skip
_ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth",
    "eighteenth", "nineteenth", "twentieth", "twenty-first",
)  # fmt: skip
_DECADE_ENDINGS = ("BA", "BF", "BH", "BJ", "BL", "QM", "QS", "QV", "QX", "QZ")
_INTERWAR_DECADES = {1920: "3MPBGH", 1930: "3MPBGJ"}
_DECADE_WORDS = {"twenties": 1920, "thirties": 1930, "forties": 1940, "fifties": 1950, "sixties": 1960,
                 "seventies": 1970, "eighties": 1980, "nineties": 1990}  # fmt: skip
_BEFORE_COMMON_ERA = "3CT"
_FIRST_DECADE, _LAST_YEAR = 1500, 2029
"""Thema has decades from 1500 on. A later year than the last is a number, or science fiction."""

_YEARS = re.compile(
    r"(?P<first>[12](?<![\w$£€#.,/].)\d{3})"
    r"(?:(?P<decade>['’]?s|er)|(?: ?[-–—] ?| to | and | bis )(?P<last>[12]\d{3}|\d\d))?(?![\w%]|[.,]\d)"
)
_CENTURY_WORD = re.compile(r"entur(?:y|ies)|ENTUR(?:Y|IES)|ahrhundert")
_ORDINAL = rf"(?:twenty[ -]first|{'|'.join(_ORDINALS)}|\d\d?(?:st|nd|rd|th|\.))"
_CENTURY = re.compile(
    rf"\b(?:(early|late|later)[ -])?({_ORDINAL})(?:-? (?:and|to) (?:the )?(?:early )?({_ORDINAL}))?[ -][cj]$",
    re.I,
)
_NAMED_DECADE = re.compile(rf"he (?:early |late )?((?i:{'|'.join(_DECADE_WORDS)}))\b")
_BESIDE = re.compile(r"\b(?:after|before|since|post|pre)[ -](?:the )?$", re.IGNORECASE)
"""A time after a war is not the war's, but is of its century."""
_PASSING = re.compile(r"(?:since|(?<!end )(?<!turn )(?<!half )(?<!ning )(?<!tory )of) the $")
_COUNTED = re.compile(r" (?:pages|words|recipes|photo|illustr|pictures|entries|miles|years|copies|people)")
_BCE = re.compile(r" ?B\.?C\b")
_DATED = re.compile(
    r"(?:\b(?:in|of|is|it['’]s|year|between|from|during|circa|early|late|until|jahr)|[A-Z][a-z]+(?: \d\d?)?,"
    r"|January|February|March|April|May|June|July|August|September|October|November|December) $",
    re.IGNORECASE,
)
_SCENE = re.compile(
    r"(?:\b(?:set|place|opens) in|\b(?:it|year) is|\bit['’]s|(?:spring|summer|autumn|fall|winter) of|^in"
    r"|\bin the year) $",
    re.IGNORECASE,
)
"""After these words a single year is the book's time."""
_OF_PUBLISHING = re.compile(
    r"publi|edition|print|written|wrote|award|prize|medal|winner|best|appear|release|debut|founded|since|film|poems",
    re.I,
)
_CONTEXT = 45
_LONGEST_PASSAGE = 100_000


class Periods:
    expected_with: ClassVar[tuple[str, ...]] = (
        *("N", "JW", "DNB", "DNC", "DNXM", "YNH", "YNJ"),
        *("FB", "FF", "FJ", "FRH", "FS", "FT", "FV", "YFT"),
    )
    unexpected_with: ClassVar[tuple[str, ...]] = (
        *("C", "G", "K", "L", "M", "P", "R", "T", "U", "V", "X"),
        *("FL", "JM", "JN", "QD", "WB", "WD", "WF", "WH", "WM", "WN", "WT", "YB", "YP"),
    )

    def __init__(self, analyser: Analyser, uploaded: Sequence[Subject]) -> None:
        labels, names = read_names("periods.txt")
        labels = {**_date_labels(), **labels}
        if own := {each.id: each.label for each in uploaded if each.id.startswith("3")}:
            known = {name.text for name in names}
            names = [name._replace(code=nearest(name.code, own)) for name in names]
            labels = own
            names += [name for name in _names_in(own) if name.text not in known]
        self.labels: Mapping[str, str] = labels
        self._index = NameIndex(names, analyser)

    def mentions(self, book: Book, subject: str) -> list[Mention]:
        settings, mentions = book.settings, []
        for passage, start, end, (name, *_) in self._index.find(book.tokens, settings.read_tokens):
            is_setting = names_a_setting(passage.text, start)
            is_meant = not name.doubt or is_setting or subject.startswith(self.expected_with)
            if name.code and is_meant and (weight := book.weight(passage, start)):
                weight *= settings.setting_weight if is_setting else 1.0
                is_beside = _BESIDE.search(passage.text, max(0, start - 12), start)
                code = nearest(_century_of(name.code), self.labels) if is_beside else name.code
                mentions.append(
                    Mention(code or name.code, weight, passage, start, end, not name.is_adjective)
                )
        for passage in book.tokens.passages:
            text = passage.text
            dates = [*_years(passage, settings)] if "1" in text or "20" in text or "ties" in text else []
            if "entur" in text or "ENTUR" in text or "ahrhundert" in text:
                dates += _centuries(passage, settings)
            for date in dates:
                code, weight = nearest(date.code, self.labels), date.weight * book.weight(passage, date.start)
                if code and weight:
                    mentions.append(date._replace(code=code, weight=weight))
        return mentions

    def findings(self, mentions: list[Mention], least: float, settings: DetailSettings) -> list[Finding]:
        """A book that ranges over more centuries than may be named gets none."""
        found = add_up(
            mentions, lambda code: nearest(_century_of(code), self.labels) or code, least, settings
        )
        return found if len(found) <= settings.most_qualifiers else []


def _century_of(code: str) -> str:
    return code[:3] if code.startswith("3M") and code[2:3].isalpha() else code.partition("-")[0][:4]


def _code_of(first: int, last: int) -> str:
    """The decade, half century or century that holds both years, which are of one century."""
    century = _CENTURIES[first // 100]
    if (first, last) in ((1914, 1918), (1939, 1945)):
        return "3MPBFB" if first == 1914 else "3MPBLB"
    if first >= _FIRST_DECADE and first // 10 == last // 10:
        return _INTERWAR_DECADES.get(first // 10 * 10) or century + _DECADE_ENDINGS[first // 10 % 10]
    return century + "BQ"[first // 50 % 2] if first // 50 == last // 50 else century


def _date_labels() -> dict[str, str]:
    labels = {_code_of(year, year): f"The {year}s" for year in range(_FIRST_DECADE, _LAST_YEAR, 10)}
    for code, ordinal in zip(_CENTURIES, _ORDINALS, strict=True):
        labels[code] = f"The {ordinal} century"
        labels[code + "B"], labels[code + "Q"] = (
            f"The earlier {ordinal} century",
            f"The later {ordinal} century",
        )
    return labels


def _years(passage: Passage, settings: DetailSettings) -> Iterator[Mention]:
    """Decades, ranges of years, and single years where the words before them make them dates."""
    text = passage.text
    for found in _NAMED_DECADE.finditer(text, 0, _LONGEST_PASSAGE) if "ties" in text else ():
        year = _DECADE_WORDS[found[1].lower()]
        yield Mention(_code_of(year, year), 1.0, passage, *found.span(1), False)
    for found in _YEARS.finditer(text, 0, _LONGEST_PASSAGE):
        start, end = found.span()
        first, before = int(found["first"]), text[max(0, start - _CONTEXT) : start]
        last = int(found["first"][: 4 - len(found["last"])] + found["last"]) if found["last"] else first
        is_in_brackets = before.endswith("(") and passage.field == "description"  # a life, or a first edition
        if not first <= last <= _LAST_YEAR or is_in_brackets or _OF_PUBLISHING.search(before):
            continue
        weight = settings.recent_weight if first >= settings.recent_year else 1.0
        if _BCE.match(text, end) or _COUNTED.match(text, end):
            continue
        if found["decade"]:
            last = first + (99 if first % 100 == 0 and first < 1900 else 9)
        elif last == first:
            opens = not before.strip() or before.endswith((". ", "\n"))
            is_dateline = (opens or before.endswith(", ")) and text[end : end + 1] in (".", ":", ",")
            if not (is_dateline or _DATED.search(before)) or _OF_PUBLISHING.search(text, end, end + 20):
                continue
            weight *= 1.0 if is_dateline or _SCENE.search(before) else settings.year_weight
        if names_a_setting(text, start):
            weight *= settings.setting_weight
        codes = list(_codes_between(first, last))
        # A description may quote a long span from anywhere. A title that gives one means it.
        weight /= len(codes) if passage.field == "description" and len(codes) > 2 else 1
        yield from (Mention(code, weight, passage, start, end, False) for code in codes)


def _codes_between(first: int, last: int) -> Iterator[str]:
    """One for each century that holds a fifth of the span or more."""
    for century in range(first // 100 * 100, last + 1, 100):
        since, until = max(first, century), min(last, century + 99)
        if 5 * (until - since + 1) >= last - first + 1:
            yield _code_of(since, until)


def _centuries(passage: Passage, settings: DetailSettings) -> Iterator[Mention]:
    text = passage.text
    for word in _CENTURY_WORD.finditer(text, 0, _LONGEST_PASSAGE):
        if not (found := _CENTURY.search(text, max(0, word.start() - _CONTEXT), word.start())):
            continue
        half, start = (found[1] or "").lower(), found.start()
        if _PASSING.search(text, max(0, start - 10), start) and passage.field == "description":
            weight = settings.year_weight  # as in "the greatest novel of the twentieth century"
        else:
            is_setting = found[0][-2] == "-" or names_a_setting(text, start)  # "seventeenth-century Holland"
            weight = settings.setting_weight if is_setting else 1.0
        for ordinal in filter(None, found.group(2, 3)):
            digits = re.match(r"\d+", ordinal)
            number = int(digits[0]) if digits else _ORDINALS.index(ordinal.lower().replace(" ", "-")) + 1
            if not 1 <= number <= len(_CENTURIES):
                continue
            code = _CENTURIES[number - 1] + ("" if not half or found[3] else "B" if half == "early" else "Q")
            recency = settings.recent_weight if 100 * (number - 1) >= settings.recent_year else 1.0
            code = _BEFORE_COMMON_ERA if _BCE.match(text, word.end()) else code
            yield Mention(code, weight * recency, passage, start, word.end(), False)


def _names_in(labels: Mapping[str, str]) -> Iterator[Name]:
    """The names in headings such as "c 300 to 591 (Japanese Kofun period)" and "Bronze Age"."""
    for code, label in labels.items():
        bracketed = re.search(r"\((.+)\)", label)
        heading = bracketed[1] if bracketed else label.rpartition(": ")[2]
        for part in re.split(" / ", heading) if len(code) > 1 else ():
            text = re.sub(r"^(?:(?:period|era|age) of )?(?:[Tt]he )?", "", part.strip("‘’ "))
            shorter = re.search(
                r"\b(?!Early|Late|Middle|Modern|War)[A-Z]\S+ (?:period|era|[Dd]ynasty)$", text
            )
            for name in dict.fromkeys([text, shorter[0] if shorter else text]):
                if name[:1].isupper() and not re.search(r"\d", name):
                    yield Name(name, code, Doubt.NONE if " " in name else Doubt.SOME)
