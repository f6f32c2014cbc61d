"""What a method says of one book, from which any number of questions can be answered."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pressmark.artefact import Artefact
from pressmark.document import Document
from pressmark.subjects.arrays.kernels import Floats, Ints
from pressmark.subjects.ranking.calibration import chance
from pressmark.subjects.reading import Batch
from pressmark.subjects.results import FacetValue, Flag
from pressmark.subjects.views.view import Support
from pressmark.text.scanning import Tokens


@dataclass(frozen=True, slots=True)
class Scores:
    """Over all subjects. The functions are called only for the few that are answered."""

    shares: Floats
    own: Floats
    """The part of each share that belongs to none of the subject's children."""
    tokens: Callable[[], int]
    """How many of the book's tokens the method could use: its weight in a collection."""
    terms: Ints
    """The first token of each term that `explain` speaks of."""
    explain: Callable[[int], Support]
    signs: Callable[[float, int], Mapping[str, float]] | None = None
    """What confidence is worked out from, given a share and its subject."""
    calibration: Mapping[str, float] = field(default_factory=dict)
    flags: tuple[Flag, ...] = ()
    facets: Mapping[str, FacetValue] = field(default_factory=dict)
    settled: NDArray[np.bool_] | None = None
    """The subjects below which answers without a `depth` do not go."""

    def confidence(self, share: float, subject: int, scheme: str | None = None) -> float:
        """`scheme` is the one that is answered in. The published methods have no confidence but the score."""
        if not self.signs:
            return min(1.0, share)
        return chance(self.calibration, {**self.signs(share, subject), f"in {scheme}": 1.0})


@dataclass(frozen=True, slots=True)
class Scored:
    document: Document
    tokens: Tokens
    scores: Scores | None
    """None for a book without evidence."""
    flags: tuple[Flag, ...]
    known: Ints
    """The vocabulary's number for each of the book's tokens that it knows."""

    @property
    def coverage(self) -> float:
        return round(len(self.known) / max(1, len(self.tokens)), 4)


class Scorer(Protocol):
    def score(self, batch: Batch) -> list[Scores | None]:
        """None for a book without evidence."""

    def to_artefact(self) -> Artefact: ...
