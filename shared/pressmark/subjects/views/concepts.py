"""What the built-in vocabulary says of a book, carried over to another vocabulary.

A scheme's labels are a few words each, and a book seldom uses them. But `general` knows that "eigenvalue" and
"Algebra" belong together. So books and subjects are both read as mixtures of its subjects, called concepts.
"""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.dense import inverse
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.rows import Rows, each_row, stack
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support, strength_of
from pressmark.subjects.vocabulary.hierarchy import Shape


@dataclass(frozen=True)
class ConceptsView:
    """It scores by the cosine of the two mixtures, and by the share that the links carry to the subject."""

    name: ClassVar[str] = "concepts"
    branches: Rows
    """[concept, subject]: each branch's unit vector."""
    links: Rows | None
    """[concept, subject]"""
    by_codes: bool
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
        return cls(branches, Rows.of(linking.links), linking.by_codes, sources.hierarchy.shape, parameters)

    def score(self, batch: Batch) -> Opinion:
        assert batch.concepts is not None
        means = self.shape.path_means(batch.concepts.vectors.times(self.branches))
        best = means.max(axis=1)
        # The nearest branch may still be far: the vocabulary may have no place for the book.
        nearness = np.minimum(best / self.parameters.near_concepts, 1)
        evidence = batch.concepts.evidence * nearness**2
        strength = strength_of(evidence, self.parameters) * nearness
        features = {"concepts": Feature(means, strength * inverse(best))}
        if self.links:
            carried = self._carried(self.links, batch.concepts.shares)
            features["codes" if self.by_codes else "links"] = Feature(
                carried, 1.0 if self.by_codes else strength
            )
        return Opinion(features, strength, evidence, batch.concepts)

    def _carried(self, links: Rows, shares: Floats) -> Floats:
        least = np.float32(self.parameters.least_link)
        books, concepts = np.nonzero(shares > least)
        offsets = np.searchsorted(books, np.arange(len(shares) + 1))
        carried = Rows(offsets, concepts.astype(np.int32), shares[books, concepts], links.height).times(links)
        carried += least
        return np.log(carried, out=carried)

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        """Credits the terms that speak for the concept which the book and the subject have most in common."""
        concepts, values = opinion.notes.vectors.row(book)
        common = values * self.branches.column(concepts, subject)
        if common.any():
            terms = np.maximum(opinion.notes.support(book, concepts.item(common.argmax())), 0)
            support.terms += terms * (abs(weight) * common.sum() / max(terms.sum(), 1e-9))

    def store(self) -> Artefact:
        parts = {"branches": self.branches.to_artefact(), "links": self.links and self.links.to_artefact()}
        return Artefact({"by_codes": self.by_codes}).with_parts(parts)

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        links = Rows.from_artefact(stored.part("links")) if "links" in stored.meta else None
        return cls(
            Rows.from_artefact(stored.part("branches")), links, stored.meta["by_codes"], shape, parameters
        )


def concept_vectors(shares: Floats, shape: Shape, parameters: Parameters) -> Rows:
    """The square roots of the greatest branches' shares, scaled to length 1."""
    rows = Rows.greatest(shape.add_up(shares), parameters.book_concepts)
    return rows._replace(values=np.sqrt(rows.values)).unit()
