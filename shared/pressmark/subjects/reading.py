"""A book as the scorers see it: its terms, and its topics and vector where there is a model or an encoder."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np

from pressmark.document import Document, Passage
from pressmark.subjects.encoder import Encoder
from pressmark.subjects.kernels import Floats
from pressmark.subjects.terms import spellings
from pressmark.text.analyser import Analyser

if TYPE_CHECKING:
    from pressmark.lda.model import TopicModel

FIELD_WEIGHTS = {
    "title": 4.0,
    "subtitle": 2.5,
    "series": 1.5,
    "keywords": 2.5,
    "toc": 1.0,
    "description": 0.5,
    "text": 1.0,
}
"""A blurb is wordier than contents, and at full weight it would drown the title."""
SWEEPS = {"blend": 25}
"""`blend` reads only a book's strongest topics, which few sweeps find."""
_BATCH = 64
_MAX_TERMS = 4000
"""Of a long text, `blend` reads only the terms that weigh most."""


@dataclass(frozen=True, slots=True)
class Reading:
    document: Document
    passages: list[tuple[Passage, list[str]]]
    """Each passage with its terms."""
    tokens: list[str]
    weights: dict[str, float]
    """Terms and spellings, counted with the weight of the fields where they stand."""
    topics: Floats | None = None
    topic_tokens: int = 0
    """How many tokens the topics were inferred from."""
    vector: Floats | None = None


@dataclass(frozen=True)
class Reader:
    analyser: Analyser
    model: "TopicModel | None" = None
    encoder: Encoder | None = None
    sweeps: int | None = None
    """Of fold-in; None takes its default."""

    def read(self, documents: Iterable[Document]) -> Iterator[Reading]:
        """A book's reading does not depend on the books beside it."""
        remaining = iter(documents)
        while batch := list(islice(remaining, _BATCH)):
            yield from self._read_batch(batch)

    def _read_batch(self, documents: Sequence[Document]) -> Iterator[Reading]:
        terms = self.analyser.terms
        analysed = [[(each, terms(each.text, each.field)) for each in book.passages()] for book in documents]
        tokens = [list(chain.from_iterable(found for _, found in passages)) for passages in analysed]
        topics = self._topics(documents, tokens)
        for book, passages, own_tokens, (theta, known) in zip(
            documents, analysed, tokens, topics, strict=True
        ):
            vector = self.encoder.encode_book(book) if self.encoder and own_tokens else None
            yield Reading(book, passages, own_tokens, self._weights(passages), theta, known, vector)

    def _weights(self, passages: list[tuple[Passage, list[str]]]) -> dict[str, float]:
        by_weight: dict[float, tuple[list[str], list[str]]] = {}
        for (field, _, text), terms in passages:
            texts, all_terms = by_weight.setdefault(FIELD_WEIGHTS[field], ([], []))
            texts.append(text)
            all_terms += terms
        totals: dict[str, float] = {}
        for weight, (texts, terms) in sorted(by_weight.items()):
            counts = Counter(terms)
            # The stem is missing where the word was noise, such as "Index".
            counts.update(
                [spelt for stem, spelt in spellings(" ".join(texts), self.analyser) if stem in counts]
            )
            if weight == 1 and not totals:  # the bulk of the text
                totals = dict(counts)
                continue
            for term, count in counts.items():
                totals[term] = totals.get(term, 0.0) + weight * count
        if len(totals) > _MAX_TERMS:
            return dict(heapq.nlargest(_MAX_TERMS, totals.items(), key=itemgetter(1)))
        return totals

    def _topics(
        self, documents: Sequence[Document], tokens: list[list[str]]
    ) -> list[tuple[Floats | None, int]]:
        if self.model is None:
            return [(None, 0)] * len(documents)
        from pressmark.lda.fold_in import fold_in  # a classifier without topics needs none of its kernels

        theirs = self.model.analyser
        if theirs.lexicon is not self.analyser.lexicon:
            tokens = [theirs.document_terms(book) for book in documents]
        words = [self.model.dictionary.encode(each) for each in tokens]
        thetas = np.asarray(fold_in(self.model, words, iterations=self.sweeps, threads=1), np.float32)
        return [
            (theta if len(known) else None, len(known)) for theta, known in zip(thetas, words, strict=True)
        ]
