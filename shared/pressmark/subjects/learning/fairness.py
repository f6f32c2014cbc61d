"""Whether labelled books stand for the catalogue that they come from."""

from collections.abc import Sequence

import numpy as np

from pressmark.document import Document
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.blend import Blend
from pressmark.subjects.fingerprints import fingerprints
from pressmark.subjects.learning.examples import Examples
from pressmark.subjects.reading import Reader

_COMPARED_BOOKS, _MOST_ROOTS = 300, 100


def is_fair_sample(blend: Blend, reader: Reader, examples: Examples, catalogue: Sequence[Document]) -> bool:
    """Whether the labelled books are like the catalogue, by what the classifier said of both before it
    learnt.
    """
    least, seen = blend.parameters.fair_sample, set(examples.fingerprints)
    commonest = np.bincount([each[0] for each in examples.subjects]).max()
    if commonest > least["one subject"] * len(examples.subjects):
        return False
    if (
        catalogue
        and np.mean([not seen.isdisjoint(fingerprints(book)) for book in catalogue]) > least["overlap"]
    ):
        return True
    if len(examples.subjects) < least["books"]:
        return False
    if not catalogue:
        return True
    labelled = [each.book for fold in examples.folds for each in fold.values()]
    (ours, our_sureness), (all_books, sureness) = (
        _impression(blend, reader, each) for each in (labelled, catalogue)
    )
    overlap = np.minimum(ours, all_books).sum() if len(ours) <= _MOST_ROOTS else 1
    return bool(overlap >= least["overlap"] and our_sureness >= least["sureness"] * sureness)


def _impression(blend: Blend, reader: Reader, books: Sequence[Document]) -> tuple[Floats, float]:
    """The books' mean share of each root, and the mean of their best root's."""
    hierarchy, some = blend.hierarchy, books[:: -(-len(books) // _COMPARED_BOOKS)]
    batches = reader.read(some, hierarchy.size)
    shares = np.concatenate(
        [hierarchy.add_up(blend.rank(each)[1].shares)[:, hierarchy.roots] for each in batches]
    )
    return shares.mean(axis=0), float(shares.max(axis=1).mean())
