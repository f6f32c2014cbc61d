"""Choosing a book's answers from the shares of all subjects."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from pressmark.compiling import FLOATS, array_of, compiled
from pressmark.subjects.arrays.kernels import Floats, keep_greatest
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.vocabulary.hierarchy import Hierarchy

_NOTHING = 1e-6

Indices = NDArray[np.intp]


def best(values: Floats, among: Indices, limit: int) -> list[int]:
    """The subjects with the highest values above nothing; the one listed first wins a tie."""
    return [subject for _, subject in _best(values, among, limit)]


@compiled(FLOATS, array_of("intp"), numba.int64)
def _best(values: Floats, among: Indices, limit: int) -> list[tuple[float, int]]:
    """Each with its value negated, as a heap wants it."""
    found = np.empty(len(among), np.float32)
    for number, subject in enumerate(among):
        found[number] = values[subject]
    places, kept = np.empty(limit, np.int32), np.empty(limit, np.float32)
    size = keep_greatest(found, places, kept)
    return [(-kept[number], among[places[number]]) for number in range(size) if kept[number] >= _NOTHING]


class Selection(NamedTuple):
    """`shares` decide; `scores`, which differ from them only in a thesaurus, must reach the threshold."""

    hierarchy: Hierarchy
    shares: Floats
    scores: Floats
    limit: int
    threshold: float | None
    parameters: Parameters
    settled: NDArray[np.bool_] | None = None
    least_depth: int = 0
    """Above it, a subject gives way to its children, however they divide its share."""

    def among(self, candidates: Indices) -> list[int]:
        if self.threshold:
            candidates = candidates[self.scores[candidates] >= self.threshold]
        found = _best(self.shares, candidates, self.limit)
        least = -self.parameters.rival_share * found[0][0] if found and self.threshold is None else 0.0
        return [subject for negated, subject in found if -negated >= least]

    def most_specific(self, tops: Indices) -> list[int]:
        """Go down from the strongest branch while a child is supported, then take the next strongest."""
        shares = self.shares
        waiting = _best(shares, tops, self.limit + 8)
        whole = min(1.0, float(np.add.reduce(shares.take(tops))))
        found: list[int] = []
        seen: set[int] = set()
        while waiting and self._could_matter(-waiting[0][0], found):
            subject: int | None = heapq.heappop(waiting)[1]
            while subject is not None and subject not in seen:
                seen.add(subject)
                children = self._children(subject)
                rival = -waiting[0][0] if waiting else 0.0
                goes_on = bool(children) and (
                    self.hierarchy.depths.item(subject) < self.least_depth
                    or self._speaks_for(children[0][1], subject, rival, whole)
                )
                if not goes_on and self.hierarchy.assignable[subject]:
                    found.append(subject)
                    break
                for child in children[goes_on:]:
                    heapq.heappush(waiting, child)
                subject = children[0][1] if goes_on else None
        return self.among(np.array(self._without_ancestors(found), np.intp))

    def _children(self, subject: int) -> list[tuple[float, int]]:
        if self.settled is not None and self.settled[subject]:
            return []
        return _best(self.shares, self.hierarchy.children(subject), self.limit + 8)

    def _speaks_for(self, child: int, parent: int, rival: float, whole: float) -> bool:
        share, above = self.shares.item(child), self.shares.item(parent)
        if self.threshold and self.scores[child] < self.threshold:
            return False
        parameters = self.parameters
        leading = max(parameters.leading_share * above, parameters.supported_share * whole, rival)
        return share >= min(parameters.clear_share * above, leading)

    def _could_matter(self, share: float, found: Sequence[int]) -> bool:
        if not found:
            return share >= (self.threshold or 0)
        ranked = sorted(map(self.shares.item, found))
        if len(found) >= self.limit and share <= ranked[-self.limit]:
            return False
        return share >= (
            self.parameters.rival_share * ranked[-1] if self.threshold is None else self.threshold
        )

    def _without_ancestors(self, found: list[int]) -> list[int]:
        """In a thesaurus, one answer can be reached by a way that avoids another above it."""
        if self.hierarchy.is_tree:
            return found
        parents = self.hierarchy.vocabulary.parents
        above = self.hierarchy.with_ancestors(parent for each in found for parent in parents[each])
        return [each for each in found if each not in above]
