"""Pressmark's own method: every view of a book adds to the log-odds of each subject."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple, Self

import numpy as np

from pressmark.artefact import Artefact
from pressmark.subjects.answers import warnings
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.facets import FACETS
from pressmark.subjects.general.model import General, Judgement
from pressmark.subjects.linear.features import Inputs
from pressmark.subjects.parameters import Parameters, Weights
from pressmark.subjects.ranking.calibration import Situation, signs
from pressmark.subjects.ranking.joining import Ranker, Ranking
from pressmark.subjects.ranking.second_subject import remainders
from pressmark.subjects.ranking.supervised import Revision, Supervised
from pressmark.subjects.reading import Batch
from pressmark.subjects.results import FacetValue, Flag
from pressmark.subjects.scores import Scores
from pressmark.subjects.views.view import Support
from pressmark.subjects.vocabulary.hierarchy import Hierarchy

_FACETS = {facet.name: facet for facet in FACETS}


class _Steps(NamedTuple):
    judgement: Judgement | None
    ranking: Ranking
    revision: Revision | None
    own: Floats
    shares: Floats
    evidence: Floats
    seconds: Mapping[int, "_Second"]
    """By the books that have a second subject."""


class _Second(NamedTuple):
    part: float
    ranking: Ranking
    book: int
    """Its place in that ranking."""


@dataclass(frozen=True)
class Blend:
    hierarchy: Hierarchy
    parameters: Parameters
    general: General | None
    ranker: Ranker | None
    """None where the vocabulary is `general`'s own, which has ranked its subjects already."""
    supervised: Supervised | None = None
    by_codes: bool = False
    """Whether the vocabulary is a scheme that `general` has codes in."""

    def score(self, batch: Batch) -> list[Scores | None]:
        judgement, ranking = self.rank(batch)
        own, evidence, revision = ranking.shares, ranking.evidence, None
        seconds: dict[int, _Second] = {}
        rankings = [judgement.ranking, ranking] if judgement else [ranking]
        # A fair sample of labelled books teaches by itself which subjects come together.
        if (not self.supervised or self.supervised.is_local) and (
            rest := remainders(rankings, self.parameters.second_subject)
        ):
            again, own = self.rank(rest.batch)[1], own.copy()
            own[rest.books] += rest.parts[:, None] * (again.shares - own[rest.books])
            seconds = {book: _Second(rest.parts.item(n), again, n) for n, book in enumerate(rest.books)}
        if self.supervised:
            revision = self.supervised.revise(Inputs.of(judgement.batch if judgement else batch), own)
            own, evidence = revision.shares, np.maximum(evidence, revision.evidence)
        steps = _Steps(judgement, ranking, revision, own, self.hierarchy.add_up(own), evidence, seconds)
        return [self._scores(steps, book) if evidence[book] else None for book in range(len(batch))]

    def rank(self, batch: Batch) -> tuple[Judgement | None, Ranking]:
        """First `general` reads the books, and then the vocabulary's views, which may use what it found."""
        judgement = self.general.judge(batch) if self.general else None
        if self.ranker:
            return judgement, self.ranker.rank(judgement.batch if judgement else batch)
        assert judgement is not None
        return judgement, judgement.ranking

    @property
    def calibration(self) -> Weights:
        if self.supervised:
            return self.supervised.confidence
        return self.parameters.vocabulary_confidence if self.ranker else self.parameters.general_confidence

    def _scores(self, steps: _Steps, book: int) -> Scores:
        ranking, revision, evidence = steps.ranking, steps.revision, steps.evidence.item(book)
        batch = ranking.batch
        claims = [self._chance_of_claim(steps.judgement, book, n) for n in range(len(batch.claims[book]))]
        situation = Situation(
            scarcity=min(0.0, log((evidence + 0.1) / self.parameters.usual_evidence)),
            contradiction=sum(
                min(0.0, log(max(each, 1e-6) / self.parameters.plausible_chance)) for each in claims
            ),
            best_share=float(revision.group_shares[book].max()) if revision else 0.0,
            best_margin=float(revision.margins.values[book].max()) if revision else 0.0,
            by_codes=self.by_codes,
            has_contents=bool(batch.documents[book].toc),
            has_encoder=bool(batch.vectors.shape[1]),
        )
        # That a book has two subjects is less of a reason to doubt either than a rival would be.
        scale = 1 / (1 - steps.seconds[book].part / 2) if book in steps.seconds else 1.0
        terms = batch.terms
        return Scores(
            shares=steps.shares[book],
            own=steps.own[book],
            tokens=lambda: max(1, len(batch.tokens[book])),
            terms=terms.tokens[terms.offsets.item(book) : terms.offsets.item(book + 1)],
            explain=lambda subject: self._explain(steps, book, subject),
            signs=lambda share, subject: signs(situation, scale * share, ranking.signs(book, subject)),
            calibration=self.calibration,
            flags=tuple(self._flags(steps, book, claims)),
            facets=dict(self._facets(steps, book)),
            settled=self.supervised.settled if self.supervised else None,
        )

    def _explain(self, steps: _Steps, book: int, subject: int) -> Support:
        support = steps.ranking.explain(book, subject)
        if second := steps.seconds.get(book):
            first_share = self.hierarchy.add_up(steps.ranking.shares[book]).item(subject)
            if 2 * (1 - second.part) * first_share < steps.shares[book].item(subject):
                support.terms = second.ranking.explain(second.book, subject).terms
        if self.supervised and steps.revision:
            branches = self.hierarchy.branches
            members = branches.indices[branches.indptr[subject] : branches.indptr[subject + 1]]
            strongest = members.item(steps.own[book].take(members).argmax())
            support.terms = self.supervised.support(steps.revision, book, strongest, support.terms)
        return support

    @staticmethod
    def _chance_of_claim(judgement: Judgement | None, book: int, number: int) -> float:
        if judgement is None:
            return 1.0
        claim = judgement.batch.claims[book][number]
        return float(judgement.by_text[claim.facet][book] @ claim.admits)

    def _flags(self, steps: _Steps, book: int, chances: list[float]) -> Iterator[Flag]:
        if steps.evidence.item(book) < self.parameters.little_evidence:
            yield warnings.LITTLE_EVIDENCE
        claims = steps.ranking.batch.claims[book]
        if any(not (self._marked[claim.facet] @ claim.admits).any() for claim in claims):
            yield warnings.NO_FITTING_BRANCH
        for claim, chance in zip(claims, chances, strict=True):
            if steps.judgement and chance < self.parameters.conflicting_chance:
                by_text = steps.judgement.by_text[claim.facet][book].argmax()
                yield warnings.record_conflict(claim, _FACETS[claim.facet].classes[by_text])

    def _facets(self, steps: _Steps, book: int) -> Iterator[tuple[str, FacetValue]]:
        claims = {claim.facet: claim for claim in steps.ranking.batch.claims[book]}
        for name, facet in _FACETS.items():
            claim = claims.get(name)
            if steps.judgement and steps.judgement.ranking.evidence.item(book):
                chances = steps.judgement.facets[name][book]
                value = facet.classes[best := chances.argmax()]
                source = "record" if claim and claim.admits[best] == 1 else "text"
                yield name, FacetValue(value, round(min(1.0, chances.item(best)), 4), source)
            elif claim:
                yield name, FacetValue(claim.value, round(1 / (1 + claim.doubt), 4), "record")

    @cached_property
    def _marked(self) -> dict[str, Floats]:
        """For each facet, [mark, class]: the classes that the vocabulary has a branch for."""
        marks = {name: set(facet.marks(self.hierarchy.vocabulary)) for name, facet in _FACETS.items()}
        return {
            name: np.array(
                [[mark in (each, None) for each in facet.classes] for mark in marks[name]], np.float32
            )
            for name, facet in _FACETS.items()
        }

    def to_artefact(self) -> Artefact:
        parts = {"general": self.general, "views": self.ranker, "supervised": self.supervised}
        return Artefact({"by_codes": self.by_codes}).with_parts(
            {name: part.to_artefact() if part else None for name, part in parts.items()}
        )

    @classmethod
    def from_artefact(cls, stored: Artefact, hierarchy: Hierarchy, parameters: Parameters) -> Self:
        general = ranker = supervised = None
        if "general" in stored.meta:
            general = General.from_artefact(stored.part("general"), parameters)
        if "views" in stored.meta:
            ranker = Ranker.from_artefact(
                stored.part("views"), parameters.vocabulary_weights, hierarchy.shape, parameters
            )
        if "supervised" in stored.meta:
            supervised = Supervised.from_artefact(stored.part("supervised"), parameters)
        return cls(hierarchy, parameters, general, ranker, supervised, stored.meta["by_codes"])
