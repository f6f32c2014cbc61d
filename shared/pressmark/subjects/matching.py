"""How much a book's words resemble each branch of a vocabulary."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from pressmark.subjects import kernels
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.odds import NOTHING, Scaled, add_views
from pressmark.subjects.restriction import Restriction
from pressmark.subjects.rows import Rows, unit_rows
from pressmark.subjects.style import Style
from pressmark.subjects.vocabulary.hierarchy import Hierarchy, Shape

_SIZE_POWER = 0.75
"""A branch's prior grows more slowly than its number of subjects, so that it cannot win by size."""


@dataclass(frozen=True, slots=True)
class Matcher:
    """TF-IDF cosines between a book and every branch, taken as one text."""

    term_weights: Floats
    """0 for the terms that this vocabulary lacks."""
    branches: Rows
    """[term, subject]: each branch's unit vector, times the term's weight in a book."""
    shape: Shape
    log_prior: Floats
    kinds: Floats
    """[2, subject]: 1 for the subjects of fiction, and for those of young readers."""

    @classmethod
    def build(cls, hierarchy: Hierarchy, own: sparse.csr_array, importance: Floats) -> Self:
        """`own` is [subject, term]. `importance` is what is known of each term apart from this vocabulary."""
        weights = (importance * rarity(own) * (np.bincount(own.indices, minlength=own.shape[1]) > 0)).astype(
            np.float32
        )
        scale = sparse.diags_array(weights)
        branches = unit_rows((hierarchy.branches @ own).sqrt() @ scale) @ scale
        marks = Restriction(hierarchy.vocabulary)
        kinds = np.array([marks.forms == "fiction", np.isin(marks.readers, ("children", "teen"))], np.float32)
        return cls(weights, Rows.of(branches.T), hierarchy.shape, _log_prior(hierarchy), kinds)

    def widened(self, terms: int) -> Self:
        """For a lexicon that has grown to this many terms."""
        more = (0, terms - len(self.term_weights))
        branches = replace(self.branches, offsets=np.pad(self.branches.offsets, more, "edge"))
        return replace(self, term_weights=np.pad(self.term_weights, more), branches=branches)

    def evidence(self, terms: Ints, weights: Floats) -> float:
        """How much of a text this vocabulary can read. One telling word of a title gives about 1."""
        return kernels.dot_at(self.term_weights, terms, weights)

    def read(self, terms: Ints, weights: Floats, fit: Floats | None = None) -> Scaled:
        """Each subject's mean cosine along its path, and the factor that makes the best fitting one 1."""
        return self.shape.path_means(self.branches, terms, weights, fit)

    def logits(
        self, style: Style, words: Scaled, concepts: Scaled = NOTHING, topics: Scaled = NOTHING
    ) -> Floats:
        logits = np.empty(len(self.log_prior), np.float32)
        add_views(self.log_prior, self.kinds, style.fiction, style.young, words, concepts, topics, logits)
        return logits


def rarity(own: sparse.csr_array) -> Floats:
    """The root of each term's inverse document frequency among the subjects: 1 for a term of one subject."""
    subjects = own.shape[0]
    holding = np.maximum(np.bincount(own.indices, minlength=own.shape[1]), 1)
    return np.asarray(np.sqrt(np.log1p(subjects / (holding + 0.5)) / np.log1p(subjects / 1.5)), np.float32)


def _log_prior(hierarchy: Hierarchy) -> Floats:
    """Each subject divides its prior between its children and itself, which counts as one more leaf."""
    vocabulary = hierarchy.vocabulary
    sizes = hierarchy.branches.sum(axis=1).astype(np.float64) ** _SIZE_POWER
    children, parents, parts = hierarchy.links
    totals = 1 + np.bincount(parents, parts * sizes[children], hierarchy.size)
    own = np.zeros(hierarchy.size)
    for subject in vocabulary.order:
        above = [own[parent] for parent in vocabulary.parents[subject]] or [1.0]
        own[subject] = sum(above) / len(above) * sizes[subject] / totals[subject]
    return np.asarray(np.log(own / own.sum()), np.float32)
