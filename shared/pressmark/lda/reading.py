"""Reads a model's topics by their terms and books, with the measures of LDAvis (Sievert & Shirley 2014)."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from pressmark.errors import InputError
from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.model import TopicModel
from pressmark.lda.sampling.random import Array
from pressmark.lda.settings import check_range

Order = Literal["relevance", "lift", "frex"]

FREX_WEIGHT = 0.5
"""Exclusivity's weight in FREX; frequency has the rest."""
_BLOCK_TERMS = 2_000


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
    frex: float
    saliency: float


@dataclass(frozen=True)
class TermSpread:
    term: str
    total_frequency: float
    saliency: float
    topics: list[int]
    """Those that hold at least half a token of the term, the one with most first."""
    shares: list[float]
    """Of the term's tokens, for each of `topics`."""


@dataclass(frozen=True)
class TopicBook:
    id: str
    share: float
    """theta_dk."""


def top_terms(
    model: TopicModel, topic: int, *, relevance: float = 1.0, limit: int = 30, order: Order = "relevance"
) -> list[TopicTerm]:
    """A topic's best terms, by default by lambda log phi + (1 - lambda) log lift. `relevance` is lambda."""
    check_topic(model.topics, topic)
    check_range("relevance", relevance, 0, 1)
    if order not in get_args(Order):
        raise InputError(f"order must be relevance, lift or frex, not {order!r}.", field="order")
    phi = model.phi[topic].astype(np.float64)
    lift = phi / model.term_shares
    scores = relevance * np.log(phi) + (1 - relevance) * np.log(lift)
    exclusivity = phi / model.term_masses

    def frex(words: Array | slice) -> Array:
        return 1 / (FREX_WEIGHT / _ranks(exclusivity, words) + (1 - FREX_WEIGHT) / _ranks(phi, words))

    words = top_k(frex(slice(None)) if order == "frex" else lift if order == "lift" else scores, limit, lift)
    columns = (
        phi[words],
        scores[words],
        lift[words],
        phi[words] * model.topic_sizes[topic],
        model.term_frequencies[words],
        frex(words),
        saliencies(model, words),
    )
    rows = np.column_stack(columns).tolist()
    return [TopicTerm(model.dictionary.written[word], *row) for word, row in zip(words, rows, strict=True)]


def salient_terms(model: TopicModel, limit: int = 30) -> list[TermSpread]:
    """The terms that best tell the topics apart, for how often they occur (Chuang, Manning & Heer 2012)."""
    return spreads(model, most_salient(model, limit))


def term_spread(model: TopicModel, text: str) -> TermSpread | None:
    """How a word or a pair of words, in any spelling, is spread over the topics. None if it is unknown."""
    terms = model.analyser.terms(text, "label")
    pairs = [term for term in terms if " " in term]
    candidates = pairs or terms
    word = model.dictionary.index.get(candidates[0]) if len(candidates) == 1 else None
    if word is None and text in model.dictionary.written:
        word = model.dictionary.written.index(text)
    return None if word is None else spreads(model, np.array([word]))[0]


def top_books(documents: TrainedDocuments, topic: int, limit: int = 30) -> list[TopicBook]:
    """The training books with the largest share of the topic, of those that have a token in it."""
    check_topic(len(documents.alpha), topic)
    entries = np.flatnonzero(documents.count_topics == topic)
    rows = np.searchsorted(documents.count_starts, entries, side="right") - 1
    shares = (documents.counts[entries] + documents.alpha[topic]) / documents.masses[rows]
    return [TopicBook(documents.ids[rows[place]], float(shares[place])) for place in top_k(shares, limit)]


def saliencies(model: TopicModel, words: Array) -> Array:
    given_term = model.word_topics[words] / model.term_masses[words, None]
    distinctiveness = (given_term * np.log(given_term / model.topic_shares)).sum(axis=1)
    return np.asarray(model.term_shares[words] * distinctiveness)


def most_salient(model: TopicModel, limit: int) -> Array:
    # No term is more distinctive than one that lies wholly in the smallest topic, so rare ones are skipped.
    first = saliencies(model, top_k(model.term_shares, max(limit, _BLOCK_TERMS)))
    threshold = first[top_k(first, limit)].min(initial=np.inf)
    words = np.flatnonzero(model.term_shares * -np.log(model.topic_shares.min()) >= threshold)
    pieces = np.split(words, range(_BLOCK_TERMS, len(words), _BLOCK_TERMS))
    return np.asarray(words[top_k(np.concatenate([saliencies(model, piece) for piece in pieces]), limit)])


def spreads(model: TopicModel, words: Array) -> list[TermSpread]:
    found = []
    for piece in np.split(words, range(_BLOCK_TERMS, len(words), _BLOCK_TERMS)):
        frequencies, totals = model.word_topics[piece] * model.topic_sizes, model.term_frequencies[piece]
        rows, topics = np.nonzero(frequencies >= np.minimum(0.5, frequencies.max(axis=1, keepdims=True)))
        shares = frequencies[rows, topics] / totals[rows]
        order, starts = np.lexsort((-shares, rows)), np.searchsorted(rows, np.arange(len(piece) + 1)).tolist()
        topic_list, share_list = topics[order].tolist(), shares[order].tolist()
        columns = (
            piece.tolist(),
            totals.tolist(),
            saliencies(model, piece).tolist(),
            starts[:-1],
            starts[1:],
        )
        found += [
            TermSpread(model.dictionary.written[word], total, saliency, topic_list[a:b], share_list[a:b])
            for word, total, saliency, a, b in zip(*columns, strict=True)
        ]
    return found


def check_topic(topics: int, topic: int) -> None:
    if not 0 <= topic < topics:
        raise InputError(f"There is no topic {topic}: the model has 0 to {topics - 1}.", field="topic")


def top_k(scores: Array, limit: int, ties: Array | None = None) -> Array:
    """The places of the highest scores, best first. Equals go by the highest in `ties`, then by place."""
    if limit <= 0:
        return np.empty(0, np.intp)
    cut = np.partition(scores, -limit)[-limit] if limit < len(scores) else -np.inf
    places = np.flatnonzero(scores >= cut)
    keys = [-scores[places]] if ties is None else [-ties[places], -scores[places]]
    return places[np.lexsort(keys)[:limit]]


def _ranks(values: Array, places: Array | slice) -> Array:
    """The share of the values that are no larger than each of values[places]."""
    return np.searchsorted(np.sort(values), values[places], side="right") / len(values)
