"""What a view is: one way to score every subject for a book."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from scipy import sparse

from pressmark.artefact import Artefact
from pressmark.document import Document
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.lexicon import Lexicon
from pressmark.subjects.linear.features import Collector
from pressmark.subjects.parameters import Parameters
from pressmark.subjects.reading import Batch, Reader
from pressmark.subjects.vocabulary.hierarchy import Hierarchy, Shape


class Wording(NamedTuple):
    """A vocabulary's terms."""

    lexicon: Lexicon
    weights: sparse.csr_array
    """[subject, term]"""
    importance: Floats
    """What is known of each term apart from this vocabulary."""


class Linking(NamedTuple):
    """How a vocabulary's subjects answer to the concepts, which are the built-in vocabulary's."""

    shape: Shape
    """Of the concepts."""
    mixtures: sparse.csr_array
    """[subject, concept]: the concepts that each subject is about."""
    links: sparse.csr_array
    """[concept, subject]: the subjects that a book of each concept belongs in."""
    by_codes: bool
    """Whether the concepts' own codes gave the links."""


class Examples(NamedTuple):
    books: Collector
    labels: sparse.csr_array
    """[subject, book]"""


@dataclass(frozen=True)
class Sources:
    """All that a view may be built from. What a classifier lacks is None."""

    hierarchy: Hierarchy
    reader: Reader
    facets: Mapping[str, Floats]
    """For each facet, [subject, class]: the chance that a book of the subject is of the class."""
    wording: Wording | None
    vectors: Floats | None
    """[subject, dimension]"""
    mean_book: Floats
    """The mean of books' vectors."""
    linking: Linking | None = None
    examples: Examples | None = None
    shares: Callable[[Iterable[Document]], Iterable[Floats]] | None = None
    """Each book's shares by the views that have been built so far."""


class Feature(NamedTuple):
    """Its value for a book and a subject is `values[book, subject] * scale[book]`."""

    values: Floats
    """One row serves all books."""
    scale: Floats | float = 1.0


class Opinion(NamedTuple):
    features: Mapping[str, Feature]
    """By the names that their weights have in the parameters."""
    strength: Floats | float = 1.0
    """From 0 to 1: how far the view has anything to go on. Others speak louder where it has not."""
    evidence: Floats | None = None
    """How much of each book it could read. One telling word of a title gives about 1."""
    notes: Any = None
    """What `explain` needs."""


@dataclass
class Support:
    """The reasons for one subject of one book. Each view adds its own."""

    terms: Floats
    """What each of the book's terms adds to the subject's log-odds."""
    topics: dict[int, float] = field(default_factory=dict)
    similarity: float | None = None


class View(Protocol):
    name: ClassVar[str]

    @classmethod
    def build(cls, sources: Sources) -> Self | None:
        """None if the sources lack what it needs."""

    def score(self, batch: Batch) -> Opinion:
        """A book's scores must not depend on the books beside it."""

    def explain(self, opinion: Opinion, book: int, subject: int, weight: float, support: Support) -> None:
        """`weight` is that of its first feature for this book, times the feature's scale."""

    def store(self) -> Artefact: ...

    @classmethod
    def load(cls, stored: Artefact, shape: Shape, parameters: Parameters) -> Self: ...


def strength_of(evidence: Floats, parameters: Parameters) -> Floats:
    return evidence / (evidence + parameters.half_evidence)
