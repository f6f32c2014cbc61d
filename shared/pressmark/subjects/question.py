"""A request's options, checked against one classifier and applied to each book's scores."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pressmark.errors import InputError
from pressmark.subjects.answers.options import DEFAULT_LIMIT, Options
from pressmark.subjects.kernels import Floats
from pressmark.subjects.scoring import Scores
from pressmark.subjects.selection import Indices, Selection
from pressmark.subjects.vocabulary.crosswalks import Crosswalk
from pressmark.subjects.vocabulary.hierarchy import Hierarchy


class Choice(NamedTuple):
    """An answer before it is explained. `subject` speaks for it, and is the answer unless that is a code."""

    id: str
    path: tuple[str, ...]
    score: float
    share: float
    root_share: float
    subject: int


class Question:
    """`additive` says that a parent's share is the sum over its branch, which the paper's methods' is not."""

    def __init__(
        self, options: Options, hierarchy: Hierarchy, crosswalk: Crosswalk | None, additive: bool
    ) -> None:
        if options.depth and options.depth > hierarchy.depth:
            levels = "1 level" if hierarchy.depth == 1 else f"{hierarchy.depth} levels"
            raise InputError(f"depth is {options.depth}, but the vocabulary has {levels}.", field="depth")
        self._hierarchy, self._crosswalk, self._additive = hierarchy, crosswalk, additive
        self.answered_in = crosswalk.hierarchy if crosswalk else hierarchy
        """The subjects, or the codes of the scheme that was asked for."""
        self._depth = options.depth
        self._limit = options.limit or DEFAULT_LIMIT
        self._threshold = options.threshold
        if options.depth and options.threshold is None and not additive:
            self._threshold = 0.0
        self._allowed: NDArray[np.bool_] | None = None
        self._tops: Indices = hierarchy.levels[(options.depth or 1) - 1]
        if options.within or options.exclude:
            self._narrow(options.within or (), options.exclude or ())

    def choose(self, scores: Scores) -> Iterator[Choice]:
        own, shares = self._narrowed(scores)
        if self._crosswalk:
            return self._codes(self._crosswalk, own, shares)
        return self._subjects(shares, scores)

    def shares(self, scores: Scores) -> Floats:
        """The share of everything in `answered_in`."""
        own, shares = self._narrowed(scores)
        return self.answered_in.add_up(self._crosswalk.carry(own)) if self._crosswalk else shares

    def _narrowed(self, scores: Scores) -> tuple[Floats, Floats]:
        """`within` and `exclude` strike subjects out, and give their share to no other."""
        if self._allowed is None:
            return scores.own, scores.shares
        own = scores.own * self._allowed
        return own, (self._hierarchy.add_up(own) if self._additive else scores.shares) * self._allowed

    def _subjects(self, shares: Floats, scores: Scores) -> Iterator[Choice]:
        hierarchy, vocabulary = self._hierarchy, self._hierarchy.vocabulary
        reported = shares
        if self._additive and not hierarchy.is_tree:
            reported = np.minimum(shares, hierarchy.bounded(scores.shares))
        selection = Selection(hierarchy, shares, reported, self._limit, self._threshold, scores.settled)
        for subject in selection.among(self._tops) if self._depth else selection.most_specific(self._tops):
            line = vocabulary.path(subject)
            path = tuple([vocabulary.subjects[each].id for each in line])
            share = shares.item(subject)
            root_share = share if self._depth else max(share, shares.item(line[0]))
            yield Choice(path[-1], path, reported.item(subject), share, root_share, subject)

    def _codes(self, crosswalk: Crosswalk, own: Floats, shares: Floats) -> Iterator[Choice]:
        codes = crosswalk.hierarchy
        if self._depth:
            level = np.zeros_like(shares)
            level[self._tops] = shares[self._tops]
            weights = crosswalk.carry(level / np.float32(max(1.0, level.sum())))
            chosen = Selection(codes, weights, weights, self._limit, self._threshold).among(
                np.arange(codes.size)
            )
            shares = level
        else:
            weights = codes.add_up(crosswalk.carry(own))
            chosen = Selection(codes, weights, weights, self._limit, self._threshold).most_specific(
                codes.roots
            )
        for code in chosen:
            line = codes.vocabulary.path(code)
            path = tuple([codes.vocabulary.subjects[each].id for each in line])
            share = float(weights[code])
            yield Choice(
                path[-1],
                path,
                share,
                share,
                max(share, float(weights[line[0]])),
                crosswalk.speaker(code, shares),
            )

    def _narrow(self, within: Sequence[str], exclude: Sequence[str]) -> None:
        hierarchy = self._hierarchy
        allowed = ~hierarchy.below(self._find(exclude, "exclude"))
        if within:
            allowed &= hierarchy.below(self._find(within, "within"))
        if not allowed.any():
            raise InputError("exclude leaves no subject to answer with.", field="exclude")
        self._allowed = allowed
        if self._depth:
            self._tops = self._tops[allowed[self._tops]]
        else:
            children, parents, _ = hierarchy.links
            has_allowed_parent = np.bincount(children, allowed[parents], hierarchy.size) > 0
            self._tops = np.flatnonzero(allowed & ~has_allowed_parent)

    def _find(self, ids: Sequence[str], field: str) -> Iterator[int]:
        """Where a scheme is asked for, its codes name the subjects that map to them."""
        index = self._hierarchy.vocabulary.index
        for name in ids:
            if self._crosswalk and name in self._crosswalk.hierarchy.vocabulary.index and name not in index:
                yield from self._crosswalk.subjects_below(name)
            elif name in index:
                yield index[name]
            else:
                near = get_close_matches(name[:100], list(index)[:5000], n=1)
                hint = f" Did you mean {near[0]!r}?" if near else ""
                raise InputError(
                    f"{field} names {name!r}, which is no subject id of the vocabulary.{hint}", field=field
                )
