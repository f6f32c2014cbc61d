"""The reasons for an answer, in the book's own words."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from pressmark.document import Passage
from pressmark.subjects import kernels
from pressmark.subjects.answers import Evidence, TermEvidence, TopicEvidence
from pressmark.subjects.kernels import Floats
from pressmark.subjects.reading import Reading
from pressmark.subjects.scoring import Scores
from pressmark.subjects.terms import SPELT
from pressmark.text.analyser import Analyser

_TERMS = 5
_TOPICS = 3
_LEAST_WEIGHT = 0.02
_EXCERPT = 160


class Witness:
    """Explains the answers for one book, and looks each term up once."""

    def __init__(
        self, book: Reading, scores: Scores, analyser: Analyser, topic_terms: Callable[[int], tuple[str, ...]]
    ) -> None:
        self._book, self._scores, self._analyser, self._topic_terms = book, scores, analyser, topic_terms
        self._ends = list(accumulate([len(terms) for _, terms in book.passages]))
        self._spans: dict[int, dict[str, tuple[int, int]]] = {}

    def explain(self, subject: int) -> Evidence:
        scores = self._scores
        weights: dict[str, float] = {}
        for number, weight in _strongest(scores.term_support(subject), 2 * _TERMS):
            term = scores.terms[number].partition(SPELT)[0]
            weights[term] = weights.get(term, 0.0) + weight
        terms = sorted(weights, key=weights.__getitem__, reverse=True)[:_TERMS]
        topics = _strongest(scores.topic_support(subject), _TOPICS) if scores.topic_support else []
        return Evidence(
            tuple(self._quote(term, weights[term]) for term in terms),
            tuple(TopicEvidence(k, round(weight, 3), self._topic_terms(k)) for k, weight in topics),
            round(scores.similarity(subject), 3) if scores.similarity else None,
        )

    def _quote(self, term: str, weight: float) -> TermEvidence:
        passages = self._book.passages
        number = bisect_right(self._ends, self._book.tokens.index(term))
        passage = passages[number][0]
        if number not in self._spans:
            found = self._analyser.occurrences(passage.text, passage.field)
            self._spans[number] = {each: (start, end) for each, start, end in reversed(found)}
        start, end = self._spans[number][term]
        written = passage.text[start:end]
        return TermEvidence(
            written, round(weight, 3), passage.field, passage.entry, _around(passage, start, end)
        )


def _strongest(support: Floats, limit: int) -> list[tuple[int, float]]:
    """The greatest entries, each as a part of all that speaks for the subject."""
    numbers, parts = kernels.strongest(support, limit, _LEAST_WEIGHT)
    return list(zip(numbers.tolist(), parts.tolist(), strict=True))


def _around(passage: Passage, start: int, end: int) -> str:
    text = passage.text
    if len(text) <= _EXCERPT:
        return text
    margin = max(0, _EXCERPT - (end - start)) // 2
    before, after = text[max(0, start - margin) : start], text[end : end + margin]
    if start > margin:
        before = "…" + before.partition(" ")[2]
    if end + margin < len(text):
        after = after.rpartition(" ")[0] + "…"
    return before + text[start:end] + after
