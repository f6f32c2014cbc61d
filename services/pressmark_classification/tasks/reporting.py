"""What the jobs that report on a corpus share: their books, and the versions that their results name."""

import gzip
from collections.abc import Callable, Mapping
from typing import Any

import orjson

from pressmark.errors import InputError
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Queue
from pressmark.runtime.jobs.snapshots import Snapshot, take_snapshot

QUEUE = Queue("classification.reports")
SHOWN = 100
"""How much of a long list goes into a job's result. The rest is paged."""


def selected_books(attempt: Attempt) -> Snapshot:
    inputs = attempt.params["inputs"]
    books = take_snapshot(attempt, inputs["corpus"], inputs.get("q"))
    if "ids" not in inputs:
        return books
    wanted, key = set(inputs["ids"]), f"{attempt.work}/selected.jsonl.gz"
    lines = (
        line for line in attempt.counting(books.lines(), len(books)) if orjson.loads(line)["id"] in wanted
    )
    count = 0
    with attempt.blobs.writing(key) as path, gzip.open(path, "wb", compresslevel=1) as file:
        for line in lines:
            file.write(line)
            count += 1
    if not count:
        raise InputError("None of these books is in the corpus any more.", field="ids")
    return Snapshot(attempt.blobs.path(key), count, books.revision)


def reading(attempt: Attempt, books: Snapshot) -> Callable[[int], None]:
    """The `progress` for a library function that reads the books."""
    return lambda done: attempt.progress(done, len(books), stage="classifying")


def origin(params: Mapping[str, Any]) -> dict[str, Any]:
    *_, revision = params["snapshot"]
    return {
        "classifier": params["target"],
        "vocabulary": params["vocabulary"],
        "corpus": params["inputs"]["corpus"],
        "revision": revision,
    }
