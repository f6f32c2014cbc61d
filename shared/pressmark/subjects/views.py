"""What a book says of each subject without any labelled book: by its words, concepts, topics and vector."""

from dataclasses import dataclass

import numpy as np

from pressmark.subjects import kernels
from pressmark.subjects.concepts import Concepts
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.matching import Matcher
from pressmark.subjects.reading import Reading
from pressmark.subjects.rows import NO_ENTRIES, Rows
from pressmark.subjects.style import PLAIN, Style, read_style

# The greatest log-odds that each view can give a subject over one that it knows nothing for.
WORDS, CONCEPTS, TOPICS, ENCODER = 3.0, 5.5, 6.0, 9.0
ALONE = 0.35
"""Without topics, the words and concepts are trusted this much more."""
HALF_EVIDENCE = 0.5
"""The evidence at which a view has half its strength."""
_BOOK_TOPICS = 8
_WELL_KNOWN = 0.4
"""A model that knows this part of a book's tokens has seen its like."""
_LEAST_COSINE = 0.4


@dataclass(frozen=True, slots=True)
class Clues:
    """A book as numbers. The pairs are the places and values of a sparse vector."""

    terms: tuple[Ints, Floats]
    concepts: tuple[Ints, Floats]
    topics: tuple[Ints, Floats] = NO_ENTRIES
    topic_trust: float = 0.0
    """From 0 to 1: how much of the book the topic model knows."""
    vector: Floats | None = None
    style: Style = PLAIN


@dataclass(frozen=True, slots=True)
class Opinion:
    by_branch: Floats
    """Log-odds, whose means along each path are the subjects' logits."""
    word_factor: float
    concept_factor: float
    evidence: float


@dataclass(frozen=True, slots=True)
class Views:
    matcher: Matcher
    concepts: Concepts | None = None
    concept_branches: Rows | None = None
    """[concept, subject]"""
    topic_branches: Rows | None = None
    """[topic, subject]: what the words and concepts say of each topic, read as if it were a book."""
    topic_trust: float = 0.0
    """From 0 to 1: the topics of a small corpus are mostly chance."""
    subject_vectors: Floats | None = None

    def clues(self, book: Reading, terms: Ints, weights: Floats) -> Clues:
        concepts, topics, style, trust = NO_ENTRIES, NO_ENTRIES, PLAIN, 0.0
        if self.concepts:
            style = read_style(book.document)
            concepts = self.concepts.of_book(terms, weights, book.document.form, style)
        if book.topics is not None:
            topics, known = kernels.greatest(book.topics, _BOOK_TOPICS), book.topic_tokens
            familiar = min(1.0, known / (_WELL_KNOWN * max(1, len(book.tokens))))
            trust = self.topic_trust * familiar * known / (known + 1)
        return Clues((terms, weights), concepts, topics, trust, book.vector, style)

    def has_more_than_text(self, clues: Clues) -> bool:
        """Whether a book whose terms say nothing can still be placed. An encoder would place any text."""
        if clues.vector is not None and self.subject_vectors is not None:
            return bool((self.subject_vectors @ clues.vector).max() >= _LEAST_COSINE) or bool(
                clues.topic_trust
            )
        return bool(
            clues.topic_trust and self.topic_branches and self.topic_branches.sum(*clues.topics).any()
        )

    def read_text(self, clues: Clues, fit: Floats | None) -> Opinion:
        """What the words and the concepts say."""
        matcher = self.matcher
        by_words = matcher.branches.sum(*clues.terms)
        evidence = matcher.evidence(*clues.terms)
        word_factor = matcher.relative(by_words, fit)[1] * _strength(evidence)
        if not (self.concepts and self.concept_branches):
            word_factor *= WORDS + CONCEPTS
            return Opinion(by_words * np.float32(word_factor), word_factor, 0.0, evidence)
        by_concepts = self.concept_branches.sum(*clues.concepts)
        factor = matcher.relative(by_concepts, fit)[1]
        # The nearest branch may still be far: the vocabulary may have no place for the book.
        nearness = min(1.0, 2.5 / factor) if factor else 0.0
        general = self.concepts.matcher.evidence(*self.concepts.known(*clues.terms)) * nearness**2
        concept_factor = CONCEPTS * factor * _strength(general) * nearness
        word_factor *= WORDS + CONCEPTS * (1 - _strength(general) * nearness)
        total = by_words * np.float32(word_factor) + by_concepts * np.float32(concept_factor)
        return Opinion(total, word_factor, concept_factor, max(evidence, general))

    def logits(self, clues: Clues, text: Opinion) -> tuple[Floats, Floats | None]:
        """Also the encoder's cosines."""
        by_branch = text.by_branch * np.float32(1 + ALONE * (1 - clues.topic_trust))
        if self.topic_branches and clues.topic_trust:
            topics, theta = clues.topics
            by_branch += self.topic_branches.sum(
                topics, theta * np.float32(TOPICS * clues.topic_trust / theta.sum())
            )
        logits = self.matcher.shape.path_means(by_branch) + self.matcher.log_prior
        logits = self.matcher.styled(logits, clues.style)
        if self.subject_vectors is None or clues.vector is None:
            return logits, None
        cosines = self.subject_vectors @ clues.vector
        return logits + np.float32(ENCODER) * cosines, cosines

    def term_support(self, clues: Clues, text: Opinion, more: tuple[Ints, Floats], subject: int) -> Floats:
        """Each term's part in the log-odds of the branch. `more` are a second subject's concepts."""
        terms, weights = clues.terms
        support = weights * self.matcher.branches.column(terms, subject) * np.float32(text.word_factor)
        if self.concepts and self.concept_branches and text.concept_factor:
            concepts, values = clues.concepts
            if len(more[0]):
                concepts, values = np.concatenate([concepts, more[0]]), np.concatenate([values, more[1]])
            shared = values * self.concept_branches.column(concepts, subject)
            inside = np.flatnonzero(terms < len(self.concepts.matcher.term_weights))
            towards = kernels.sum_groups(shared * shared, concepts, self.concepts.size)
            through = weights[inside] * self.concepts.matcher.branches.dot(terms[inside], towards)
            support[inside] += through * np.float32(
                text.concept_factor * shared.sum() / max(through.sum(), 1e-12)
            )
        return support

    def topic_support(self, clues: Clues, subject: int) -> Floats:
        assert self.topic_branches is not None
        topics, theta = clues.topics
        support = theta * self.topic_branches.column(topics, subject)
        return kernels.sum_groups(support, topics, len(self.topic_branches.offsets) - 1)


def _strength(evidence: float) -> float:
    return evidence / (evidence + HALF_EVIDENCE)
