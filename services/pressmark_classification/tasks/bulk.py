"""Classifying a whole corpus."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from marshmallow import fields

from pressmark.document import Document
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.bulk import bulk_kinds
from pressmark.runtime.jobs.kinds import Done, Queue
from pressmark.runtime.jobs.snapshots import Snapshot, take_snapshot
from pressmark_classification.llm.stage import Stage, read_books, with_stage
from pressmark_classification.schemas.answers import options_of
from pressmark_classification.schemas.llm import SecondReadingCountsSchema
from pressmark_classification.store.classifiers import loaded

QUEUE = Queue("classification.bulk")


def _classify_chunk(params: Mapping[str, Any], documents: list[Document]) -> Iterator[dict[str, Any]]:
    _, classifier = loaded.get(params["target"])
    return (result.to_json() for result in classifier.classify_each(documents, options_of(params)))


def _books(attempt: Attempt) -> Snapshot:
    return take_snapshot(attempt, attempt.params["corpus"], attempt.params.get("q"))


def _read(attempt: Attempt) -> Done:
    books, (_, classifier) = _books(attempt), loaded.get(attempt.params["target"])
    return read_books(attempt, classifier, options_of(attempt.params), books, len(books))


def _finish(attempt: Attempt, stage: Stage) -> Done:
    assert _PLAIN.gather is not None
    return Done({**_PLAIN.gather(attempt, [stage]).result, "llm": stage["llm"]})


_PLAIN, BULK_CHUNK = bulk_kinds("classification", QUEUE, "classifier", _classify_chunk)
assert _PLAIN.result is not None
_RESULT = _PLAIN.result.from_dict(
    {"llm": fields.Nested(SecondReadingCountsSchema)}, name="BulkClassification"
)
BULK, BULK_LLM = with_stage(replace(_PLAIN, result=_RESULT), _books, _read, _finish)
