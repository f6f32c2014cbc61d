"""The two routes of Makris & Mitrou (2023), exactly as published: by terms, and by topics."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.artefact import Artefact
from pressmark.batches import batches
from pressmark.document import Passage
from pressmark.errors import InputError
from pressmark.subjects.answers.warnings import LITTLE_EVIDENCE
from pressmark.subjects.arrays.kernels import Floats, Ints
from pressmark.subjects.arrays.lexicon import Lexicon, TermRows
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch
from pressmark.subjects.scores import Scores
from pressmark.subjects.term_weights import counted_terms
from pressmark.subjects.views.view import Support
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.terms import subject_texts
from pressmark.text.analyser import Analyser
from pressmark.text.scanning import Tokens, scan_passages

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

MAX_TOPIC_CELLS = 200_000_000
_FEW_TOKENS = 3
_SUBJECTS_AT_ONCE, _TEXTS_AT_ONCE = 1000, 20_000


def count_subject_terms(hierarchy: Hierarchy, analyser: Analyser) -> tuple[Lexicon, sparse.csr_array]:
    """[subject, term]: how often each term stands among the subject's own."""
    texts = (subject_texts(subject, analyser.language) for subject in hierarchy.vocabulary.subjects)
    rows = TermRows()
    for some in batches(texts, _SUBJECTS_AT_ONCE, len, _TEXTS_AT_ONCE):
        # No biword spans a comma.
        for tokens in scan_passages([[Passage("label", 0, " , ".join(each))] for each in some], analyser):
            rows.add(Counter(tokens.terms()))
    return rows.finish()


@dataclass(frozen=True)
class TermsScorer:
    """Pr(s|d) = sum_w Pr(s|w) n(w,d), over the number of the book's tokens that the vocabulary knows."""

    hierarchy: Hierarchy
    lexicon: Lexicon
    subject_given_term: Rows

    @classmethod
    def build(cls, hierarchy: Hierarchy, analyser: Analyser) -> Self:
        """Pr(s|w) = n(w,s) / sum_s' n(w,s'), where s is a whole branch and s' those of its level."""
        lexicon, own = count_subject_terms(hierarchy, analyser)
        counts = (hierarchy.branches @ own).T.tocoo()
        term_and_level = counts.row.astype(np.int64) * hierarchy.depth + hierarchy.depths[counts.col] - 1
        counts.data = counts.data / np.bincount(term_and_level, counts.data)[term_and_level]
        return cls(hierarchy, lexicon, Rows.of(counts))

    def score(self, batch: Batch) -> list[Scores | None]:
        return [self._score(tokens) for tokens in batch.tokens]

    def _score(self, tokens: Tokens) -> Scores | None:
        firsts, numbers, counts = self.known_terms(tokens)
        if not len(numbers):
            return None
        table, known = self.subject_given_term, float(counts.sum())
        shares = table.sum(numbers, counts) / np.float32(known)
        return Scores(
            shares,
            _own(self.hierarchy, shares),
            lambda: int(known),
            firsts,
            lambda subject: Support(counts * table.column(numbers, subject)),
            flags=(LITTLE_EVIDENCE,) * (known < _FEW_TOKENS),
        )

    def known_terms(self, tokens: Tokens) -> tuple[Ints, Ints, Floats]:
        """The book's terms that the vocabulary has: their first tokens, their numbers and their counts."""
        terms = counted_terms(tokens)
        numbers = self.lexicon.table.find(terms.keys)
        return terms.tokens[numbers >= 0], numbers[numbers >= 0], terms.values[numbers >= 0]

    def to_artefact(self) -> Artefact:
        return Artefact({}).with_parts(
            {
                "lexicon": self.lexicon.to_artefact(),
                "subject_given_term": self.subject_given_term.to_artefact(),
            }
        )

    @classmethod
    def from_artefact(cls, stored: Artefact, hierarchy: Hierarchy, parameters: Parameters) -> Self:
        return cls(
            hierarchy,
            Lexicon.from_artefact(stored.part("lexicon")),
            Rows.from_artefact(stored.part("subject_given_term")),
        )


@dataclass(frozen=True)
class TopicsScorer:
    """Pr(s|b) = sum_t Pr(t|b) Pr(s|t)."""

    by_terms: TermsScorer
    subject_given_topic: NDArray[np.float32]
    """[topic, subject]"""

    @classmethod
    def build(cls, hierarchy: Hierarchy, model: "TopicModel") -> Self:
        """Pr(s|t) = sum_w Pr(w|t) Pr(s|w), normalised over the subjects of each level."""
        if model.topics * hierarchy.size > MAX_TOPIC_CELLS:
            raise InputError(
                f"With the method 'topics', topics times subjects may be at most {MAX_TOPIC_CELLS:,}. "
                "Use fewer topics, or the method 'blend'.",
                field="method",
            )
        by_terms = TermsScorer.build(hierarchy, model.analyser)
        shared = [term for term in by_terms.lexicon.index if term in model.dictionary.index]
        if not shared:
            raise InputError(
                "The model knows none of the vocabulary's terms. Train it on books in that language.",
                field="model",
            )
        matrix = by_terms.subject_given_term.to_scipy()[[by_terms.lexicon.index[term] for term in shared]]
        table = np.ascontiguousarray(model.phi[:, model.dictionary.encode(shared)] @ matrix, np.float32)
        for level in hierarchy.levels:
            table[:, level] /= np.maximum(table[:, level].sum(axis=1, keepdims=True), 1e-30)
        return cls(by_terms, table)

    def score(self, batch: Batch) -> list[Scores | None]:
        books = zip(batch.tokens, batch.theta, batch.topic_tokens.astype(int).tolist(), strict=True)
        return [self._score(tokens, theta, known) if known else None for tokens, theta, known in books]

    def _score(self, tokens: Tokens, theta: Floats, known: int) -> Scores:
        table, by_terms = self.subject_given_topic, self.by_terms
        shares = theta @ table
        firsts, numbers, counts = by_terms.known_terms(tokens)

        def explain(subject: int) -> Support:
            terms = counts * by_terms.subject_given_term.column(numbers, subject)
            return Support(terms, dict(enumerate((theta * table[:, subject]).tolist())))

        flags = (LITTLE_EVIDENCE,) * (known < _FEW_TOKENS)
        return Scores(shares, _own(by_terms.hierarchy, shares), lambda: known, firsts, explain, flags=flags)

    def to_artefact(self) -> Artefact:
        return Artefact({}, {"subject_given_topic": self.subject_given_topic}).with_part(
            "by_terms", self.by_terms.to_artefact()
        )

    @classmethod
    def from_artefact(cls, stored: Artefact, hierarchy: Hierarchy, parameters: Parameters) -> Self:
        return cls(
            TermsScorer.from_artefact(stored.part("by_terms"), hierarchy, parameters),
            stored.arrays["subject_given_topic"],
        )


def _own(hierarchy: Hierarchy, shares: Floats) -> Floats:
    """The paper scores each level by itself, so this is only an estimate, for answers in another scheme."""
    own = hierarchy.own_parts(shares)
    return own / np.float32(max(1.0, own.sum()))
