"""The books that a model was trained on: their tokens, the tokens' topics, and theta."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.lda.sampling.grid import ranges
from pressmark.lda.sampling.random import Array, draw_gammas

_ARRAYS = ("offsets", "words", "assignments", "count_starts", "count_topics", "counts", "alpha")


@dataclass(frozen=True, eq=False)
class TrainedDocuments:
    ids: Sequence[str]
    offsets: Array
    """Document d's tokens are those from offsets[d] up to offsets[d + 1]."""
    words: Array
    assignments: Array
    """Each token's topic in the best sample."""
    count_starts: Array
    """With `count_topics` and `counts`, n_dk as a sparse matrix. Averaged counts are not whole numbers."""
    count_topics: Array
    counts: Array
    alpha: Array
    draw_seed: int | None = None
    """Set where theta is a draw from its posterior, not the mean."""

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def masses(self) -> Array:
        """Each document's n_d + sum(alpha), by which n_dk + alpha_k is divided to give theta_dk."""
        return np.asarray(self.lengths + self.alpha.sum())

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each id's row."""
        return {name: row for row, name in enumerate(self.ids)}

    def theta(self, start: int = 0, stop: int | None = None) -> Array:
        """float32[rows, K]. A document without tokens has the prior's shares."""
        start, stop, _ = slice(start, stop).indices(len(self.ids))
        theta = self._posteriors(np.arange(start, stop))
        if self.draw_seed is not None:
            draw_gammas(theta.reshape(-1), self.draw_seed, start * len(self.alpha))
        theta /= theta.sum(axis=1, keepdims=True)
        return theta

    def mean_theta(self, rows: Array) -> Array:
        """The posterior's mean for these rows, even where `theta` gives a draw."""
        theta = self._posteriors(rows)
        theta /= theta.sum(axis=1, keepdims=True)
        return theta

    def _posteriors(self, rows: Array) -> Array:
        """n_dk + alpha_k."""
        firsts = self.count_starts[rows]
        sizes = self.count_starts[rows + 1] - firsts
        entries = ranges(firsts, sizes)
        shapes = np.tile(self.alpha.astype(np.float32), (len(rows), 1))
        shapes[np.repeat(np.arange(len(rows)), sizes), self.count_topics[entries]] += self.counts[entries]
        return shapes

    def topic_sizes(self) -> Array:
        """N_k, the sum over the documents of theta_dk n_d."""
        sizes = np.zeros(len(self.alpha))
        rows = max(1, 2**22 // len(sizes))
        for start in range(0, len(self.ids), rows):
            lengths = self.lengths[start : start + rows]
            if self.draw_seed is None:
                bounds = self.count_starts[start : start + rows + 1]
                entries, scales = slice(bounds[0], bounds[-1]), lengths / self.masses[start : start + rows]
                weights = self.counts[entries] * np.repeat(scales, np.diff(bounds))
                sizes += np.bincount(self.count_topics[entries], weights, len(sizes))
                sizes += self.alpha * scales.sum()
            else:
                sizes += (self.theta(start, start + rows) * lengths[:, None]).sum(axis=0)
        return sizes

    def to_artefact(self) -> Artefact:
        meta = {"ids": list(self.ids), "draw_seed": self.draw_seed}
        return Artefact(meta, {name: getattr(self, name) for name in _ARRAYS})

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        arrays = {name: artefact.arrays[name] for name in _ARRAYS}
        return cls(ids=artefact.meta["ids"], draw_seed=artefact.meta["draw_seed"], **arrays)
