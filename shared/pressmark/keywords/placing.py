"""Which subject each book of a corpus stands under, for learning the subjects' words from them.

A classifier misplaces the books whose words its vocabulary lacks, and those words are what we are after. So
a book that it is unsure of moves to the subject whose other books it is most like, by all their words.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pressmark.keywords.counts import Matrix, Rows, tf_idf
from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.scores import Scored
from pressmark.subjects.vocabulary.model import Vocabulary

NOWHERE = -1
_MAIN_SUBJECT = Options(limit=1, threshold=0)
_SURE = 0.7
_PROFILE_TERMS = 1_000
_BLOCK = 500


@dataclass(frozen=True)
class Placements:
    """For each book, its main subject's index in the vocabulary or `NOWHERE`, and the confidence in it."""

    subjects: Rows
    confidences: NDArray[np.float64]


def place(classifier: Classifier, book: Scored) -> tuple[int, float]:
    """A foreign book goes nowhere: its words are no terms for this vocabulary."""
    result = classifier.answer(book, _MAIN_SUBJECT, explain=False)
    if not result.subjects or any(flag.code == "foreign_language" for flag in result.warnings):
        return NOWHERE, 0.0
    return classifier.vocabulary.index[result.subjects[0].id], result.subjects[0].confidence


def settle(counts: Matrix, placements: Placements, vocabulary: Vocabulary) -> Rows:
    """Each book's subject, chosen anew from the roots down, and no deeper than it was."""
    words, given = tf_idf(counts.copy()), placements.subjects
    # The added last entries are those of NOWHERE.
    parents = np.array([*map(vocabulary.main_parent, range(len(vocabulary))), None], float)
    parents = np.nan_to_num(parents, nan=NOWHERE).astype(np.intp)
    depths = np.array([*vocabulary.depths, 0])
    sure = placements.confidences >= _SURE
    settled = np.full(len(given), NOWHERE)
    rows, depth = np.flatnonzero(given != NOWHERE), 1
    while len(rows):
        was = given[rows]
        while (deeper := depths[was] > depth).any():
            was[deeper] = parents[was[deeper]]
        above = settled[rows]
        nearest = _nearest(words[rows], was, above, parents)
        stays = (parents[was] == above) & (sure[rows] | (nearest == NOWHERE))
        settled[rows] = np.where(stays, was, np.where(nearest == NOWHERE, above, nearest))
        # A book that found no subject at this depth stops above it.
        rows = rows[(depths[settled[rows]] == depth) & (depths[given[rows]] > depth)]
        depth += 1
    return settled


def _nearest(words: Matrix, was: Rows, above: Rows, parents: Rows) -> Rows:
    """Among the children of `above`, the subject whose books' summed words have the highest cosine."""
    subjects, groups = np.unique(was, return_inverse=True)
    members = csr_array((np.ones(len(was), np.float32), (groups, np.arange(len(was)))))
    profiles = _heaviest(members @ words)
    lengths = np.maximum(np.sqrt(profiles.multiply(profiles).sum(axis=1)), 1e-9)
    by_term = profiles.T.tocsr()
    nearest = np.full(len(was), NOWHERE)
    for start in range(0, len(was), _BLOCK):
        block = slice(start, start + _BLOCK)
        books, own = words[block], groups[block]
        likeness = (books @ by_term).toarray()
        # A book is no witness for its own subject.
        likeness[np.arange(len(own)), own] -= books.multiply(books).multiply(profiles[own] > 0).sum(axis=1)
        likeness *= (parents[subjects] == above[block, None]) / lengths
        nearest[block] = np.where(likeness.max(axis=1) > 1e-5, subjects[likeness.argmax(axis=1)], NOWHERE)
    return nearest


def _heaviest(profiles: Matrix) -> Matrix:
    """Keeps each row's heaviest terms, so that the work per book does not grow with the corpus."""
    for row in np.flatnonzero(np.diff(profiles.indptr) > _PROFILE_TERMS):
        weights = profiles.data[profiles.indptr[row] : profiles.indptr[row + 1]]
        weights[np.argsort(-weights, kind="stable")[_PROFILE_TERMS:]] = 0
    profiles.eliminate_zeros()
    return profiles
