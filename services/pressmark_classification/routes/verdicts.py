"""/v1/subscriptions/{id}: cataloguers' verdicts and their history."""

from typing import Any

from flask import Response, request

from pressmark.errors import InputError
from pressmark.runtime import peers
from pressmark.runtime.http.access import caller_name
from pressmark.runtime.http.blueprint import Blueprint, parser, quick_json
from pressmark.runtime.http.schemas import EXAMPLE_BOOK, JobSchema, list_of, page
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark_classification.schemas import verdicts as schemas
from pressmark_classification.schemas.subscriptions import ResultSchema
from pressmark_classification.store import feedback, history, subscriptions
from pressmark_classification.store.history import Verdict
from pressmark_classification.tables import resources
from pressmark_classification.tasks.verdicts import VERDICT_EXPORT, VERDICT_IMPORT

blueprint = Blueprint(
    "verdicts",
    __name__,
    url_prefix="/v1/subscriptions/<subscription>",
    description="Cataloguers' verdicts: giving, undoing, listing and carrying them.",
)

_SOURCE, _FILE = schemas.VerdictSourceSchema(), schemas.VerdictFileSchema()
_IMPORT_BODIES = {
    "application/json": {"schema": _SOURCE, "example": {"subscription": "pilot"}},
    "multipart/form-data": {"schema": _FILE, "example": {"file": "pilot-verdicts.jsonl"}},
}


@blueprint.post("/feedback")
@blueprint.arguments(
    schemas.FeedbackSchema, example={"document": EXAMPLE_BOOK["id"], "subjects": ["physics"]}
)
@blueprint.response(200, ResultSchema)
def give_feedback(body: dict[str, Any], subscription: str) -> Response:
    """Confirm or correct a book's subjects

    They stand through new imports and new classifier versions, and the classifier's next version learns them.
    A stale `sequence` gets 409, with the result as it is now under `current`.
    """
    given = feedback.Given(body["subjects"], body.get("scheme"), body.get("qualifiers", ()))
    result = feedback.confirm(
        subscription, body["document"], given, seen=body.get("sequence"), by=caller_name()
    )
    return quick_json(result.to_json())


@blueprint.delete("/feedback/<text:document>")
@blueprint.arguments(schemas.WithdrawalSchema, location="query")
@blueprint.response(200, ResultSchema)
def withdraw_feedback(query: dict[str, Any], subscription: str, document: str) -> Response:
    """Withdraw a book's latest verdict

    The verdict before it stands again or, if there is none, the classifier's answer.
    A stale `sequence` gets 409, with the result as it is now under `current`.
    """
    result = feedback.withdraw(
        subscription, document, every=query["all"], seen=query.get("sequence"), by=caller_name()
    )
    return quick_json(result.to_json())


@blueprint.get("/verdicts")
@blueprint.arguments(schemas.VerdictFilterSchema, location="query")
@blueprint.response(200, list_of(schemas.VerdictSchema))
def list_verdicts(query: dict[str, Any], subscription: str) -> dict[str, Any]:
    """List the history of verdicts, by book and then oldest first"""
    number, _, document = (query.get("cursor") or "0 ").partition(" ")
    if not (number.isascii() and number.isdigit() and len(number) < 10):
        raise InputError("This is not a cursor of this list. Leave it out to start again.", field="cursor")
    with resources.database.read() as db:
        found = subscriptions.find(db, subscription)
        verdicts = history.after(
            db, found, (document, int(number)), query["limit"] + 1, query.get("document")
        )
    return page(verdicts, query["limit"], lambda each: f"{each.number} {each.document}", Verdict.to_json)


@blueprint.post("/verdict-exports")
@blueprint.arguments(schemas.VerdictExportSchema, example={"format": "jsonl"})
@blueprint.response(202, JobSchema)
def export_verdicts(body: dict[str, Any], subscription: str) -> Accepted:
    """Export the history of verdicts"""
    found = subscriptions.get(subscription)
    params = {**body, "target": found.id, "subscription": found.number, "source": found.number}
    return submit(resources, VERDICT_EXPORT, params)


@blueprint.post("/verdict-imports")
@blueprint.doc(requestBody={"required": True, "content": _IMPORT_BODIES})
@blueprint.response(202, JobSchema)
def import_verdicts(subscription: str) -> Accepted:
    """Carry verdicts here, from another subscription or from an export

    Each finds its book by id and title, or by ISBN. A book's own verdict here stands.
    """
    found = subscriptions.get(subscription)
    revision = peers.get("corpora", found.corpus)["revision"]
    params = {"target": found.id, "subscription": found.number, "revision": revision}
    order_key = f"subscriptions/{found.number}"
    if request.mimetype == "multipart/form-data":
        upload = parser.parse(_FILE, location="files")["file"]
        return submit(resources, VERDICT_IMPORT, params, upload=upload, order_key=order_key)
    name = parser.parse(_SOURCE, location="json")["subscription"]
    with resources.database.read() as db:
        source = subscriptions.find(db, name, "subscription")
    return submit(resources, VERDICT_IMPORT, {**params, "source": source.number}, order_key=order_key)
