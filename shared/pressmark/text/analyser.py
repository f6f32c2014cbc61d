"""From text to terms: stemmed words, and biwords of two neighbouring words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, Self

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.text.book_parts import DIVISIONS, MATTER, NUMBER_WORDS
from pressmark.text.function_words import ACRONYMS, LINKS, STOP_WORDS
from pressmark.text.languages import language_code
from pressmark.text.noise import ContentsFilter
from pressmark.text.words import GAP, LINK, WORD, Lexicon, Piece

RULES = 1
"""Raise this with any change of code that gives a text other terms, and keep the earlier rules working."""

TITLE_FIELDS = ("title", "subtitle")
_LINE_FIELDS = ("toc", "text")
"""A line of these is an entry. Pasted contents arrive as `text`."""


@dataclass(frozen=True)
class WordLists:
    stop_words: tuple[str, ...]
    links: tuple[str, ...]
    acronyms: tuple[str, ...]
    divisions: tuple[str, ...]
    number_words: tuple[str, ...]
    matter: tuple[str, ...]


class Analyser:
    """Turns text into terms. It is thread-safe and cheap to make: equal analysers share one cache.

    `field` is a `Passage.field`, or "label" for a vocabulary's labels, from which no noise is removed.
    """

    def __init__(self, language: str = "en", biwords: bool = True, lists: WordLists | None = None) -> None:
        self.language = language_code(language)
        self.biwords = biwords
        self.lists = lists or _word_lists(self.language)
        self.lexicon, self._contents, self._acronyms = _tools(self.language, self.lists)

    def terms(self, text: str, field: str = "text") -> list[str]:
        """The text's terms in order. A biword, "stem1 stem2", follows its second word."""
        terms: list[str] = []
        for _, entry in self.entries(text, field):
            last_kind, last = GAP, ""
            for kind, stem, _, _ in self.pieces(entry):
                if kind == LINK:
                    continue
                if kind == WORD:
                    terms.append(stem)
                if kind and last_kind and self.biwords and WORD in (kind, last_kind):
                    terms.append(f"{last} {stem}")
                last_kind, last = kind, stem
        return terms

    def document_terms(self, document: Document) -> list[str]:
        return [term for field, _, text in document.passages() for term in self.terms(text, field)]

    def entries(self, text: str, field: str) -> Iterator[tuple[int, str]]:
        """The stretches of a passage that are not noise, each with its offset. Nothing spans two of them."""
        if field != "label" and text.isupper() and " " in text:
            # Capitals mark an acronym only among small letters: "HOW IT WORKS" is not about IT.
            text = self._acronyms.sub(lambda word: word[0].lower(), text)
        if field not in _LINE_FIELDS:
            yield 0, text
            return
        offset = 0
        for line in text.splitlines(keepends=True):
            start, end = self._contents.span(line.rstrip())
            if start < end:
                yield offset + start, line[start:end]
            offset += len(line)

    def pieces(self, entry: str) -> Iterator[Piece]:
        return chain.from_iterable(map(self.lexicon.pieces.__getitem__, entry.split()))

    def to_json(self) -> dict[str, Any]:
        lists = {name: list(words) for name, words in asdict(self.lists).items()}
        return {"rules": RULES, "language": self.language, "biwords": self.biwords, **lists}

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        if values["rules"] > RULES:
            raise InputError(
                f"This was made with version {values['rules']} of the rules of analysis, and this release "
                f"knows them up to version {RULES}. Upgrade Pressmark."
            )
        lists = WordLists(**{name: tuple(values[name]) for name in WordLists.__dataclass_fields__})
        return cls(values["language"], values["biwords"], lists)


@lru_cache
def _word_lists(language: str) -> WordLists:
    def with_english(lists: Mapping[str, str], separator: str | None = None) -> tuple[str, ...]:
        both = (lists.get(code, "").split(separator) for code in (language, "en"))
        return tuple(sorted({word.strip() for words in both for word in words} - {""}))

    # Books in every language quote English titles, so its commonest function words go everywhere.
    stop_words = {*STOP_WORDS.get(language, "").split(), "and", "for", "of", "the", "with"}
    return WordLists(
        stop_words=tuple(sorted(stop_words)),
        links=tuple(LINKS.get(language, "").split()),
        acronyms=ACRONYMS,
        divisions=with_english(DIVISIONS),
        number_words=with_english(NUMBER_WORDS),
        matter=with_english(MATTER, ","),
    )


@lru_cache(maxsize=8)
def _tools(language: str, lists: WordLists) -> tuple[Lexicon, ContentsFilter, re.Pattern[str]]:
    return (
        Lexicon(language, lists.stop_words, lists.links, lists.acronyms),
        ContentsFilter(lists.divisions, lists.number_words, lists.matter),
        re.compile(rf"\b(?:{'|'.join(map(re.escape, lists.acronyms))})\b"),
    )
