"""How well the form and audience that a book's record claims suit each subject."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.facets import by_class
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support
from pressmark.subjects.vocabulary.hierarchy import Shape


@dataclass(frozen=True)
class RecordView:
    """No subject is struck out.

    One that a claim does not suit loses the log-odds that the record is right.
    """

    name: ClassVar[str] = "record"
    classes: dict[str, Floats]
    """For each facet, [class, subject]."""

    @classmethod
    def build(cls, sources: Sources) -> Self:
        return cls(by_class(sources))

    def score(self, batch: Batch) -> Opinion:
        if not any(batch.claims):
            return Opinion({})
        size = next(iter(self.classes.values())).shape[1]
        logs = np.zeros((len(batch), size), np.float32)
        for row, claims in zip(logs, batch.claims, strict=True):
            for claim in claims:
                row += np.log(claim.admits @ self.classes[claim.facet] + np.float32(claim.doubt))
        return Opinion({"record": Feature(logs)})

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        """A result gives its facets by themselves."""

    def store(self) -> Artefact:
        return Artefact({}, self.classes)

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        return cls(dict(stored.arrays))
