"""The phrases that a reader would search for a book by."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from importlib.resources import files

import numpy as np

from pressmark.subjects.answers.phrases import pairs_of_words, proper_names
from pressmark.subjects.arrays.kernels import Floats, greatest
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.facets.qualifying import Book
from pressmark.subjects.scores import Scores
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark.text.analyser import Analyser
from pressmark.text.words import WORD

_PRAISE, _FILLER = (
    frozenset(re.sub("(?m)^#.*", "", paragraph).split())
    for paragraph in files(__package__).joinpath("filler.txt").read_text("utf-8").split("\n\n")
)
_WORDS = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_ADJECTIVE = re.compile(r"(?:ical|onal|ous|ful|[^e]ed|[^i]ly)$")
_LABEL_PARTS = re.compile(r"\s*(?:[,;:/]|--)\s*(?:and |or )?")
_JOINT = re.compile(r"^The | (?:and|of|for|in|on) ")
"""A label with one of these describes a shelf, and nobody types it."""
_MOST_LABEL_WORDS, _MOST_RELATIVES, _MOST_WORDS = 3, 40, 5
_FIRST_TERMS, _CACHED_SUBJECTS = 3, 4096


class Keywords:
    def __init__(self, vocabulary: Vocabulary, known: Lexicon, analyser: Analyser) -> None:
        """`known` holds the vocabulary's terms."""
        self._vocabulary, self._known, self._analyser = vocabulary, known, analyser
        self._terms_near = lru_cache(_CACHED_SUBJECTS)(self._gather_terms)
        self._wordings = lru_cache(_CACHED_SUBJECTS)(self._word)
        self._words_of = lru_cache(8 * _CACHED_SUBJECTS)(self._analyse)

    def choose(
        self, book: Book, scores: Scores, main: int, support_of: Callable[[int], Floats], names: Iterable[str]
    ) -> tuple[str, ...]:
        """Best first: the record's own, the subjects' labels, `names` of places and periods, and the book's
        phrases. `support_of` gives what each of the book's terms does for a subject.
        """
        settings, tokens = book.settings, book.tokens
        support = np.zeros(len(tokens), np.float32)
        np.add.at(support, scores.terms, support_of(main))  # a stem and its spellings have one token
        support = support[: settings.read_tokens]
        is_known = self._known.table.find(tokens.keys[: settings.read_tokens]) >= 0
        found = [
            *book.document.keywords[: settings.most_keywords],
            *self._labels(main, scores, settings.keyword_subject_share),
            *names,
        ]
        # A longer phrase goes first, and then a single word of it is not repeated.
        terms = list(self._terms(book, main, support * is_known))
        found += [each for each in terms if " " in each]
        is_english, form = self._analyser.language == "en", scores.facets.get("form")
        pairs = pairs_of_words(book, support, is_known) if is_english else ()
        found += [each for each in pairs if not each.islower() or _FILLER.isdisjoint(each.split())]
        found += terms
        # Nobody knows a new story's characters.
        found += proper_names(book) if is_english and form and form.value in ("non-fiction", "life") else ()
        return self._within_limits(book, found)

    def _labels(self, main: int, scores: Scores, least_share: float) -> list[str]:
        """The wordings of the two deepest subjects on the main one's path that are likely enough."""
        likely = [each for each in self._vocabulary.path(main) if scores.shares.item(each) >= least_share]
        return [wording for subject in likely[:-3:-1] for wording in self._wordings(subject)]

    def _word(self, number: int) -> list[str]:
        """The parts of a subject's label that people would type, and its first terms with the same ending.

        Those terms are its synonyms, as "high fantasy" is of "Epic fantasy". Its others may not fit the book.
        """
        subject = self._vocabulary.subjects[number]
        parts = [
            part.lower() if part[1:].islower() or part.isupper() else part
            for part in _LABEL_PARTS.split(subject.label)
        ]
        parts = [part.rpartition(" and ")[2] if part.count(" ") > 2 else part for part in parts]
        typed = [part for part in parts if part.count(" ") < _MOST_LABEL_WORDS and not _JOINT.search(part)]
        head = " " + _singular(subject.label).rpartition(" ")[2]
        is_leaf = not self._vocabulary.children[number]
        synonyms = [
            term for term in subject.terms[:_FIRST_TERMS] if is_leaf and _singular(term).endswith(head)
        ]
        return typed + synonyms

    def _terms(self, book: Book, main: int, support: Floats) -> Iterator[str]:
        """The book's terms that speak most for the main subject, if they are terms of a subject near it."""
        near, tokens = self._terms_near(main), book.tokens
        strongest = greatest(support, book.settings.keyword_candidates)[0]
        for place, start, end, _, _ in tokens.places[strongest].tolist():
            passage = tokens.passages[place]
            key = _singular(passage.text[start:end])
            if (term := near.get(key)) and not book.is_aside(passage, start):
                # A pair may be the start or the end of a longer term, which the book must then have whole.
                around = passage.text[max(0, start - len(term)) : end + len(term)]
                if _singular(term) == key or term.lower() in around.lower():
                    yield term

    def _gather_terms(self, subject: int) -> dict[str, str]:
        """The terms of the subject, its ancestors, its children and its siblings, by their singulars."""
        vocabulary = self._vocabulary
        path = vocabulary.path(subject)
        relatives = [each for member in path[-2:] for each in vocabulary.children[member][:_MOST_RELATIVES]]
        terms: dict[str, str] = {}
        for number in (*relatives, *path):
            for term in vocabulary.subjects[number].terms:
                if term.count(" ") > 1:
                    words = term.split()
                    terms.setdefault(_singular(" ".join(words[:2])), term)
                    terms.setdefault(_singular(" ".join(words[-2:])), term)
                terms[_singular(term)] = term
        return terms

    def _stems(self, text: str) -> frozenset[str]:
        return frozenset([stem for kind, stem, _, _ in self._analyser.pieces(text) if kind == WORD])

    def _analyse(self, phrase: str) -> tuple[frozenset[str], bool]:
        """A phrase's stems, and whether it is worth searching by."""
        stems = self._stems(phrase)
        words = _WORDS.findall(phrase.lower())
        is_telling = any(len(word) > 1 and word not in _FILLER and not word.isdigit() for word in words)
        is_telling &= not (len(words) == 1 and phrase.islower() and _ADJECTIVE.search(phrase))
        is_clean = _PRAISE.isdisjoint(words) and ";" not in phrase and len(words) <= _MOST_WORDS
        return stems, bool(stems) and is_telling and is_clean

    def _within_limits(self, book: Book, found: list[str]) -> tuple[str, ...]:
        """No keyword has a word of the main title. Each adds a word to the subtitle and those before it."""
        settings, document = book.settings, book.document
        main_title, _, rest = (document.title or "").partition(":")
        barred = self._stems(main_title)
        covered = set(self._stems(f"{rest} {document.subtitle or ''}"))
        chosen: list[str] = []
        room = settings.most_keyword_bytes
        for phrase in found:
            phrase = " ".join(phrase.split())
            stems, is_worthy = self._words_of(phrase)
            if is_worthy and barred.isdisjoint(stems) and not stems <= covered:
                if (size := len(phrase.encode(errors="replace")) - phrase.count(" ")) <= room:
                    chosen.append(phrase)
                    covered |= stems
                    room -= size
                if len(chosen) == settings.most_keywords:
                    break
        return tuple(chosen)


def _singular(phrase: str) -> str:
    return phrase.lower().replace("-", " ").removesuffix("s")
