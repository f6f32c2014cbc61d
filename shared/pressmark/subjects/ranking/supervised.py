"""What a user's labelled books taught: a second linear sum, which moves shares between groups of subjects.

A group is a labelled subject with the unlabelled ones below it. Within a group, the views alone decide.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.dense import softmax, sum_groups
from pressmark.subjects.arrays.kernels import Floats, Ints
from pressmark.subjects.linear.features import Inputs
from pressmark.subjects.linear.model import LinearModel, Margins
from pressmark.subjects.parameters import Parameters, Weights


class Revision(NamedTuple):
    shares: Floats
    """[book, subject]"""
    group_shares: Floats
    """[book, group]"""
    margins: Margins
    evidence: Floats


@dataclass(frozen=True)
class Supervised:
    model: LinearModel
    """Of the groups that have examples, which are numbered first."""
    groups: Ints
    """Each subject's group."""
    novelty: Floats
    """For each group, 1 / (1 + its examples)."""
    shortfall: Floats
    """For each group, the log-odds by which the views missed its examples. Look-alikes are moved that far."""
    settled: NDArray[np.bool_]
    """The subjects below which the labelled books never go, and so neither do answers without a `depth`."""
    weights: Weights
    """Of `features`."""
    confidence: Weights
    parameters: Parameters

    @property
    def is_local(self) -> bool:
        """Whether it moves only the look-alikes of its examples."""
        return "look-alike" in self.weights

    def revise(self, books: Inputs, shares: Floats) -> Revision:
        margins, before = self.model.margins(books), self.group_shares(shares)
        features = self.features(margins.values, before)
        logits = np.zeros_like(before)
        for name, weight in self.weights.items():
            logits += weight * features[name]
        after = softmax(logits)
        revised = shares * (after / before).take(self.groups, axis=1)
        return Revision(revised, after, margins, self.model.evidence(books, margins))

    def group_shares(self, shares: Floats) -> Floats:
        return sum_groups(shares, self.groups, len(self.novelty))

    def features(self, margins: Floats, shares: Floats) -> dict[str, Floats]:
        """[book, group]. The fewer examples a group has, the more its share by the views may count."""
        padded, logs = np.zeros_like(shares), np.log(shares)
        padded[:, : margins.shape[1]] = margins
        return {
            "margin": padded,
            "margin if few": self._scarcity * padded,
            "root of margin": np.sqrt(np.maximum(padded, 0)),
            "look-alike": self.shortfall
            * np.maximum(padded - np.float32(self.parameters.look_alike_margin), 0),
            "share": logs,
            "share if few": self._scarcity * logs,
            "share if new": self.novelty * logs,
            "new": self.novelty,
            "examples": self._log_examples,
        }

    @cached_property
    def _scarcity(self) -> Floats:
        return self.novelty / (self.novelty + np.float32(1 / self.parameters.many_examples))

    @cached_property
    def _log_examples(self) -> Floats:
        return -np.log(self.novelty)

    def support(self, revision: Revision, book: int, subject: int, by_views: Floats) -> Floats:
        """Each term's part in the subject's margin, joined with its part by the views."""
        group, weights = self.groups.item(subject), self.weights
        trust = weights.get("share", 0) + weights.get("share if few", 0) * self._scarcity.item(group)
        by_margin = (
            weights.get("margin", 0)
            + weights.get("root of margin", 0)
            + weights.get("look-alike", 0) * self.shortfall.item(group)
        )
        return max(trust, 0.05) * by_views + by_margin * self.model.support(revision.margins, book, group)

    def to_artefact(self) -> Artefact:
        arrays = {
            "groups": self.groups,
            "novelty": self.novelty,
            "shortfall": self.shortfall,
            "settled": self.settled,
        }
        stored = Artefact({"weights": self.weights, "confidence": self.confidence}, arrays)
        return stored.with_part("model", self.model.to_artefact())

    @classmethod
    def from_artefact(cls, stored: Artefact, parameters: Parameters) -> Self:
        meta, arrays = stored.meta, stored.arrays
        model = LinearModel.from_artefact(stored.part("model"), parameters.label_model)
        return cls(
            model,
            arrays["groups"],
            arrays["novelty"],
            arrays["shortfall"],
            arrays["settled"],
            meta["weights"],
            meta["confidence"],
            parameters,
        )
