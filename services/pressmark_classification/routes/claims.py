"""/v1/subscriptions/{id}/claims: handing each reviewer a book of their own."""

from typing import Any

from marshmallow import Schema, fields, validate

from pressmark.runtime.http.access import caller_name
from pressmark.runtime.http.blueprint import Blueprint
from pressmark.runtime.http.schemas import MAX_BATCH, about, name_field
from pressmark_classification.schemas.subscriptions import document_field
from pressmark_classification.store import claims, subscriptions

blueprint = Blueprint(
    "claims", __name__, url_prefix="/v1/subscriptions/<subscription>", description="Who reviews which book."
)


class NewClaimSchema(Schema):
    reviewer = name_field("Any name that no other reviewer uses at the same time.", required=True)
    documents = fields.List(
        document_field(),
        required=True,
        validate=validate.Length(max=MAX_BATCH),
        metadata=about("The books that would do, the best first. Empty to give a claim up."),
    )


class OtherClaimSchema(Schema):
    document = fields.String(required=True)
    by = fields.String(required=True, allow_none=True, metadata=about("The name of the reviewer's API key."))


class ClaimSchema(Schema):
    document = fields.String(required=True, allow_none=True, metadata=about("Null if none was free."))
    seconds = fields.Integer(required=True, metadata=about("Claim it again within this time to keep it."))
    others = fields.List(fields.Nested(OtherClaimSchema), required=True)


@blueprint.post("/claims")
@blueprint.arguments(NewClaimSchema, example={"reviewer": "desk-1", "documents": ["9780000000002"]})
@blueprint.response(200, ClaimSchema)
def claim_book(body: dict[str, Any], subscription: str) -> dict[str, Any]:
    """Claim the first of some books that no other reviewer has open

    A reviewer has one claim at a time. It locks nothing: a verdict's `sequence` is what prevents a clash.
    """
    number = subscriptions.get(subscription).number
    document, others = claims.take(number, body["reviewer"], body["documents"], caller_name())
    return {"document": document, "seconds": claims.SECONDS, "others": others}
