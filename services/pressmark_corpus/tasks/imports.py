"""Importing a file of books, a batch a transaction. A new attempt goes on after the last batch stored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from pressmark.batches import batches
from pressmark.errors import InputError
from pressmark.formats.books import read_books
from pressmark.formats.records import Item, Record, Rejection, nothing_usable
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark_corpus.schemas.corpora import ImportResultSchema
from pressmark_corpus.store import corpora, importing, overtaken, writing

MAX_LISTED = 1000
"""How many rejections, repeats and warnings a result lists of each. All are counted."""
_COUNTS = ("added", "updated", "changed", "unchanged", "replaced", "deleted", "not_found", "conflicts")
_BATCH_RECORDS = 1000
_BATCH_CHARACTERS = 4 << 20


@dataclass
class _Report:
    read: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    lists: dict[str, list[Any]] = field(
        default_factory=lambda: {"rejected": [], "repeats": [], "warnings": []}
    )

    def add(self, batch: Sequence[Item], outcome: writing.Outcome) -> None:
        rejections = [item for item in batch if isinstance(item, Rejection)] + outcome.rejections
        for rejection in sorted(rejections, key=lambda each: each.position):
            self.note("rejected", position=rejection.position, reason=rejection.reason)
        refused = {rejection.position for rejection in outcome.rejections}
        stored = [item for item in batch if isinstance(item, Record) and item.position not in refused]
        warnings = [(record.position, warning) for record in stored for warning in record.warnings]
        for position, message in sorted(warnings + outcome.warnings, key=lambda each: each[0]):
            self.note("warnings", position=position, message=message)
        for record in (each for each in stored if each.repeats):
            self.note(
                "repeats", position=record.position, id=record.document.id, first_position=record.repeats
            )
        self.count(outcome.counts)
        self.read += len(batch)

    def count(self, counts: dict[str, int]) -> None:
        self.counts = dict(Counter(self.counts) + Counter(counts))

    def note(self, name: str, **entry: Any) -> None:
        self.count({f"{name}_count": 1})
        if len(self.lists[name]) < MAX_LISTED:
            self.lists[name].append(entry)

    def totals(self) -> dict[str, int]:
        names = [*_COUNTS, *(f"{name}_count" for name in self.lists)]
        counts = {name: self.counts.get(name, 0) for name in names}
        return {"imported": counts["added"] + counts["updated"], **counts}


def _import(attempt: Attempt) -> Done:
    corpus, turn = attempt.params["target"], attempt.job.order_number or 0
    replacing = attempt.params.get("replace", False)
    report = _Report(**attempt.params.get("report", {}))
    items = read_books(
        attempt.upload,
        name=attempt.params["filename"],
        columns=attempt.params.get("columns"),
        on_progress=lambda done, total: attempt.progress(done, total, stage="bytes"),
        keeps_start=True,
    )
    for batch in batches(islice(items, report.read, None), _BATCH_RECORDS, _size, _BATCH_CHARACTERS):
        attempt.check()
        changes = [item for item in batch if not isinstance(item, Rejection)]
        with attempt.write() as db:
            outcome = importing.apply(
                db, corpora.find(db, corpus), changes, turn=turn, replacing=replacing, is_part=report.read > 0
            )
            report.add(batch, outcome)
            attempt.remember(db, report=asdict(report), kept=report.totals())
    # Records that only have other books' ids are sound, and the report says what to do with each.
    if report.counts.get("rejected_count", 0) == report.read and not report.counts.get("conflicts"):
        raise InputError(nothing_usable([Rejection(**each) for each in report.lists["rejected"]]))
    result = {"corpus": corpus, "filename": attempt.params["filename"], **report.totals(), **report.lists}
    return Done(result, lambda db: overtaken.forget(db, corpora.find(db, corpus), turn))


def _size(item: Item) -> int:
    return writing.characters(item.document) if isinstance(item, Record) else 0


IMPORT = JobKind("import", Queue("corpus.imports", slots=2), _import, result=ImportResultSchema)
