"""Finds the names of places and periods in a book, by the keys of its tokens."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from importlib.resources import files
from typing import NamedTuple

from pressmark.document import Passage
from pressmark.text.analyser import Analyser
from pressmark.text.keys import TermTable
from pressmark.text.scanning import FIRST, Tokens, scan_passages

_EVEN = str.maketrans("’-–\u00a0", "'   ")


class Doubt(IntEnum):
    """How likely a name is to mean something else. The data marks it with as many question marks."""

    NONE = 0
    SOME = 1
    MUCH = 2


class Name(NamedTuple):
    """One sense of a name. An empty `code` marks a phrase that is none, such as "French fries"."""

    text: str
    code: str
    doubt: Doubt = Doubt.NONE
    is_adjective: bool = False


class Found(NamedTuple):
    passage: Passage
    start: int
    end: int
    senses: list[Name]


def read_names(file: str) -> tuple[dict[str, str], list[Name]]:
    """The labels by code, and the names, of a data file in this package."""
    labels: dict[str, str] = {}
    names: list[Name] = []
    for line in files(__package__).joinpath(file).read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        code, label, nouns, adjectives = map(str.strip, line.split("|"))
        own = [*_names(nouns, code, False), *_names(adjectives, code, True)]
        if code:
            labels[code] = label
        if code and not label.startswith("The ") and all(each.text.lower() != label.lower() for each in own):
            own.append(Name(label, code))
        names += own
    return labels, names


def _names(items: str, code: str, is_adjective: bool) -> Iterator[Name]:
    for item in filter(None, map(str.strip, items.split(";"))):
        yield Name(item.rstrip("?"), code, Doubt(item.count("?")), is_adjective)


class NameIndex:
    """Names, each filed under one of its tokens: its first pair of words if it has one, as that is rarer."""

    def __init__(self, names: Iterable[Name], analyser: Analyser) -> None:
        senses: dict[str, list[Name]] = {}
        for name in names:
            senses.setdefault(_even(name.text), []).append(name)
        spellings = list(senses)
        (tokens,) = scan_passages(
            [[Passage("label", 0, senses[each][0].text) for each in spellings]], analyser
        )
        anchors: dict[int, tuple[str, int]] = {}
        rows = zip(tokens.terms(), tokens.places.tolist(), strict=True)
        for term, (number, start, *_) in sorted(rows, key=lambda row: not row[1][FIRST]):
            anchors.setdefault(number, (term, start))
        by_term: dict[str, list[tuple[str, int, list[Name]]]] = {}
        for number, (term, offset) in anchors.items():
            by_term.setdefault(term, []).append((spellings[number], offset, senses[spellings[number]]))
        self._table, self._candidates = TermTable(list(by_term)), list(by_term.values())

    def find(self, tokens: Tokens, most_tokens: int) -> list[Found]:
        """In the order of the text. Of names that overlap, the first counts, or else the longest."""
        numbers = self._table.find(tokens.keys[:most_tokens])
        matches = []
        for token in (numbers >= 0).nonzero()[0].tolist():
            place, anchor, _, _, _ = tokens.places[token].tolist()
            passage = tokens.passages[place]
            for spelling, offset, senses in self._candidates[numbers.item(token)]:
                start, end = anchor - offset, anchor - offset + len(spelling)
                if (
                    start >= 0
                    and _even(passage.text[start:end]) == spelling
                    and _is_name(senses[0], passage, start, end)
                ):
                    matches.append((place, start, -end, Found(passage, start, end, senses)))
        found, reached = [], (0, 0)
        for place, start, _, each in sorted(matches):
            if (place, start) >= reached:
                found.append(each)
                reached = (place, each.end)
        return found


def _even(text: str) -> str:
    return text.lower().translate(_EVEN) if not text.isascii() else text.lower().replace("-", " ")


def _is_name(name: Name, passage: Passage, start: int, end: int) -> bool:
    """Whether the book writes it as a whole name: "polish" and "a civil war" are none.

    Keywords are often typed in small letters, and then only a name that means nothing else counts.
    """
    written = passage.text[start:end]
    if name.code and passage.text[end : end + 1].isalnum():
        return False
    if name.text.isupper():
        return written == name.text and (len(written) > 3 or not passage.text[:200].isupper())
    if not name.code or name.text[0].islower() or written[0].isupper():
        return True
    return not name.doubt and (passage.field == "keywords" or passage.text[:200].islower())
