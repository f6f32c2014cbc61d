"""Surveying a collection, in chunks that spread over the workers and then add up."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import orjson

from pressmark.runtime.jobs import bulk
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, FanOut, JobKind
from pressmark.subjects.reports.coverage import count_labelled, coverage
from pressmark.subjects.reports.survey import Survey, survey_books
from pressmark_classification.schemas.surveys import CoverageSchema
from pressmark_classification.store import surveys, topic_subjects
from pressmark_classification.store.classifiers import loaded, versions
from pressmark_classification.tasks.bulk import QUEUE
from pressmark_classification.tasks.reporting import origin, selected_books

_LISTED_BRANCHES = 1000


def _split(attempt: Attempt) -> FanOut:
    chunks = bulk.write_chunks(attempt, selected_books(attempt).lines())
    return FanOut(SURVEY_CHUNK, [{"target": attempt.params["target"], "chunk": chunk} for chunk in chunks])


def _survey_chunk(attempt: Attempt) -> Done:
    _, classifier = loaded.get(attempt.params["target"])
    chunk = f"{attempt.work}/{attempt.params['chunk']}"
    with attempt.blobs.writing(f"{chunk}-books") as path, path.open("wb") as file:

        def note(book: dict[str, Any]) -> None:
            file.write(orjson.dumps(book, option=orjson.OPT_APPEND_NEWLINE))

        documents = bulk.read_chunk(attempt)
        survey = survey_books(classifier, documents, progress=lambda _: attempt.check(), on_book=note)
    with attempt.blobs.writing(f"{chunk}-survey") as path:
        labelled = count_labelled(classifier, documents).tolist()
        path.write_bytes(orjson.dumps({**survey.to_json(), "labelled": labelled}))
    return Done({"books": f"{chunk}-books", "survey": f"{chunk}-survey"})


def _gather(attempt: Attempt, parts: list[Mapping[str, Any]]) -> Done:
    pinned, classifier = loaded.get(attempt.params["target"])
    survey, labelled = Survey.empty(classifier), np.zeros(classifier.hierarchy.size, np.int64)
    for part in parts:
        attempt.check()
        sums = orjson.loads(attempt.blobs.path(part["survey"]).read_bytes())
        survey.merge(Survey.from_json(sums))
        labelled += sums.get("labelled", 0)

    def lines() -> Iterator[bytes]:
        for part in parts:
            attempt.check()
            with attempt.blobs.path(part["books"]).open("rb") as file:
                yield from file

    other = attempt.params["inputs"].get("model")
    found = coverage(classifier, survey, topic_subjects.fetch_model(other) if other else None, labelled)
    surveys.keep(attempt, classifier.vocabulary, survey, found.pop("subjects"), lines())
    found["untouched_subjects"] = found["untouched_subjects"][:_LISTED_BRANCHES]
    model = other or versions.get(pinned).summary["model"]
    return Done({**origin(attempt.params), "model": model, **found, **attempt.offer(surveys.BOOKS)})


SURVEY = JobKind("survey", QUEUE, _split, _gather, CoverageSchema)
SURVEY_CHUNK = JobKind("survey-chunk", QUEUE, _survey_chunk, is_part=True)
