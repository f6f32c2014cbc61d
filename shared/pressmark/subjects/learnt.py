"""What labelled books have taught a classifier, and how that joins what the vocabulary says."""

from dataclasses import dataclass
from functools import cached_property

import numba
import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import FLOATS, FLOATS_OUT, INTS, INTS_OUT, compiled
from pressmark.subjects import kernels
from pressmark.subjects.kernels import NO_FLOATS, Floats, Ints
from pressmark.subjects.odds import fill_softmax
from pressmark.subjects.rows import Rows
from pressmark.subjects.support import add_column
from pressmark.subjects.views import Clues

# The lengths of a book's feature vectors, beside 1 for its terms.
CONCEPTS, TOPICS, ENCODER = 0.4, 0.35, 1.2
_MANY_EXAMPLES = 10
TINY = np.float32(1e-20)
_TINIER = TINY * TINY**0.5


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
        size = len(clues.terms[0]) + len(clues.concepts[0]) + len(clues.topics[0])
        places, values = np.empty(size, np.int32), np.empty(size, np.float32)
        _join(self.term_weights, self.concepts, *clues.terms, *clues.concepts, *clues.topics, places, values)
        return places, values

    def evidence(self, clues: Clues) -> float:
        return kernels.dot_at(self.term_weights, *clues.terms)

    def dense(self, clues: Clues) -> Floats:
        if clues.vector is None:
            return np.zeros(len(self.mean_vector), np.float32)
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
        margins = np.zeros(len(self.novelty), np.float32)
        kernels.add_rows(self.weights.table, *sparse, margins)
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
        revised, after = np.empty(len(own), np.float32), np.empty(len(margins), np.float32)
        fitting = NO_FLOATS if fit is None else fit
        _revise(own, fitting, self.groups, margins, self.mix.item(0), *self._slopes, revised, after)
        return revised, after

    def term_support(self, by_vocabulary: Floats, sparse: tuple[Ints, Floats], group: int) -> Floats:
        """It adds to `by_vocabulary`."""
        trust = max(self._slopes[0].item(group), 0.05)
        add_column(self.margins.weights.table, *sparse, group, self.mix.item(0), trust, by_vocabulary)
        return by_vocabulary


def signals(margins: Floats, shares: Floats, novelty: Floats) -> Floats:
    """What a group's logit is made of. The fewer its examples, the more the vocabulary's share counts."""
    logs = np.log(shares)
    return np.array([margins, _scarcity(novelty) * logs, novelty * logs, novelty, np.log(novelty)])


def _scarcity(novelty: Floats) -> Floats:
    """Like novelty, but slower to fall. Where examples are many, the vocabulary only misleads."""
    return novelty / (novelty + np.float32(1 / _MANY_EXAMPLES))


@compiled(FLOATS, numba.int64, INTS, FLOATS, INTS, FLOATS, INTS, FLOATS, INTS_OUT, FLOATS_OUT)
def _join(
    term_weights: Floats,
    concept_count: int,
    terms: Ints,
    weights: Floats,
    concepts: Ints,
    shares: Floats,
    topics: Ints,
    theta: Floats,
    places: Ints,
    values: Floats,
) -> None:
    square = 0.0
    for number, term in enumerate(terms):
        places[number], values[number] = term, weights[number] * term_weights[term]
        square += values[number] * values[number]
    for number in range(len(terms)):
        values[number] /= np.sqrt(max(square, 1e-30))
    place, first = len(terms), len(term_weights)
    for number, concept in enumerate(concepts):
        places[place + number], values[place + number] = first + concept, CONCEPTS * shares[number]
    place, first = place + len(concepts), first + concept_count
    for number, topic in enumerate(topics):
        places[place + number], values[place + number] = first + topic, TOPICS * np.sqrt(theta[number])


@compiled(FLOATS, FLOATS, INTS, FLOATS, numba.float64, FLOATS, FLOATS, FLOATS_OUT, FLOATS_OUT)
def _revise(
    own: Floats,
    fit: Floats,
    groups: Ints,
    margins: Floats,
    by_margin: float,
    trust: Floats,
    constants: Floats,
    revised: Floats,
    after: Floats,
) -> None:
    before, allowed, logits = np.zeros_like(after), np.empty_like(after), np.empty_like(after)
    for subject in range(len(own)):
        revised[subject] = own[subject] + (TINY * fit[subject] if len(fit) else TINY)
    kernels.add_groups(revised, groups, before)
    for group in range(len(before)):
        allowed[group] = before[group] > 0
        before[group] += _TINIER
        logits[group] = by_margin * margins[group] + trust[group] * np.log(before[group]) + constants[group]
    fill_softmax(logits, allowed, after)
    for group in range(len(before)):
        before[group] = after[group] / before[group]
    for subject in range(len(own)):
        revised[subject] *= before[np.uint32(groups[subject])]
