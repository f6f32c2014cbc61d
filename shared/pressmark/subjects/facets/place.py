"""The places that a book is about, as Thema's qualifiers. The built-in ones are in places.txt."""

import gettext
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from pressmark.subjects.facets.names import Doubt, Found, Name, NameIndex, read_names
from pressmark.subjects.facets.qualifying import Book, Finding, Mention, add_up, names_a_setting, nearest
from pressmark.subjects.facets.settings import DetailSettings
from pressmark.subjects.vocabulary.model import Subject
from pressmark.text.analyser import Analyser

_PROSE = ("description", "text")
"""In the other fields a capital letter does not mark a name."""
_INSTITUTION = re.compile(
    r"(?:['’]s)? (?:Times|Post|Journal|Review|Tribune|Globe|Herald|Chronicle|Daily|Today|Magazine|News|Press"
    r"|TIMES|POST|TODAY|Book Award|Library Association|(?:State )?University|Institute|Prize|Award"
    r"|(?i:best-? ?sell\w+|edition))\b"
    r"|(?:['’]s(?: [\w#-]+){0,3})? (?:authors?|writers?|novelists?|storytellers?|experts?|authorit(?:y|ies)"
    r"|readers|publishers?|publication|debut|illustrators?)\b"
)
_AFFILIATION = re.compile(
    r"(?:University|College|Institute|School|Society|Prince|Princess|Duke|Duchess|Earl) of (?:\w+ern )?$"
    r"|(?:[Bb]estseller|[Bb]estselling|available|published|released|sensation) (?:\w+ )?in (?:the )?$"
)
_LANGUAGE_BEFORE = re.compile(r"\b(?:in|into|from the|learn\w*|speak\w*|spoken|teach\w*) $", re.IGNORECASE)
_LANGUAGE_AFTER = re.compile(
    r"[ -](?:language|grammar|translat|edition|speak|verb|word|dictionar|phrase|vocabular|text|version|for )",
    re.IGNORECASE,
)
_ONLY_A_PLACE = re.compile(
    r"\b(?:(?:travel guide|trip|voyage|travels?) to|(?:set|travels|village|town|war|camp|born) in|rural) $",
    re.IGNORECASE,
)
"""After these words even "Java" and "Jordan" are places."""
_CAPITALISED_NEXT = re.compile(r" [A-Z][a-z]")
_PART_OF_PLACE = re.compile(
    r" (?:City|County|Coast|Valley|Bay|River|Islands?|Mountains|Hills|Highlands|Territory|Empire|Army|Navy"
    r"|Police|Revolution|Renaissance|Resistance|Riviera|Alps|Outback|South|West|Dream|History|Jews|Jewish)\b"
)
_FIRST_NAME = re.compile(r"[a-z,] (?:[A-Z]\.? )?([A-Z][a-z]+|[A-Z]\.?) $")
_MODIFIER = re.compile(
    r"(?:North|South|East|West)\w*|Central|Upper|Lower|Greater|Old|Modern|Ancient|Imperial|Colonial|Medieval"
    r"|Renaissance|Victorian|Edwardian|Georgian|Regency|Tudor|Elizabethan|Nazi|Soviet|Communist|Black|Age|War"
    r"|Revolutionary|Occupied|British|French|Roman|Mount|Lake"
)
_JOINTS, _STATES = (", ", " and ", ", and "), ("1KBB-", "1KBC-")
_CONTEXT = 40
_GROUPINGS = "1Q"
"""Empires, alliances and seas, whose codes have no region in common."""


class Places:
    expected_with: ClassVar[tuple[str, ...]] = (
        *("N", "WT", "WQ", "WBN", "RG", "JP", "JW", "DNB", "DNC", "DNX"),
        *("FV", "FJ", "FRH", "FF", "FH", "FB", "FS", "FT", "YFT", "YNH", "YNM"),
    )
    unexpected_with: ClassVar[tuple[str, ...]] = (
        *("C", "M", "P", "T", "U", "V", "X"),
        *("FL", "JM", "KJ", "QD", "QRM", "WD", "WF", "YBL", "YP"),
    )

    def __init__(self, analyser: Analyser, uploaded: Sequence[Subject]) -> None:
        labels, names = read_names("places.txt")
        if analyser.language != "en":
            names += _translated(names, analyser.language)
        if own := {each.id: each.label for each in uploaded if each.id.startswith("1")}:
            labels, names = own, _with_uploaded(names, own, uploaded)
        self.labels: Mapping[str, str] = labels
        self._index = NameIndex(names, analyser)
        self._capitals_mark_names = analyser.language != "de"

    def mentions(self, book: Book, subject: str) -> list[Mention]:
        found = [
            each for each in self._index.find(book.tokens, book.settings.read_tokens) if each.senses[0].code
        ]
        if not found:
            return []
        weighed = [
            (each, weight)
            for each in found
            if (weight := book.weight(each.passage, each.start)) and self._is_a_place(each, subject)
        ]
        certain = {_country(name.code) for each, _ in weighed for name in each.senses if not name.doubt}
        mentions: list[Mention] = []
        is_setting = False
        for each, weight in weighed:
            text, last = each.passage.text, mentions[-1] if mentions else None
            joint = text[last.end : each.start] if last and last.passage is each.passage else ""
            # The later places of a list share the first one's "in".
            is_setting = (is_setting and joint in _JOINTS) or names_a_setting(text, each.start)
            if not (
                name := _sense(each, certain, is_setting or joint == ", " or _ends_an_address(each), subject)
            ):
                continue
            # A state after a comma says where the place before it is, as in "Paris, Texas".
            if last and joint == ", " and name.code.startswith(_STATES) and "-" not in last.code:
                mentions.pop()
            weight *= book.settings.adjective_weight if name.is_adjective else 1.0
            weight *= book.settings.setting_weight if is_setting else 1.0
            mentions.append(
                Mention(name.code, weight, each.passage, each.start, each.end, not name.is_adjective)
            )
        return mentions

    def findings(self, mentions: list[Mention], least: float, settings: DetailSettings) -> list[Finding]:
        """A book that names many countries alike is about their region, or about none of them."""
        found = add_up(mentions, _country, least, settings)
        if len(found) <= settings.most_qualifiers:
            return found
        for length in (3, 2):
            region, count = Counter(each.code[:length] for each in found).most_common(1)[0]
            if count >= len(found) - 1 and region in self.labels and not region.startswith(_GROUPINGS):
                inside = [each for each in mentions if each.code.startswith(region)]
                return [Finding(region, sum(each.weight for each in inside), inside)]
        return found[:1] if settings.narrowing_share * found[0].weight >= found[1].weight else []

    def _is_a_place(self, found: Found, subject: str) -> bool:
        """False for a part of another name, such as a newspaper's or a person's, and for a language."""
        text, start, end = found.passage.text, found.start, found.end
        before = text[max(0, start - _CONTEXT) : start]
        if _INSTITUTION.match(text, end) or (
            before.endswith(("of ", "in ", "the ", "ern ")) and _AFFILIATION.search(before)
        ):
            return False
        if found.senses[0].is_adjective and (
            subject.startswith(("C", "YPC"))
            or _LANGUAGE_AFTER.match(text, end)
            or _is_language(before, text[end:][:5])
        ):
            return False
        if found.passage.field not in _PROSE or not self._capitals_mark_names:
            return True
        if _CAPITALISED_NEXT.match(text, end) and not _PART_OF_PLACE.match(text, end):
            return False
        first_name = _FIRST_NAME.search(before)
        return not first_name or bool(_MODIFIER.fullmatch(first_name[1]))


def _is_language(before: str, after: str) -> bool:
    """As in "learn Italian" and "written in French and German", but not "in French villages"."""
    return bool(_LANGUAGE_BEFORE.search(before)) and (
        not after.startswith(" ") or after.startswith((" and ", " by ", " in "))
    )


def _country(code: str) -> str:
    """Thema writes the parts of a country after a hyphen."""
    return code.partition("-")[0]


def _ends_an_address(found: Found) -> bool:
    before = found.passage.text[max(0, found.start - _CONTEXT) : found.start]
    return bool(re.search(r"\b(?:in|to|of|from) (?:[A-Z][a-z]+ ?){1,3}, $", before))


def _sense(found: Found, certain: set[str], is_setting: bool, subject: str) -> Name | None:
    """The sense that the book's other places bear out; else the likeliest that the context allows."""
    senses = sorted(found.senses, key=lambda each: each.doubt)
    for name in reversed(senses):
        if (
            name.doubt
            and _country(name.code) in certain
            and (name.doubt == Doubt.MUCH or "-" not in name.code)
        ):
            return name
    name = senses[0]
    is_geographical = subject.startswith(("WT", "RG", "NHD", "NHF", "NHG", "NHH"))
    if name.doubt == Doubt.NONE or (is_geographical and (is_setting or found.passage.field == "title")):
        return name
    if not name.is_adjective and _ONLY_A_PLACE.search(
        found.passage.text, max(0, found.start - _CONTEXT), found.start
    ):
        return name
    is_borne_out = _country(name.code) in certain
    return (
        name
        if name.doubt == Doubt.SOME and (is_borne_out or (is_setting and not name.is_adjective))
        else None
    )


def _translated(names: list[Name], language: str) -> list[Name]:
    """The names of countries in another language, from ISO 3166."""
    import pycountry  # slow to import, and not needed for English

    translate = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language], fallback=True).gettext
    return [
        Name(translate(name.text), name.code)
        for name in names
        if name.doubt < Doubt.MUCH and "-" not in name.code and translate(name.text) != name.text
    ]


def _with_uploaded(names: list[Name], labels: Mapping[str, str], uploaded: Sequence[Subject]) -> list[Name]:
    """The built-in names, with the upload's more specific codes for them, and the upload's other names.

    One word that only the upload knows is in doubt, as Reading and Mobile are.
    """
    codes: dict[str, list[str]] = {}
    for qualifier in uploaded:
        if qualifier.id.startswith("1") and len(qualifier.id) > 2:
            for text in _names_in(qualifier):
                codes.setdefault(text, []).append(qualifier.id)
    merged = []
    for name in names:
        narrower = [code for code in codes.get(name.text, ()) if name.code and code.startswith(name.code)]
        narrower.sort(key=lambda code: (labels[code] != name.text, len(code)))  # Paris, before its region
        code = narrower[0] if narrower else nearest(name.code, labels)
        if code or not name.code:
            merged.append(name._replace(code=code))
    known = {name.text for name in names}
    for text in codes.keys() - known:
        merged += [Name(text, code, Doubt.NONE if " " in text else Doubt.SOME) for code in codes[text]]
    return sorted(merged, key=lambda name: name.text)


def _names_in(qualifier: Subject) -> Iterator[str]:
    """The names in a heading such as "Türkiye / Turkey" or "Danube river and tributaries", and its terms."""
    heading = re.sub(r"\s*\(.*?\)| and tributaries", "", qualifier.label)
    parts = [] if ":" in heading else re.split(r" / |, ", heading)
    for text in dict.fromkeys(each.removeprefix("The ").strip() for each in (*parts, *qualifier.terms)):
        if text[:1].isupper() and len(text) > 2:
            yield text
