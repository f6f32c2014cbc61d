"""Tells a book's language from its record, its script and its function words.

A false alarm costs a person's time, and short titles are full of Latin and of names, so the evidence must be
plain: another script, or function words of one other language that far outnumber the expected language's. An
n-gram model (py3langid) names more bare titles, but takes twenty times as long for a whole record and 75 MB
in each process.
"""

import re
import sys
import unicodedata
from collections import Counter
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import INTS_OUT, array_of, compiled
from pressmark.document import Document
from pressmark.text.function_words import STOP_WORDS
from pressmark.text.keys import CODES, SLOTS, Codes, Ints, Keys, code_points, count_listed, listed
from pressmark.text.languages import known_language
from pressmark.text.words import Memo, without_marks

UNDETERMINED = "und"
"""The ISO 639-2 code given for a text in a foreign script that does not show which language it is."""

_SAMPLE = 1_500
_UNSTATED = ("", "und", "mul", "zxx", "mis", "unknown", "undetermined", "n/a", "none")
_SCRIPTS = {
    "GREEK": ("el",),
    "CYRILLIC": ("ru", "sr"),
    "ARABIC": ("ar", "fa"),
    "ARMENIAN": ("hy",),
    "DEVANAGARI": ("hi", "ne"),
    "TAMIL": ("ta",),
    "HEBREW": ("he", "yi"),
    "CJK": ("zh",),
    "HIRAGANA": ("ja",),
    "KATAKANA": ("ja",),
    "HANGUL": ("ko",),
    "THAI": ("th",),
}
"""The languages written in each script other than Latin. The first is the one reported."""

_AMBIGUOUS = """ab ad al ale als also am anti ante bin chi come con contra da dan de del della den der des
    di die dies do dont door dos dove du e ed el est et ex fra ha haar han hat hay hem hon hun i io jest la
    las le lo los ma man med meer men met mit mon na no non nun o om on op os over par para per plus pour
    pro sans se si sig sin so son sous sue ta te ten till ton tot tu um un uno van via von war was will y"""
"""Function words that are also ordinary words, Latin or parts of names elsewhere. They count for less."""

_DOUBTFUL = frozenset(_AMBIGUOUS.split())
_WORDS = re.compile(r"\w[\w-]*")
_IN_WORDS = np.strings.isalnum(np.arange(sys.maxunicode + 1, dtype=np.uint32).view("U1"))
_IN_WORDS[ord("_")] = True
_A, _Z, _HYPHEN = map(ord, "az-")
_ENOUGH, _MARGIN, _LEAST_SHARE = 1.0, 2.0, 0.05


def foreign_language(document: Document, expected: str) -> str | None:
    """The other language's code, if the book states one or looks like one.

    The text is read even where the book states the expected language: feeds often fill that in by default.
    """
    if document.language and document.language != expected:
        stated = _stated(document.language)
        if stated and expected not in stated:
            return stated[0]
    return _shown_instead_of(_sample(document), expected)


def language_of(document: Document) -> str | None:
    """The book's language: the stated one, unless its text clearly shows another. None if neither tells."""
    sample, stated = _sample(document), _stated(document.language)
    if stated:
        shown = _shown_instead_of(sample, stated[0])
        return stated[0] if shown in (None, UNDETERMINED) else shown
    if script := _other_script(sample):
        return _SCRIPTS[script][0] if script in _SCRIPTS else None
    likeliest = _by_function_words(sample, None)
    return likeliest if likeliest and not _by_function_words(sample, likeliest, margin=1 / _MARGIN) else None


def _shown_instead_of(sample: str, expected: str) -> str | None:
    if _is_plainly_native(sample, expected):
        return None
    if script := _other_script(sample):
        languages = _SCRIPTS.get(script, (UNDETERMINED,))
        return None if expected in languages else languages[0]
    if expected not in STOP_WORDS and _script_of(expected) == "LATIN":
        return None  # Its own function words, which we do not know, may be another language's too.
    return _by_function_words(sample, expected)


def _stated(language: str | None) -> list[str]:
    """The languages that a record's `language` names. One that cannot be analysed stays as it is written."""
    names = re.split(r"[,;/|+]", (language or "").strip().casefold())
    if "/".join(names) in _UNSTATED:
        return []
    return [known_language(name) or name.strip()[:35] for name in names if name.strip()]


def _is_plainly_native(sample: str, expected: str) -> bool:
    """A quick test that clears most books: all other languages' function words together are too few."""
    small = sample.lower()
    if len(small) != len(sample):
        return False
    counts = np.zeros(2, np.int32)
    is_latin = _count_function_words(code_points(small + " "), _IN_WORDS, _function_words(expected), counts)
    own, others = counts.tolist()
    return is_latin and bool(others < max(_ENOUGH, _MARGIN * own))


@cache
def _function_words(expected: str) -> Keys:
    known = _languages_by_word()
    own = {word for word, languages in known.items() if expected in languages}
    return listed([own, known.keys() - own])


@compiled(CODES, array_of("boolean"), SLOTS, INTS_OUT)
def _count_function_words(text: Codes, in_words: NDArray[np.bool_], lists: Keys, counts: Ints) -> bool:
    """Counts the words in each list, and tells whether most letters are Latin. The text ends in a space."""
    latin_surplus = end = 0
    while end < len(text):
        start = end
        while in_words[text[end]] or (start < end and text[end] == _HYPHEN):
            latin_surplus += -1 if text[end] > 127 else _A <= text[end] <= _Z
            end += 1
        if start < end:
            count_listed(text, start, end, lists, counts)
        end += 1
    return latin_surplus >= 0


def _sample(document: Document) -> str:
    """The start of the book's text, on which its language is judged."""
    texts, room = [], _SAMPLE
    for field, _, text in document.passages():
        # What follows a slash in an entry is mostly the authors' names.
        texts.append(text[:room].partition(" / ")[0] if field == "toc" else text[:room])
        room -= len(texts[-1]) + 1
        if room <= 0:
            break
    return unicodedata.normalize("NFC", "\n".join(texts))


def _script_of(language: str) -> str:
    return next((script for script, languages in _SCRIPTS.items() if language in languages), "LATIN")


_script = Memo(lambda letter: unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "?").split()[0])


def _other_script(text: str) -> str | None:
    """The script of most of the text's letters, unless that is Latin."""
    if text.isascii():
        return None
    scripts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            scripts[_script[character]] += count
    if scripts["HIRAGANA"] or scripts["KATAKANA"]:
        scripts["HIRAGANA"] += scripts.pop("CJK", 0) + scripts.pop("KATAKANA", 0)
    script, letters = max(scripts.items(), key=lambda pair: pair[1], default=("", 0))
    return script if script != "LATIN" and letters >= 2 and letters > scripts.total() / 2 else None


@cache
def _languages_by_word() -> dict[str, frozenset[str]]:
    found: dict[str, set[str]] = {}
    for language, words in STOP_WORDS.items():
        for word in words.split():
            for spelling in (word, without_marks(word)) if language == "el" else (word,):
                found.setdefault(spelling, set()).add(language)
    return {word: frozenset(languages) for word, languages in found.items()}


def _by_function_words(text: str, expected: str | None, margin: float = _MARGIN) -> str | None:
    """The language whose function words are `margin` times as many as the expected one's, if any."""
    known = _languages_by_word()
    words = _WORDS.findall(text)
    own, others = 0.0, dict.fromkeys(STOP_WORDS, 0.0)
    for word, count in Counter(words).items():
        small = word.lower()
        if (languages := known.get(small)) is None:
            continue
        if expected in languages:
            own += count
            continue
        # Short words in capitals are mostly acronyms, and lone letters initials or variables.
        doubtful = len(word) == 1 or (word != small and len(word) <= 3 and small != "the")
        for language in languages:
            others[language] += min(count, 2) / 4 if doubtful or small in _DOUBTFUL else count
    language = max(others, key=others.__getitem__)
    evidence = others[language]
    enough = evidence >= max(_ENOUGH, margin * own, _LEAST_SHARE * len(words))
    return language if enough else None
