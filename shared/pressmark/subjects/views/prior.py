"""How likely each subject is before the book is read."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.facets.form import FORM
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support
from pressmark.subjects.vocabulary.hierarchy import Hierarchy, Shape


@dataclass(frozen=True)
class PriorView:
    name: ClassVar[str] = "prior"
    priors: dict[str, Floats]
    """The logs of its branches' `size` and, with examples, of its `popularity` among them; and its form."""

    @classmethod
    def build(cls, sources: Sources) -> Self:
        priors = {"size": size_prior(sources.hierarchy, sources.reader.parameters)}
        if sources.examples:
            priors["popularity"] = np.log(sources.examples.labels.sum(axis=1) + 0.5).astype(np.float32)
            priors |= dict(zip(FORM.classes, np.ascontiguousarray(sources.facets[FORM.name].T), strict=True))
        return cls(priors)

    def score(self, batch: Batch) -> Opinion:
        return Opinion({name: Feature(values[None]) for name, values in self.priors.items()})

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        """Nothing in the book speaks here."""

    def store(self) -> Artefact:
        return Artefact({}, self.priors)

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        return cls(dict(sorted(stored.arrays.items())))


def size_prior(hierarchy: Hierarchy, parameters: Parameters) -> Floats:
    """Each subject divides its prior between its children and itself, which counts as one more leaf.

    A branch's part grows more slowly than its number of subjects, so that it cannot win by size.
    """
    vocabulary = hierarchy.vocabulary
    sizes = hierarchy.branches.sum(axis=1).astype(np.float64) ** parameters.size_power
    children, parents, parts = hierarchy.links
    totals = 1 + np.bincount(parents, parts * sizes[children], hierarchy.size)
    own = np.zeros(hierarchy.size)
    for subject in vocabulary.order:
        above = [own[parent] for parent in vocabulary.parents[subject]] or [1.0]
        own[subject] = sum(above) / len(above) * sizes[subject] / totals[subject]
    return np.asarray(np.log(own / own.sum()), np.float32)
