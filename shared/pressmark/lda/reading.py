"""Reads a model's topics by their terms, with the measures of LDAvis (Sievert & Shirley 2014)."""

from dataclasses import dataclass

import numpy as np

from pressmark.errors import InputError
from pressmark.lda.draws import Array
from pressmark.lda.model import TopicModel
from pressmark.lda.settings import check_range


@dataclass(frozen=True)
class TopicTerm:
    term: str
    """As people most often write it."""
    probability: float
    relevance: float
    lift: float
    frequency: float
    """The term's expected tokens in this topic."""
    total_frequency: float
    """And in all the topics."""


def top_terms(model: TopicModel, topic: int, *, relevance: float = 1.0, limit: int = 30) -> list[TopicTerm]:
    """Ranked by lambda log phi + (1 - lambda) log lift, where `relevance` is lambda."""
    check_topic(model, topic)
    check_range("relevance", relevance, 0, 1)
    phi = model.phi[topic].astype(np.float64)
    lift = phi * (model.term_frequencies.sum() / model.term_frequencies)
    scores = relevance * np.log(phi) + (1 - relevance) * np.log(lift)
    return [
        TopicTerm(
            model.dictionary.written[word],
            float(phi[word]),
            float(scores[word]),
            float(lift[word]),
            float(phi[word] * model.topic_sizes[topic]),
            float(model.term_frequencies[word]),
        )
        for word in highest(scores, limit)
    ]


def check_topic(model: TopicModel, topic: int) -> None:
    if not 0 <= topic < model.topics:
        raise InputError(f"There is no topic {topic}: the model has 0 to {model.topics - 1}.", field="topic")


def highest(scores: Array, limit: int) -> Array:
    """The places of the highest scores, best first; of equal ones, the earlier first."""
    if limit <= 0:
        return np.empty(0, np.intp)
    cut = np.partition(scores, -limit)[-limit] if limit < len(scores) else -np.inf
    places = np.flatnonzero(scores >= cut)
    return places[np.argsort(-scores[places], kind="stable")[:limit]]
