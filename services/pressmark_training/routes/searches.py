"""/v1/model-searches: choosing the number of topics and the seed."""

from typing import Any

from pressmark.errors import InputError
from pressmark.lda.model_selection import MIN_BOOKS
from pressmark.runtime.http import reports
from pressmark.runtime.http.blueprint import Blueprint
from pressmark.runtime.http.schemas import JobSchema
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.jobs import snapshots
from pressmark_training import sizing
from pressmark_training.routes.models import pinned_inputs
from pressmark_training.schemas import models as schemas
from pressmark_training.tables import resources
from pressmark_training.tasks.searching import SEARCH

blueprint = Blueprint(
    "model-searches", __name__, url_prefix="/v1/model-searches", description="How many topics to learn."
)


@blueprint.post("")
@blueprint.arguments(schemas.NewModelSearchSchema, example={"corpus": "backlist", "topics": [50, 100, 200]})
@blueprint.response(202, JobSchema)
def search_models(body: dict[str, Any]) -> Accepted:
    """Try several numbers of topics and seeds, and recommend one

    The trials spread over the workers. No model is kept: train the recommended one on all the books.
    """
    corpus = snapshots.filled_corpus(body["corpus"])
    if corpus["documents"] < MIN_BOOKS:
        raise InputError(
            f"A search needs at least {MIN_BOOKS} documents. Add some, or train one model.", field="corpus"
        )
    sizing.check_search(corpus, body)
    inputs, holds = pinned_inputs(corpus, body)
    return submit(
        resources, SEARCH, {**inputs, **reports.report_params(corpus["id"], inputs, corpus)}, holds=holds
    )


@blueprint.get("")
@blueprint.arguments(reports.ReportFilterSchema, location="query")
@blueprint.response(200, reports.ReportListSchema)
def list_searches(query: dict[str, Any]) -> dict[str, Any]:
    """List searches, newest first"""
    return reports.list_reports(resources, [SEARCH.name], query)


@blueprint.get("/<job>")
@blueprint.response(200, schemas.ModelSearchSchema)
def get_search(job: str) -> Any:
    """Get a search's trials and its recommendation

    This is also the job's `result`.
    """
    return reports.finished(resources, job, SEARCH.name).result
