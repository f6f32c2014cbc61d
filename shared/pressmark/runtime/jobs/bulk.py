"""A job that gives every book of a corpus a result, in chunks that spread over the workers."""

import json
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import orjson
from marshmallow import Schema, fields

from pressmark.batches import batches
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.runtime.errors import NO_CURSOR
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, FanOut, JobKind, Queue
from pressmark.runtime.jobs.snapshots import arriving, no_documents

RESULTS = "results.jsonl"
_CHUNK_DOCUMENTS = 1000
_CHUNK_BYTES = 16 << 20
_PAGE_BYTES = 16 << 20

Answering = Callable[[Mapping[str, Any], list[Document]], Iterable[Mapping[str, Any]]]


def bulk_kinds(name: str, queue: Queue, noun: str, answer: Answering) -> tuple[JobKind, JobKind]:
    """The job and its part. The job's params hold `corpus`, `q`, and the `target` that `noun` names."""

    def run_part(attempt: Attempt) -> Done:
        chunk = f"{attempt.work}/{attempt.params['chunk']}"
        statuses: Counter[str] = Counter()
        with attempt.blobs.writing(f"{chunk}-results") as path, path.open("wb") as file:
            for result in answer(attempt.params, read_chunk(attempt)):
                statuses[result["status"]] += 1
                file.write(
                    orjson.dumps(result, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)
                )
        return Done({"results": f"{chunk}-results", "no_evidence": statuses["no_evidence"]})

    part = JobKind(f"{name}-chunk", queue, run_part, is_part=True)

    def split(attempt: Attempt) -> FanOut:
        """Copies the corpus into chunks, one for each part. An interrupted copy starts again."""
        corpus, query = attempt.params["corpus"], attempt.params.get("q")
        with arriving(attempt, corpus, query) as (blocks, documents, revision):
            chunks = list(write_chunks(attempt, _lines(blocks)))
        if not documents:
            raise no_documents(corpus, query)
        with attempt.write() as db:
            attempt.remember(db, snapshot=[None, documents, revision])
        return FanOut(part, [{**attempt.params, "chunk": chunk} for chunk in chunks])

    def gather(attempt: Attempt, results: list[Mapping[str, Any]]) -> Done:
        with attempt.keeping(RESULTS) as path, path.open("wb") as whole:
            for result in results:
                attempt.check()
                with attempt.blobs.path(result["results"]).open("rb") as piece:
                    shutil.copyfileobj(piece, whole)
        _, documents, revision = attempt.params["snapshot"]
        return Done(
            {
                noun: attempt.params["target"],
                "corpus": attempt.params["corpus"],
                "revision": revision,
                "documents": documents,
                "no_evidence": sum(result["no_evidence"] for result in results),
                "results_url": f"/v1/jobs/{attempt.job.id}/results",
                **attempt.offer(RESULTS),
            }
        )

    shape: dict[str, fields.Field[Any]] = {
        **{field: fields.String(required=True) for field in (noun, "corpus", "results_url", "url")},
        **{field: fields.Integer(required=True) for field in ("revision", "documents", "no_evidence")},
    }
    result = Schema.from_dict(shape, name=f"Bulk{name.title()}")
    return JobKind(name, queue, split, gather, result), part


def write_chunks(attempt: Attempt, books: Iterable[bytes]) -> Iterator[str]:
    """Stores lines of JSON in chunks, and yields the name of each, for the `chunk` in a part's params."""
    for number, lines in enumerate(batches(books, _CHUNK_DOCUMENTS, len, _CHUNK_BYTES)):
        attempt.check()
        with attempt.blobs.writing(f"{attempt.work}/chunk-{number}") as path:
            path.write_bytes(b"".join(lines))
        yield f"chunk-{number}"


def _lines(blocks: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for block in blocks:
        *whole, rest = (rest + block).split(b"\n")
        yield from (line + b"\n" for line in whole)


def read_chunk(attempt: Attempt) -> list[Document]:
    with attempt.blobs.path(f"{attempt.work}/{attempt.params['chunk']}").open("rb") as lines:
        # Not orjson, which refuses the very large numbers that metadata may hold.
        return [Document.from_json(json.loads(line)) for line in lines]


def page(path: Path, cursor: int, limit: int) -> dict[str, Any]:
    """A page of a JSON Lines file. The cursor is the offset of a line."""
    items: list[orjson.Fragment] = []
    with path.open("rb") as file:
        if cursor:
            file.seek(min(cursor - 1, path.stat().st_size))
            if file.read(1) != b"\n":
                raise InputError(NO_CURSOR, field="cursor")
        while len(items) < limit and file.tell() - cursor < _PAGE_BYTES and (line := file.readline()):
            items.append(orjson.Fragment(line))
        end = file.tell()
        return {"items": items, "next_cursor": str(end) if file.read(1) else None}
