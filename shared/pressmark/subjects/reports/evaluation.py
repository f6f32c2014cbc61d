"""Scoring a classifier on books that people have labelled."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.answers.options import MAX_LIMIT, Options
from pressmark.subjects.answers.selection import best
from pressmark.subjects.arrays.kernels import Floats
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.fingerprints import is_among
from pressmark.subjects.reports.metrics import (
    RankingMeans,
    auroc,
    calibration_error,
    precision_recall_f1,
    ratio,
)
from pressmark.subjects.results import Classification
from pressmark.subjects.vocabulary.hierarchy import Hierarchy
from pressmark.subjects.vocabulary.labels import LabelReader, without_hints

DEFAULT_K = 5
MAX_LISTED_SUBJECTS = 1000
_CONFUSIONS = 25
_CONFIDENCES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_PROGRESS_STEP = 256
_DEFAULTS = Options()


def evaluate(
    classifier: Classifier,
    documents: Iterable[Document],
    scheme: str,
    *,
    k: int = DEFAULT_K,
    options: Options = _DEFAULTS,
    progress: Callable[[int], None] | None = None,
) -> dict[str, Any]:
    """Reads the books once. Labels of a scheme that the vocabulary maps to are compared in that scheme."""
    if not 1 <= k <= MAX_LIMIT:
        raise InputError(f"k must be from 1 to {MAX_LIMIT:,}.", field="k")
    options = in_scheme(classifier, options, scheme)
    ranked = replace(options, limit=k, threshold=options.threshold or 0.0)
    question = classifier.question(options)
    hierarchy = question.answered_in
    reader = LabelReader(hierarchy.vocabulary, scheme)
    tally = _Tally(hierarchy, k)
    seen = Counter[str]()
    for book in classifier.score(map(without_hints, counted(documents, progress))):
        document = book.document
        if not (labels := reader.read(document)):
            continue
        seen.update(kind for kind, prints in classifier.seen.items() if is_among(document, prints))
        truth = Truth(hierarchy, labels)
        top = classifier.answer(book, ranked, explain=False)
        tally.add_ranking([hierarchy.vocabulary.index[answer.id] for answer in top.subjects], truth)
        tally.add_levels(None if book.scores is None else question.shares(book.scores), truth)
        tally.add_result(classifier.answer(book, options, explain=False), truth)
    if not reader.used_books:
        raise InputError(reader.why_none(), field="scheme")
    return {
        "k": k,
        "labels": reader.report(),
        "trained_on": {kind: seen[kind] for kind in ("labelled", "unlabelled")},
        "warnings": training_warnings(seen["labelled"], seen["unlabelled"], reader.used_books),
        **tally.to_json(),
    }


def in_scheme(classifier: Classifier, options: Options, scheme: str) -> Options:
    """The options that make the classifier answer in the terms of these labels."""
    if options.scheme and options.scheme.lower() != scheme.lower():
        raise InputError(
            f"Answers in {options.scheme!r} cannot be held against labels of {scheme!r}.", field="scheme"
        )
    return replace(options, scheme=scheme.lower() if scheme.lower() in classifier.schemes else None)


def counted(documents: Iterable[Document], progress: Callable[[int], None] | None) -> Iterator[Document]:
    done = 0
    for done, document in enumerate(documents, 1):
        yield document
        if progress and done % _PROGRESS_STEP == 0:
            progress(done)
    if progress:
        progress(done)


def training_warnings(labelled: int, unlabelled: int, books: int) -> list[str]:
    if labelled:
        return [
            f"The classifier was trained on {labelled:,} of these {books:,} books with their labels, "
            "so it will do worse on new books. Evaluate on books that it has not seen."
        ]
    if unlabelled:
        return [
            f"The classifier was trained on {unlabelled:,} of these {books:,} books, without their labels."
        ]
    return []


class Truth:
    """One book's labels, and what they say of other subjects."""

    def __init__(self, hierarchy: Hierarchy, labels: list[int]) -> None:
        self._hierarchy = hierarchy
        self.labels = labels
        self.implied = hierarchy.with_ancestors(labels)

    def judge(self, answer: int) -> bool:
        """An answer above a label is right. One below a label is judged at the label's depth."""
        return answer in self.implied or not self._hierarchy.with_ancestors([answer]).isdisjoint(self.labels)

    def at_their_depth(self, answers: list[int]) -> list[int]:
        """The answers, with any that lies below a label raised to that label, and without repeats."""
        lines = ((answer, self._hierarchy.with_ancestors([answer])) for answer in answers)
        raised = (
            answer if answer in self.labels else next((each for each in self.labels if each in line), answer)
            for answer, line in lines
        )
        return list(dict.fromkeys(raised))


class _Tally:
    def __init__(self, hierarchy: Hierarchy, k: int) -> None:
        self._hierarchy, self._k = hierarchy, k
        self._overall = RankingMeans(k)
        self._levels = [RankingMeans(k) for _ in hierarchy.levels]
        self._labelled, self._answered, self._hit = Counter[int](), Counter[int](), Counter[int]()
        self._confusions = Counter[tuple[int, int]]()
        self._counts = Counter[str]()
        self._confidences, self._right, self._unflagged = array("d"), array("b"), array("b")

    def add_ranking(self, answers: list[int], truth: Truth) -> None:
        self._overall.add(truth.at_their_depth(answers), truth.labels)

    def add_levels(self, shares: Floats | None, truth: Truth) -> None:
        depths = self._hierarchy.vocabulary.depths
        for depth, (means, level) in enumerate(zip(self._levels, self._hierarchy.levels, strict=True), 1):
            if labels := {each for each in truth.implied if depths[each] == depth}:
                means.add([] if shares is None else best(shares, level, self._k), labels)

    def add_result(self, result: Classification, truth: Truth) -> None:
        """The answer that a request with the same options gets."""
        vocabulary = self._hierarchy.vocabulary
        given = [vocabulary.index[answer.id] for answer in result.subjects]
        answers = truth.at_their_depth(given)
        implied = self._hierarchy.with_ancestors(answers)
        self._labelled.update(truth.labels)
        self._answered.update(answers)
        self._hit.update(set(answers).intersection(truth.labels))
        self._counts.update(
            no_evidence=int(result.status == "no_evidence"),
            flagged=int(bool(result.warnings)),
            answers=len(given),
            right=sum(map(truth.judge, given)),
            depths=sum(vocabulary.depths[each] for each in given),
            implied=len(implied),
            true=len(truth.implied),
            shared=len(implied & truth.implied),
        )
        if given:
            right = truth.judge(given[0])
            self._confidences.append(result.subjects[0].confidence)
            self._right.append(right)
            self._unflagged.append(not result.warnings)
            if not right:
                self._confusions[self._parting(truth.labels[0], given[0])] += 1

    def _parting(self, label: int, answer: int) -> tuple[int, int]:
        """The label, and the answer at no greater depth, so that like mistakes are counted together."""
        vocabulary = self._hierarchy.vocabulary
        return label, vocabulary.path(answer)[: vocabulary.depths[label]][-1]

    def to_json(self) -> dict[str, Any]:
        counts, books = self._counts, self._overall.books
        confidences, right = np.array(self._confidences), np.array(self._right, bool)
        accepted = [np.array(self._unflagged, bool) & (confidences >= least) for least in _CONFIDENCES]
        return {
            **self._overall.to_json(),
            "no_evidence": counts["no_evidence"],
            "flagged": counts["flagged"],
            "hierarchical": precision_recall_f1(counts["shared"], counts["implied"], counts["true"]),
            "answers": {
                "per_book": ratio(counts["answers"], books),
                "precision": ratio(counts["right"], counts["answers"]),
                "main_precision": ratio(int(right.sum()), len(right)),
                "mean_depth": ratio(counts["depths"], counts["answers"]),
            },
            "confidence": {
                "auroc": auroc(confidences, right),
                "calibration_error": calibration_error(confidences, right),
            },
            "acceptance": [
                {
                    "confidence": least,
                    "accepted": ratio(int(taken.sum()), books),
                    "precision": ratio(int(right[taken].sum()), int(taken.sum())) if taken.any() else None,
                }
                for least, taken in zip(_CONFIDENCES, accepted, strict=True)
            ],
            "levels": [
                {"depth": d, **means.to_json()} for d, means in enumerate(self._levels, 1) if means.books
            ],
            "subjects": [
                {
                    **self._named(each),
                    "books": self._labelled[each],
                    "answered": self._answered[each],
                    **precision_recall_f1(self._hit[each], self._answered[each], self._labelled[each]),
                }
                for each, _ in self._labelled.most_common(MAX_LISTED_SUBJECTS)
            ],
            "confusions": [
                {"expected": self._named(label), "answered": self._named(answer), "books": count}
                for (label, answer), count in self._confusions.most_common(_CONFUSIONS)
            ],
        }

    def _named(self, number: int) -> dict[str, str]:
        subject = self._hierarchy.vocabulary.subjects[number]
        return {"id": subject.id, "label": subject.label}
