"""Pressmark's own method: every view of a book adds to the log-odds of each subject."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pressmark.subjects import confidence
from pressmark.subjects.hierarchy import Hierarchy
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.learnt import Learnt
from pressmark.subjects.matching import softmax
from pressmark.subjects.reading import Reading
from pressmark.subjects.rows import Lexicon
from pressmark.subjects.scoring import Scores
from pressmark.subjects.views import Clues, Opinion, Views

_LITTLE_EVIDENCE = 1.8


@dataclass(frozen=True, slots=True)
class BlendScorer:
    hierarchy: Hierarchy
    lexicon: Lexicon
    views: Views
    calibration: Floats
    """The weights of `confidence.signs`."""
    learnt: Learnt | None = None

    def clues(self, book: Reading) -> tuple[list[str], Clues]:
        terms, numbers, counts = self.lexicon.select(book.weights)
        return terms, self.views.clues(book, numbers, np.log1p(counts))

    def score(self, book: Reading, fit: Floats | None) -> Scores | None:
        terms, clues = self.clues(book)
        views, learnt = self.views, self.learnt
        text = views.read_text(clues, fit)
        evidence = text.evidence
        if learnt:
            evidence = max(evidence, learnt.features.evidence(clues))
        if not evidence and not views.has_more_than_text(clues):
            return None
        logits, cosines = views.logits(clues, text)
        own = softmax(logits, fit)
        features, best_share, best_margin = None, 0.0, 0.0
        if learnt:
            features = learnt.features.sparse(clues)
            margins = learnt.margins.of(features, learnt.features.dense(clues))
            own, groups = learnt.revise(own, margins, fit)
            best_share, best_margin = float(groups.max()), float(margins.max())
        calibration = self.calibration.tolist()
        return Scores(
            shares=self.hierarchy.add_up(own),
            own=own,
            tokens=max(1, book.topic_tokens, sum(map(self.lexicon.index.__contains__, book.tokens))),
            confidence=lambda share: confidence.chance(
                calibration, confidence.signs(share, best_share, best_margin, evidence)
            ),
            terms=terms,
            term_support=partial(self._term_support, clues, text, features, own),
            topic_support=partial(views.topic_support, clues) if clues.topic_trust else None,
            similarity=None
            if cosines is None
            else lambda subject: float(cosines[self._members(subject)].max()),
            thin=max(evidence, clues.topic_trust * book.topic_tokens / 2) < _LITTLE_EVIDENCE,
            settled=learnt.settled if learnt else None,
        )

    def _term_support(
        self, clues: Clues, text: Opinion, features: tuple[Ints, Floats] | None, own: Floats, subject: int
    ) -> Floats:
        support = self.views.term_support(clues, text, subject)
        if not (self.learnt and features):
            return support
        members = self._members(subject)
        group = int(self.learnt.groups[members[own[members].argmax()]])
        return self.learnt.term_support(support, features, group)

    def _members(self, subject: int) -> Ints:
        branches = self.hierarchy.branches
        members: Ints = branches.indices[branches.indptr[subject] : branches.indptr[subject + 1]]
        return members
