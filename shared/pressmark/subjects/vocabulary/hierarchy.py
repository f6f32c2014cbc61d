"""A vocabulary's shape as arrays, and the rule by which shares add up in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.artefact import Artefact
from pressmark.errors import InputError
from pressmark.subjects.arrays import kernels
from pressmark.subjects.arrays.kernels import Floats, Ints, Links
from pressmark.subjects.vocabulary.model import Vocabulary

MAX_ANCESTRY = 20_000_000
"""The most pairs of a subject and one of its ancestors."""
_SHAPE = ("children", "parents", "parts", "path_lengths", "roots")


@dataclass(frozen=True)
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
        lengths = np.ones(len(vocabulary), np.float32)
        kernels.sum_down((children, parents, parts), lengths[None])
        roots = np.array([vocabulary.path(each)[0] for each in range(len(vocabulary))], np.int32)
        return cls(children, parents, parts, lengths, roots)

    @cached_property
    def links(self) -> Links:
        return self.children, self.parents, self.parts

    @property
    def size(self) -> int:
        return len(self.roots)

    def add_up(self, own: Floats) -> Floats:
        """Each branch's sum, for one book or for a matrix of them."""
        shares = own.copy()
        kernels.add_up(self.links, shares.reshape(-1, self.size))
        return shares

    def path_means(self, matrix: Floats) -> Floats:
        """Replaces each subject's value by the mean over itself and its ancestors."""
        kernels.sum_down(self.links, matrix)
        matrix /= self.path_lengths
        return matrix

    def to_artefact(self) -> Artefact:
        return Artefact({}, {name: getattr(self, name) for name in _SHAPE})

    @classmethod
    def from_artefact(cls, stored: Artefact) -> Self:
        return cls(*(stored.arrays[name] for name in _SHAPE))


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
        self.links = self.shape.links
        self.add_up = self.shape.add_up

    def children(self, subject: int) -> NDArray[np.intp]:
        offsets, children = self._children
        return children[offsets[subject] : offsets[subject + 1]]

    @cached_property
    def _children(self) -> tuple[list[int], NDArray[np.intp]]:
        children = self.vocabulary.children
        return [0, *accumulate(map(len, children))], np.fromiter(chain.from_iterable(children), np.intp)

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
        kernels.cap_by_parents(self.links, scaled)
        return scaled

    def below(self, subjects: Iterable[int]) -> NDArray[np.bool_]:
        """Which subjects lie in the branches of these."""
        marked = np.zeros(self.size, np.float32)
        marked[list(subjects)] = 1
        kernels.hand_down(self.links, marked)
        return marked > 0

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
