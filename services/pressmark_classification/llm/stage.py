"""The stage of a job in which the model reads. It is a part on its own queue, so it delays no other job."""

from collections import Counter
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
"""The stage's result: the key of the books' `results`, `no_evidence`, and the counts in `llm`."""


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


def read_books(
    attempt: Attempt, classifier: Classifier, options: Options, books: Iterable[Document], total: int
) -> Done:
    """Writes a line with each book's result. Another attempt starts again, and finds the replies kept."""
    reader, key = SecondReader(classifier, options, model_name()), f"{attempt.work}/second-reading"
    books, same = tee(books)
    ours = zip(books, (each.to_json() for each in classifier.classify_each(same, options)), strict=True)
    counts, failure = Counter[str](), None
    _show(attempt, 0, total)
    with attempt.blobs.writing(key) as path, path.open("wb") as file:
        for done, result in enumerate(Batch(ledger(), _mode(attempt), attempt.check).reread(reader, ours), 1):
            attempt.check()
            file.write(orjson.dumps(result, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))
            counts[result["status"]] += 1
            if reading := result.get("llm"):
                counts[reading["status"]] += 1
                failure = reading["reason"] if reading["status"] == "failed" else failure
            if not done % (1 + total // _PROGRESS_STEPS):
                _show(attempt, done, total)
    summary = {name: counts[name] for name in ("agrees", "differs", "failed")}
    about = {"model": reader.model, "books": sum(summary.values()), **summary, "last_failure": failure}
    return Done({"results": key, "no_evidence": counts["no_evidence"], "llm": about})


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
