"""What a catalogue's topics say. Each is scored once as if it were a book, and a book gets its topics' mean.

Topics carry the words that neither the vocabulary nor `general` knows.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.document import Document
from pressmark.subjects.arrays.dense import inverse
from pressmark.subjects.arrays.kernels import Floats, Ints, greatest
from pressmark.subjects.arrays.rows import Rows, stack
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support
from pressmark.subjects.vocabulary.hierarchy import Shape

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

_TOPIC_TERMS, _TOPIC_LENGTH = 100, 200
"""A topic is read as a book of so many terms and tokens."""
_TOPIC_SUBJECTS = 1000
_LOG_RANGE = 8.0
"""A branch whose share is this far below 1, in natural logarithms, scores nothing."""


@dataclass(frozen=True)
class TopicsView:
    name: ClassVar[str] = "topics"
    branches: Rows
    """[topic, subject], from 0 to 1."""
    trust: float
    """From 0 to 1, by the size of the model's corpus."""
    shape: Shape
    parameters: Parameters

    @classmethod
    def build(cls, sources: Sources) -> Self | None:
        model, parameters, shape = sources.reader.model, sources.reader.parameters, sources.hierarchy.shape
        if model is None or sources.shares is None:
            return None
        shares = sources.shares(_as_book(model, topic) for topic in range(model.topics))
        branches = Rows.of(stack((_scores(shape.add_up(own)) for own in shares), shape.size))
        return cls(
            branches, model.tokens / (model.tokens + parameters.half_trusted_tokens), shape, parameters
        )

    def score(self, batch: Batch) -> Opinion:
        known, topics = batch.topic_tokens, batch.topics
        lengths = np.array([max(1, len(each)) for each in batch.tokens], np.float32)
        familiar = np.minimum(known / (self.parameters.familiar_tokens * lengths), 1)
        trust = np.asarray(self.trust * familiar * known / (known + 1), np.float32)
        means = self.shape.path_means(topics.times(self.branches))
        scale = trust * inverse(topics.dot(np.ones(topics.width, np.float32)))
        evidence = np.asarray(trust * known / 2 * means.any(axis=1), np.float32)
        return Opinion({"topics": Feature(means, scale)}, trust, evidence, topics)

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        topics, theta = opinion.notes.row(book)
        support.topics = dict(
            zip(topics.tolist(), (theta * self.branches.column(topics, subject)).tolist(), strict=True)
        )

    def store(self) -> Artefact:
        return Artefact({"trust": self.trust}).with_part("branches", self.branches.to_artefact())

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        return cls(Rows.from_artefact(stored.part("branches")), stored.meta["trust"], shape, parameters)


def _as_book(model: "TopicModel", topic: int) -> Document:
    """The likeliest terms as contents entries: each once, in order, and then as often as they are likely."""
    places, phi = greatest(np.ascontiguousarray(model.phi[topic], np.float32), _TOPIC_TERMS)
    counts = np.rint(_TOPIC_LENGTH * phi).astype(int)
    entries = [*places[counts > 0], *np.repeat(places, np.maximum(counts - 1, 0))]
    return Document(
        toc=tuple(model.dictionary.written[each] for each in entries), language=model.analyser.language
    )


def _scores(shares: Floats) -> tuple[Ints, Floats]:
    scores = 1 + np.log(np.maximum(shares, 1e-30)) / _LOG_RANGE
    return greatest(scores.astype(np.float32), _TOPIC_SUBJECTS)
