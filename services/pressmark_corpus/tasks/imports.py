"""Importing a file of books, a batch a transaction. A new attempt goes on after the last batch stored."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from pressmark.batches import batches
from pressmark.errors import InputError
from pressmark.formats.books import read_books
from pressmark.formats.records import Item, Record, Rejection, nothing_usable
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark_corpus.store import writing

MAX_LISTED = 1000
"""How many rejections, repeats and warnings a result lists of each. All are counted."""
_BATCH_RECORDS = 1000
_BATCH_CHARACTERS = 4 << 20


@dataclass
class _Report:
    read: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    lists: dict[str, list[Any]] = field(
        default_factory=lambda: {"rejected": [], "repeats": [], "warnings": []}
    )

    def count(self, counts: dict[str, int]) -> None:
        self.counts = dict(Counter(self.counts) + Counter(counts))

    def note(self, name: str, **entry: Any) -> None:
        self.count({f"{name}_count": 1})
        if len(self.lists[name]) < MAX_LISTED:
            self.lists[name].append(entry)

    def to_json(self) -> dict[str, Any]:
        names = ["added", "updated", "unchanged", "deleted", *(f"{name}_count" for name in self.lists)]
        counts = {name: self.counts.get(name, 0) for name in names}
        return {"imported": counts["added"] + counts["updated"], **counts, **self.lists}


def _import(attempt: Attempt) -> Done:
    corpus = attempt.params["target"]
    report = _Report(**attempt.params.get("report", {}))
    items = islice(_items(attempt), report.read, None)
    for batch in batches(items, _BATCH_RECORDS, _size, _BATCH_CHARACTERS):
        attempt.check()
        for item in batch:
            if isinstance(item, Record):
                _note_record(item, report)
        with attempt.write() as db:
            outcome = writing.apply(db, corpus, [item for item in batch if not isinstance(item, Rejection)])
            rejections = [item for item in batch if isinstance(item, Rejection)] + outcome.rejections
            for rejection in sorted(rejections, key=lambda each: each.position):
                report.note("rejected", position=rejection.position, reason=rejection.reason)
            report.count(outcome.counts)
            report.read += len(batch)
            attempt.remember(db, report=asdict(report))
    if report.counts.get("rejected_count", 0) == report.read:
        raise InputError(nothing_usable([Rejection(**each) for each in report.lists["rejected"]]))
    return Done({"corpus": corpus, **report.to_json()})


def _items(attempt: Attempt) -> Iterator[Item]:
    """Once records may have been stored, a fault in the file ends the import and no longer fails it."""
    position = 0
    try:
        for item in read_books(
            attempt.upload,
            name=attempt.params["filename"],
            columns=attempt.params.get("columns"),
            on_progress=lambda done, total: attempt.progress(done, total, stage="bytes"),
        ):
            position = item.position
            yield item
    except InputError as error:
        if not position:
            raise
        yield Rejection(position + 1, f"{error} Nothing after this was read.")


def _note_record(record: Record, report: _Report) -> None:
    for warning in record.warnings:
        report.note("warnings", position=record.position, message=warning)
    if record.repeats:
        report.note("repeats", position=record.position, id=record.document.id, first_position=record.repeats)


def _size(item: Item) -> int:
    return writing.characters(item.document) if isinstance(item, Record) else 0


IMPORT = JobKind("import", Queue("corpus.imports", slots=2), _import)
