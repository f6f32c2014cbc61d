"""What a book says of each subject without any labelled book: by its words, concepts, topics and vector."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pressmark.subjects import kernels
from pressmark.subjects.concepts import Concepts
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.matching import Matcher
from pressmark.subjects.odds import NOTHING, Scaled
from pressmark.subjects.reading import Reading
from pressmark.subjects.rows import NO_ENTRIES, Rows
from pressmark.subjects.style import PLAIN, Style, read_style
from pressmark.subjects.support import add_column, add_through_concepts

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


class Clues(NamedTuple):
    """A book as numbers. The pairs are the places and values of a sparse vector."""

    terms: tuple[Ints, Floats]
    concepts: tuple[Ints, Floats]
    topics: tuple[Ints, Floats] = NO_ENTRIES
    topic_trust: float = 0.0
    """From 0 to 1: how much of the book the topic model knows."""
    vector: Floats | None = None
    style: Style = PLAIN


class Opinion(NamedTuple):
    words: Scaled
    concepts: Scaled
    """Each gives log-odds."""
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
        by_words, word_factor = matcher.read(*clues.terms, fit)
        evidence = matcher.evidence(*clues.terms)
        word_factor *= _strength(evidence)
        if not (self.concepts and self.concept_branches):
            return Opinion((by_words, word_factor * (WORDS + CONCEPTS)), NOTHING, evidence)
        by_concepts, factor = matcher.shape.path_means(self.concept_branches, *clues.concepts, fit)
        # The nearest branch may still be far: the vocabulary may have no place for the book.
        nearness = min(1.0, 2.5 / factor) if factor else 0.0
        general = self.concepts.matcher.evidence(*clues.terms) * nearness**2
        concept_factor = CONCEPTS * factor * _strength(general) * nearness
        word_factor *= WORDS + CONCEPTS * (1 - _strength(general) * nearness)
        return Opinion((by_words, word_factor), (by_concepts, concept_factor), max(evidence, general))

    def by_branch(self, clues: Clues) -> Floats:
        """The log-odds whose means along each path are what the words and the concepts say."""
        text = self.read_text(clues, None)
        odds = self.matcher.branches.sum(*clues.terms) * np.float32(text.words[1])
        if self.concept_branches:
            odds += self.concept_branches.sum(*clues.concepts) * np.float32(text.concepts[1])
        return odds

    def logits(self, clues: Clues, text: Opinion) -> tuple[Floats, Floats | None]:
        """Also the encoder's cosines."""
        alone, by_topics = 1 + ALONE * (1 - clues.topic_trust), NOTHING
        if self.topic_branches and clues.topic_trust:
            means, _ = self.matcher.shape.path_means(self.topic_branches, *clues.topics)
            by_topics = means, TOPICS * clues.topic_trust / sum(clues.topics[1].tolist())
        words, concepts = ((means, factor * alone) for means, factor in (text.words, text.concepts))
        logits = self.matcher.logits(clues.style, words, concepts, by_topics)
        if self.subject_vectors is None or clues.vector is None:
            return logits, None
        cosines = self.subject_vectors @ clues.vector
        return logits + np.float32(ENCODER) * cosines, cosines

    def term_support(self, clues: Clues, text: Opinion, more: tuple[Ints, Floats], subject: int) -> Floats:
        """Each term's part in the log-odds of the branch. `more` are a second subject's concepts."""
        support = np.zeros(len(clues.terms[0]), np.float32)
        add_column(self.matcher.branches.table, *clues.terms, subject, text.words[1], 0.0, support)
        if self.concepts and self.concept_branches and (factor := text.concepts[1]):
            concepts, values = clues.concepts
            if len(more[0]):
                concepts, values = np.concatenate([concepts, more[0]]), np.concatenate([values, more[1]])
            by_term, by_concept = self.concepts.matcher.branches.table, self.concept_branches.table
            add_through_concepts(
                by_term, *clues.terms, by_concept, concepts, values, subject, factor, support
            )
        return support

    def topic_support(self, clues: Clues, subject: int) -> Floats:
        assert self.topic_branches is not None
        topics, theta = clues.topics
        support = theta * self.topic_branches.column(topics, subject)
        return kernels.sum_groups(support, topics, len(self.topic_branches.offsets) - 1)


def _strength(evidence: float) -> float:
    return evidence / (evidence + HALF_EVIDENCE)
