"""One pass over a collection, which gathers all that its profile and its coverage are made from."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pressmark.document import Document
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.reports.evaluation import counted
from pressmark.subjects.scores import Scored
from pressmark.subjects.term_weights import counted_terms
from pressmark.text.scanning import FIRST, Tokens

WORST_BOOKS = 100
_TOUCHING_SHARE = 0.1
_UNKNOWN_TERMS = 8
_LISTED = ("id", "status", "warnings", "coverage")
_COUNTS = ("books", "classified", "tokens", "known_tokens", "weight")
_ARRAYS = ("weighted_shares", "main_books", "touching_books", "term_books", "coverage_bins")


class PoorBook(NamedTuple):
    """Ordered so that the least is the worst covered and, among equals, the longest."""

    coverage: float
    negative_tokens: int
    id: str
    title: str
    unknown_terms: list[str]


@dataclass
class Survey:
    """Its size depends on the vocabulary alone. The surveys of a collection's parts add up."""

    weighted_shares: NDArray[np.float64]
    """Each subject's share of each book, times the book's weight, summed."""
    main_books: NDArray[np.int64]
    """The books whose main subject lies in each branch."""
    touching_books: NDArray[np.int64]
    """The books that have an answer in each branch, or give it a tenth of their share."""
    term_books: NDArray[np.int64]
    """The books that hold each of the vocabulary's terms."""
    coverage_bins: NDArray[np.int64]
    worst: list[PoorBook]
    books: int = 0
    classified: int = 0
    tokens: int = 0
    known_tokens: int = 0
    weight: int = 0

    @classmethod
    def empty(cls, classifier: Classifier) -> Self:
        size = classifier.hierarchy.size
        main, touching, terms, bins = (np.zeros(n, np.int64) for n in (size, size, len(classifier.known), 10))
        return cls(np.zeros(size), main, touching, terms, bins, [])

    def merge(self, other: "Survey") -> None:
        for name in (*_COUNTS, *_ARRAYS):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.worst = heapq.nsmallest(WORST_BOOKS, self.worst + other.worst)

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in _COUNTS},
            **{name: getattr(self, name).tolist() for name in _ARRAYS},
            "worst": [list(book) for book in self.worst],
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        arrays: dict[str, Any] = {
            name: np.array(values[name], float if name == "weighted_shares" else int) for name in _ARRAYS
        }
        worst = [PoorBook(*book) for book in values["worst"]]
        return cls(worst=worst, **arrays, **{name: values[name] for name in _COUNTS})


def survey_books(
    classifier: Classifier,
    documents: Iterable[Document],
    *,
    progress: Callable[[int], None] | None = None,
    on_book: Callable[[dict[str, Any]], None] | None = None,
) -> Survey:
    """`on_book` is given each book's coverage and subjects, for listing the books under a subject."""
    survey = Survey.empty(classifier)
    for book in classifier.score(counted(documents, progress)):
        result = classifier.answer(book, explain=False)
        _add_coverage(survey, classifier, book)
        answers = [classifier.vocabulary.index[answer.id] for answer in result.subjects]
        _add_subjects(survey, classifier, book, answers)
        if on_book:
            subjects = [
                {
                    "id": a.id,
                    "label": a.label,
                    "path": list(a.path),
                    "score": a.score,
                    "confidence": a.confidence,
                }
                for a in result.subjects
            ]
            title = book.document.title
            listed = {name: value for name, value in result.to_json().items() if name in _LISTED}
            on_book({**listed, "title": title, "subjects": subjects})
    return survey


def _add_subjects(survey: Survey, classifier: Classifier, book: Scored, answers: list[int]) -> None:
    if (scores := book.scores) is None:
        return
    hierarchy = classifier.hierarchy
    shares = hierarchy.bounded(scores.shares) if classifier.method == "blend" else scores.shares
    survey.classified += 1
    survey.weight += (weight := scores.tokens())
    survey.weighted_shares += shares * np.float64(weight)
    survey.main_books[list(hierarchy.with_ancestors(answers[:1]))] += 1
    touched = hierarchy.with_ancestors([*answers, *np.flatnonzero(shares >= _TOUCHING_SHARE).tolist()])
    survey.touching_books[list(touched)] += 1


def _add_coverage(survey: Survey, classifier: Classifier, book: Scored) -> None:
    tokens, known, document = book.tokens, len(book.known), book.document
    survey.books += 1
    survey.tokens += len(tokens)
    survey.known_tokens += known
    survey.term_books[book.known] += 1  # once, however often the book has the term
    survey.coverage_bins[min(9, 10 * known // max(1, len(tokens)))] += 1
    poor = PoorBook(book.coverage, -len(tokens), document.id or "", document.title or "", [])
    if len(survey.worst) < WORST_BOOKS or poor < survey.worst[-1]:
        poor.unknown_terms.extend(_unknown_words(classifier, tokens))
        survey.worst = sorted([*survey.worst, poor])[:WORST_BOOKS]


def _unknown_words(classifier: Classifier, tokens: Tokens) -> Iterator[str]:
    """The first that the vocabulary lacks, as the book writes them."""
    terms = counted_terms(tokens)
    is_unknown_word = (classifier.known.table.find(terms.keys) < 0) & (
        tokens.places[terms.tokens, FIRST] == 0
    )
    for passage, start, end in map(tokens.where, terms.tokens[is_unknown_word][:_UNKNOWN_TERMS]):
        yield passage.text[start:end]
