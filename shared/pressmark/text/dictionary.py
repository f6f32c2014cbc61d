"""The terms that a model or a corpus knows, numbered."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from pressmark.artefact import Artefact

if TYPE_CHECKING:
    from pressmark.text.keys import TermTable


class Dictionary:
    """`written[i]` is `terms[i]` as people most often write it; it defaults to the term itself."""

    def __init__(self, terms: Sequence[str], written: Sequence[str] | None = None) -> None:
        self.terms = list(terms)
        self.written = self.terms if written is None else list(written)

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def index(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @cached_property
    def table(self) -> "TermTable":
        from pressmark.text.keys import TermTable  # imports numba, so only when it is needed

        return TermTable(self.terms)

    def encode(self, terms: Iterable[str]) -> NDArray[np.int32]:
        """The ids of the known terms, in order."""
        return np.array([number for number in map(self.index.get, terms) if number is not None], np.int32)

    def to_artefact(self) -> Artefact:
        return Artefact({"terms": self.terms, "written": self.written})

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        return cls(artefact.meta["terms"], artefact.meta["written"])
