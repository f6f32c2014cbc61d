"""What the built-in vocabulary says of a book, carried over to another vocabulary.

A scheme's labels are a few words each, and a book seldom uses them. But `general` knows that "eigenvalue" and
"Algebra" belong together. So books and subjects are both read as mixtures of its subjects, called concepts.
"""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.dense import inverse, row_maxima
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.rows import Rows, each_row, stack
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support, strength_of
from pressmark.subjects.vocabulary.hierarchy import Shape


@dataclass(frozen=True)
class ConceptsView:
    """A subject scores the mean cosine of the branches on its path, as a part of the best subject's."""

    name: ClassVar[str] = "concepts"
    branches: Rows
    """[concept, subject]: each branch's unit vector."""
    shape: Shape
    parameters: Parameters

    @classmethod
    def build(cls, sources: Sources) -> Self | None:
        if not (linking := sources.linking):
            return None
        size, parameters = linking.shape.size, sources.reader.parameters
        mixtures = (
            np.bincount(*row, size).astype(np.float32)
            for row in each_row(sources.hierarchy.branches @ linking.mixtures)
        )
        vectors = (concept_vectors(each[None], linking.shape, parameters).row(0) for each in mixtures)
        branches = Rows.of(stack(vectors, size).T)
        return cls(branches, sources.hierarchy.shape, parameters)

    def score(self, batch: Batch) -> Opinion:
        assert batch.concepts is not None
        means = self.shape.path_means(batch.concepts.vectors.times(self.branches))
        best = row_maxima(means)
        # The nearest branch may still be far: the vocabulary may have no place for the book.
        nearness = np.minimum(best / self.parameters.near_concepts, 1)
        evidence = batch.concepts.evidence * nearness**2
        strength = strength_of(evidence, self.parameters) * nearness
        return Opinion(
            {"concepts": Feature(means, strength * inverse(best))}, strength, evidence, batch.concepts
        )

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        """Credits the terms that speak for the concept which the book and the subject have most in common."""
        concepts, values = opinion.notes.vectors.row(book)
        common = values * self.branches.column(concepts, subject)
        if common.any():
            terms = np.maximum(opinion.notes.support(book, concepts.item(common.argmax())), 0)
            support.terms += terms * (abs(weight) * common.sum() / max(terms.sum(), 1e-9))

    def store(self) -> Artefact:
        return self.branches.to_artefact()

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        return cls(Rows.from_artefact(stored), shape, parameters)


def concept_vectors(shares: Floats, shape: Shape, parameters: Parameters) -> Rows:
    """The square roots of the greatest branches' shares, scaled to length 1."""
    rows = Rows.greatest(shape.add_up(shares), parameters.book_concepts)
    return rows._replace(values=np.sqrt(rows.values)).unit()
