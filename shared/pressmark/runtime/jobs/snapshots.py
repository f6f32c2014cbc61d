"""A corpus as it was at one revision: gzipped JSON Lines, in id order."""

import gzip
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.jobs.attempt import Attempt

REVISION_HEADER = "Pressmark-Revision"
COUNT_HEADER = "Pressmark-Documents"
MEDIA_TYPE = "application/jsonl"


@dataclass(frozen=True)
class Snapshot:
    """Can be read any number of times, a document at a time."""

    path: Path
    documents: int
    revision: int

    def lines(self) -> Iterator[bytes]:
        with gzip.open(self.path) as lines:
            yield from lines

    def __iter__(self) -> Iterator[Document]:
        return (Document.from_json(json.loads(line)) for line in self.lines())

    def __len__(self) -> int:
        return self.documents


@contextmanager
def arriving(attempt: Attempt, corpus: str, query: str | None) -> Iterator[tuple[Iterator[bytes], int, int]]:
    """The corpus as it is now: blocks of its lines, the number of those, and its revision."""
    attempt.progress(0, None, stage="snapshot")
    with peers.streaming("corpora", corpus, "snapshot", q=query) as response:
        documents, revision = (int(response.headers[name]) for name in (COUNT_HEADER, REVISION_HEADER))
        yield response.iter_bytes(1 << 20), documents, revision


def take_snapshot(attempt: Attempt, corpus: str, query: str | None = None) -> Snapshot:
    """The job's one snapshot: a later attempt gets the same books as the first."""
    key = f"{attempt.work}/snapshot-{attempt.job.attempt}.jsonl.gz"
    if "snapshot" not in attempt.params:
        with (
            attempt.blobs.writing(key) as path,
            gzip.open(path, "wb", compresslevel=1) as file,
            arriving(attempt, corpus, query) as (blocks, documents, revision),
        ):
            for block in blocks:
                attempt.check()
                file.write(block)
        with attempt.write() as db:
            attempt.remember(db, snapshot=[key, documents, revision])
    key, documents, revision = attempt.params["snapshot"]
    if not documents:
        raise no_documents(corpus, query)
    return Snapshot(attempt.blobs.path(key), documents, revision)


def model_snapshot(attempt: Attempt, model: str) -> Snapshot:
    """The books that a model learnt from."""
    version = peers.get("models", model)
    key = f"{attempt.work}/books-of-model.jsonl.gz"
    with attempt.blobs.writing(key) as path:
        peers.download(path, "models", version["reference"], "snapshot")
    return Snapshot(attempt.blobs.path(key), version["documents"], version["revision"])


def no_documents(corpus: str, query: str | None = None) -> InputError:
    if query:
        return InputError(f"No document of the corpus {corpus!r} matches the query.", field="q")
    return InputError(f"The corpus {corpus!r} is empty. Add documents to it first.", field="corpus")


def filled_corpus(corpus: str, field: str = "corpus", query: str | None = None) -> dict[str, Any]:
    """The corpus's description. Refuses an unknown or empty selection, before a job is queued for it."""
    found: dict[str, Any] = peers.get("corpora", corpus, field=field)
    if not found["documents"]:
        raise InputError(str(no_documents(corpus)), field=field)
    if query and not peers.get("corpora", corpus, "documents", field="q", q=query, limit=1)["items"]:
        raise no_documents(corpus, query)
    return found
