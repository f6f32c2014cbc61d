"""What a classifier needs of a method."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from pressmark.artefact import Artefact
from pressmark.subjects.answers import Flag
from pressmark.subjects.kernels import Floats
from pressmark.subjects.reading import Reading


@dataclass(frozen=True, slots=True)
class Scores:
    """One book's result over all subjects. The functions are called only for the few that are answered."""

    shares: Floats
    own: Floats
    """The part of each share that belongs to none of the subject's children."""
    tokens: int
    """How many of the book's tokens the method could use: its weight in a collection."""
    confidence: Callable[[float, int], float]
    """From a share and the subject that holds it, or the most of it."""
    terms: list[str]
    term_support: Callable[[int], Floats]
    """What each of `terms` does for a subject."""
    topic_support: Callable[[int], Floats] | None = None
    similarity: Callable[[int], float] | None = None
    thin: bool = False
    """Whether the evidence is too little to go on."""


@dataclass(frozen=True, slots=True)
class Scored:
    reading: Reading
    scores: Scores | None
    """None for a book without evidence."""
    flags: tuple[Flag, ...]
    known_tokens: int
    """How many of the book's tokens the vocabulary knows."""

    @property
    def coverage(self) -> float:
        return round(self.known_tokens / max(1, len(self.reading.tokens)), 4)


class Scorer(Protocol):
    def score(self, book: Reading, fit: Floats | None) -> Scores | None:
        """None for a book without evidence. `fit` weighs the subjects by the book's form and audience."""

    def to_artefact(self) -> Artefact: ...
