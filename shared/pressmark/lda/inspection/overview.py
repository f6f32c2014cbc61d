"""All that a page needs to draw the topics, move the lambda slider and light up a term, with no request."""

from dataclasses import dataclass

import numpy as np

from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.estimates import count_words, estimate_phi
from pressmark.lda.inspection.quality import TOP_TERMS, coherences, exclusivities
from pressmark.lda.inspection.top_terms import most_relevant
from pressmark.lda.inspection.topic_map import coordinates
from pressmark.lda.model import TopicModel
from pressmark.lda.reading import TermSpread, most_salient, spreads
from pressmark.lda.sampling.random import Array

SHOWN_TERMS = 30


@dataclass(frozen=True)
class TopicSummary:
    topic: int
    tokens: float
    """N_k. A term's frequency in the topic is its probability times this."""
    share: float
    x: float
    y: float
    coherence: float
    exclusivity: float
    terms: list[int]
    """Places in `Overview.terms`, the most probable first: all that are among the first 30 at some lambda."""
    probabilities: list[float]
    lifts: list[float]


@dataclass(frozen=True)
class Overview:
    """Holds only what JSON can."""

    topics: list[TopicSummary]
    terms: list[TermSpread]
    salient: list[int]
    """Places in `terms`, the most salient first."""


def overview(model: TopicModel, documents: TrainedDocuments) -> Overview:
    relevant, salient = most_relevant(model, SHOWN_TERMS), most_salient(model, SHOWN_TERMS)
    shown = np.unique(np.concatenate([salient, *relevant]))
    top = np.array([words[:TOP_TERMS] for words in relevant])
    columns = (
        model.topic_sizes,
        model.topic_shares,
        coordinates(_mean_phi(model, documents)),
        coherences(top, documents.offsets, documents.words, len(model.dictionary)),
        exclusivities(model, top),
    )
    topics = []
    for topic, (words, row) in enumerate(zip(relevant, np.column_stack(columns).tolist(), strict=True)):
        tokens, share, x, y, coherence, exclusivity = row
        phi = model.word_topics[words, topic]
        places, lifts = np.searchsorted(shown, words).tolist(), (phi / model.term_shares[words]).tolist()
        topics.append(
            TopicSummary(topic, tokens, share, x, y, coherence, exclusivity, places, phi.tolist(), lifts)
        )
    return Overview(topics, spreads(model, shown), np.searchsorted(shown, salient).tolist())


def _mean_phi(model: TopicModel, documents: TrainedDocuments) -> Array:
    """phi as its posterior mean. The map needs that: in a draw, no terms share one lowest probability."""
    if model.settings.estimate != "draw":
        return model.word_topics
    counts = count_words(documents.words, documents.assignments[None], *model.word_topics.shape)
    return estimate_phi(counts, len(model.dictionary), model.topics, model.beta, None)
