"""Pressmark's own method: every view of a book adds to the log-odds of each subject."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pressmark.subjects import confidence
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.learnt import Learnt
from pressmark.subjects.odds import softmax
from pressmark.subjects.reading import Reading
from pressmark.subjects.rows import NO_ENTRIES, Lexicon
from pressmark.subjects.scoring import Scores
from pressmark.subjects.second import second_subject
from pressmark.subjects.views import Clues, Opinion, Views
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.weighing import weighted_terms

_LITTLE_EVIDENCE = 1.8

_Verdict = tuple[Floats, Callable[[float, float], float], Callable[[int], Floats]]
"""The own shares, the confidence in a share, and the terms' support for a subject."""


@dataclass(frozen=True, slots=True)
class BlendScorer:
    hierarchy: Hierarchy
    lexicon: Lexicon
    views: Views
    learnt: Learnt | None = None

    def score(self, book: Reading, fit: Floats | None) -> Scores | None:
        terms, numbers, counts = self.lexicon.select(weighted_terms(book.tokens))
        clues = self.views.clues(book, numbers, np.log1p(counts))
        views, learnt = self.views, self.learnt
        text = views.read_text(clues, fit)
        evidence = max(text.evidence, learnt.features.evidence(clues)) if learnt else text.evidence
        if not evidence and not views.has_more_than_text(clues):
            return None
        logits, cosines = views.logits(clues, text)
        own = softmax(logits, fit)
        if learnt:
            own, chance, support = self._with_labels(learnt, clues, text, own, fit, evidence)
        else:
            own, chance, support = self._without_labels(book, clues, text, own, fit)
        return Scores(
            shares=self.hierarchy.add_up(own),
            own=own,
            tokens=lambda: max(1, book.topic_tokens, len(self.lexicon.table.known(book.tokens.keys))),
            confidence=chance,
            terms=terms,
            term_support=support,
            topic_support=partial(views.topic_support, clues) if clues.topic_trust else None,
            similarity=None if cosines is None else lambda each: float(cosines[self._members(each)].max()),
            thin=max(evidence, clues.topic_trust * book.topic_tokens / 2) < _LITTLE_EVIDENCE,
            settled=learnt.settled if learnt else None,
        )

    def _without_labels(
        self, book: Reading, clues: Clues, text: Opinion, own: Floats, fit: Floats | None
    ) -> _Verdict:
        views = self.views
        part, rest = second_subject(views, clues, book.document.form)
        if part:
            second = softmax(views.logits(rest, views.read_text(rest, fit))[0], fit)
            own = np.float32(1 - part) * own + np.float32(part) * second
        # That a book has two subjects is less of a reason to doubt either than a rival would be.
        scale = 1 / (1 - part / 2)
        return (
            own,
            lambda share, root_share: confidence.estimate(scale * share, scale * root_share, text.evidence),
            partial(views.term_support, clues, text, rest.concepts if part else NO_ENTRIES),
        )

    def _with_labels(
        self, learnt: Learnt, clues: Clues, text: Opinion, own: Floats, fit: Floats | None, evidence: float
    ) -> _Verdict:
        features = learnt.features.sparse(clues)
        margins = learnt.margins.of(features, learnt.features.dense(clues))
        revised, groups = learnt.revise(own, margins, fit)
        weights, best = (
            learnt.calibration.tolist(),
            (groups.item(groups.argmax()), margins.item(margins.argmax())),
        )

        def support(subject: int) -> Floats:
            members = self._members(subject)
            group = learnt.groups.item(members.item(revised.take(members).argmax()))
            return learnt.term_support(
                self.views.term_support(clues, text, NO_ENTRIES, subject), features, group
            )

        return (
            revised,
            lambda share, _: confidence.chance(weights, confidence.signs(share, *best, evidence)),
            support,
        )

    def _members(self, subject: int) -> Ints:
        branches = self.hierarchy.branches
        members: Ints = branches.indices[branches.indptr[subject] : branches.indptr[subject + 1]]
        return members
