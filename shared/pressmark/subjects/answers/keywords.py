"""The phrases that a reader would search for a book by."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from importlib.resources import files
from itertools import islice

import numpy as np

from pressmark.subjects.answers.phrases import listed_names, listed_topics, pairs_of_words
from pressmark.subjects.arrays.kernels import Floats, Ints, greatest
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.facets.qualifying import Book
from pressmark.subjects.scores import Scores
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.text.analyser import Analyser
from pressmark.text.words import WORD

_PRAISE, _FILLER = (
    frozenset(re.sub("(?m)^#.*", "", paragraph).split())
    for paragraph in files(__package__).joinpath("filler.txt").read_text("utf-8").split("\n\n")
)
_WORDS = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_ADJECTIVE = re.compile(r"(?:ical|onal|ous|ful|[^e]ed|[^i]ly)$")
_LABEL_PARTS = re.compile(r": | / | ?-- ?")
_JOINT = re.compile(r"^The |^General$|[,&(]| (?:and|of|for|in|on) ")
"""A label with one of these describes a shelf, and nobody types it."""
_MOST_LABEL_WORDS, _MOST_WORDS, _LARGEST_BRANCH = 3, 5, 200
_CACHED_SUBJECTS, _CACHED_BRANCHES = 4096, 256


class Keywords:
    def __init__(self, hierarchy: Hierarchy, known: Lexicon, analyser: Analyser) -> None:
        """`known` holds the vocabulary's terms."""
        self._hierarchy, self._vocabulary = hierarchy, hierarchy.vocabulary
        self._known, self._analyser = known, analyser
        self._terms_below = lru_cache(_CACHED_BRANCHES)(self._gather_terms)
        self._branch_of = lru_cache(_CACHED_SUBJECTS)(self._find_branch)
        self._typed_labels = lru_cache(_CACHED_SUBJECTS)(self._gather_labels)
        self._words_of = lru_cache(8 * _CACHED_SUBJECTS)(self._analyse)

    def choose(
        self, book: Book, scores: Scores, main: int, support_of: Callable[[int], Floats], names: Iterable[str]
    ) -> tuple[str, ...]:
        """Best first: the record's own, the subjects' labels, `names` of places and periods, and the book's
        phrases. `support_of` gives what each of the book's terms does for a subject.
        """
        settings, tokens = book.settings, book.tokens
        # A stem and its spellings have one token.
        support = np.bincount(scores.terms, support_of(main), len(tokens))[: settings.read_tokens].astype(
            np.float32
        )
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
        if is_english and form and form.value in ("non-fiction", "life"):
            found += listed_topics(book)
            found += islice(listed_names(book), settings.most_listed_names)
        return self._within_limits(book, found)

    def _labels(self, main: int, scores: Scores, least_share: float) -> list[str]:
        """The labels of the two deepest subjects on the main one's path that are likely, and can be typed."""
        labels = self._typed_labels(main)
        return [label for subject, label in labels if scores.shares.item(subject) >= least_share][:2]

    def _gather_labels(self, main: int) -> list[tuple[int, str]]:
        """From the subject up. A label that lists several things is left out, as most may be wrong."""
        labels = []
        for subject in reversed(self._vocabulary.path(main)):
            label = _LABEL_PARTS.split(self._vocabulary.subjects[subject].label)[-1]
            if label.count(" ") < _MOST_LABEL_WORDS and not _JOINT.search(label):
                labels.append((subject, label.lower() if label[1:].islower() or label.isupper() else label))
        return labels

    def _terms(self, book: Book, main: int, support: Floats) -> Iterator[str]:
        """The book's terms that speak most for the main subject, if a subject of its branch has them."""
        near, tokens = self._terms_below(self._branch_of(main)), book.tokens
        strongest, weights = greatest(support, book.settings.keyword_candidates)
        if len(strongest):
            strongest = strongest[weights >= book.settings.keyword_support_share * weights.item(0)]
        for place, start, end, _, _ in tokens.places[strongest].tolist():
            passage = tokens.passages[place]
            key = _singular(passage.text[start:end])
            if (term := near.get(key)) and not book.is_aside(passage, start):
                # A pair may be the start or the end of a longer term, which the book must then have whole.
                is_whole = (
                    term.count(" ") < 2
                    or term.lower() in passage.text[max(0, start - len(term)) : end + len(term)].lower()
                )
                if is_whole:
                    yield term

    def _find_branch(self, subject: int) -> int:
        """The top of the widest branch around the subject that is not too large to be one field."""
        path = self._vocabulary.path(subject)
        return next((each for each in path if len(self._members(each)) <= _LARGEST_BRANCH), subject)

    def _members(self, top: int) -> Ints:
        branches = self._hierarchy.branches
        members: Ints = branches.indices[branches.indptr[top] : branches.indptr[top + 1]]
        return members

    def _gather_terms(self, top: int) -> dict[str, str]:
        """The terms of a branch by their singulars. A long one is also under its outer pairs of words."""
        subjects = self._vocabulary.subjects
        terms: dict[str, str] = {}
        for number in self._members(top)[:_LARGEST_BRANCH]:
            for term in subjects[number].terms:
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
