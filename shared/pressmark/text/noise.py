"""Finds the part of a contents entry that says something, between its numbering and its page number."""

import re
import unicodedata
from collections.abc import Iterable

from pressmark.text.words import without_marks

_LONGEST_ENTRY = 1000
_DIGITS = r"\d{1,3}(?:[.\-–]\d{1,3})*"
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_END = r"(?![\w+#'’]|-\w)"
_MARKS = r"[\s.:,;)\]\-–—•*§#(\[]*"
_PAGE = re.compile(
    r"(?:[\s,(]+pp?\.\s*\d+(?:[-–]\d+)?\)?|(?:\s|\.\.|…)\d{1,3}"
    r"|(?:\s\s|\t|\.\.|\. \. |… ?)(?:\d{4}|[ivxl]{1,7}))$"
)
_TRAILING = " \t\r\u00a0.,;:…·_-–—/"
_EDITION = re.compile(r"(?:preface|foreword|vorwort|prefacio|prologo|prefazione) .{0,40}(?:edi\w+|auflage)")
_AND = re.compile(r" (?:and|und|et|y|e|en|και|&) |, ")
_NAME_FILLERS = re.compile(r"\.\.\.|\[?et al\b\.?\]?|\[?u\. ?a\.\]?|^(?:edited )?by |^von |^par ")
_NAME_SEPARATORS = re.compile(r",|;|&| (?:and|und|with|et|y) ")
_PARTICLES = frozenset(("al", "da", "de", "del", "den", "der", "di", "dos", "du", "la", "le", "van", "von"))


class ContentsFilter:
    def __init__(self, divisions: Iterable[str], number_words: Iterable[str], matter: Iterable[str]) -> None:
        self._matter = frozenset(map(_plain, matter))
        division, spelt = _any_of(divisions), _any_of(number_words)
        number = rf"(?:{_DIGITS}[a-zο]?|{_ROMAN}|{spelt}(?:[- ]{spelt})?|[a-zα-ω](?:\.?{_DIGITS})?['΄]?)"
        numbering = (
            r"machine generated contents note|contents(?=:)",
            rf"{division}\.?\s*{number}{_END}",
            rf"(?:{spelt}|\d{{1,2}}\.)\s+{division}(?=\s*(?:[.:\-–—]|$)|\s+(?-i:[^a-z]))",
            rf"{_DIGITS}{_END}",
            rf"[a-z]\.{_DIGITS}{_END}",
            rf"(?:{_ROMAN}|[a-z])(?:\)|\.(?!\w))",
            rf"(?-i:[IVX]{{2,6}}|I(?=\s+[A-Z])|[IVX](?=:)){_END}",
        )
        self._numbering = re.compile(rf"{_MARKS}(?:(?:{'|'.join(numbering)}){_MARKS}){{0,4}}", re.IGNORECASE)

    def span(self, entry: str) -> tuple[int, int]:
        """Where the words that count begin and end. The two are equal if the whole entry is noise."""
        if len(entry) > _LONGEST_ENTRY:
            return 0, len(entry)
        numbering = self._numbering.match(entry)
        start = numbering.end() if numbering else 0
        if entry[start - 1 : start + 3].upper() == ".NET":
            start -= 1
        text = entry[start:].rstrip(_TRAILING)
        if (text[-1:].isdigit() or text[-1:] in "ivxl)") and (page := _PAGE.search(text, len(text) - 20)):
            text = text[: page.start()].rstrip(_TRAILING)
        if " / " in text:
            text = self._without_authors(text)
        return (start, start) if self._is_matter(text) else (start, start + len(text))

    def _without_authors(self, text: str) -> str:
        """Catalogues write "Title / Ann Baker", and Baker is no evidence for cookery."""
        title, *credits = text.split(" / ")
        # One word before the slash is more often half of a pair, as in "Client / Server Computing".
        paired = " " not in title and not re.search(r"[.,]| and ", credits[0]) and not self._is_matter(title)
        while credits and not paired and _are_names(credits[-1]):
            credits.pop()
        return " / ".join((title, *credits)).rstrip(_TRAILING)

    def _is_matter(self, text: str) -> bool:
        if len(text) > 60:
            return False
        plain = _plain(text)
        return (
            plain in self._matter
            or self._matter.issuperset(_AND.split(plain))
            or _EDITION.fullmatch(plain) is not None
        )


def _are_names(text: str) -> bool:
    parts = _NAME_SEPARATORS.split(_NAME_FILLERS.sub("", text))
    names = [words for part in parts if (words := part.split())]
    if not all(word[0].isupper() or word in _PARTICLES for name in names for word in name):
        return False
    surname_first = len(names) == 2 and "," in text
    return bool(names) and all(len(name) <= 5 and (len(name) > 1 or surname_first) for name in names)


def _plain(text: str) -> str:
    if not text.isascii():
        text = " ".join(without_marks(text).replace("’", "'").split())
    return text.casefold().replace("-", " ")


def _any_of(words: Iterable[str]) -> str:
    """Capitals often go without their accents, and accents come composed or not."""
    spellings = {spelling for word in words for spelling in _spellings(word)}
    return f"(?:{'|'.join(map(re.escape, sorted(spellings, key=lambda word: (-len(word), word))))})"


def _spellings(word: str) -> tuple[str, ...]:
    return word, without_marks(word), unicodedata.normalize("NFD", word)
