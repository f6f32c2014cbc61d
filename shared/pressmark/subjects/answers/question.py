"""A request's options, checked against one classifier and applied to each book's scores."""

from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pressmark.errors import InputError
from pressmark.subjects.answers.options import DEFAULT_LIMIT, Options
from pressmark.subjects.answers.selection import Indices, Selection
from pressmark.subjects.answers.trade_codes import DEFAULT_CODES, TradeCodes
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.scores import Scores
from pressmark.subjects.vocabulary.crosswalks import Crosswalk
from pressmark.subjects.vocabulary.hierarchy import Hierarchy


class Choice(NamedTuple):
    """An answer before it is explained."""

    path: tuple[str, ...]
    score: float
    confidence: float
    subject: int
    """The answer itself or, for a code, the subject that lends it a label and evidence."""
    stands_clear: bool = True
    """False for a trade code that is too general, or too close to a rival, to go out unreviewed."""


class _Shares(NamedTuple):
    """One book's, over what is answered in."""

    own: Floats
    summed: Floats
    reported: Floats
    unnarrowed: Floats
    """`summed`, but with the ancestors that `within` struck out."""
    source_of: Callable[[int], int]


class Question:
    def __init__(
        self,
        options: Options,
        hierarchy: Hierarchy,
        crosswalk: Crosswalk | None,
        scheme: str | None,
        parameters: Parameters,
        additive: bool,
    ) -> None:
        """`additive` says that a parent's share is the sum over its branch, as it is not in the published
        methods.
        """
        self._hierarchy, self._crosswalk, self._additive, self._parameters = (
            hierarchy,
            crosswalk,
            additive,
            parameters,
        )
        self.scheme = scheme
        self.answered_in = crosswalk.hierarchy if crosswalk else hierarchy
        """The subjects, or the codes of the scheme that was asked for."""
        self.accept_confidence = (
            parameters.accept_confidence if options.accept_confidence is None else options.accept_confidence
        )
        self._depth, self._threshold = options.depth, options.threshold
        # BISAC's sections cut across most vocabularies' roots, so there `depth` counts its own levels.
        self._by_own_levels = not crosswalk or scheme == "bisac"
        levels = (self.answered_in if self._by_own_levels else hierarchy).levels
        if options.depth and options.depth > len(levels):
            count = "1 level" if len(levels) == 1 else f"{len(levels)} levels"
            raise InputError(f"depth is {options.depth}, but the vocabulary has {count}.", field="depth")
        if options.depth and options.threshold is None and not additive:
            self._threshold = 0.0
        is_free = additive and not options.depth and not options.threshold
        self._trade = (
            TradeCodes(self.answered_in, scheme, parameters)
            if is_free and scheme and scheme in parameters.trade_schemes
            else None
        )
        self._by_classes = scheme in parameters.class_schemes
        self._least_depth = 1 if crosswalk and scheme in parameters.class_schemes else parameters.least_depth
        self._raises = is_free and options.threshold is None and bool(parameters.least_depth)
        self._fills = is_free and options.threshold == 0
        self._limit = options.limit or (DEFAULT_CODES if self._trade else DEFAULT_LIMIT)
        self.allowed: NDArray[np.bool_] | None = None
        """The subjects that `within` and `exclude` leave. None if they leave all."""
        self._level: Indices = levels[(options.depth or 1) - 1]
        self._tops = (
            self._level if self._by_own_levels or not options.depth else np.arange(self.answered_in.size)
        )
        if crosswalk and not options.depth:
            self._tops = self.answered_in.roots
        if options.within or options.exclude:
            self._narrow(options.within or (), options.exclude or ())

    def choose(self, scores: Scores) -> list[Choice]:
        shares = self._shares(scores)
        if self._trade:
            return list(self._trade_codes(self._trade, scores, shares))
        settled = None if self._crosswalk else scores.settled
        selection = Selection(
            self.answered_in,
            shares.summed,
            shares.reported,
            self._limit,
            self._threshold,
            self._parameters,
            settled,
            self._least_depth if self._fills else 0,
        )
        chosen = selection.among(self._tops) if self._depth else selection.most_specific(self._tops)
        if self._raises and chosen:
            chosen = self._as_deep_as_sure(chosen, scores, shares)
        return [self._choice(each, scores, shares) for each in chosen]

    def shares(self, scores: Scores) -> Floats:
        """The share of everything in `answered_in`."""
        own, shares = self._narrowed(scores)
        return self.answered_in.add_up(self._crosswalk.carry(own)) if self._crosswalk else shares

    def _choice(self, chosen: int, scores: Scores, shares: _Shares) -> Choice:
        line, subject = self.answered_in.vocabulary.path(chosen), shares.source_of(chosen)
        share = shares.unnarrowed.item(chosen)
        confidence = scores.confidence(share, subject, self.scheme)
        return Choice(self._ids(line), shares.reported.item(chosen), confidence, subject)

    def _trade_codes(self, trade: TradeCodes, scores: Scores, shares: _Shares) -> Iterator[Choice]:
        """A code is right if its section is. A section's further codes have a part of that confidence."""
        chosen, stands_clear = trade.choose(
            shares.own, shares.unnarrowed, self._limit, self._threshold is None
        )
        leaders: dict[int, float] = {}
        score = 1.0
        for number, code in enumerate(chosen):
            line, subject, own = (
                self.answered_in.vocabulary.path(code),
                shares.source_of(code),
                shares.own.item(code),
            )
            section = shares.unnarrowed.item(line[0])
            part = min(1.0, own / max(leaders.setdefault(line[0], own), 1e-30))
            score = min(score, shares.reported.item(code))
            confidence = scores.confidence(section, subject, self.scheme) * part
            yield Choice(self._ids(line), score, confidence, subject, stands_clear and not number)

    def _as_deep_as_sure(self, chosen: list[int], scores: Scores, shares: _Shares) -> list[int]:
        """Raises the main answer to its nearest ancestor that can be accepted, if it cannot be itself."""
        hierarchy, path = self.answered_in, self.answered_in.vocabulary.path
        line = path(chosen[0])[self._least_depth - 1 :]
        for subject in reversed(line):
            if (
                not self._by_classes
                and subject != chosen[0]
                and shares.summed[chosen[0]] > self._parameters.whole_share * shares.summed[subject]
            ):
                continue  # the doubt is not about which child it is, so the child says more at no risk
            is_usable = hierarchy.assignable[subject] and shares.summed[subject]
            if is_usable and self._choice(subject, scores, shares).confidence >= self.accept_confidence:
                return [subject, *(each for each in chosen[1:] if subject not in path(each))]
        return chosen

    def _ids(self, line: list[int]) -> tuple[str, ...]:
        subjects = self.answered_in.vocabulary.subjects
        return tuple([subjects[each].id for each in line])

    def _shares(self, scores: Scores) -> _Shares:
        own, shares = self._narrowed(scores)
        if not (crosswalk := self._crosswalk):
            reported, summed = shares, shares
            if self._additive and not self._hierarchy.is_tree:
                reported = np.minimum(shares, self._hierarchy.bounded(scores.shares))
            if self._additive and self.allowed is not None:
                summed = self._hierarchy.add_up(own)
            return _Shares(own, shares, reported, summed, lambda subject: subject)
        carried = crosswalk.carry(own)
        summed = weights = crosswalk.hierarchy.add_up(carried)
        if self._depth and not self._by_own_levels:
            level = np.zeros_like(shares)
            level[self._level] = shares[self._level]
            weights, shares = crosswalk.carry(level / np.float32(max(1.0, level.sum()))), level
        return _Shares(
            carried,
            weights,
            weights,
            summed if self._additive else weights,
            lambda code: crosswalk.source_of(code, shares),
        )

    def _narrowed(self, scores: Scores) -> tuple[Floats, Floats]:
        """`within` and `exclude` strike subjects out, and give their share to no other."""
        if self.allowed is None:
            return scores.own, scores.shares
        own = scores.own * self.allowed
        return own, (self._hierarchy.add_up(own) if self._additive else scores.shares) * self.allowed

    def _narrow(self, within: Sequence[str], exclude: Sequence[str]) -> None:
        hierarchy = self._hierarchy
        allowed = ~hierarchy.below(self._find(exclude, "exclude"))
        if within:
            allowed &= hierarchy.below(self._find(within, "within"))
        if not allowed.any():
            raise InputError("exclude leaves no subject to answer with.", field="exclude")
        self.allowed = allowed
        if not self._crosswalk and not self._depth:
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
