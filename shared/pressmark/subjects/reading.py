"""Analysing books: their terms, and their topics and vectors where there is a model or an encoder."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.subjects.arrays.kernels import Floats, Ints, Offsets
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.encoders.encoder import Encoder, Encodes
from pressmark.subjects.encoders.texts import book_vectors
from pressmark.subjects.facets.claims import Claim, claims_of
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.term_weights import weighted_terms
from pressmark.text.analyser import Analyser
from pressmark.text.foreign import foreign_language
from pressmark.text.keys import Keys
from pressmark.text.scanning import FIRST, Tokens, scan, scan_in_batches

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

_MOST_BOOKS, _MOST_CELLS = 32, 200_000
"""A batch's matrices, of books by subjects, should stay in the processor's cache."""
_SAMPLED_WORDS = 12


class Terms(NamedTuple):
    """The distinct terms of each book of a batch, one book after another."""

    offsets: Offsets
    keys: Keys
    weights: Floats
    tokens: Ints
    """Each one's first token in its book."""

    def numbered(self, lexicon: Lexicon) -> Rows:
        return Rows(self.offsets, lexicon.table.find(self.keys), self.weights, len(lexicon))


class Concepts(NamedTuple):
    """Books as mixtures of the built-in vocabulary's subjects."""

    shares: Floats
    """[book, concept]"""
    vectors: Rows
    """[book, concept]: unit vectors over the strongest branches, of all levels."""
    evidence: Floats
    support: Callable[[int, int], Floats]
    """For a book and a concept, what each of the book's terms does for it."""


@dataclass(frozen=True)
class Batch:
    """Books as the views see them. Every array has one row a book."""

    documents: Sequence[Document]
    tokens: Sequence[Tokens]
    foreign: Sequence[str | None]
    """The language of each book that is not in the classifier's."""
    claims: Sequence[Sequence[Claim]]
    terms: Terms
    theta: Floats
    """[book, topic], and 0 for a book that has none of the model's terms."""
    topics: Rows
    """The strongest of `theta`."""
    topic_tokens: Floats
    """How many tokens the topics were inferred from."""
    vectors: Floats
    """[book, dimension], with no dimension where there is no encoder."""
    legible_words: Floats
    """How many words the encoder could read."""
    facets: Mapping[str, Floats] = field(default_factory=dict)
    """For each facet, its chances [book, class] by the text alone."""
    concepts: Concepts | None = None

    def __len__(self) -> int:
        return len(self.vectors)


@dataclass(frozen=True)
class Reader:
    analyser: Analyser
    parameters: Parameters
    model: "TopicModel | None" = None
    encoder: Encoder | None = None
    memo: Encodes | None = None
    """Encodes in the encoder's place during a build."""

    def read(self, documents: Iterable[Document], subjects: int = 1) -> Iterator[Batch]:
        """A book's reading does not depend on the books beside it. More `subjects` make smaller batches."""
        most = max(1, min(_MOST_BOOKS, _MOST_CELLS // subjects))
        for scanned in scan_in_batches(documents, self.analyser):
            for some in batches(scanned, most, lambda _: 0, 1):
                yield self._batch(*zip(*some, strict=True))

    def reads(self, language: str | None) -> bool:
        """Whether the encoder makes up for a language whose words the classifier lacks."""
        return self.encoder is not None and language in self.encoder.card.languages

    def _batch(self, documents: Sequence[Document], tokens: Sequence[Tokens]) -> Batch:
        foreign = [foreign_language(book, self.analyser.language) for book in documents]
        # A foreign word that is spelt like one of the vocabulary's would only mislead.
        heeded = [not self.reads(language) for language in foreign]
        theta, topic_tokens = self._topics(documents, tokens, heeded)
        vectors, legible = np.empty((len(documents), 0), np.float32), np.zeros(len(documents), np.float32)
        if self.encoder:
            # Of a foreign book the vector is all that `general` has, so its encoder reads on.
            shortens = not self.encoder.card.is_multilingual
            vectors = book_vectors(self.memo or self.encoder, documents, self.parameters, shortens)
            legible[:] = [self._legible_words(self.encoder, each) for each in tokens]
        return Batch(
            documents,
            tokens,
            foreign,
            [claims_of(book, self.parameters) for book in documents],
            self._terms(tokens, heeded),
            theta,
            Rows.greatest(theta, self.parameters.book_topics),
            topic_tokens,
            vectors,
            legible,
        )

    def _terms(self, tokens: Sequence[Tokens], heeded: Sequence[bool]) -> Terms:
        books = [weighted_terms(each, self.parameters) for each in tokens]
        return Terms(
            np.array([0, *accumulate(len(each.keys) for each in books)], np.int64),
            np.concatenate([each.keys for each in books]),
            np.log1p(np.concatenate([each.values * heed for each, heed in zip(books, heeded, strict=True)])),
            np.concatenate([each.tokens for each in books]),
        )

    def _topics(
        self, documents: Sequence[Document], tokens: Sequence[Tokens], heeded: Sequence[bool]
    ) -> tuple[Floats, Floats]:
        if (model := self.model) is None:
            return np.empty((len(documents), 0), np.float32), np.zeros(len(documents), np.float32)
        from pressmark.lda.fold_in import fold_in  # a classifier without topics needs none of its kernels

        if model.analyser.lexicon is not self.analyser.lexicon:
            tokens = [scan(book, model.analyser) for book in documents]
        words = [
            model.dictionary.table.known(each.keys[: None if heed else 0])
            for each, heed in zip(tokens, heeded, strict=True)
        ]
        known = np.array([len(each) for each in words], np.float32)
        theta = fold_in(model, words, iterations=self.parameters.fold_in_sweeps or None, threads=1)
        return theta * (known > 0)[:, None], known

    def _legible_words(self, encoder: Encoder, tokens: Tokens) -> int:
        """An encoder places any text somewhere, so its vector is no evidence where the words are nonsense."""
        words = np.flatnonzero(tokens.places[:, FIRST] == 0)
        if len(words) <= _SAMPLED_WORDS or len(set(tokens.keys[words].tolist())) == len(words):
            places = map(tokens.where, words[:_SAMPLED_WORDS].tolist())
            sample = " ".join(passage.text[start:end] for passage, start, end in places)
            least = self.parameters.legible_bytes * (
                self.parameters.multilingual_pieces if encoder.card.is_multilingual else 1
            )
            if encoder.bytes_per_piece(sample + " ") < least:
                return 0
        return len(words)
