"""/v1/reports: finding a classifier's reports again, and reading evaluations, comparisons and enrichments."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import orjson
from flask import Response

from pressmark.keywords.accepting import subject_number
from pressmark.runtime import peers
from pressmark.runtime.copies import fetch_vocabulary
from pressmark.runtime.http import reports
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.schemas import CountedPagingSchema, page_of_all, reference_field
from pressmark.runtime.jobs import bulk
from pressmark_classification.schemas import enrichments, evaluations
from pressmark_classification.schemas.reports import KINDS, ClassifierReportFilterSchema
from pressmark_classification.store.classifiers import loaded, versions
from pressmark_classification.tables import resources
from pressmark_classification.tasks.enrichments import ENRICHMENT, PROPOSALS
from pressmark_classification.tasks.evaluations import CHANGES, COMPARISON, EVALUATION
from pressmark_classification.tasks.reporting import origin

blueprint = Blueprint(
    "reports", __name__, url_prefix="/v1/reports", description="What a classifier's jobs have found."
)


@blueprint.get("")
@blueprint.arguments(ClassifierReportFilterSchema, location="query")
@blueprint.response(200, reports.ReportListSchema)
def list_reports(query: dict[str, Any]) -> dict[str, Any]:
    """Find surveys, evaluations, comparisons, enrichments and audits by their inputs, newest first

    An empty value asks for those that were posted without that input. With `status=succeeded` and
    `limit=1` this gives the latest result, and `stale` tells whether the corpus has changed since.
    """
    wanted = _wanted_inputs(query)
    return reports.list_reports(
        resources,
        [query["kind"]] if "kind" in query else KINDS,
        query,
        lambda inputs: all(inputs.get(name) == value for name, value in wanted.items()),
    )


def _wanted_inputs(query: Mapping[str, Any]) -> dict[str, Any]:
    names = ("classifier", "baseline", "model", "q", "scheme", "subject")
    wanted = {name: query[name].strip() or None for name in names if name in query}
    if "q" in query or "id" in query:
        wanted["ids"] = sorted(set(filter(None, query.get("id", ())))) or None
    for name in ("classifier", "baseline"):
        if (reference := wanted.get(name)) and "@" not in reference:
            wanted[name] = versions.get(reference, name).reference
    if (reference := wanted.get("model")) and "@" not in reference:
        wanted["model"] = peers.get("models", reference, field="model")["reference"]
    return wanted


@blueprint.get("/<job>/evaluation")
@blueprint.response(200, evaluations.EvaluationSchema)
def get_evaluation(job: str) -> Response:
    """Get an evaluation"""
    return quick_json(reports.finished(resources, job, EVALUATION.name).result)


@blueprint.get("/<job>/comparison")
@blueprint.response(200, evaluations.ComparisonSchema)
def get_comparison(job: str) -> Response:
    """Get a comparison of two classifiers"""
    return quick_json(reports.finished(resources, job, COMPARISON.name).result)


@blueprint.get("/<job>/changes")
@blueprint.arguments(CountedPagingSchema, location="query")
@blueprint.response(200, evaluations.ChangedBookListSchema)
def list_changes(paging: dict[str, Any], job: str) -> Response:
    """List every book of a comparison whose main subject would change"""
    found = reports.finished(resources, job, COMPARISON.name)
    changes = bulk.page(reports.kept_file(resources, found, CHANGES), paging["cursor"], paging["limit"])
    return quick_json({**origin(found.params), "baseline": found.result["baseline"], **changes})


@blueprint.get("/<job>/enrichment")
@blueprint.response(200, enrichments.EnrichmentSchema)
def get_enrichment(job: str) -> Response:
    """Get an enrichment's counts and its best proposals"""
    return quick_json(reports.finished(resources, job, ENRICHMENT.name).result)


class OpenProposalFilterSchema(enrichments.ProposalFilterSchema):
    not_in = reference_field("Leave out the terms that this vocabulary has by now.")


@blueprint.get("/<job>/proposals")
@blueprint.arguments(OpenProposalFilterSchema, location="query")
@blueprint.response(200, enrichments.ProposalListSchema)
def list_proposals(query: dict[str, Any], job: str) -> Response:
    """List an enrichment's proposals, best first"""
    found = reports.finished(resources, job, ENRICHMENT.name)
    proposals = orjson.loads(reports.kept_file(resources, found, PROPOSALS).read_bytes())
    if "within" in query:
        _, classifier = loaded.get(found.params["target"])
        vocabulary = classifier.vocabulary
        branch = classifier.hierarchy.below([subject_number(vocabulary, query["within"], "within")])
        proposals = [each for each in proposals if branch[vocabulary.index[each["subject"]]]]
    if "not_in" in query:
        version = peers.get("vocabularies", query["not_in"], field="not_in")
        terms = _terms(version["reference"], version["created_at"])
        proposals = [each for each in proposals if (each["subject"], each["term"].casefold()) not in terms]
    return quick_json({**origin(found.params), "total": len(proposals), **page_of_all(proposals, query)})


@lru_cache(maxsize=2)
def _terms(vocabulary: str, _created_at: str) -> frozenset[tuple[str, str]]:
    """Each subject's id with each of its terms. The time tells the version from a later one of its name."""
    subjects = fetch_vocabulary(vocabulary).subjects
    return frozenset((subject.id, term.casefold()) for subject in subjects for term in subject.terms)
