"""The stage of a job in which the model reads. It is a part on its own queue, so it delays no other job."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import tee
from typing import Any

import orjson

from pressmark.document import Document
from pressmark.llm.reader import Json, SecondReader
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, FanOut, JobKind, Queue
from pressmark.runtime.jobs.store import Jobs
from pressmark.subjects.answers.options import Options
from pressmark.subjects.classifier import Classifier
from pressmark_classification.llm.batch import Batch
from pressmark_classification.llm.ledger import ledger, model_name
from pressmark_classification.tables import resources

QUEUE = Queue("classification.llm", slots=2)
_PROGRESS_STEPS = 200

Stage = Mapping[str, Any]
"""The stage's result, with a `Reading`'s summary in `llm`."""


def check_mode(mode: str | None) -> None:
    """For a route, so that a request for a model that is not set is refused at once."""
    if mode not in (None, "off"):
        model_name()


def with_stage(
    kind: JobKind,
    prepare: Callable[[Attempt], object],
    read: Callable[[Attempt], Done],
    finish: Callable[[Attempt, Stage], Done],
) -> tuple[JobKind, JobKind]:
    """The kind and its new part. A job that asks for `llm` runs these three in turn; any other, as before."""
    part = JobKind(f"{kind.name}-llm", QUEUE, read, is_part=True)

    def run(attempt: Attempt) -> Done | FanOut:
        if _mode(attempt) == "off":
            return kind.run(attempt)
        prepare(attempt)
        return FanOut(part, [attempt.params])

    def gather(attempt: Attempt, parts: list[Mapping[str, Any]]) -> Done:
        if _mode(attempt) != "off":
            return finish(attempt, parts[0])
        assert kind.gather is not None
        return kind.gather(attempt, parts)

    return replace(kind, run=run, gather=gather), part


class Reading:
    """The model's pass through a job's books. Another attempt starts again, and finds the replies kept."""

    def __init__(self, attempt: Attempt, classifier: Classifier, options: Options, total: int) -> None:
        self._attempt, self._total = attempt, total
        self._reader = SecondReader(classifier, options, model_name())
        self._counts = dict.fromkeys(("agrees", "differs", "failed"), 0)
        self._failure: str | None = None

    def reread(self, results: Iterable[tuple[Document, Json]]) -> Iterator[Json]:
        attempt, step = self._attempt, 1 + self._total // _PROGRESS_STEPS
        _show(attempt, 0, self._total)
        batch = Batch(ledger(), _mode(attempt), attempt.check)
        for done, result in enumerate(batch.reread(self._reader, results), 1):
            attempt.check()
            if reading := result.get("llm"):
                self._counts[reading["status"]] += 1
                self._failure = reading["reason"] if reading["status"] == "failed" else self._failure
            if not done % step:
                _show(attempt, done, self._total)
            yield result

    def summary(self) -> dict[str, Any]:
        about = {"model": self._reader.model, "books": sum(self._counts.values())}
        return {**about, **self._counts, "last_failure": self._failure}


def read_books(
    attempt: Attempt, classifier: Classifier, options: Options, books: Iterable[Document], total: int
) -> Done:
    """Classifies the books, has them read, and writes a line with each one's result."""
    reading, key = Reading(attempt, classifier, options, total), f"{attempt.work}/second-reading"
    books, same = tee(books)
    ours = zip(books, (each.to_json() for each in classifier.classify_each(same, options)), strict=True)
    no_evidence = 0
    with attempt.blobs.writing(key) as path, path.open("wb") as file:
        for result in reading.reread(ours):
            file.write(orjson.dumps(result, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))
            no_evidence += result["status"] == "no_evidence"
    return Done({"results": key, "no_evidence": no_evidence, "llm": reading.summary()})


def results_of(attempt: Attempt, stage: Stage) -> Iterator[Json]:
    """In the order of the books."""
    with attempt.blobs.path(stage["results"]).open("rb") as lines:
        yield from map(orjson.loads, lines)


def _mode(attempt: Attempt) -> str:
    return str(attempt.params.get("inputs", attempt.params).get("llm", "off"))


def _show(attempt: Attempt, done: int, total: int) -> None:
    """The whole job's own `done` counts its parts, so the books go into its detail, which overrides that."""
    with attempt.write() as db:
        detail = {"stage": "second reading", "done": done, "total": total}
        Jobs(resources).change(db, attempt.job.parent, detail=detail)
