"""Labelled books, read once and kept as numbers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pressmark.document import Document
from pressmark.subjects.blend import Blend
from pressmark.subjects.fingerprints import fingerprints
from pressmark.subjects.linear.features import Collector
from pressmark.subjects.reading import Batch, Reader

_FOLDS = 6
ENOUGH_HELD_OUT, _MOST_HELD_OUT = 1500, 3000


Tick = Callable[[float], None]


class Labelled(NamedTuple):
    book: Document
    subjects: list[int]


@dataclass
class Examples:
    """Labelled books, read once and kept as numbers."""

    books: Collector = field(default_factory=Collector)
    subjects: list[list[int]] = field(default_factory=list)
    fingerprints: list[int] = field(default_factory=list)
    folds: list[dict[int, Labelled]] = field(default_factory=lambda: [{} for _ in range(_FOLDS)])
    """The books that may be held out, by their numbers. Copies of a book are in one fold."""
    fold_of: list[int] = field(default_factory=list)


def read_examples(
    blend: Blend, reader: Reader, labelled: Iterable[Labelled], tick: Callable[[], None]
) -> Examples:
    examples = Examples()

    def books() -> Iterator[Document]:
        for each in labelled:
            prints = fingerprints(each.book)
            fold = next(iter(prints), 0) % _FOLDS
            if len(examples.folds[fold]) < (_MOST_HELD_OUT if fold == 0 else ENOUGH_HELD_OUT):
                examples.folds[fold][len(examples.subjects)] = each
            examples.fold_of.append(fold)
            examples.subjects.append(each.subjects)
            examples.fingerprints += prints
            yield each.book

    for batch in reader.read(books(), blend.hierarchy.size):
        tick()
        examples.books.add(_with_concepts(blend, batch))
    return examples


def _with_concepts(blend: Blend, batch: Batch) -> Batch:
    return blend.general.judge(batch).batch if blend.general else batch
