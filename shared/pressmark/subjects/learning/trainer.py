"""Training the linear model of a user's labels, on all the books or without one fold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pressmark.document import Document
from pressmark.subjects.arrays.dense import sum_groups
from pressmark.subjects.arrays.kernels import Floats, Ints
from pressmark.subjects.arrays.rows import stack
from pressmark.subjects.blend import Blend
from pressmark.subjects.learning.examples import ENOUGH_HELD_OUT, Examples, Labelled, Tick
from pressmark.subjects.linear.features import Features
from pressmark.subjects.linear.model import LinearModel
from pressmark.subjects.linear.svm import train_margins
from pressmark.subjects.ranking.supervised import Supervised
from pressmark.subjects.reading import Batch, Reader
from pressmark.subjects.vocabulary.hierarchy import Hierarchy

_TITLE_EVERY = 4
BY_TITLE = "\0"
"""The id of a held-out book that comes a second time, by its title alone."""
_PLAUSIBLE_SHARE = 0.3
"""An unlabelled book with this share of a subject is no counter-example of it."""


class Case(NamedTuple):
    """Held-out books, with what was learnt without them."""

    batch: Batch
    subjects: list[list[int]]
    supervised: Supervised


class Trainer:
    def __init__(self, blend: Blend, reader: Reader, examples: Examples, tick: Tick) -> None:
        self._blend, self._reader, self._examples, self._tick = blend, reader, examples, tick
        hierarchy, parameters = blend.hierarchy, blend.parameters
        counts = np.bincount(
            [subject for each in examples.subjects for subject in each], minlength=hierarchy.size
        )
        self._groups, self.taught, self.held_out = _groups(hierarchy, counts > 0), int((counts > 0).sum()), 0
        is_deepest = hierarchy.branches @ counts == counts
        self._settled = (counts >= parameters.settling_books) & is_deepest & hierarchy.assignable
        self._labels = stack(
            ((self._groups[each], np.ones(len(each), np.float32)) for each in examples.subjects), self.taught
        )
        self._matrices: tuple[Features, sparse.csr_array, Floats] | None = None

    def contrast_with(self, books: Sequence[Document]) -> None:
        """Adds unlabelled books as counter-examples.

        Without them, all books would look like those of one shelf.
        """
        rows = [self._labels]
        for batch in self._reader.read(books, self._blend.hierarchy.size):
            self._tick(0)
            judgement, ranking = self._blend.rank(batch)
            self._examples.books.add(judgement.batch if judgement else batch)
            shares = sum_groups(ranking.shares, self._groups, self._groups.max() + 1)[:, : self.taught]
            rows.append(sparse.csr_array(-(shares > _PLAUSIBLE_SHARE).astype(np.float32)))
        self._labels = sparse.vstack(rows, format="csr")

    def train(self, without_fold: int | None) -> Supervised:
        blend, parameters = self._blend, self._blend.parameters
        if self._matrices is None:
            features = Features.fit(self._examples.books, parameters.label_model)
            self._matrices = features, *features.matrices(self._examples.books.inputs)
        features, rows, vectors = self._matrices
        books = (
            slice(None)
            if without_fold is None
            else np.flatnonzero(np.array(self._examples.fold_of) != without_fold)
        )
        labels = self._labels[books].T.tocsr()
        done = 0.7 if without_fold is None else 0.0
        weights = train_margins(
            rows[books],
            vectors[books],
            labels,
            parameters.label_model,
            lambda part: self._tick(done + 0.3 * part),
        )
        novelty = np.ones(self._groups.max() + 1, np.float32)
        novelty[: self.taught] /= 1 + (labels > 0).sum(axis=1)
        model = LinearModel(features, *weights)
        return Supervised(
            model,
            self._groups,
            novelty,
            np.zeros_like(novelty),
            self._settled,
            parameters.label_weights,
            blend.calibration,
            parameters,
        )

    def cases(self) -> Iterator[Case]:
        """Holds out one fold after another, until there are enough books.

        Some come again by their titles alone.
        """
        for fold, books in enumerate(self._examples.folds):
            if self.held_out >= ENOUGH_HELD_OUT or not 0 < len(books) < len(self._examples.subjects):
                continue
            self.held_out += len(books)
            supervised, held_out = self.train(fold), list(books.values())
            held_out += [
                Labelled(Document(BY_TITLE, book.title, book.subtitle), subjects)
                for book, subjects in held_out[::_TITLE_EVERY]
                if book.title and (book.toc or book.description or book.text)
            ]
            subjects = (each.subjects for each in held_out)
            for batch in self._reader.read((each.book for each in held_out), self._blend.hierarchy.size):
                yield Case(batch, [next(subjects) for _ in range(len(batch))], supervised)


def _groups(hierarchy: Hierarchy, labelled: NDArray[np.bool_]) -> Ints:
    """A subject without labels joins its parent's group.

    As many groups, they would win books by their number.
    """
    groups = np.where(labelled, np.cumsum(labelled) - 1, -1).astype(np.int32)
    count = int(labelled.sum())
    for subject in hierarchy.vocabulary.order:
        if groups[subject] < 0:
            parent = hierarchy.vocabulary.main_parent(subject)
            groups[subject], count = (count, count + 1) if parent is None else (groups[parent], count)
    return groups
