"""A book as a linear model's features: a sparse row of terms, concepts and topics, and its vector."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from pressmark.artefact import Artefact
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.parameters import Weights
from pressmark.subjects.reading import Batch, Terms

MAX_TERMS = 500_000
_FEW_BOOKS = 2000
"""With fewer books, a term that stands in only one is worth keeping."""


class Inputs(NamedTuple):
    """The little that is kept of a batch until the features are known."""

    terms: Terms
    concepts: Rows | None
    topics: Rows
    vectors: Floats

    @classmethod
    def of(cls, batch: Batch) -> "Inputs":
        return cls(batch.terms, batch.concepts and batch.concepts.vectors, batch.topics, batch.vectors)


class Collector:
    """Gathers training books, with the text of each term that they hold."""

    def __init__(self) -> None:
        self.inputs: list[Inputs] = []
        self.names: dict[int, str] = {}

    def add(self, batch: Batch) -> None:
        self.inputs.append(Inputs.of(batch))
        terms = batch.terms
        for tokens, start, stop in zip(batch.tokens, terms.offsets, terms.offsets[1:], strict=False):
            keys, firsts = terms.keys[start:stop], terms.tokens[start:stop]
            is_term = (keys == tokens.keys[firsts]) & (terms.weights[start:stop] > 0)  # and no spelling
            is_term &= np.array([key not in self.names for key in keys.tolist()], bool)
            self.names.update(zip(keys[is_term].tolist(), tokens.terms(firsts[is_term]), strict=True))


@dataclass(frozen=True)
class Features:
    lexicon: Lexicon
    term_weights: Floats
    """Inverse document frequencies, from 0 to 1."""
    concepts: int
    topics: int
    mean_vector: Floats
    settings: Weights

    @classmethod
    def fit(cls, books: Collector, settings: Weights) -> Self:
        vectors = np.concatenate([each.vectors for each in books.inputs])
        keys, holding = np.unique(
            np.concatenate([each.terms.keys for each in books.inputs]), return_counts=True
        )
        holding *= np.array([key in books.names for key in keys.tolist()], bool)
        too_rare = np.partition(holding, -MAX_TERMS)[-MAX_TERMS] if len(holding) > MAX_TERMS else 0
        useful = holding > max(too_rare, len(vectors) >= _FEW_BOOKS)
        weights = np.log1p(len(vectors) / holding[useful]) / np.log1p(len(vectors))
        first = books.inputs[0]
        return cls(
            Lexicon(books.names[key] for key in keys[useful].tolist()),
            weights.astype(np.float32),
            first.concepts.width if first.concepts else 0,
            first.topics.width,
            vectors.mean(axis=0),
            settings,
        )

    @property
    def width(self) -> int:
        return len(self.term_weights) + self.concepts + self.topics

    def sparse(self, books: Inputs) -> list[Rows]:
        """Blocks of the same width, whose sum is the books' rows. The terms come first."""
        terms = books.terms.numbered(self.lexicon)
        terms = terms._replace(values=np.power(terms.values, self.settings["power"], dtype=np.float32))
        blocks = [terms.unit(self.term_weights) if len(self.term_weights) else terms]
        first = len(self.term_weights)
        if self.concepts and (rows := books.concepts):
            blocks.append(_block(rows, first, self.settings["concepts"]))
        if self.topics:
            rows, first = books.topics, first + self.concepts
            blocks.append(_block(rows._replace(values=np.sqrt(rows.values)), first, self.settings["topics"]))
        return blocks

    def dense(self, books: Inputs) -> Floats:
        return np.float32(self.settings["encoder"]) * (books.vectors - self.mean_vector)

    def matrices(self, books: Sequence[Inputs]) -> tuple[csr_array, Floats]:
        """[book, feature] and [book, dimension], for training."""
        rows = [self._summed(self.sparse(each)) for each in books]
        return vstack(rows, format="csr"), np.concatenate([self.dense(each) for each in books])

    def _summed(self, blocks: Iterable[Rows]) -> csr_array:
        first, *rest = (block._replace(width=self.width).to_scipy() for block in blocks)
        return sum(rest, first)

    def to_artefact(self) -> Artefact:
        arrays = {"term_weights": self.term_weights, "mean_vector": self.mean_vector}
        stored = Artefact({"concepts": self.concepts, "topics": self.topics}, arrays)
        return stored.with_part("lexicon", self.lexicon.to_artefact())

    @classmethod
    def from_artefact(cls, stored: Artefact, settings: Weights) -> Self:
        meta, arrays = stored.meta, stored.arrays
        lexicon = Lexicon.from_artefact(stored.part("lexicon"))
        return cls(
            lexicon, arrays["term_weights"], meta["concepts"], meta["topics"], arrays["mean_vector"], settings
        )


def _block(rows: Rows, first: int, length: float) -> Rows:
    return rows._replace(
        columns=rows.columns + first, values=np.multiply(rows.values, length, dtype=np.float32)
    )
