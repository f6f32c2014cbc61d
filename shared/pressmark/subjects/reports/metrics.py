"""The measures of an evaluation. Precision, recall, F1 and nDCG are means over books, as in Annif."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import log2
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.vocabulary.hierarchy import Hierarchy


def ratio(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0.0


def precision_recall_f1(hits: float, answers: float, labels: float) -> dict[str, float]:
    return {
        "precision": ratio(hits, answers),
        "recall": ratio(hits, labels),
        "f1": ratio(2 * hits, answers + labels),
    }


@dataclass
class RankingMeans:
    """Sums over books, each of which has at least one label. A book without an answer scores 0."""

    k: int
    books: int = 0
    first: float = 0.0
    precision: float = 0.0
    recall: float = 0.0
    f1: float = 0.0
    ndcg: float = 0.0

    def add(self, answers: Sequence[int], labels: Collection[int]) -> None:
        self.books += 1
        ranks = [rank for rank, answer in enumerate(answers) if answer in labels]
        if ranks:
            self.first += ranks[0] == 0
            self.precision += len(ranks) / len(answers)
            self.recall += len(ranks) / len(labels)
            self.f1 += 2 * len(ranks) / (len(answers) + len(labels))
            self.ndcg += _gain(ranks) / _gain(range(min(self.k, len(labels))))

    def to_json(self) -> dict[str, Any]:
        means = {
            name: ratio(getattr(self, name), self.books) for name in ("precision", "recall", "f1", "ndcg")
        }
        return {"books": self.books, "precision_at_1": ratio(self.first, self.books), **means}


def _gain(ranks: Sequence[int]) -> float:
    return sum(1 / log2(rank + 2) for rank in ranks)


def is_right_at_its_depth(hierarchy: Hierarchy, shares: Floats, labels: list[int]) -> bool:
    """Whether the labels imply the likeliest subject on the level of the first of them."""
    level = hierarchy.levels[hierarchy.depths[labels[0]] - 1]
    return level[shares[level].argmax()] in hierarchy.with_ancestors(labels)


def auroc(confidences: ArrayLike, right: ArrayLike) -> float | None:
    """The chance that a right answer has more confidence than a wrong one; None without one of each."""
    values, is_right = np.asarray(confidences), np.asarray(right, bool)
    if is_right.all() or not is_right.any():
        return None
    wrong = np.sort(values[~is_right])
    below = np.searchsorted(wrong, values[is_right]) + np.searchsorted(wrong, values[is_right], "right")
    return ratio(float(below.mean()) / 2, len(wrong))


def calibration_error(confidences: ArrayLike, right: ArrayLike) -> float:
    """The gap between confidence and precision in ten equal bins, weighted by the answers in each."""
    values = np.asarray(confidences, np.float64)
    gaps = np.bincount(np.minimum(values * 10, 9).astype(int), values - np.asarray(right, bool))
    return ratio(float(np.abs(gaps).sum()), len(values))
