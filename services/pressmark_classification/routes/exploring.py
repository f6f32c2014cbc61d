"""/v1/classifiers/{id}: starting the jobs that report on a corpus; topics' subjects."""

from collections.abc import Mapping, Sequence
from typing import Any

from flask import Response
from sqlalchemy import Connection

from pressmark.batches import batches
from pressmark.errors import InputError
from pressmark.keywords.accepting import subject_number
from pressmark.runtime import peers
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.reports import report_params
from pressmark.runtime.http.schemas import JobSchema
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.jobs.kinds import JobKind
from pressmark.runtime.jobs.snapshots import filled_corpus
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.reports.audit import Auditor
from pressmark.subjects.reports.coverage import is_named
from pressmark.subjects.reports.evaluation import in_scheme
from pressmark_classification.llm.stage import check_mode
from pressmark_classification.schemas import audits, enrichments, evaluations, surveys
from pressmark_classification.store import topic_subjects
from pressmark_classification.store.classifiers import loaded, versions
from pressmark_classification.tables import resources
from pressmark_classification.tasks.audits import AUDIT
from pressmark_classification.tasks.enrichments import ENRICHMENT
from pressmark_classification.tasks.evaluations import COMPARISON, EVALUATION, asked_options
from pressmark_classification.tasks.surveys import SURVEY

blueprint = Blueprint(
    "exploring",
    __name__,
    url_prefix="/v1/classifiers/<reference>",
    description="A classifier held against a collection. /v1/reports reads what these jobs find.",
)

_IDS_AT_ONCE = 200
_ID_CHARACTERS_AT_ONCE = 2000


@blueprint.post("/coverage")
@blueprint.arguments(surveys.NewSurveySchema, example={"corpus": "backlist"})
@blueprint.response(202, JobSchema)
def survey_corpus(body: dict[str, Any], reference: str) -> Accepted:
    """Survey a collection: its coverage both ways, its subject profile and the books under each subject

    The job's result is that of GET /v1/reports/{job}/coverage.
    """
    pinned, _ = loaded.get(reference)
    if "model" not in body:
        return _start(SURVEY, [pinned], body)
    model = peers.get("models", body["model"], field="model")["reference"]
    return _start(SURVEY, [pinned], {**body, "model": model}, f"models/{model}")


@blueprint.post("/evaluations")
@blueprint.arguments(evaluations.NewEvaluationSchema, example={"corpus": "checked", "scheme": "thema"})
@blueprint.response(202, JobSchema)
def evaluate_classifier(body: dict[str, Any], reference: str) -> Accepted:
    """Score a classifier on labelled books

    The job's result is that of GET /v1/reports/{job}/evaluation.
    """
    pinned, classifier = loaded.get(reference)
    _check_options(classifier, body)
    return _start(EVALUATION, [pinned], body)


@blueprint.post("/audits")
@blueprint.arguments(audits.NewAuditSchema, example={"corpus": "backlist", "scheme": "thema"})
@blueprint.response(202, JobSchema)
def audit_corpus(body: dict[str, Any], reference: str) -> Accepted:
    """Find the existing codes that are wrong

    The job's result is that of GET /v1/reports/{job}/audit.
    """
    pinned, classifier = loaded.get(reference)
    Auditor(classifier, body["scheme"])
    return _start(AUDIT, [pinned], body)


@blueprint.post("/comparisons")
@blueprint.arguments(evaluations.NewComparisonSchema, example={"baseline": "house@1", "corpus": "backlist"})
@blueprint.response(202, JobSchema)
def compare_classifiers(body: dict[str, Any], reference: str) -> Accepted:
    """Find the books whose main subject would change if this classifier replaced another

    The job's result is that of GET /v1/reports/{job}/comparison.
    """
    pinned, classifier = loaded.get(reference)
    baseline, old = loaded.get(versions.get(body["baseline"], "baseline").reference)
    if baseline == pinned:
        raise InputError(
            f"Both are {pinned}. Pin the earlier version as the baseline, as in name@1.", field="baseline"
        )
    _check_options(classifier, body)
    _check_options(old, body)
    return _start(COMPARISON, [pinned, baseline], {**body, "baseline": baseline})


@blueprint.post("/enrichments")
@blueprint.arguments(enrichments.NewEnrichmentSchema, example={"corpus": "backlist", "limit": 10})
@blueprint.response(202, JobSchema)
def propose_terms(body: dict[str, Any], reference: str) -> Accepted:
    """Propose the terms that a subject's books use and the vocabulary lacks

    The job's result is that of GET /v1/reports/{job}/enrichment. POST /v1/vocabularies/{id}/terms accepts.
    """
    pinned, classifier = loaded.get(reference)
    if "subject" in body:
        subject_number(classifier.vocabulary, body["subject"], "subject")
    return _start(ENRICHMENT, [pinned], body)


@blueprint.get("/topic-subjects")
@blueprint.arguments(surveys.TopicSubjectFilterSchema, location="query")
@blueprint.response(200, surveys.ExplainedTopicsSchema)
def get_topic_subjects(query: dict[str, Any], reference: str) -> Response:
    """Get the likeliest subjects of each topic of a model"""
    found = topic_subjects.of(reference, query.get("model"), query.get("depth"))
    for topic in found["topics"]:
        topic["is_named"] = is_named(topic)
        del topic["subjects"][query["limit"] :]
    return quick_json(found)


def _check_options(classifier: Classifier, body: Mapping[str, Any]) -> None:
    options = asked_options(body)
    classifier.check(in_scheme(classifier, options, body["scheme"]) if "scheme" in body else options)


def _start(kind: JobKind, classifiers: Sequence[str], body: dict[str, Any], *held: str) -> Accepted:
    """The first of `classifiers` is the one that the report is about."""
    if query := body.pop("q", "").strip():
        body["q"] = query
    check_mode(body.get("llm"))
    corpus = filled_corpus(body["corpus"], query=query)
    if "ids" in body:
        if query:
            raise InputError("Choose the books by q or by ids, not by both.", field="ids")
        body["ids"] = sorted(set(body["ids"]))
        _check_ids(corpus["id"], body["ids"])
    pinned = classifiers[0]
    params = {
        **report_params(pinned, {"classifier": pinned, **body}, corpus),
        "vocabulary": versions.get(pinned).summary["vocabulary"],
    }

    def check(db: Connection) -> None:
        for each in classifiers:
            versions.find(db, each)

    holds = [*map(versions.thing, classifiers), f"corpora/{corpus['id']}", *held]
    return submit(resources, kind, params, holds=holds, check=check)


def _check_ids(corpus: str, ids: list[str]) -> None:
    missing = set(ids)
    for some in batches(ids, _IDS_AT_ONCE, len, _ID_CHARACTERS_AT_ONCE):
        missing -= {book["id"] for book in peers.pages("corpora", corpus, "documents", id=some)}
    if missing:
        named = ", ".join(map(repr, sorted(missing)[:5]))
        raise InputError(f"The corpus lacks {len(missing):,} of these books, such as {named}.", field="ids")
