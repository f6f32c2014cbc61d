"""/v1/reports/{job}: an audit's findings, and the jobs that act on them."""

from typing import Any

from flask import Response

from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.errors import ConflictError
from pressmark.runtime.http import reports
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.schemas import JobSchema
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.jobs.store import Job
from pressmark.subjects.reports.audit import VERDICTS
from pressmark_classification.schemas import audits as schemas
from pressmark_classification.store import subscriptions
from pressmark_classification.store.classifiers import versions
from pressmark_classification.store.subscriptions import Subscription
from pressmark_classification.tables import resources
from pressmark_classification.tasks import audits
from pressmark_classification.tasks.findings import AUDIT_CORRECTION, AUDIT_REVIEW
from pressmark_classification.tasks.reporting import origin

blueprint = Blueprint(
    "audits",
    __name__,
    url_prefix="/v1/reports/<job>",
    description="An audit's findings: reading them, sending them to review, and correcting your own file.",
)


@blueprint.get("/audit")
@blueprint.response(200, schemas.AuditSchema)
def get_audit(job: str) -> Response:
    """Get an audit's counts"""
    return quick_json(_finished(job).result)


@blueprint.get("/findings")
@blueprint.arguments(schemas.FindingFilterSchema, location="query")
@blueprint.response(200, schemas.FindingListSchema)
def list_findings(query: dict[str, Any], job: str) -> Response:
    """List an audit's findings, the surest conflicts first

    Then come `invalid`, `too_general`, `missing`, `unsure` and `agrees`.
    """
    audit = _finished(job)
    found = audits.page(audit, query.get("verdict") or VERDICTS, query["cursor"], query["limit"])
    return quick_json({**origin(audit.params), **found})


@blueprint.post("/reviews")
@blueprint.arguments(schemas.NewAuditReviewSchema, example={"subscription": "shop"})
@blueprint.response(202, JobSchema)
def review_findings(body: dict[str, Any], job: str) -> Accepted:
    """Send an audit's findings to a subscription's review

    Each book gets the warning `audit_<verdict>`, until a cataloguer gives a verdict or the book changes.
    """
    audit = _finished(job)
    found = _subscription_of(audit, body["subscription"])
    revision = peers.get("corpora", found.corpus)["revision"]
    params = {"target": found.id, "subscription": found.number, "revision": revision}
    return submit(resources, AUDIT_REVIEW, {**params, "audit": audit.id, "verdicts": body["verdicts"]})


@blueprint.post("/corrections")
@blueprint.arguments(schemas.NewAuditCorrectionSchema, location="files", example={"file": "feed.xml"})
@blueprint.response(202, JobSchema)
def correct_records(body: dict[str, Any], job: str) -> Accepted:
    """Write an audit's corrections into your own ONIX or MARC file

    Download the job's `result.url`. A code that conflicts stays until a cataloguer has given a verdict.
    """
    audit = _finished(job)
    classifier = versions.get(audit.params["target"]).reference
    params = {"target": classifier, "audit": audit.id, "replace_conflicts": body["replace_conflicts"]}
    if "subscription" in body:
        found = _subscription_of(audit, body["subscription"])
        params |= {"subscription": found.number, "scheme": _scheme_of_verdicts(audit, found)}
    return submit(
        resources, AUDIT_CORRECTION, params, upload=body["file"], holds=[versions.thing(classifier)]
    )


def _finished(job: str) -> Job:
    return reports.finished(resources, job, audits.AUDIT.name)


def _subscription_of(audit: Job, name: str) -> Subscription:
    with resources.database.read() as db:
        found = subscriptions.find(db, name, "subscription")
    corpus = audit.result["corpus"]
    if found.corpus != corpus:
        raise InputError(
            f"The audit is of the corpus {corpus!r}, and this subscription follows {found.corpus!r}.",
            field="subscription",
        )
    if peers.get("corpora", corpus)["created_at"] != audit.params["corpus_created_at"]:
        raise ConflictError(f"The corpus {corpus!r} has been made anew since the audit. Audit it again.")
    return found


def _scheme_of_verdicts(audit: Job, subscription: Subscription) -> str | None:
    """None where the audited scheme is the subscription's own vocabulary, whatever the books call it."""
    is_same = audit.params["vocabulary"].partition("@")[0] == subscription.vocabulary.partition("@")[0]
    is_own = is_same and audits.auditor_of(audit.params).options.scheme is None
    return None if is_own else str(audit.result["suggested_scheme"])
