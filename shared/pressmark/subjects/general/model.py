"""`general` as a part of every classifier: it judges a book's facets, and reads the book as concepts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.dense import each_times
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.facets.claims import Claim
from pressmark.subjects.facets.heads import Heads
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.ranking.joining import Ranker, Ranking
from pressmark.subjects.reading import Batch, Concepts
from pressmark.subjects.views.concepts import concept_vectors
from pressmark.subjects.views.words import WordsView
from pressmark.subjects.vocabulary.hierarchy import Shape


class Judgement(NamedTuple):
    batch: Batch
    """With its facets and concepts, and with each claim's doubt as the text leaves it."""
    ranking: Ranking
    facets: Mapping[str, Floats]
    """For each facet, the chances [book, class] by text and record together."""
    by_text: Mapping[str, Floats]
    """The same by the text alone."""


@dataclass(frozen=True)
class General:
    ranker: Ranker
    heads: Heads
    classes: Mapping[str, Floats]
    """For each facet, [concept, class]."""
    english: bool
    """Whether it reads words. For other languages it has only the encoder."""
    parameters: Parameters

    def judge(self, batch: Batch) -> Judgement:
        in_english = [self.english and not language for language in batch.foreign]
        batch = replace(batch, facets=self.heads.judge(batch.documents, batch.vectors, in_english))
        ranking = self.ranker.rank(batch)
        facets = by_text = self._facets(ranking.shares)
        claims = batch.claims
        if any(claims):
            by_text = self._facets(ranking.without("record"))
            claims = [
                [_weighed(claim, by_text[claim.facet][book]) for claim in each]
                for book, each in enumerate(claims)
            ]
        shares = ranking.shares * (ranking.evidence > 0)[:, None]
        vectors = concept_vectors(shares, self.ranker.shape, self.parameters)
        support = cache(lambda book, concept: ranking.explain(book, concept).terms)
        concepts = Concepts(shares, vectors, ranking.evidence, support)
        return Judgement(replace(batch, claims=claims, concepts=concepts), ranking, facets, by_text)

    @property
    def words(self) -> WordsView | None:
        return next((view for view in self.ranker.views if isinstance(view, WordsView)), None)

    def _facets(self, shares: Floats) -> dict[str, Floats]:
        return {name: each_times(shares, classes) for name, classes in self.classes.items()}

    def to_artefact(self) -> Artefact:
        parts = {
            "shape": self.ranker.shape.to_artefact(),
            "views": self.ranker.to_artefact(),
            "heads": self.heads.to_artefact(),
        }
        return Artefact({"english": self.english}).with_parts(
            {**parts, "classes": Artefact({}, self.classes)}
        )

    @classmethod
    def from_artefact(cls, stored: Artefact, parameters: Parameters) -> Self:
        shape = Shape.from_artefact(stored.part("shape"))
        ranker = Ranker.from_artefact(stored.part("views"), parameters.general_weights, shape, parameters)
        heads = Heads.from_artefact(stored.part("heads"))
        return cls(ranker, heads, stored.part("classes").arrays, stored.meta["english"], parameters)


def _weighed(claim: Claim, by_text: Floats) -> Claim:
    """A claim that the text has overruled must not decide the subjects of another vocabulary either."""
    return claim._replace(
        doubt=max(claim.doubt, (claim.doubt / (claim.doubt + float(np.dot(by_text, claim.admits)))) ** 2)
    )
