"""The subject headings that people gave a book in other schemes, read as further keywords."""

import re
from collections.abc import Collection
from dataclasses import replace

from pressmark.document import Document
from pressmark.subjects.vocabulary.model import Vocabulary

_WORDS = re.compile(r"^(?!<?\w+:\S+$).*[^\W\d_A-Z]{2}")
"""A heading has a word in it. A code has none, and an address is no heading."""
_HEADING_SCHEMES = {"lcsh", "lcgft", "fast", "mesh", "gnd", "rameau", "sears"}
_MOST = 50


class Headings:
    def __init__(self, vocabulary: Vocabulary, own_schemes: Collection[str | None]) -> None:
        self._vocabulary, self._own_schemes = vocabulary, own_schemes
        self._labels = {subject.label.casefold() for subject in vocabulary.subjects}

    def read(self, book: Document, asked_for: Collection[str | None]) -> Document:
        """Labels of the scheme that is answered in stay unread, whatever name the record files them under."""
        found: list[str] = []
        for scheme, labels in book.subjects.items():
            name = scheme.lower()
            if name not in asked_for and name not in self._own_schemes and not self._are_own(name, labels):
                found += filter(_WORDS.match, labels)
        new = [each.replace("--", ", ") for each in dict.fromkeys(found) if each not in book.keywords]
        return replace(book, keywords=(*book.keywords, *new[:_MOST])) if new else book

    def _are_own(self, scheme: str, labels: Collection[str]) -> bool:
        if any(label.strip("<>") in self._vocabulary.index for label in labels):
            return True
        return scheme not in _HEADING_SCHEMES and all(label.casefold() in self._labels for label in labels)
