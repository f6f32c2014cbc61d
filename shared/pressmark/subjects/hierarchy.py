"""A vocabulary's shape as arrays, and the rule by which shares add up in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.errors import InputError
from pressmark.subjects import kernels
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.vocabulary import Vocabulary

MAX_ANCESTRY = 20_000_000
"""The most pairs of a subject and one of its ancestors."""


@dataclass(frozen=True, slots=True)
class Shape:
    """All that scoring needs of a hierarchy. A parent's own links come before its children's."""

    children: Ints
    parents: Ints
    parts: Floats
    """The part of the child's share that goes to this parent."""
    path_lengths: Floats
    roots: Ints
    """The first subject of each one's path."""

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        pairs = [(child, parent) for child in vocabulary.order for parent in vocabulary.parents[child]]
        children, parents = np.array(pairs, np.int32).reshape(-1, 2).T.copy()
        parts = (1 / np.bincount(children)[children]).astype(np.float32)
        lengths = kernels.sum_down(np.ones(len(vocabulary), np.float32), children, parents, parts)
        roots = np.array([vocabulary.path(each)[0] for each in range(len(vocabulary))], np.int32)
        return cls(children, parents, parts, lengths, roots)

    def add_up(self, own: Floats) -> Floats:
        return kernels.add_up(own, self.children, self.parents, self.parts)

    def path_means(self, values: Floats) -> Floats:
        """Each subject's mean over itself and its ancestors."""
        return kernels.sum_down(values, self.children, self.parents, self.parts) / self.path_lengths


class Hierarchy:
    """A subject's *own* weight is that of the subject alone; its *share* is that of its whole branch.

    A subject with several parents divides its share equally among them, so that nothing is counted twice.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.size = len(vocabulary)
        self.depths = np.array(vocabulary.depths, np.int32)
        self.depth = int(self.depths.max())
        self.levels = [np.flatnonzero(self.depths == depth) for depth in range(1, self.depth + 1)]
        self.roots = self.levels[0]
        self.assignable = np.array([subject.assignable for subject in vocabulary.subjects])
        self.is_tree = all(len(parents) <= 1 for parents in vocabulary.parents)
        self.shape = Shape.of(vocabulary)
        self.links = (self.shape.children, self.shape.parents, self.shape.parts)
        self.add_up = self.shape.add_up

    def own_parts(self, shares: Floats) -> Floats:
        """The inverse of `add_up`."""
        children, parents, parts = self.links
        from_children = np.bincount(parents, parts * shares[children], self.size)
        return np.asarray(np.maximum(shares - from_children, 0), np.float32)

    def bounded(self, shares: Floats) -> Floats:
        """Shares as they are reported: no level sums to more than 1, and no child exceeds any parent.

        A tree's shares are so already. In a thesaurus, a subject can lie on the level of its own parent, and
        can have more than the part that one of its parents gets.
        """
        if self.is_tree:
            return shares
        sums = np.bincount(self.depths, shares).astype(np.float32)
        scaled = np.asarray(shares / np.maximum(sums, 1)[self.depths], np.float32)
        return kernels.cap_by_parents(scaled, *self.links[:2])

    def below(self, subjects: Iterable[int]) -> NDArray[np.bool_]:
        """Which subjects lie in the branches of these."""
        marked = np.zeros(self.size, np.float32)
        marked[list(subjects)] = 1
        return kernels.hand_down(marked, *self.links[:2]) > 0

    def with_ancestors(self, subjects: Iterable[int]) -> set[int]:
        found: set[int] = set()
        waiting = list(subjects)
        while waiting:
            if (subject := waiting.pop()) not in found:
                found.add(subject)
                waiting += self.vocabulary.parents[subject]
        return found

    @cached_property
    def branches(self) -> sparse.csr_array:
        """[subject, member]: 1 where the member is the subject or lies below it, by however many ways."""
        children, parents, _ = self.links
        step = sparse.csr_array((np.ones(len(children), np.float32), (parents, children)), (self.size,) * 2)
        reached = frontier = sparse.eye_array(self.size, dtype=np.float32, format="csr")
        while (frontier := (step @ frontier).sign()).nnz:
            reached = reached.maximum(frontier)
            if reached.nnz > MAX_ANCESTRY:
                raise InputError(
                    f"The vocabulary has more than the limit of {MAX_ANCESTRY:,} pairs of a subject and "
                    "an ancestor. Give its subjects fewer parents or levels.",
                    field="vocabulary",
                )
        return reached
