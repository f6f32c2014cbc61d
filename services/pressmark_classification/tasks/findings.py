"""What follows an audit: its findings go to a subscription's review, and corrections into the user's file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pressmark.batches import batches
from pressmark.formats.corrections import Corrector
from pressmark.formats.enrich import enriched_type
from pressmark.formats.findings import read_lines
from pressmark.formats.records import Record
from pressmark.runtime.http import reports
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind
from pressmark.runtime.jobs.store import Job
from pressmark_classification.schemas.audits import AuditCorrectionSchema, AuditReviewSchema
from pressmark_classification.store import feedback, results, subscriptions
from pressmark_classification.tables import resources
from pressmark_classification.tasks.audits import AUDIT, FINDINGS, auditor_of
from pressmark_classification.tasks.exports import QUEUE, catch_up

_SENT_AT_ONCE = 200


def _audit_of(attempt: Attempt) -> tuple[Job, Iterator[Mapping[str, Any]]]:
    audit = reports.finished(resources, attempt.params["audit"], AUDIT.name)
    lines = read_lines(reports.kept_file(resources, audit, FINDINGS))
    return audit, attempt.counting(lines, audit.result["books"], stage="reading the findings")


def _send_to_review(attempt: Attempt) -> Done:
    catch_up(attempt)
    audit, findings = _audit_of(attempt)
    wanted = (each for each in findings if each["verdict"] in attempt.params["verdicts"])
    counts = Counter(sent=0, confirmed=0, changed=0)
    for some in batches(wanted, _SENT_AT_ONCE, lambda _: 0, 0):
        with attempt.write() as db:
            subscription = subscriptions.numbered(db, attempt.params["subscription"])
            old, new = results.of_documents(db, subscription, (each["document"] for each in some)), []
            for finding in some:
                result = old.get(finding["document"])
                if result is None or result.state == "deleted" or result.revision > audit.result["revision"]:
                    counts["changed"] += 1
                elif result.state == "confirmed":
                    counts["confirmed"] += 1
                else:
                    doubt = {"code": f"audit_{finding['verdict']}", "message": finding["reason"]}
                    # A book whose verdict is outdated is in review already, and keeps that warning.
                    new.append(result if result.verdict else replace(result, doubt=doubt))
            counts["sent"] += len(new)
            results.store(db, subscription, old, new)
    return Done({"subscription": attempt.params["target"], **counts})


def _correct(attempt: Attempt) -> Done:
    audit, findings = _audit_of(attempt)
    auditor, number = auditor_of(audit.params), attempt.params.get("subscription")
    with resources.database.read() as db:
        subscription = None if number is None else subscriptions.numbered(db, number)

        def confirmed(record: Record) -> Sequence[str] | None:
            if subscription is None:
                return None
            book = record.document
            result = results.of_book(db, subscription, book, own_id=book.id, doubtful_id=record.former_id)
            if result is None or result.state != "confirmed":
                return None
            return feedback.confirmed_codes(subscription, result, attempt.params["scheme"])

        corrector = Corrector(
            auditor, findings, replace_conflicts=attempt.params["replace_conflicts"], confirmed=confirmed
        )
        with attempt.keeping(name := f"corrected{enriched_type(attempt.upload)[1]}") as path:
            report = corrector.write(
                attempt.upload, path, lambda done, total: attempt.progress(done, total, stage="writing")
            )
    return Done({**report, **attempt.offer(name)})


AUDIT_REVIEW = JobKind("audit-review", QUEUE, _send_to_review, result=AuditReviewSchema)
AUDIT_CORRECTION = JobKind("audit-correction", QUEUE, _correct, result=AuditCorrectionSchema)
