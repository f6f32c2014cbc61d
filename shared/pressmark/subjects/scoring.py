"""What a classifier needs of a method."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pressmark.subjects.answers.results import Flag
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.reading import Reading


@dataclass(frozen=True, slots=True)
class Scores:
    """One book's result over all subjects. The functions are called only for the few that are answered."""

    shares: Floats
    own: Floats
    """The part of each share that belongs to none of the subject's children."""
    tokens: Callable[[], int]
    """How many of the book's tokens the method could use: its weight in a collection."""
    confidence: Callable[[float, float], float]
    """From a subject's share and, if the classifier chose its depth, its root's."""
    terms: Ints
    """Those that the method could use, each by its first token."""
    term_support: Callable[[int], Floats]
    """What each of `terms` does for a subject."""
    topic_support: Callable[[int], Floats] | None = None
    similarity: Callable[[int], float] | None = None
    thin: bool = False
    """Whether the evidence is too little to go on."""
    settled: NDArray[np.bool_] | None = None
    """The subjects below which the labelled books never go, and so neither do answers without a `depth`."""


@dataclass(frozen=True, slots=True)
class Scored:
    reading: Reading
    scores: Scores | None
    """None for a book without evidence."""
    flags: tuple[Flag, ...]
    known: Ints
    """The vocabulary's number for each of the book's tokens that it knows."""

    @property
    def coverage(self) -> float:
        return round(len(self.known) / max(1, len(self.reading.tokens)), 4)


class Scorer(Protocol):
    def score(self, book: Reading, fit: Floats | None) -> Scores | None:
        """None for a book without evidence. `fit` weighs the subjects by the book's form and audience."""
