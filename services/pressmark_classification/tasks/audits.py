"""Auditing a corpus's codes, in chunks that spread over the workers, and reading the findings back."""

import shutil
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import accumulate
from typing import Any

import numpy as np
import orjson

from pressmark.errors import InputError
from pressmark.formats import findings
from pressmark.llm.audit import reread_findings
from pressmark.runtime.errors import NO_CURSOR
from pressmark.runtime.http.reports import kept_file
from pressmark.runtime.jobs import bulk
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, FanOut, JobKind
from pressmark.runtime.jobs.store import Job
from pressmark.subjects.reports import audit_summary
from pressmark.subjects.reports.audit import VERDICTS, Auditor, Finding
from pressmark_classification.llm.stage import Reading, Stage, with_stage
from pressmark_classification.schemas.audits import AuditSchema
from pressmark_classification.store.classifiers import loaded
from pressmark_classification.tables import resources
from pressmark_classification.tasks.bulk import QUEUE
from pressmark_classification.tasks.reporting import origin, selected_books

FINDINGS = "findings.jsonl"
_OFFSETS = "offsets.npy"
_WORKBOOK = "audit.xlsx"


def auditor_of(params: Mapping[str, Any]) -> Auditor:
    return Auditor(loaded.get(params["target"])[1], params["inputs"]["scheme"])


def _split(attempt: Attempt) -> FanOut:
    chunks = bulk.write_chunks(attempt, selected_books(attempt).lines())
    inputs = {name: value for name, value in attempt.params["inputs"].items() if name != "ids"}
    asked = {"target": attempt.params["target"], "inputs": inputs}
    return FanOut(AUDIT_CHUNK, [{**asked, "chunk": chunk} for chunk in chunks])


def _audit_chunk(attempt: Attempt) -> Done:
    auditor, tally = auditor_of(attempt.params), Counter[str]()
    books = list(audit_summary.count_books(auditor, bulk.read_chunk(attempt), tally))
    found = audit_summary.count_findings(attempt.counting(auditor.audit(books), len(books)), tally)
    with attempt.blobs.writing(key := f"{attempt.work}/{attempt.params['chunk']}-findings") as path:
        findings.write_lines(map(Finding.to_json, found), path)
    return Done({"findings": key, "tally": dict(tally)})


def _audit_with_model(attempt: Attempt) -> Done:
    """All the books as one chunk, since the limit on calls at once sets the pace."""
    auditor, tally, books = auditor_of(attempt.params), Counter[str](), selected_books(attempt)
    reading = Reading(attempt, loaded.get(attempt.params["target"])[1], auditor.options, len(books))
    found = auditor.audit(audit_summary.count_books(auditor, books, tally))
    with attempt.blobs.writing(key := f"{attempt.work}/findings") as path:
        findings.write_lines(reread_findings(auditor, found, reading.reread, tally), path)
    return Done({"findings": key, "tally": dict(tally), "llm": reading.summary()})


def _finish(attempt: Attempt, stage: Stage) -> Done:
    return Done({**_gather(attempt, [stage]).result, "llm": stage["llm"]})


def _gather(attempt: Attempt, parts: list[Mapping[str, Any]]) -> Done:
    tally = sum((Counter(part["tally"]) for part in parts), Counter[str]())
    result = {**origin(attempt.params), **audit_summary.summary(auditor_of(attempt.params), tally)}
    with attempt.blobs.writing(joined := f"{attempt.work}/joined") as path, path.open("wb") as whole:
        for part in parts:
            attempt.check()
            with attempt.blobs.path(part["findings"]).open("rb") as piece:
                shutil.copyfileobj(piece, whole)
    with attempt.keeping(FINDINGS) as lines:
        offsets = findings.sort_lines(attempt.blobs.path(joined), lines)
        attempt.check()
        with attempt.keeping(_WORKBOOK) as workbook:
            findings.write_report(result, lines, workbook)
    with attempt.keeping(_OFFSETS) as path, path.open("wb") as file:
        np.save(file, np.array(offsets, np.int64))
    return Done(
        {**result, **attempt.offer(_WORKBOOK), "results_url": f"/v1/reports/{attempt.job.id}/findings"}
    )


def page(audit: Job, verdicts: Collection[str], cursor: int, limit: int) -> dict[str, Any]:
    """The cursor counts the findings that have these verdicts. Those of one verdict stand together."""
    counts = [audit.result["counts"][verdict] for verdict in VERDICTS]
    spans = zip(VERDICTS, counts, accumulate(counts), strict=True)
    wanted = np.concatenate([np.arange(end - n, end) for verdict, n, end in spans if verdict in verdicts])
    if cursor > len(wanted):
        raise InputError(NO_CURSOR, field="cursor")
    offsets, items = np.load(kept_file(resources, audit, _OFFSETS), mmap_mode="r"), []
    with kept_file(resources, audit, FINDINGS).open("rb") as file:
        for number in wanted[cursor : cursor + limit]:
            file.seek(offsets[number])
            items.append(orjson.Fragment(file.readline()))
    next_cursor = str(cursor + limit) if cursor + limit < len(wanted) else None
    return {"items": items, "total": len(wanted), "next_cursor": next_cursor}


AUDIT, AUDIT_LLM = with_stage(
    JobKind("audit", QUEUE, _split, _gather, AuditSchema), selected_books, _audit_with_model, _finish
)
AUDIT_CHUNK = JobKind("audit-chunk", QUEUE, _audit_chunk, is_part=True)
