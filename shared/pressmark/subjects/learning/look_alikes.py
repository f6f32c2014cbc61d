"""How far the look-alikes of a few labelled books are moved."""

import numpy as np

from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.blend import Blend
from pressmark.subjects.learning.examples import Examples
from pressmark.subjects.ranking.supervised import Supervised
from pressmark.subjects.reading import Reader

_WINNING_LEAD, _GREATEST_GAP = 2.0, 25.0


def shortfall_of(blend: Blend, reader: Reader, examples: Examples, supervised: Supervised) -> Floats:
    """For each group, the mean log-odds by which its examples lost, times the part of them that did.

    So verdicts that the views agreed with change nothing.
    """
    labelled = [each for fold in examples.folds for each in fold.values()]
    subjects, (books, lost, gaps) = (
        (each.subjects for each in labelled),
        np.zeros((3, len(supervised.novelty))),
    )
    for batch in reader.read((each.book for each in labelled), blend.hierarchy.size):
        for logs in np.log(supervised.group_shares(blend.rank(batch)[1].shares)):
            groups = np.unique(supervised.groups[next(subjects)])
            gap = np.delete(logs, groups).max(initial=logs.min()) - logs[groups] + _WINNING_LEAD
            books[groups] += 1
            lost[groups] += gap > 0
            gaps[groups] += np.clip(gap, 0, _GREATEST_GAP)
    return np.asarray(gaps * lost / np.maximum(books, 1) ** 2, np.float32)
