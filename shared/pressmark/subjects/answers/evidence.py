"""The reasons for an answer, in the book's own words."""

from collections.abc import Callable

import numpy as np

from pressmark.document import Passage
from pressmark.subjects.arrays.kernels import Floats, greatest
from pressmark.subjects.results import Evidence, TermEvidence, TopicEvidence
from pressmark.subjects.scores import Scores
from pressmark.text.scanning import Tokens

_TERMS = 5
_TOPICS = 3
_LEAST_WEIGHT = 0.02
_EXCERPT = 160


def evidence_for(
    subject: int, tokens: Tokens, scores: Scores, topic_terms: Callable[[int], tuple[str, ...]]
) -> Evidence:
    support = scores.explain(subject)
    weights: dict[int, float] = {}
    for number, weight in strongest(support.terms, 2 * _TERMS):
        token = scores.terms.item(number)  # a stem and its spellings have the same
        weights[token] = weights.get(token, 0.0) + weight
    terms = sorted(weights, key=weights.__getitem__, reverse=True)[:_TERMS]
    numbers = list(support.topics)
    topics = strongest(np.array([*support.topics.values()], np.float32), _TOPICS) if numbers else []
    return Evidence(
        tuple([quote(tokens, token, weights[token]) for token in terms]),
        tuple([TopicEvidence(numbers[k], round(weight, 3), topic_terms(numbers[k])) for k, weight in topics]),
        None if support.similarity is None else round(support.similarity, 3),
    )


def strongest(values: Floats, limit: int) -> list[tuple[int, float]]:
    """The greatest entries, as parts of the positive ones' sum. Only the first may be a trifle."""
    places, kept = greatest(values, limit)
    total = float(np.maximum(values, 0).sum())
    parts = [(place, value / total) for place, value in zip(places.tolist(), kept.tolist(), strict=True)]
    return parts[:1] + [each for each in parts[1:] if each[1] >= _LEAST_WEIGHT]


def quote(tokens: Tokens, token: int, weight: float) -> TermEvidence:
    return quote_span(*tokens.where(token), weight)


def quote_span(passage: Passage, start: int, end: int, weight: float) -> TermEvidence:
    return TermEvidence(
        passage.text[start:end], round(weight, 3), passage.field, passage.entry, _around(passage, start, end)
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
