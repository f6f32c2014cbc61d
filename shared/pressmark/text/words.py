"""Cuts a run of characters without spaces into words, and gives each its stem.

All the slow work of analysis is here, and depends on nothing but the run itself, so that it can be cached.
"""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from string import ascii_lowercase
from typing import Generic, NamedTuple, TypeVar

import Stemmer

from pressmark.text.languages import LANGUAGES

GAP = 0
"""Punctuation or a stop word: no biword crosses it."""
LINK = 1
"""A hyphen, or a stop word such as "of", which may stand inside a biword."""
WEAK = 2
"""A number or a lone letter: no term by itself, but half of one in "vitamin D" or "Industry 4.0"."""
WORD = 3

SPELT = "="
"""Joins a stem and one spelling of it. No term of the analyser holds this sign."""
LONGEST_WORD = 64
_CACHED = 100_000
_ELIDING = {"ca", "fr", "it"}
_ACCENTS_ARE_OPTIONAL = {"ca", "de", "es", "fr", "it", "nl", "pt"}
_is_weak = re.compile(r"[\d.,⁄]+(?:st|nd|rd|th)?|.|x{0,3}(?:ix|iv|v?i{0,3})").fullmatch
_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_NUMERALS = ["x" * tens + ones for tens in range(4) for ones in _ONES]
_LETTER_NAMES = ("c", "r")
"""Programming languages, and so words unless a full stop makes them initials."""
_MARK = "\u0300"
_RUN = rf"[^\W_][^\W_{_MARK}]*(?:{_MARK}+[^\W_]*)*"
_SPECIAL = (
    r"(?<![\w.])\.net(?![^\W_])"
    r"|(?:[a-z]\+\+|[acfj]#)"
    r"|(?:[a-z]\.){2,}(?![^\W_])|(?:[a-z]\.)+[a-z](?![^\W_])"
    r"|\d+(?:[.,]\d+)+(?![^\W_])"
    r"|[a-z]&[a-z](?![^\W_])"
)

Value = TypeVar("Value")


class Piece(NamedTuple):
    kind: int
    stem: str
    start: int
    end: int


_GAP = Piece(GAP, "", 0, 0)
_HYPHEN = Piece(LINK, "-", 0, 0)


class Memo(dict[str, Value], Generic[Value]):
    """A bounded cache whose hits run no Python code. It starts afresh when full: common words soon return."""

    def __init__(self, compute: Callable[[str], Value], limit: int = _CACHED) -> None:
        self._compute = compute
        self._limit = limit

    def __missing__(self, key: str) -> Value:
        value = self._compute(key)
        if len(self) >= self._limit:
            self.clear()
        if len(key) <= LONGEST_WORD:
            self[key] = value
        return value


class _Shapes(dict[int, str]):
    """A table for `str.translate` that evens out variants of a character and keeps every offset."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = unicodedata.normalize("NFKC", character)
        if character in "’ʼ`´":
            plain = "'"
        elif character in "‐‑":
            plain = "-"
        elif unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf") and character != "\u200b":
            plain = _MARK
        elif len(plain) != 1 or plain.isalnum() != character.isalnum():
            plain = character
        if code <= 0xFFFF:
            self[code] = plain
        return plain


_SHAPES = _Shapes()


def without_marks(text: str, keep: str = "") -> str:
    letters = (c for c in unicodedata.normalize("NFD", text) if not "\u0300" <= c <= "\u036f" or c in keep)
    return unicodedata.normalize("NFC", "".join(letters))


def spelling(stem: str, folded: str) -> str:
    """A term for one spelling of a stem, which tells "animals" from "animation".

    It removes a plural's ending crudely, so that a word and its plural get one term.
    """
    word = folded.removesuffix("'s")
    return (
        stem + SPELT + (word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s").removesuffix("e"))
    )


class Lexicon:
    """The words of one language. It is safe to share between threads."""

    def __init__(
        self, language: str, stop_words: Iterable[str], links: Iterable[str], acronyms: Iterable[str]
    ) -> None:
        self._language = language
        self._stemmer = Stemmer.Stemmer(LANGUAGES[language], 0)
        self._stemming = threading.Lock()
        self._stop_words = frozenset(map(self.fold, stop_words))
        self._links = {self.fold(link).rstrip("'"): link for link in links}
        self._acronyms = frozenset(acronyms)
        self._unusual = self._stop_words.union(
            self._links, map(str.lower, self._acronyms), ascii_lowercase, _NUMERALS
        )
        word = _RUN if language in _ELIDING else rf"{_RUN}(?:'{_RUN})*"
        self._words = re.compile(f"{_SPECIAL}|{word}", re.IGNORECASE)
        self.pieces = Memo(self.cut)
        """`cut`, cached."""

    def cut(self, run: str) -> tuple[Piece, ...]:
        """Cuts a run into pieces, with offsets from its start. A link's `stem` is its spelling."""
        if run.isascii() and run.isalpha():
            return (Piece(*self.read(run), 0, len(run)),)
        shape = run.translate(_SHAPES)
        pieces: list[Piece] = []
        position = 0
        for word in self._words.finditer(shape):
            start, end = word.span()
            between = shape[position:start]
            if position and between == "-":
                pieces.append(_HYPHEN)
            elif between.strip(_MARK) and not (position and between == "'"):
                pieces.append(_GAP)
            kind, stem = self.read(run[start:end])
            initial = stem in _LETTER_NAMES and shape[end : end + 1] in (".", "'")
            pieces.append(_GAP if initial else Piece(kind, stem, start, end))
            position = end
        if shape[position:].strip(_MARK):
            pieces.append(_GAP)
        return tuple(pieces)

    def ordinary_stems(self, runs: list[str]) -> list[str]:
        """`read`, for many runs at once: the stem of each that is an ordinary ASCII word, and else ""."""
        small = [
            run.lower() if run.isascii() and run.isalpha() and len(run) <= LONGEST_WORD else ""
            for run in runs
        ]
        with self._stemming:
            stems: list[str] = self._stemmer.stemWords(small)
        unusual, is_turkish = self._unusual, self._language == "tr"
        return [
            ""
            if is_turkish
            or word in unusual
            or stem in unusual
            or not stem.isascii()
            or len(stem) > LONGEST_WORD
            else stem
            for word, stem in zip(small, stems, strict=True)
        ]

    def fold(self, word: str) -> str:
        """The word without the differences that readers overlook: case, ligatures, soft hyphens."""
        if self._language == "tr":
            word = unicodedata.normalize("NFC", word).replace("I", "ı").replace("İ", "i")
        if word.isascii():
            return word.lower().replace("`", "'")
        word = re.sub("[’ʼ`´]", "'", word)
        word = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", word).casefold())
        word = "".join(c for c in word if unicodedata.category(c) not in ("Cf", "Zs")).replace("i\u0307", "i")
        greek = any("α" <= c <= "ώ" or "ἀ" <= c <= "ῼ" or c in "άέήί" for c in word)
        return without_marks(word) if greek or self._language == "en" else word

    def read(self, word: str) -> tuple[int, str]:
        """The kind and the stem of one word."""
        if len(word) > LONGEST_WORD:
            return GAP, ""
        folded = self.fold(word).removesuffix("'s")
        dotted = folded[1:2] == "." and folded[0].isalpha()
        if dotted:
            folded = folded.replace(".", "")
        if folded in _LETTER_NAMES or word.replace(".", "") in self._acronyms:
            return WORD, folded
        if folded in self._links:
            return LINK, self._links[folded]
        if not 0 < len(folded) <= LONGEST_WORD or folded in self._stop_words or (dotted and word.islower()):
            return GAP, ""
        if _is_weak(folded):
            return WEAK, folded
        return WORD, self._stem(folded)

    def _stem(self, folded: str) -> str:
        if not folded[-1].isalpha() and folded.isascii():
            return folded
        with self._stemming:
            stem: str = self._stemmer.stemWord(folded) or folded
        if not stem.isascii() and self._language in _ACCENTS_ARE_OPTIONAL:
            stem = without_marks(stem, keep="\u0303" if self._language == "es" else "") or stem
        # One stem must not name both a word and something that is no term, as "Xs" and "x" would.
        return folded if _is_weak(stem) or len(stem) > LONGEST_WORD else stem
