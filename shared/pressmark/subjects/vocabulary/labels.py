"""Reading the subjects that people gave a book as subjects of the vocabulary."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pressmark.document import Document
from pressmark.subjects.vocabulary.crosswalks import broader_codes
from pressmark.subjects.vocabulary.model import Vocabulary

_REPORTED = 100
_HINTS = ("form", "audience", "age_range")


def without_hints(book: Document) -> Document:
    """The book without the form and audience that a reader of files took from its labels."""
    derived = book.metadata.get("from_subjects")
    hints: dict[str, Any] = {
        name: None for name in _HINTS if isinstance(derived, list | tuple) and name in derived
    }
    return replace(book, **hints) if hints else book


class LabelReader:
    """Reads one scheme's labels, and counts those that the vocabulary lacks.

    A label may be a subject's id, its notation, its code in that scheme or, failing those, its label. A class
    number finer than any in the vocabulary, such as QA76.9 beside QA, stands for the nearest broader one.
    """

    def __init__(self, vocabulary: Vocabulary, scheme: str) -> None:
        self.vocabulary, self.scheme = vocabulary, scheme
        self.books = self.used_books = 0
        self.unknown: Counter[str] = Counter()
        self.other_schemes: set[str] = set()
        subjects = vocabulary.subjects
        coded: dict[str, list[int]] = {}
        named: dict[str, list[int]] = {}
        for number, subject in enumerate(subjects):
            for code in subject.mappings.get(scheme.lower(), ()):
                coded.setdefault(code, []).append(number)
            named.setdefault(subject.label.casefold(), []).append(number)
        self._by_name = {name: (found[0],) for name, found in named.items() if len(found) == 1}
        # A vocabulary that maps to the scheme is not written in it, so the same spelling means nothing.
        own = {subject.notation: (number,) for number, subject in enumerate(subjects) if subject.notation}
        own |= {name: (number,) for name, number in vocabulary.index.items()}
        mapped = {code: self._broadest(numbers) for code, numbers in coded.items()}
        self._by_code = own | mapped

    def labels(self, book: Document) -> list[str]:
        """As the book has them, without Annif's angle brackets."""
        given = (
            label.strip()
            for name, labels in book.subjects.items()
            if name.lower() == self.scheme.lower()
            for label in labels
        )
        return list(
            dict.fromkeys(filter(None, (re.sub(r"^<\s*(.*?)\s*>$", r"\1", label) for label in given)))
        )

    def read(self, book: Document) -> list[int]:
        found: dict[int, None] = {}
        labels = self.labels(book)
        for label in labels:
            subjects = next(filter(None, self._candidates(label)), ())
            found |= dict.fromkeys(subjects)
            if not subjects:
                self.unknown[label] += 1
        self.books += 1
        self.used_books += bool(found)
        if not labels:
            self.other_schemes.update(book.subjects)
        return list(found)

    def report(self) -> dict[str, Any]:
        return {
            "scheme": self.scheme,
            "books": self.books,
            "used_books": self.used_books,
            "unknown_labels": self.unknown.total(),
            "unknown": [{"label": label, "books": n} for label, n in self.unknown.most_common(_REPORTED)],
        }

    def why_none(self) -> str:
        if self.unknown:
            examples = ", ".join(repr(label) for label, _ in self.unknown.most_common(3))
            return (
                f"None of the {self.unknown.total():,} labels of the scheme {self.scheme!r}, "
                f"such as {examples}, is in the vocabulary, "
                f"whose ids look like {self.vocabulary.subjects[0].id!r}."
            )
        others = ", ".join(sorted(self.other_schemes)[:20])
        cure = f"They have labels of: {others}." if others else "Give them `subjects` under that name."
        return f"None of the {self.books:,} books has labels of the scheme {self.scheme!r}. {cure}"

    def _candidates(self, label: str) -> Iterator[tuple[int, ...] | None]:
        yield self._by_code.get(label)
        yield self._by_name.get(label.casefold())
        yield from map(self._by_code.get, broader_codes(self.scheme.lower(), label))

    def _broadest(self, subjects: list[int]) -> tuple[int, ...]:
        """A code that a subject shares with its children says nothing of which child is meant."""
        sharing = set(subjects)
        return tuple(each for each in subjects if sharing.isdisjoint(self.vocabulary.path(each)[:-1]))
