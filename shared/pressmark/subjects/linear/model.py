"""A linear model that gives each book a margin for each subject that had examples."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.byte_matrix import ByteMatrix
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.linear.features import Features, Inputs
from pressmark.subjects.parameters import Weights


class Margins(NamedTuple):
    values: Floats
    """[book, subject]: 0 for a book that has nothing in common with the subject's examples, and 2 for its
    own.
    """
    terms: Rows
    """The books' terms, as the model weighs them."""


@dataclass(frozen=True)
class LinearModel:
    features: Features
    weights: Rows
    """[feature, subject]"""
    vector_weights: Floats
    """[dimension, subject]"""

    def margins(self, books: Inputs) -> Margins:
        blocks = self.features.sparse(books)
        if books.vectors.size:
            margins = self._vector_weights.after(self.features.dense(books))
        else:
            margins = np.zeros((len(books.vectors), self.weights.width), np.float32)
        for block in blocks:
            kernels.add_product(block.table, self.weights.table, margins)
        return Margins(margins, blocks[0])

    def evidence(self, books: Inputs, margins: Margins) -> Floats:
        """How much of each book's words the examples had."""
        return margins.terms._replace(values=books.terms.weights).dot(self.features.term_weights)

    def support(self, margins: Margins, book: int, subject: int) -> Floats:
        """Each of the book's terms' part in its margin."""
        terms, values = margins.terms.row(book)
        return values * self.weights.column(terms, subject)

    @cached_property
    def _vector_weights(self) -> ByteMatrix:
        return ByteMatrix(self.vector_weights)

    def to_artefact(self) -> Artefact:
        parts = {"features": self.features.to_artefact(), "weights": self.weights.to_artefact()}
        return Artefact({}, {"vector_weights": self.vector_weights}).with_parts(parts)

    @classmethod
    def from_artefact(cls, stored: Artefact, settings: Weights) -> Self:
        features = Features.from_artefact(stored.part("features"), settings)
        return cls(features, Rows.from_artefact(stored.part("weights")), stored.arrays["vector_weights"])
