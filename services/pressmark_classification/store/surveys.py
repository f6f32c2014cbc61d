"""A finished survey as it is kept: the sums, a line for each book, and the arrays that find the lines."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from pressmark import artefact
from pressmark.runtime.http.reports import kept_file
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.store import Job
from pressmark.subjects.reports.survey import Survey
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_classification.tables import resources

BOOKS = "books.jsonl"
_INDEX = "survey"
_UNCLASSIFIED = -1


@dataclass(frozen=True)
class Kept:
    survey: Survey
    subject_coverage: NDArray[np.float64]
    subject_tokens: NDArray[np.int64]
    subject_labelled: NDArray[np.int64]
    starts: NDArray[np.int64]
    """Where each book's line starts. The other three arrays go by book too."""
    main_subjects: NDArray[np.int64]
    confidences: NDArray[np.float64]
    coverages: NDArray[np.float64]

    def rows(self, branch: NDArray[np.bool_] | None, order: str) -> NDArray[np.intp]:
        rows = np.arange(len(self.starts))
        if branch is not None:
            rows = rows[branch[self.main_subjects] & (self.main_subjects != _UNCLASSIFIED)]
        keys = self.coverages[rows] if order == "coverage" else -self.confidences[rows]
        return rows[np.argsort(keys, kind="stable")]


def keep(
    attempt: Attempt,
    vocabulary: Vocabulary,
    survey: Survey,
    subjects: Sequence[Mapping[str, Any]],
    lines: Iterable[bytes],
) -> None:
    """`subjects` has the coverage of each, in the vocabulary's order."""
    starts, mains, confidences, coverages = array("q"), array("q"), array("d"), array("d")
    with attempt.keeping(BOOKS) as path, path.open("wb") as file:
        for line in lines:
            book = orjson.loads(line)
            main = next(iter(book["subjects"]), None)
            starts.append(file.tell())
            mains.append(vocabulary.index[main["id"]] if main else _UNCLASSIFIED)
            confidences.append(main["confidence"] if main else -1)
            coverages.append(book["coverage"])
            file.write(line)
    arrays = {
        "subject_coverage": np.array([each["coverage"] for each in subjects], np.float64),
        "subject_tokens": np.array([each["tokens"] for each in subjects], np.int64),
        "subject_labelled": np.array([each["labelled_books"] for each in subjects], np.int64),
        "starts": np.array(starts),
        "main_subjects": np.array(mains),
        "confidences": np.array(confidences),
        "coverages": np.array(coverages),
    }
    with attempt.keeping(_INDEX) as path:
        artefact.write(artefact.Artefact(survey.to_json(), arrays), "survey", path)


def read(job: Job) -> Kept:
    return _read(kept_file(resources, job, _INDEX))


@lru_cache(maxsize=4)
def _read(path: Path) -> Kept:
    found = artefact.read("survey", path)
    # A survey of 0.2.0 did not count labels.
    arrays = {"subject_labelled": np.zeros_like(found.arrays["subject_tokens"]), **found.arrays}
    return Kept(Survey.from_json(found.meta), **arrays)


def books(job: Job, starts: Iterable[int]) -> list[orjson.Fragment]:
    found = []
    with kept_file(resources, job, BOOKS).open("rb") as file:
        for start in starts:
            file.seek(start)
            found.append(orjson.Fragment(file.readline()))
    return found
