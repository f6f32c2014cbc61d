"""Finding a book's second subject.

Log-odds pick one winner, even where half the contents are about something else. So the terms of the winning
branch are set aside, and if the rest still point clearly somewhere, they are ranked as a book of their own.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.arrays.rows import Rows
from pressmark.subjects.parameters import Weights
from pressmark.subjects.ranking.joining import Ranking
from pressmark.subjects.reading import Batch, Terms
from pressmark.subjects.views.view import Opinion
from pressmark.subjects.views.words import WordsView


class Remainders(NamedTuple):
    books: list[int]
    """The books that have a second subject, by their places in the batch."""
    parts: Floats
    """The part of each that is about it."""
    batch: Batch
    """Those books with only the terms that are left, and without topics and vectors."""


def remainders(rankings: Sequence[Ranking], limits: Weights) -> Remainders | None:
    """`rankings` are `general`'s and the vocabulary's.

    One's words are used, by how many of the book's each knows.
    """
    batch = rankings[-1].batch
    readers = [
        (view, each.opinions[view.name], each.shares)
        for each in rankings
        for view in each.ranker.views
        if isinstance(view, WordsView)
    ]
    found = {}
    for book, document in enumerate(batch.documents if readers else ()):
        if len(document.toc) >= limits["entries"]:
            first, last = (opinion.evidence for _, opinion, _ in (readers[0], readers[-1]))
            assert first is not None
            assert last is not None
            part, is_left = _rest(
                *readers[0 if limits["general"] * first[book] >= last[book] else -1], book, limits
            )
            if part:
                found[book] = part, is_left
    if not found:
        return None
    parts = np.array([part for part, _ in found.values()], np.float32)
    return Remainders(
        list(found), parts, _with_only(batch, {book: left for book, (_, left) in found.items()})
    )


def _rest(
    words: WordsView, opinion: Opinion, shares: Floats, book: int, limits: Weights
) -> tuple[float, NDArray[np.bool_]]:
    """The part of the book that is about something else, and which of its terms are."""
    whole, (terms, weights) = opinion.features[words.name].values[book], opinion.notes.row(book)
    winner, roots = (shares[book] if limits["ranked"] else whole).argmax(), words.shape.roots
    is_left = (words.branches.column(terms, roots.item(winner)) == 0) & (terms >= 0)
    means = words.shape.path_means(words.branches.sum(terms, weights * is_left)[None])[0]
    runner_up = means.argmax()
    ratio = means.item(runner_up) / max(float(whole.max()), 1e-12)
    if (
        ratio <= limits["faint"]
        or np.count_nonzero(words.branches.column(terms[is_left], roots.item(runner_up))) < limits["terms"]
    ):
        return 0.0, is_left
    is_left &= words.branches.offsets.take(terms + 1, mode="clip") > words.branches.offsets.take(
        terms, mode="clip"
    )
    return limits["most"] * min(1.0, (ratio - limits["faint"]) / (limits["plain"] - limits["faint"])), is_left


def _with_only(batch: Batch, left: dict[int, NDArray[np.bool_]]) -> Batch:
    """The terms keep their places, so that evidence can be joined with the whole book's."""
    terms, count = batch.terms, len(left)
    places = np.concatenate([np.arange(terms.offsets[book], terms.offsets[book + 1]) for book in left])
    offsets = np.array([0, *accumulate(map(len, left.values()))])
    weights = terms.weights[places] * np.concatenate(list(left.values()))
    nothing, zeros = np.empty((count, 0), np.float32), np.zeros(count, np.float32)
    return Batch(
        documents=[batch.documents[book] for book in left],
        tokens=[batch.tokens[book] for book in left],
        foreign=[batch.foreign[book] for book in left],
        claims=[batch.claims[book] for book in left],
        terms=Terms(offsets, terms.keys[places], weights, terms.tokens[places]),
        theta=nothing,
        topics=Rows.greatest(nothing, 1),
        topic_tokens=zeros,
        vectors=nothing,
        legible_words=zeros,
    )
