"""Cataloguers' verdicts: giving, withdrawing, listing, exporting and carrying them."""

from typing import Any

from marshmallow import Schema, fields, validate

from pressmark.runtime.http.schemas import FileField, PagingSchema, about, name_field, time_field
from pressmark.subjects.answers.options import MAX_LIMIT
from pressmark_classification.schemas.subscriptions import document_field
from pressmark_classification.schemas.webhooks import storable

_SEEN = "The `sequence` of the result as you last saw it. If it has changed since, the answer is 409."
_NAME = "The name of the API key. Null on a suite without keys."


def _sequence_field(**options: Any) -> fields.Integer:
    return fields.Integer(validate=validate.Range(min=0), metadata=about(_SEEN), **options)


def _qualifiers_field() -> fields.List[str]:
    each = fields.String(validate=[validate.Length(1, 100), storable])
    return fields.List(each, validate=validate.Length(max=MAX_LIMIT), metadata=about("Thema's."))


def _text(description: str) -> fields.String:
    return fields.String(required=True, allow_none=True, validate=storable, metadata=about(description))


class FeedbackSchema(Schema):
    document = document_field(required=True)
    subjects = fields.List(
        fields.String(),
        required=True,
        validate=validate.Length(max=MAX_LIMIT),
        metadata=about("Subject ids, or codes of `scheme`, the main one first. Empty if none fits."),
    )
    scheme = fields.String(validate=storable, metadata=about("A scheme that the vocabulary maps to."))
    qualifiers = _qualifiers_field()
    sequence = _sequence_field(strict=True)


class WithdrawalSchema(Schema):
    sequence = _sequence_field()
    all = fields.Boolean(load_default=False, metadata=about("Withdraw the earlier verdicts too."))


class VerdictFilterSchema(PagingSchema):
    document = document_field()


class VerdictSubjectSchema(Schema):
    id = fields.String(required=True, validate=storable)
    label = fields.String(required=True, validate=storable)


class VerdictSchema(Schema):
    document = document_field(required=True)
    number = fields.Integer(required=True, metadata=about("Counts the verdicts under this id, from 1."))
    isbn = _text("The book's.")
    title = _text("The book's.")
    subjects = fields.List(
        fields.Nested(VerdictSubjectSchema), required=True, validate=validate.Length(max=MAX_LIMIT)
    )
    scheme = fields.String(
        allow_none=True, validate=storable, metadata=about("Null for the vocabulary's own.")
    )
    qualifiers = _qualifiers_field()
    classifier = fields.String(required=True, validate=storable, metadata=about("In whose vocabulary."))
    given_by = _text(_NAME)
    given_at = time_field(required=True)
    withdrawn_by = _text(_NAME)
    withdrawn_at = time_field(required=True, allow_none=True)
    set_aside = fields.Boolean(required=True, metadata=about("Another book has the id now."))


class VerdictExportSchema(Schema):
    format = fields.String(
        load_default="jsonl",
        validate=validate.OneOf(["jsonl", "csv", "xlsx"]),
        metadata=about("Only JSON Lines can be imported again."),
    )


class VerdictSourceSchema(Schema):
    subscription = name_field("The subscription whose verdicts are copied.", required=True)


class VerdictFileSchema(Schema):
    file = FileField("Verdicts that were exported as JSON Lines.")


class VerdictsExportedSchema(Schema):
    subscription = fields.String(required=True)
    verdicts = fields.Integer(required=True)
    url = fields.String(required=True)


class VerdictLeftOutSchema(Schema):
    document = fields.String(required=True)
    number = fields.Integer(required=True)
    reason = fields.String(required=True, validate=validate.OneOf(["overruled", "not_found"]))


class VerdictsCarriedSchema(Schema):
    subscription = fields.String(required=True)
    carried = fields.Integer(required=True)
    outdated = fields.Integer(required=True, metadata=about("Those of `carried` whose subjects do not fit."))
    unchanged = fields.Integer(required=True, metadata=about("Those that were here already."))
    overruled = fields.Integer(required=True, metadata=about("Those whose book has its own verdict here."))
    not_found = fields.Integer(required=True, metadata=about("Those whose book is not in this corpus."))
    left_out = fields.List(fields.Nested(VerdictLeftOutSchema), required=True, metadata=about("Up to 1,000."))
