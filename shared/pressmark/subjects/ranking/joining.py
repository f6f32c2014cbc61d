"""Joining the views: a subject's log-odds are a weighted sum of their features.

A weight is named for its feature, as "words". One named "words, no concepts" counts in addition, as far as
the view `concepts` is missing or has nothing to go on.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from math import exp
from typing import Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.dense import softmax
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.facets.form import FORM
from pressmark.subjects.parameters import Parameters, Weights
from pressmark.subjects.reading import Batch
from pressmark.subjects.views import VIEWS
from pressmark.subjects.views.facets import FacetsView
from pressmark.subjects.views.view import Feature, Opinion, Support, View
from pressmark.subjects.vocabulary.hierarchy import Shape

_VOTERS = ("words", "examples", "concepts", "topics", "encoder")


@dataclass(frozen=True)
class Ranker:
    views: Sequence[View]
    weights: Weights
    shape: Shape

    def rank(self, batch: Batch) -> "Ranking":
        opinions = {view.name: view.score(batch) for view in self.views}
        features = {name: each for opinion in opinions.values() for name, each in opinion.features.items()}
        sums: dict[str, Floats | float] = {}
        for name, feature, scale in self.terms(opinions, features):
            sums[feature] = sums.get(feature, 0.0) + self.weights[name] * scale
        table = np.empty((len(sums), len(batch)), np.float32)
        factors, logits = (
            dict(zip(sums, table, strict=True)),
            np.zeros((len(batch), self.shape.size), np.float32),
        )
        for feature, factor in factors.items():
            factor[:] = sums[feature]
            kernels.add_scaled(features[feature].values, factor, logits)
        return Ranking(self, batch, opinions, features, factors, logits, softmax(logits))

    def terms(
        self, opinions: Mapping[str, Opinion], features: Mapping[str, Feature]
    ) -> Iterator[tuple[str, str, Floats | float]]:
        """For each weight that applies: its name, its feature, and what the feature is scaled by."""
        for name, feature, missing in self._parsed:
            if feature in features:
                scale = features[feature].scale
                for view in missing:
                    scale = scale * (1 - opinions[view].strength) if view in opinions else scale
                yield name, feature, scale

    @cached_property
    def _parsed(self) -> list[tuple[str, str, list[str]]]:
        split = ((name, name.split(", no ")) for name in sorted(self.weights))
        return [(name, parts[0], parts[1:]) for name, parts in split]

    def to_artefact(self) -> Artefact:
        return Artefact({}).with_parts({view.name: view.store() for view in self.views})

    @classmethod
    def from_artefact(cls, stored: Artefact, weights: Weights, shape: Shape, parameters: Parameters) -> Self:
        views = [
            view.load(stored.part(view.name), shape, parameters) for view in VIEWS if view.name in stored.meta
        ]
        return cls(views, weights, shape)


@dataclass(frozen=True)
class Ranking:
    """What the views and their sum say of a batch."""

    ranker: Ranker
    batch: Batch
    opinions: Mapping[str, Opinion]
    features: Mapping[str, Feature]
    factors: Mapping[str, Floats]
    """What each feature's values were multiplied by, for each book."""
    logits: Floats
    shares: Floats
    """[book, subject]: each subject's own share, without its children's."""

    @cached_property
    def evidence(self) -> Floats:
        """The most that any view could read of each book."""
        found = [each.evidence for each in self.opinions.values() if each.evidence is not None]
        return reduce(np.maximum, found, np.zeros(len(self.batch), np.float32))

    def without(self, feature: str) -> Floats:
        """The shares as they would be without one feature."""
        if feature not in self.factors:
            return self.shares
        return softmax(self.logits - self.factors[feature][:, None] * self.features[feature].values)

    def signs(self, book: int, subject: int) -> dict[str, float]:
        """What bears on the subject's confidence besides its share.

        `agreement` is the part of the views that, each by itself, would choose its root. `form` and
        `audience` are the chances that the text is of its kind. Fiction has fewer neighbours to be mistaken
        for.
        """
        votes, facets = self._votes[book], self.opinions[FacetsView.name]
        return {
            "agreement": votes.count(self.ranker.shape.roots.item(subject)) / len(votes) if votes else 0.0,
            "fiction": facets.notes[FORM.name].item(0, subject),
            **dict.fromkeys(facets.notes, 1.0),
            **{name: exp(feature.values.item(book, subject)) for name, feature in facets.features.items()},
        }

    @cached_property
    def _votes(self) -> list[list[int]]:
        roots = self.ranker.shape.roots
        by_view = [
            roots.take(self.features[name].values.argmax(axis=1)).tolist()
            for name in _VOTERS
            if name in self.features
        ]
        return [[votes[book] for votes in by_view] for book in range(len(self.batch))]

    def explain(self, book: int, subject: int) -> Support:
        offsets = self.batch.terms.offsets
        support = Support(np.zeros(offsets.item(book + 1) - offsets.item(book), np.float32))
        for view in self.ranker.views:
            opinion = self.opinions[view.name]
            if name := next((name for name in opinion.features if name in self.factors), None):
                view.explain(opinion, book, subject, self.factors[name].item(book), support)
        return support
