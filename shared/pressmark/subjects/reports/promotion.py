"""Whether a new version of a classifier may take the current one's place with nobody looking."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from typing import Any

from pressmark.document import Document
from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.fingerprints import is_among
from pressmark.subjects.reports.metrics import is_right_at_its_depth, ratio

_LEAST_BOOKS, _MOST_BOOKS = 30, 500
_SHARED_SUBJECTS = 0.5
_FEW_SUBJECTS, _CROWDING = 3, 0.25
"""A version crowds the books if its few commonest subjects take this much more of them than before."""
_LEAST_LOSS = 0.01
_MAIN = Options(limit=1)


def compare_versions(
    current: Classifier,
    new: Classifier,
    catalogue: Sequence[Document],
    held_out: Sequence[tuple[Document, list[int], bool]],
) -> dict[str, Any] | None:
    """None if they cannot be compared. `objections` says why the new one should not be promoted.

    `held_out` has labelled books, each with its subjects and whether the new version was right without
    knowing it.
    """
    shared = current.vocabulary.index.keys() & new.vocabulary.index.keys()
    if len(shared) < _SHARED_SUBJECTS * max(len(current.vocabulary), len(new.vocabulary)) or not (
        catalogue or held_out
    ):
        return None
    books = catalogue or [book for book, _, _ in held_out]
    books = books[:: -(-len(books) // _MOST_BOOKS)]
    before, after = _main_subjects(current, books), _main_subjects(new, books)
    crowding = {"current": _crowding(before), "new": _crowding(after)}
    accuracy = _accuracy(current, new, held_out)
    objections = []
    if accuracy and _is_clearly_more(accuracy["worse"], accuracy["better"], accuracy["books"]):
        objections.append(
            f"On {accuracy['books']:,} held-out labelled books it is right for {accuracy['new']:.0%}, "
            f"and the current version for {accuracy['current']:.0%}."
        )
    # Labels of one shelf would vouch for the very crowding that they cause, but those are never held out.
    is_better = accuracy and _is_clearly_more(accuracy["better"], accuracy["worse"], accuracy["books"])
    if len(books) >= _LEAST_BOOKS and crowding["new"] > crowding["current"] + _CROWDING and not is_better:
        commonest = ", ".join(
            repr(name) for name, _ in Counter(filter(None, after)).most_common(_FEW_SUBJECTS)
        )
        objections.append(
            f"It puts {crowding['new']:.0%} of {len(books):,} books under {commonest}, where the current "
            f"version's commonest subjects take {crowding['current']:.0%}."
        )
    changed = sum(old != now for old, now in zip(before, after, strict=True))
    return {
        "books": len(books),
        "changed_share": ratio(changed, len(books)),
        "crowding": crowding,
        "accuracy": accuracy,
        "objections": objections,
    }


def _main_subjects(classifier: Classifier, books: Sequence[Document]) -> list[str | None]:
    """At the second level at most, so that stopping higher or lower on one path is no change."""
    results = (classifier.answer(book, _MAIN, explain=False) for book in classifier.score(books))
    return [result.subjects[0].path[:2][-1] if result.subjects else None for result in results]


def _crowding(subjects: Sequence[str | None]) -> float:
    counts = Counter(filter(None, subjects))
    return ratio(sum(count for _, count in counts.most_common(_FEW_SUBJECTS)), counts.total())


def _accuracy(
    current: Classifier, new: Classifier, held_out: Sequence[tuple[Document, list[int], bool]]
) -> dict[str, Any] | None:
    """On the held-out books that the current version has not learnt from either."""
    index, subjects = current.vocabulary.index, new.vocabulary.subjects
    cases = [
        (book, [index[subjects[each].id] for each in labels], right)
        for book, labels, right in held_out
        if all(subjects[each].id in index for each in labels) and not is_among(book, current.seen["labelled"])
    ][:_MOST_BOOKS]
    if len(cases) < _LEAST_BOOKS:
        return None
    pairs = Counter(
        (bool(book.scores and is_right_at_its_depth(current.hierarchy, book.scores.shares, labels)), right)
        for book, (_, labels, right) in zip(current.score(book for book, _, _ in cases), cases, strict=True)
    )
    both, better, worse = pairs[True, True], pairs[False, True], pairs[True, False]
    books = len(cases)
    return {
        "books": books,
        "current": ratio(both + worse, books),
        "new": ratio(both + better, books),
        "better": better,
        "worse": worse,
    }


def _is_clearly_more(these: int, those: int, books: int) -> bool:
    """By more than a point, and more than chance would give one time in twenty."""
    return these - those > max(_LEAST_LOSS * books, 1.645 * sqrt(these + those))
