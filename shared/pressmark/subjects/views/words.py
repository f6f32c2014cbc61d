"""The TF-IDF cosine between a book and each branch of the vocabulary, taken as one text."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.dense import inverse, row_maxima
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support, strength_of
from pressmark.subjects.vocabulary.hierarchy import Shape


@dataclass(frozen=True)
class WordsView:
    """A subject scores the mean cosine of the branches on its path, as a part of the best subject's."""

    name: ClassVar[str] = "words"
    lexicon: Lexicon
    term_weights: Floats
    branches: Rows
    """[term, subject]: each branch's unit vector, times the term's weight in a book."""
    shape: Shape
    parameters: Parameters

    @classmethod
    def build(cls, sources: Sources) -> Self | None:
        if not (wording := sources.wording) or not len(wording.lexicon):
            return None
        weights = wording.importance * rarity(wording.weights)
        branches = Rows.of((sources.hierarchy.branches @ wording.weights).sqrt()).unit(weights).to_scipy()
        table = Rows.of((branches @ sparse.diags_array(weights)).T)
        return cls(wording.lexicon, weights, table, sources.hierarchy.shape, sources.reader.parameters)

    def score(self, batch: Batch) -> Opinion:
        return self.score_terms(batch.terms.numbered(self.lexicon))

    def score_terms(self, terms: Rows) -> Opinion:
        means = self.shape.path_means(terms.times(self.branches))
        evidence = terms.dot(self.term_weights)
        strength, scale = strength_of(evidence, self.parameters), inverse(row_maxima(means))
        features = {"words": Feature(means, scale * strength), "any words": Feature(means, scale)}
        return Opinion(features, strength, evidence, terms)

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        terms, values = opinion.notes.row(book)
        support.terms += weight * values * self.branches.column(terms, subject)

    def store(self) -> Artefact:
        parts = {"lexicon": self.lexicon.to_artefact(), "branches": self.branches.to_artefact()}
        return Artefact({}, {"term_weights": self.term_weights}).with_parts(parts)

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        lexicon, branches = (
            Lexicon.from_artefact(stored.part("lexicon")),
            Rows.from_artefact(stored.part("branches")),
        )
        return cls(lexicon, stored.arrays["term_weights"], branches, shape, parameters)


def rarity(weights: sparse.csr_array) -> Floats:
    """The root of each term's inverse document frequency among the subjects: 1 for a term of one subject."""
    subjects = weights.shape[0]
    holding = np.maximum(np.bincount(weights.indices, minlength=weights.shape[1]), 1)
    return np.asarray(np.sqrt(np.log1p(subjects / (holding + 0.5)) / np.log1p(subjects / 1.5)), np.float32)
