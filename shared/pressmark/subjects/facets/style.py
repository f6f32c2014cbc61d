"""How a book is written, as named features.

A novel about a siege and a history of it use the same nouns. What differs is the words that analysis drops,
such as "she" and "was", and the look of the page.
"""

import re
from collections import Counter
from math import log1p, sqrt

from pressmark.document import Document
from pressmark.subjects.encoders.texts import passages_of

_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?|!")
_SAMPLE, _PASSAGES = 1200, 12
_SHORT_TEXT = 20
"""Added to a text's number of words, so that those of a short one do not count for too much."""
_SPEAKER = re.compile(r"(?:[^\W\d_]+\.? ){0,2}[^\W\d_]+(?::|\.(?<=[A-Z]{2}\.))(?: |$)")
_SPEECH = re.compile(r"[“\"«„]|(?:^| )[‘']\w")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
_SENTENCE_END = re.compile(r"[.!?]+")
_VERSE_LINE = 62


def style_of(book: Document, english: bool) -> dict[str, float]:
    """The words count only if the book is in English. A body counts as the mean of its passages."""
    features: dict[str, float] = {}
    if english:
        features = _words(book.description) | _words(f"{book.title or ''} {book.subtitle or ''}", "title ")
    if book.text and not book.description:
        passages = passages_of(book.text, _PASSAGES)
        for passage in passages:
            found = _page(passage) | (_words(passage) | _words(passage, "body ") if english else {})
            for name, value in found.items():
                features[name] = features.get(name, 0.0) + value / len(passages)
    return features


def _words(text: str | None, prefix: str = "") -> dict[str, float]:
    words = _WORD.findall((text or "")[:_SAMPLE].lower().replace("’", "'"))
    scale = 1 / sqrt(len(words) + _SHORT_TEXT)
    return {prefix + word: scale * sqrt(count) for word, count in Counter(words).items()}


def _page(passage: str) -> dict[str, float]:
    """What running text looks like, each from 0 to about 1."""
    lines = [line for line in map(str.strip, passage.splitlines()) if line]
    words = passage.split()
    speakers = [bool(_SPEAKER.match(line)) for line in lines]
    verse = sum(
        len(line)
        for line, speaks in zip(lines, speakers, strict=True)
        if len(line) < _VERSE_LINE and not speaks and not _SPEECH.search(line)
    )
    return {
        "page body": 1.0,
        "page verse": verse / len(passage),
        "page speakers": min(1.0, 40 * sum(speakers) / len(words)),
        "page dialogue": min(1.0, 20 * len(_SPEECH.findall(passage)) / len(words)),
        "page first person": min(1.0, 15 * len(_FIRST_PERSON.findall(passage)) / len(words)),
        "page long words": min(1.0, 4 * sum(len(word) > 8 for word in words) / len(words)),
        "page long sentences": log1p(len(words) / (1 + len(_SENTENCE_END.findall(passage)))) / 2 - 1,
    }
