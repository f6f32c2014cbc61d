"""What a collection is about: the mean of its books' shares, weighted by their known tokens."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.reports.survey import Survey

_NEGLIGIBLE = 5e-7

Shares = NDArray[np.float64]


def profile(classifier: Classifier, survey: Survey, *, depth: int | None = None) -> dict[str, Any]:
    """The subjects of a level, or all, greatest first. `books` have their main subject in the branch."""
    shares = _shares(survey)
    subjects = [
        {
            **describe(classifier, each),
            "share": round(float(shares[each]), 6),
            "books": int(survey.main_books[each]),
        }
        for each in _ranked(classifier, shares, shares, depth)
    ]
    return {"books": survey.books, "classified": survey.classified, "depth": depth, "subjects": subjects}


def compare_profiles(
    classifier: Classifier, first: Survey, second: Survey, *, depth: int | None = None
) -> dict[str, Any]:
    """Two collections side by side, the greatest difference first."""
    one, other = _shares(first), _shares(second)
    subjects = [
        {
            **describe(classifier, each),
            "shares": [round(float(one[each]), 6), round(float(other[each]), 6)],
            "books": [int(first.main_books[each]), int(second.main_books[each])],
            "difference": round(float(other[each] - one[each]), 6),
            "children": len(classifier.vocabulary.children[each]),
        }
        for each in _ranked(classifier, np.abs(other - one), np.maximum(one, other), depth)
    ]
    return {"books": [first.books, second.books], "depth": depth, "subjects": subjects}


def describe(classifier: Classifier, number: int) -> dict[str, Any]:
    vocabulary = classifier.vocabulary
    path = [vocabulary.subjects[each].id for each in vocabulary.path(number)]
    return {"id": path[-1], "label": vocabulary.subjects[number].label, "path": path, "depth": len(path)}


def _shares(survey: Survey) -> Shares:
    return survey.weighted_shares / max(1, survey.weight)


def _ranked(classifier: Classifier, keys: Shares, shares: Shares, depth: int | None) -> list[int]:
    classifier.check(Options(depth=depth))
    among = classifier.hierarchy.levels[depth - 1] if depth else np.arange(classifier.hierarchy.size)
    among = among[shares[among] >= _NEGLIGIBLE]
    return list(among[np.argsort(-keys[among], kind="stable")].tolist())
