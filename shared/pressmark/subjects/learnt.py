"""What labelled books have taught a classifier, and how that joins what the vocabulary says."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pressmark.subjects import kernels
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.matching import softmax
from pressmark.subjects.rows import Rows, unit
from pressmark.subjects.views import Clues

# The lengths of a book's feature vectors, beside 1 for its terms.
CONCEPTS, TOPICS, ENCODER = 0.4, 0.35, 1.2
_MANY_EXAMPLES = 10
TINY = np.float32(1e-20)


@dataclass(frozen=True, slots=True)
class Features:
    """A book as one sparse vector, of its terms, concepts and topics in that order, and one dense vector."""

    term_weights: Floats
    concepts: int
    topics: int
    mean_vector: Floats
    """Empty without an encoder."""

    @property
    def width(self) -> int:
        return len(self.term_weights) + self.concepts + self.topics

    def sparse(self, clues: Clues) -> tuple[Ints, Floats]:
        (terms, weights), (concepts, shares), (topics, theta) = clues.terms, clues.concepts, clues.topics
        first = len(self.term_weights)
        places = np.concatenate([terms, concepts + first, topics + (first + self.concepts)])
        values = [unit(weights * self.term_weights[terms]), CONCEPTS * shares, TOPICS * np.sqrt(theta)]
        return places, np.concatenate(values)

    def evidence(self, clues: Clues) -> float:
        terms, weights = clues.terms
        return float(self.term_weights[terms] @ weights)

    def dense(self, clues: Clues) -> Floats:
        if clues.vector is None:
            return np.zeros_like(self.mean_vector)
        return np.float32(ENCODER) * (clues.vector - self.mean_vector)


@dataclass(frozen=True, slots=True)
class Margins:
    """The groups that have examples are numbered first, and only they have weights."""

    weights: Rows
    """[feature, group]"""
    vectors: Floats
    """[group, dimension]"""
    novelty: Floats
    """For every group, 1 / (1 + its examples)."""

    def of(self, sparse: tuple[Ints, Floats], dense: Floats) -> Floats:
        margins = np.zeros_like(self.novelty)
        margins[: self.weights.width] = self.weights.sum(*sparse)
        if len(dense):
            margins[: self.weights.width] += self.vectors @ dense
        return margins


@dataclass(frozen=True)
class Learnt:
    """A *group* is a labelled subject with the unlabelled ones below it, a bare branch, or one subject.

    The labelled books help to choose the group; within it, the vocabulary alone decides.
    """

    features: Features
    margins: Margins
    groups: Ints
    """Each subject's group."""
    mix: Floats
    """The weights of `signals`."""
    calibration: Floats
    """The weights of `confidence.signs`."""
    settled: NDArray[np.bool_]

    @cached_property
    def _slopes(self) -> tuple[Floats, Floats]:
        """`mix @ signals`, as each group's weight for its log share and its constant."""
        mix, novelty = self.mix, self.margins.novelty
        return mix[1] * _scarcity(novelty) + mix[2] * novelty, mix[3] * novelty + mix[4] * np.log(novelty)

    def revise(self, own: Floats, margins: Floats, fit: Floats | None) -> tuple[Floats, Floats]:
        """The subjects' own shares, from those that the vocabulary gave them, and the groups' shares."""
        own = own + TINY if fit is None else own + TINY * fit
        before = kernels.sum_groups(own, self.groups, len(margins))
        allowed = None if fit is None else np.sign(before)
        before += TINY * TINY**0.5
        trust, constants = self._slopes
        after = softmax(self.mix[0] * margins + trust * np.log(before) + constants, allowed)
        return own * (after / before).take(self.groups), after

    def term_support(self, by_vocabulary: Floats, sparse: tuple[Ints, Floats], group: int) -> Floats:
        places, values = sparse[0][: len(by_vocabulary)], sparse[1][: len(by_vocabulary)]
        by_books = values * self.margins.weights.column(places, group)
        trust = self._slopes[0][group]
        return np.asarray(self.mix[0] * by_books + max(trust, 0.05) * by_vocabulary, np.float32)


def signals(margins: Floats, shares: Floats, novelty: Floats) -> Floats:
    """What a group's logit is made of. The fewer its examples, the more the vocabulary's share counts."""
    logs = np.log(shares)
    return np.array([margins, _scarcity(novelty) * logs, novelty * logs, novelty, np.log(novelty)])


def _scarcity(novelty: Floats) -> Floats:
    """Like novelty, but slower to fall. Where examples are many, the vocabulary only misleads."""
    return novelty / (novelty + np.float32(1 / _MANY_EXAMPLES))
