"""What a second reading changes, measured on books that people have labelled."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pressmark.document import Document
from pressmark.llm.reader import Json
from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.reports.evaluation import Truth, in_scheme
from pressmark.subjects.vocabulary.labels import LabelReader, without_hints


class Trial:
    """A main subject is judged as in the classifier's own evaluation."""

    def __init__(self, classifier: Classifier, options: Options, scheme: str) -> None:
        self.classifier, self.options = classifier, in_scheme(classifier, options, scheme)
        self._codes = classifier.question(self.options).answered_in
        self._labels = LabelReader(self._codes.vocabulary, scheme)

    def books(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Those that can be judged, without their labels. The others would cost calls for nothing."""
        return (_blinded(book) for book in documents if self._labels.read(book))

    def measure(self, documents: Iterable[Document], results: Iterable[Json]) -> dict[str, Any]:
        """`results` are those of `books`, with their second reading."""
        labelled = ((book, labels) for book in documents if (labels := self._labels.read(book)))
        counts = {name: Counter[str]() for name in ("before", "after", "when_agreeing", "when_differing")}
        for (book, labels), result in zip(labelled, results, strict=True):
            truth, status = Truth(self._codes, labels), result.get("llm", {}).get("status")
            after = before = self._judge(result, truth)
            if group := {"agrees": "when_agreeing", "differs": "when_differing"}.get(status):
                counts[group] += after
                before = self._judge(
                    self.classifier.classify([_blinded(book)], self.options)[0].to_json(), truth
                )
            counts["before"] += before
            counts["after"] += after
        return {name: _figures(counted) for name, counted in counts.items()}

    def _judge(self, result: Json, truth: Truth) -> Counter[str]:
        if not result["subjects"]:
            return Counter(books=1)
        main = result["subjects"][0]
        number = self._codes.vocabulary.index[main["id"]]
        right, accepted = int(truth.judge(number)), int(main["accepted"])
        exact = int(number in truth.labels)
        return Counter(books=1, right=right, exact=exact, accepted=accepted, accepted_right=accepted * right)


def _blinded(book: Document) -> Document:
    return replace(without_hints(book), subjects={})


def _figures(counts: Counter[str]) -> dict[str, Any]:
    def share(part: str, whole: str) -> float | None:
        return round(counts[part] / counts[whole], 4) if counts[whole] else None

    return {
        "books": counts["books"],
        **{name: share(name, "books") for name in ("right", "exact", "accepted")},
        "precision": share("accepted_right", "accepted"),
    }
