"""/v1/subscriptions/{id}: its results, their reclassification, and exports."""

from typing import Any

from flask import Response, request

from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.http.blueprint import Blueprint, parser, quick_json
from pressmark.runtime.http.schemas import JobSchema
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark_classification.schemas import subscriptions as schemas
from pressmark_classification.store import feed, subscriptions
from pressmark_classification.store.classifiers import versions
from pressmark_classification.tables import resources
from pressmark_classification.tasks.backlist import RECLASSIFICATION
from pressmark_classification.tasks.exports import EXPORT
from pressmark_classification.tasks.shipment import named_schemes

blueprint = Blueprint(
    "results",
    __name__,
    url_prefix="/v1/subscriptions/<subscription>",
    description="A subscription's results: reading and exporting them.",
)

_MAX_DOCUMENTS = 200
_TABLE, _FILE = schemas.TableExportSchema(), schemas.FileExportSchema()
_EXPORT_BODIES = {
    "application/json": {"schema": _TABLE, "example": {"format": "csv"}},
    "multipart/form-data": {"schema": _FILE, "example": {"file": "feed.xml", "scheme": "thema"}},
}


@blueprint.get("/results")
@blueprint.arguments(schemas.ResultFilterSchema, location="query")
@blueprint.response(200, schemas.ResultListSchema)
def list_results(query: dict[str, Any], subscription: str) -> Response:
    """List results

    Each book appears once, at its latest change. Keep `resume_cursor` to get the changes since.
    """
    # The contract has one `document`, as in earlier releases. It may be repeated.
    query["documents"] = request.args.getlist("document")
    if len(query["documents"]) > _MAX_DOCUMENTS or any("\0" in each for each in query["documents"]):
        raise InputError(f"Give at most {_MAX_DOCUMENTS} ids of the corpus.", field="document")
    if query.get("spot_check") and "order" not in request.args:
        query["order"] = "random"  # so that any first few are a fair sample
    with resources.database.read() as db:
        return quick_json(feed.page(db, subscriptions.find(db, subscription), query))


@blueprint.post("/reclassifications")
@blueprint.response(202, JobSchema)
def reclassify(subscription: str) -> Accepted:
    """Classify the backlist again

    Only the results whose subjects or state change reach the feed and the webhook.
    """
    found = subscriptions.get(subscription)
    return submit(resources, RECLASSIFICATION, {"target": found.id, "subscription": found.number})


@blueprint.post("/exports")
@blueprint.doc(requestBody={"required": True, "content": _EXPORT_BODIES})
@blueprint.response(202, JobSchema)
def export(subscription: str) -> Accepted:
    """Export the subjects as a table, or into your own ONIX or MARC file

    The job waits for the books that have arrived so far. Download its `result.url`.
    """
    found = subscriptions.get(subscription)
    has_file = request.mimetype == "multipart/form-data"
    body = parser.parse(_FILE, location="files") if has_file else parser.parse(_TABLE, location="json")
    if has_file:  # a form may repeat `scheme`
        body["scheme"] = request.form.getlist("scheme")
    mapped = versions.get(found.classifier).summary["mappings"]
    subscriptions.spelt_schemes(subscriptions.own_scheme(found), mapped, named_schemes(body))
    upload = body.pop("file", None)
    revision = peers.get("corpora", found.corpus)["revision"]
    params = {**body, "target": found.id, "subscription": found.number, "revision": revision}
    return submit(resources, EXPORT, params, upload=upload)
