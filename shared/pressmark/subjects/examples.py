"""Labelled books, read once and kept as numbers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, compress

import numpy as np

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.blend import BlendScorer
from pressmark.subjects.fingerprints import fingerprints
from pressmark.subjects.learning import Example
from pressmark.subjects.learnt import Features
from pressmark.subjects.reading import Reader, Reading
from pressmark.subjects.rows import Lexicon
from pressmark.subjects.views import Clues
from pressmark.subjects.vocabulary.labels import LabelReader, without_hints
from pressmark.subjects.weighing import weighted_terms
from pressmark.text.words import SPELT

MAX_LEARNT_TERMS = 500_000
_TITLE_EVERY = 4
_FEW_BOOKS = 2000
"""With fewer books, a term that stands in only one is worth keeping."""


class Examples:
    """Numbers the terms that the scorer lacks, until it is known which are worth keeping."""

    def __init__(self, scorer: BlendScorer, reader: Reader) -> None:
        self._scorer, self._reader = scorer, reader
        self._new: dict[str, int] = {}
        self._examples: list[Example] = []
        self.fingerprints: list[int] = []

    def read(self, documents: Iterable[Document], labels: LabelReader, tick: Callable[[], None]) -> None:
        for book, subjects in _labelled(self._reader, documents, labels, tick):
            document = book.document
            prints = fingerprints(document)
            self.fingerprints += prints
            title = None
            if len(self._examples) % _TITLE_EVERY == 0 and document.title and len(book.tokens.passages) > 2:
                bare = Document(title=document.title, subtitle=document.subtitle)
                title = self._clues(self._reader.read(bare))
            self._examples.append(Example(self._clues(book), subjects, title, next(iter(prints), 0)))
        if not labels.used_books:
            raise InputError(labels.why_none(), field="labels")
        if not self._examples:
            raise InputError("None of the labelled books has any words to learn from.", field="labels")

    def finish(self) -> tuple[BlendScorer, list[Example], Features]:
        """The scorer with the books' terms added to its lexicon, and the examples over that lexicon."""
        scorer, examples, books = self._scorer, self._examples, len(self._examples)
        holding = np.bincount(
            np.concatenate([each.clues.terms[0] for each in examples]),
            minlength=len(scorer.lexicon) + len(self._new),
        )
        holding[[number for term, number in scorer.lexicon.index.items() if SPELT in term]] = 0
        common = (
            np.partition(holding, -MAX_LEARNT_TERMS)[-MAX_LEARNT_TERMS]
            if len(holding) > MAX_LEARNT_TERMS
            else 0
        )
        useful = holding > max(common, books >= _FEW_BOOKS)
        weights = useful * np.log1p(books / np.maximum(holding, 1)) / np.log1p(books)
        kept = useful | (np.arange(len(holding)) < len(scorer.lexicon))
        numbers = (np.cumsum(kept) - 1).astype(np.int32)

        def renumbered(clues: Clues) -> Clues:
            terms, values = clues.terms
            return clues._replace(terms=(numbers[terms[kept[terms]]], values[kept[terms]]))

        for place, each in enumerate(examples):
            examples[place] = each._replace(
                clues=renumbered(each.clues), title=each.title and renumbered(each.title)
            )
        lexicon = Lexicon(compress(chain(scorer.lexicon.index, self._new), kept.tolist()))
        self._new.clear()
        views, model = scorer.views, self._reader.model
        vectors = (each.clues.vector for each in examples if each.clues.vector is not None)
        features = Features(
            weights[kept].astype(np.float32),
            views.concepts.size if views.concepts else 0,
            model.topics if model else 0,
            np.asarray(sum(vectors) / books if self._reader.encoder else [], np.float32),
        )
        views = replace(views, matcher=views.matcher.widened(len(lexicon)))
        return replace(scorer, lexicon=lexicon, views=views), examples, features

    def _clues(self, book: Reading) -> Clues:
        """A spelling counts only where the vocabulary has it."""
        lexicon, new, (keys, weights, firsts) = self._scorer.lexicon, self._new, weighted_terms(book.tokens)
        numbers = lexicon.table.find(keys)
        is_new = (numbers < 0) & (keys == book.tokens.keys[firsts])
        numbers[is_new] = [
            len(lexicon) + new.setdefault(term, len(new)) for term in book.tokens.terms(firsts[is_new])
        ]
        return self._scorer.views.clues(book, numbers[numbers >= 0], np.log1p(weights[numbers >= 0]))


def _labelled(
    reader: Reader, documents: Iterable[Document], labels: LabelReader, tick: Callable[[], None]
) -> Iterator[tuple[Reading, list[int]]]:
    for document in documents:
        tick()
        if (subjects := labels.read(document)) and (book := reader.read(without_hints(document))).tokens:
            yield book, subjects
