"""The share that a book's concepts carry to each subject, along the links that were found at the build."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.views.view import Feature, Opinion, Sources, Support, strength_of
from pressmark.subjects.vocabulary.hierarchy import Shape


@dataclass(frozen=True)
class LinksView:
    """For a vocabulary whose subjects were linked to the concepts by their likeness."""

    name: ClassVar[str] = "links"
    by_codes: ClassVar[bool] = False
    links: Rows
    """[concept, subject]"""
    parameters: Parameters

    @classmethod
    def build(cls, sources: Sources) -> Self | None:
        if not sources.linking or sources.linking.by_codes != cls.by_codes:
            return None
        return cls(Rows.of(sources.linking.links), sources.reader.parameters)

    def score(self, batch: Batch) -> Opinion:
        assert batch.concepts is not None
        shares, least = batch.concepts.shares, self.parameters.least_link
        carried = np.full((len(shares), self.links.width), least, np.float32)
        kernels.add_product_above(shares, least, self.links.table, carried)
        strength = strength_of(batch.concepts.evidence, self.parameters)
        return Opinion({self.name: Feature(np.log(carried, out=carried), strength)}, strength)

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        """The view `concepts` credits the same terms."""

    def store(self) -> Artefact:
        return self.links.to_artefact()

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self:
        return cls(Rows.from_artefact(stored), parameters)


class CodesView(LinksView):
    """For a scheme that the concepts have codes in.

    Those links are surer, so they have a weight of their own.
    """

    name = "codes"
    by_codes = True
