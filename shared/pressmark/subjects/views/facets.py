"""How well the form and audience that a book's text shows suit each subject."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.dense import each_times
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support
from pressmark.subjects.vocabulary.hierarchy import Shape


@dataclass(frozen=True)
class FacetsView:
    """For each facet, the log of the chance that the book and one of the subject's are of one class."""

    name: ClassVar[str] = "facets"
    classes: dict[str, Floats]
    """For each facet, [class, subject]."""
    parameters: Parameters

    @classmethod
    def build(cls, sources: Sources) -> Self:
        return cls(by_class(sources), sources.reader.parameters)

    def score(self, batch: Batch) -> Opinion:
        features = {}
        for name, chances in batch.facets.items():
            agreement = each_times(chances + np.float32(self.parameters.least_facet), self.classes[name])
            features[name] = Feature(np.log(agreement, out=agreement))
        return Opinion(features, notes=self.classes)

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        """A result gives its facets by themselves."""

    def store(self) -> Artefact:
        return Artefact({}, self.classes)

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        return cls(dict(stored.arrays), parameters)


def by_class(sources: Sources) -> dict[str, Floats]:
    return {name: np.ascontiguousarray(chances.T) for name, chances in sources.facets.items()}
