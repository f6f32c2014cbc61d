"""Whether a subject that was stored with a result or a verdict is still that subject in a vocabulary."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from pressmark.formats.books.schemes import scheme_key
from pressmark.subjects.vocabulary.model import Vocabulary

_PUBLISHED_SCHEMES = {"thema", "bisac", "bic", "lcc", "ddc"}
"""In these the code is the meaning, however an edition or a translation words its heading."""
_LIST = re.compile(r"\band\b|[&,;]")
_FILLER = {"a", "an", "and", "of", "the"}
_SHORTEST_MISSPELT = 6


def keeps_meaning(subject: Mapping[str, Any], vocabulary: Vocabulary) -> bool:
    """It does if its id is there, and its old label is among that subject's labels or terms.

    Case, accents, word order and a slip in spelling do not count, nor does widening "A" to "A and B".
    """
    if subject["id"] not in vocabulary.index:
        return False
    now = vocabulary.subjects[vocabulary.index[subject["id"]]]
    if now.label == subject["label"] or scheme_key(vocabulary.scheme or "") in _PUBLISHED_SCHEMES:
        return True
    old = _words(subject["label"])
    names = (now.label, *now.labels.values(), *now.terms, *_LIST.split(now.label))
    return any(len(new) == len(old) and all(map(_same_word, old, new)) for new in map(_words, names))


def outdated(subjects: Iterable[Mapping[str, Any]], vocabulary: Vocabulary) -> str | None:
    """A sentence on the first of the subjects that has gone or has changed its meaning, if any has."""
    for subject in subjects:
        if not keeps_meaning(subject, vocabulary):
            number = vocabulary.index.get(subject["id"])
            fate = (
                "has left the vocabulary"
                if number is None
                else f"now means {vocabulary.subjects[number].label}"
            )
            return f"The subject {subject['id']!r} ({subject['label']}) {fate}."
    return None


def _words(label: str) -> list[str]:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", label.casefold()) if not unicodedata.combining(c)
    )
    words = re.findall(r"\w[\w+#]*", letters)
    return sorted([word for word in words if word not in _FILLER] or words)


def _same_word(one: str, other: str) -> bool:
    """Equal, or one letter apart by a letter left out. Another letter is another word: micro, macro."""
    short, long = sorted((one, other), key=len)
    is_long_word = long.isalpha() and len(long) >= _SHORTEST_MISSPELT
    return short == long or (
        is_long_word and any(long[:at] + long[at + 1 :] == short for at in range(1, len(long)))
    )
