"""Learning from labelled books: the margins, and then, on books held out, how far to trust them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pressmark.subjects import confidence, kernels
from pressmark.subjects.blend import BlendScorer
from pressmark.subjects.fitting import DEFAULT_MIX, fit_calibration, fit_mix, temper_mix
from pressmark.subjects.kernels import Floats, Ints
from pressmark.subjects.learnt import TINY, Features, Learnt, Margins, signals
from pressmark.subjects.odds import softmax
from pressmark.subjects.reports.metrics import ratio
from pressmark.subjects.rows import stack
from pressmark.subjects.svm import train_margins
from pressmark.subjects.views import Clues
from pressmark.subjects.vocabulary.hierarchy import Hierarchy

_FOLDS = 6
_ENOUGH_HELD_OUT, _MOST_HELD_OUT = 1500, 4000
_CANDIDATES, _DRAWN = 60, 40
_AS_IF_NEW = 0.01
"""Each held-out book is judged once more, at this weight, as if its subject had no examples."""
_NEW_BOOKS = 20
"""A few labelled books seldom show all of a catalogue's subjects, so those cases share this weight too."""
_SETTLING_BOOKS = 10
_JUDGED = 4
_NEARLY_ALL = 0.95

Tick = Callable[[float], None]


class Example(NamedTuple):
    clues: Clues
    labels: list[int]
    title: Clues | None
    """The same book by its title alone, for some: confidence must hold for bare records too."""
    key: int
    """Equal for copies of a book, which must not be on both sides of a split."""


@dataclass(frozen=True)
class _Case:
    clues: Clues
    labels: list[int]
    margins: Margins
    """Learnt without this book."""


def learn(
    scorer: BlendScorer, examples: Sequence[Example], features: Features, tick: Tick
) -> tuple[BlendScorer, dict[str, Any]]:
    hierarchy = scorer.hierarchy
    counts = np.bincount([label for each in examples for label in each.labels], minlength=hierarchy.size)
    groups = _groups(hierarchy, counts > 0)
    labels = stack(
        ((groups[each.labels], np.ones(len(each.labels), np.float32)) for each in examples),
        int((counts > 0).sum()),
    )
    matrix = stack((features.sparse(each.clues) for each in examples), features.width)
    matrix.eliminate_zeros()
    vectors = np.array([features.dense(each.clues) for each in examples])
    splits = list(_splits(examples))

    def train(books: Any, step: int) -> Margins:
        chosen = labels[books].T.tocsr()
        weights, dense = train_margins(
            matrix[books], vectors[books], chosen, lambda part: tick((step + part) / (len(splits) + 1))
        )
        novelty = np.ones(groups.max() + 1, np.float32)
        novelty[: chosen.shape[0]] /= 1 + np.diff(chosen.indptr)
        return Margins(weights, dense, novelty)

    cases = []
    for step, held_out in enumerate(splits):
        margins = train(np.setdiff1d(np.arange(len(examples)), held_out), step)
        for example in (examples[book] for book in held_out):
            cases += [_Case(each, example.labels, margins) for each in (example.clues, example.title) if each]
    below = hierarchy.branches @ counts - counts
    settled = (counts >= _SETTLING_BOOKS) & (below == 0) & hierarchy.assignable
    learnt = Learnt(
        features, train(slice(None), len(splits)), groups, DEFAULT_MIX, confidence.UNCALIBRATED, settled
    )
    learnt = replace(learnt, mix=_fit_mix(scorer, learnt, cases, tick))
    calibration, right = _calibrate(scorer, learnt, cases, tick)
    report = {
        "subjects_with_examples": labels.shape[1],
        "held_out": sum(map(len, splits)),
        "held_out_precision": ratio(right, len(cases)) if cases else None,
    }
    return replace(scorer, learnt=replace(learnt, calibration=calibration)), report


def _groups(hierarchy: Hierarchy, labelled: NDArray[np.bool_]) -> Ints:
    """A branch with no label is one group: as many, it would collect the doubt of every book by its size."""
    groups = np.where(labelled, np.cumsum(labelled) - 1, -1).astype(np.int32)
    taught = count = int(labelled.sum())
    is_bare = hierarchy.branches @ labelled.astype(np.float32) == 0
    for subject in hierarchy.vocabulary.order:
        if groups[subject] < 0:
            parent = hierarchy.vocabulary.main_parent(subject)
            if parent is not None and (groups[parent] < taught or is_bare[parent]):
                groups[subject] = groups[parent]
            else:
                groups[subject], count = count, count + 1
    return groups


def _splits(examples: Sequence[Example]) -> Iterator[NDArray[np.intp]]:
    """The books to hold out, in turn, until enough have been."""
    folds = np.array([each.key % _FOLDS for each in examples])
    done = 0
    for fold in range(_FOLDS):
        held_out = np.flatnonzero(folds == fold)
        if done < _ENOUGH_HELD_OUT and 0 < len(held_out) < len(examples):
            done += len(held_out)
            yield held_out[:: -(-len(held_out) // _MOST_HELD_OUT)]


def _read(scorer: BlendScorer, learnt: Learnt, case: _Case) -> tuple[Floats, Floats, float]:
    """The vocabulary's shares, the margins and the evidence."""
    clues, features = case.clues, learnt.features
    text = scorer.views.read_text(clues, None)
    own = softmax(scorer.views.logits(clues, text)[0])
    margins = case.margins.of(features.sparse(clues), features.dense(clues))
    return own, margins, max(text.evidence, features.evidence(clues))


def _fit_mix(scorer: BlendScorer, learnt: Learnt, cases: list[_Case], tick: Tick) -> Floats:
    """Each book chooses among its own groups, their strongest rivals, and a sample of the rest."""
    random = np.random.default_rng(0)
    choices = []
    for case in cases:
        tick(1.0)
        own, margins, _ = _read(scorer, learnt, case)
        values = signals(
            margins, kernels.sum_groups(own + TINY, learnt.groups, len(margins)), case.margins.novelty
        )
        right = np.unique(learnt.groups[case.labels])
        rivals = [kernels.greatest(each, _CANDIDATES // 2)[0] for each in (margins, softmax(values[1]))]
        near = np.setdiff1d(np.concatenate(rivals), right)
        rest = np.ones(len(margins), bool)
        rest[right] = rest[near] = False
        far = np.flatnonzero(rest)
        drawn = random.choice(far, _DRAWN) if len(far) > _DRAWN else far
        offered = values[:, np.concatenate([right, near, drawn])].T
        stands_for = np.ones(len(offered))
        stands_for[len(offered) - len(drawn) :] = len(far) / max(1, len(drawn))
        choices.append((offered, stands_for, len(right), 1.0))
        as_new = offered.copy()
        shares = np.exp(offered[: len(right), 1])
        as_new[: len(right)] = signals(np.zeros_like(shares), shares, np.ones_like(shares)).T
        choices.append((as_new, stands_for, len(right), _AS_IF_NEW + _NEW_BOOKS / len(cases)))
    return temper_mix(fit_mix(choices), choices[::2], (learnt.margins.novelty < 1).mean() > _NEARLY_ALL)


def _calibrate(scorer: BlendScorer, learnt: Learnt, cases: list[_Case], tick: Tick) -> tuple[Floats, int]:
    """Also how many cases have their first answer right. The best group counts most, as it does for users."""
    hierarchy, vocabulary = scorer.hierarchy, scorer.hierarchy.vocabulary
    heads = np.zeros(len(learnt.margins.novelty), int)
    deepest_first = np.argsort(-hierarchy.depths, kind="stable")
    heads[learnt.groups[deepest_first]] = deepest_first
    rows, first_right = [], 0
    for case in cases:
        tick(1.0)
        own, margins, evidence = _read(scorer, learnt, case)
        own, groups = replace(learnt, margins=case.margins).revise(own, margins, None)
        shares = hierarchy.add_up(own)
        implied = hierarchy.with_ancestors(case.labels)
        first, *others = heads[kernels.greatest(groups, _JUDGED)[0]].tolist()
        first_right += first in implied
        weights = dict.fromkeys([*others, *vocabulary.path(first)], 0.25) | {first: 1.0}
        for subject, weight in weights.items():
            values = confidence.signs(
                float(shares[subject]), float(groups.max()), float(margins.max()), evidence
            )
            rows.append((values, subject in implied, weight))
    return fit_calibration(rows), first_right
