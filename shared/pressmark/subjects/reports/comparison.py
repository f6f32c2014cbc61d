"""What would change if one classifier took another's place."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import tee
from typing import Any

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.fingerprints import is_among
from pressmark.subjects.reports.evaluation import Truth, counted, in_scheme, training_warnings
from pressmark.subjects.reports.metrics import ratio
from pressmark.subjects.results import Answer
from pressmark.subjects.scores import Scored
from pressmark.subjects.vocabulary.labels import LabelReader, without_hints

MAX_LISTED_BOOKS = 1000
_MOVES = 25
_DEFAULTS = Options()


def compare(
    old: Classifier,
    new: Classifier,
    documents: Iterable[Document],
    *,
    scheme: str | None = None,
    options: Options = _DEFAULTS,
    progress: Callable[[int], None] | None = None,
    on_change: Callable[[dict[str, Any]], None] | None = None,
) -> dict[str, Any]:
    """The result lists the first books whose main subject would change; `on_change` is given every one.

    With `scheme`, the books' labels say which classifier is right.
    """
    before, after = _Side(old, options, scheme), _Side(new, options, scheme)
    changes: list[dict[str, Any]] = []
    moves = Counter[tuple[str | None, str | None]]()
    counts = Counter[str]()
    books = counted(documents, progress)
    first, second = tee(map(without_hints, books) if scheme else books)
    for was, now in zip(old.score(first), new.score(second), strict=True):
        old_answer, new_answer = before.main_subject(was), after.main_subject(now)
        counts["books"] += 1
        if old_answer["right"] is not None and new_answer["right"] is not None:
            counts["better"] += new_answer["right"] > old_answer["right"]
            counts["worse"] += new_answer["right"] < old_answer["right"]
        if old_answer["id"] != new_answer["id"]:
            document = was.document
            change = {"id": document.id, "title": document.title, "old": old_answer, "new": new_answer}
            moves[old_answer["id"], new_answer["id"]] += 1
            if len(changes) < MAX_LISTED_BOOKS:
                changes.append(change)
            if on_change:
                on_change(change)
    return {
        "books": counts["books"],
        "changed": moves.total(),
        "changed_share": ratio(moves.total(), counts["books"]),
        "changes": changes,
        "moves": [{"old": was, "new": now, "books": n} for (was, now), n in moves.most_common(_MOVES)],
        "accuracy": scheme
        and {
            "old": before.report(),
            "new": after.report(),
            "better": counts["better"],
            "worse": counts["worse"],
        },
    }


class _Side:
    def __init__(self, classifier: Classifier, options: Options, scheme: str | None) -> None:
        self._classifier = classifier
        self._options = in_scheme(classifier, options, scheme) if scheme else options
        self._hierarchy = classifier.question(self._options).answered_in
        self._labels = LabelReader(self._hierarchy.vocabulary, scheme) if scheme else None
        self._right = 0
        self._seen = Counter[str]()

    def main_subject(self, book: Scored) -> dict[str, Any]:
        """Its fields are None where there is no answer, and `right` is None where there is no label."""
        answer = next(iter(self._classifier.answer(book, self._options, explain=False).subjects), None)
        fields = {name: getattr(answer, name, None) for name in ("id", "label", "confidence")}
        return {**fields, "right": self._judge(book.document, answer)}

    def _judge(self, document: Document, answer: Answer | None) -> bool | None:
        if not self._labels or not (labels := self._labels.read(document)):
            return None
        self._seen.update(
            kind for kind, prints in self._classifier.seen.items() if is_among(document, prints)
        )
        index = self._hierarchy.vocabulary.index
        right = answer is not None and Truth(self._hierarchy, labels).judge(index[answer.id])
        self._right += right
        return right

    def report(self) -> dict[str, Any]:
        assert self._labels is not None
        books, seen = self._labels.used_books, self._seen
        if not books:
            raise InputError(self._labels.why_none(), field="scheme")
        return {
            "books": books,
            "main_precision": ratio(self._right, books),
            "trained_on": {kind: seen[kind] for kind in ("labelled", "unlabelled")},
            "warnings": training_warnings(seen["labelled"], seen["unlabelled"], books),
        }
