"""Classifying a whole corpus."""

from collections.abc import Iterator, Mapping
from typing import Any

from pressmark.document import Document
from pressmark.runtime.jobs.bulk import bulk_kinds
from pressmark.runtime.jobs.kinds import Queue
from pressmark_classification.schemas.answers import options_of
from pressmark_classification.store.classifiers import loaded

QUEUE = Queue("classification.bulk")


def _classify_chunk(params: Mapping[str, Any], documents: list[Document]) -> Iterator[dict[str, Any]]:
    _, classifier = loaded.get(params["target"])
    return (result.to_json() for result in classifier.classify_each(documents, options_of(params)))


BULK, BULK_CHUNK = bulk_kinds("classification", QUEUE, "classifier", _classify_chunk)
