"""The reasons for an answer, in the book's own words."""

from collections.abc import Callable

from pressmark.document import Passage
from pressmark.subjects.answers.results import Evidence, TermEvidence, TopicEvidence
from pressmark.subjects.scoring import Scores
from pressmark.subjects.support import strongest
from pressmark.text.scanning import Tokens

_TERMS = 5
_TOPICS = 3
_LEAST_WEIGHT = 0.02
_EXCERPT = 160


class Witness:
    """Explains the answers for one book."""

    def __init__(self, tokens: Tokens, scores: Scores, topic_terms: Callable[[int], tuple[str, ...]]) -> None:
        self._tokens, self._scores, self._topic_terms = tokens, scores, topic_terms

    def explain(self, subject: int) -> Evidence:
        scores = self._scores
        weights: dict[int, float] = {}
        for number, weight in strongest(scores.term_support(subject), 2 * _TERMS, _LEAST_WEIGHT):
            term = scores.terms.item(number)  # a stem and its spellings have the same
            weights[term] = weights.get(term, 0.0) + weight
        terms = sorted(weights, key=weights.__getitem__, reverse=True)[:_TERMS]
        topics = (
            strongest(scores.topic_support(subject), _TOPICS, _LEAST_WEIGHT) if scores.topic_support else []
        )
        return Evidence(
            tuple(self._quote(term, weights[term]) for term in terms),
            tuple(TopicEvidence(k, round(weight, 3), self._topic_terms(k)) for k, weight in topics),
            round(scores.similarity(subject), 3) if scores.similarity else None,
        )

    def _quote(self, token: int, weight: float) -> TermEvidence:
        passage, start, end = self._tokens.where(token)
        written = passage.text[start:end]
        return TermEvidence(
            written, round(weight, 3), passage.field, passage.entry, _around(passage, start, end)
        )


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
