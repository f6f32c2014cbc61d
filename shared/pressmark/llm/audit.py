"""What a second reading changes in an audit's finding."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import tee
from typing import Any

from pressmark.document import Document
from pressmark.llm.reader import Json
from pressmark.subjects.reports.audit import Auditor, Finding
from pressmark.subjects.reports.audit_summary import count_findings


def reread_findings(
    auditor: Auditor,
    findings: Iterable[Finding],
    reread: Callable[[Iterable[tuple[Document, Json]]], Iterable[Json]],
    tally: Counter[str],
) -> Iterator[dict[str, Any]]:
    """The findings as JSON, counted in `tally`. `reread` is given each book without its codes."""
    findings, same = tee(findings)
    for finding, result in zip(findings, reread((each.book, _to_read(each)) for each in same), strict=True):
        (weighed,) = count_findings([_weighed(auditor, finding, result)], tally)
        reading = {"llm": result["llm"]} if "llm" in result else {}
        yield {**weighed.to_json(), "suggested": result["subjects"], **reading}


def _to_read(finding: Finding) -> dict[str, Any]:
    """The finding's answer, which needs review wherever a person would have to look at the book."""
    is_unsure = finding.verdict in ("unsure", "conflicts") or (
        finding.verdict != "agrees" and finding.answer.state != "accepted"
    )
    return {**finding.answer.to_json(), "state": "needs_review" if is_unsure else "accepted"}


def _weighed(auditor: Auditor, finding: Finding, result: Json) -> Finding:
    """The model never saw the codes, so its naming the very same one settles a doubt."""
    reading = result.get("llm")
    if not reading or reading["status"] == "failed":
        return finding
    found = auditor.with_second_reading(finding, reading["subjects"], reading["reason"])
    if reading["status"] == "differs":
        found = replace(found, correction=None)
    named = [each for each in found.existing if each.code.id in reading["subjects"][:1]]
    if finding.verdict != "unsure" or not named or finding.answer.warnings:
        return found
    existing = tuple(replace(each, verdict="agrees") if each in named else each for each in found.existing)
    return replace(found, verdict="agrees", existing=existing)
