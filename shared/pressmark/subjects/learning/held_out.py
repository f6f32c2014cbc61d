"""What held-out books show: how far to trust the labels beside the views, and how sure the answers are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pressmark.document import Document
from pressmark.subjects.arrays.kernels import Floats, greatest
from pressmark.subjects.blend import Blend
from pressmark.subjects.learning.examples import Tick
from pressmark.subjects.learning.trainer import BY_TITLE, Case
from pressmark.subjects.linear.features import Inputs
from pressmark.subjects.ranking.regression import Choice, Outcome, candidates
from pressmark.subjects.reports.metrics import is_right_at_its_depth

_JUDGED_GROUPS = 4
_RIVALS = 30
_NEARLY_ALL = 0.95
_NEW_BOOKS = 20
"""Held-out books are judged once more, for this weight in all, as if their subjects had no examples."""
STARTING_WEIGHTS = {
    "margin": 0.5,
    "margin if few": 1.0,
    "root of margin": 1.0,
    "share": 0.5,
    "share if few": 0.4,
    "share if new": 0.0,
    "new": 0.0,
    "examples": 0.0,
}


def choices_of(blend: Blend, cases: Sequence[Case], tick: Tick) -> Iterator[Choice]:
    """Each held-out book chooses each of its groups from among the wrong ones."""
    random, books = np.random.default_rng(0), sum(len(each.batch) for each in cases)
    for batch, subjects, supervised in cases:
        tick(0.5)
        judgement, ranking = blend.rank(batch)
        margins = supervised.model.margins(Inputs.of(judgement.batch if judgement else batch)).values
        shares = supervised.group_shares(ranking.shares)
        features = supervised.features(margins, shares)
        untaught = replace(supervised, novelty=np.ones_like(supervised.novelty)).features(0 * margins, shares)
        table, as_if_new = (
            np.stack([np.broadcast_to(each[name], shares.shape) for name in STARTING_WEIGHTS], axis=2)
            for each in (features, untaught)
        )
        likelihood = np.maximum(_above_rivals(features["margin"]), _above_rivals(features["share"]))
        # Where nearly every subject has examples, new books will not need those that only held-out books
        # have.
        all_taught = margins.shape[1] > _NEARLY_ALL * shares.shape[1]
        is_offered = (supervised.novelty < 1) | (not all_taught)
        for book, labels in enumerate(subjects):
            right, is_wrong = np.unique(supervised.groups[labels]), is_offered.copy()
            is_wrong[right] = False
            wrong, log_counts = candidates(likelihood[book], is_wrong, random)
            for group in right[is_offered[right]]:
                choice = Choice(table[book, [group, *wrong]], np.append(0, log_counts), 1, 1 / len(right))
                yield choice
                if not all_taught:
                    offered = np.vstack([as_if_new[book, group], choice.features[1:]])
                    yield choice._replace(features=offered, weight=choice.weight * _NEW_BOOKS / books)


def _above_rivals(values: Floats) -> Floats:
    """Positive for each row's few greatest."""
    place = -min(_RIVALS, values.shape[1])
    above: Floats = values - np.partition(values, place, axis=1)[:, [place]]
    return above


def outcomes_of(
    blend: Blend, cases: Sequence[Case], tick: Tick
) -> tuple[list[Outcome], list[tuple[Document, list[int], bool]]]:
    """How the held-out books' likeliest answers fared, and whether each book's first was right."""
    hierarchy, vocabulary = blend.hierarchy, blend.hierarchy.vocabulary
    outcomes, judged = [], []
    for batch, subjects, supervised in cases:
        tick(0.6)
        heads = np.zeros(len(supervised.novelty), int)
        deepest_first = np.argsort(-hierarchy.depths, kind="stable")
        heads[supervised.groups[deepest_first]] = deepest_first
        found = replace(blend, supervised=supervised).score(batch)
        for book, scores, labels in zip(batch.documents, found, subjects, strict=True):
            if book.id != BY_TITLE:
                judged.append(
                    (book, labels, bool(scores and is_right_at_its_depth(hierarchy, scores.shares, labels)))
                )
            if scores and scores.signs:
                implied = hierarchy.with_ancestors(labels)
                likeliest = greatest(supervised.group_shares(scores.own[None])[0], _JUDGED_GROUPS)[0]
                first, *others = heads[likeliest].tolist()
                for subject, weight in (
                    dict.fromkeys([*others, *vocabulary.path(first)], 0.25) | {first: 1.0}
                ).items():
                    signs = scores.signs(scores.shares.item(subject), subject)
                    outcomes.append(Outcome(signs, subject in implied, weight))
    return outcomes, judged
