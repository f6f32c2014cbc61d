"""Asking for a second reading by the operator's language model, and what comes of it."""

from marshmallow import Schema, fields, validate

from pressmark.llm import MODES
from pressmark.llm.reader import STATUSES
from pressmark.runtime.http.schemas import about


def mode_field() -> fields.String:
    return fields.String(
        validate=validate.OneOf(MODES),
        metadata=about("Which books' text is sent to the language model. The default is `off`."),
    )


class SecondReadingSchema(Schema):
    """Only a book that was sent to the language model, or waits to be, has one."""

    model = fields.String(required=True)
    status = fields.String(
        required=True,
        validate=validate.OneOf(STATUSES),
        metadata=about("With `pending` and `failed`, the result is the classifier's alone."),
    )
    subjects = fields.List(
        fields.String(),
        required=True,
        metadata=about("The ids that it chose. They lead the result's subjects."),
    )
    reason = fields.String(
        required=True, metadata=about("The model's own words, or why it failed. Plain text.")
    )


class BacklogSchema(Schema):
    books = fields.Integer(required=True, metadata=about("Those that wait for their second reading."))
    waiting_for = fields.String(required=True, allow_none=True, metadata=about("Why no call is made now."))


class SecondReadingCountsSchema(Schema):
    model = fields.String(required=True)
    books = fields.Integer(required=True, metadata=about("Those that were to be read."))
    agrees = fields.Integer(required=True)
    differs = fields.Integer(required=True)
    failed = fields.Integer(required=True, metadata=about("They have the classifier's answer alone."))
    last_failure = fields.String(required=True, allow_none=True)


def _share(description: str) -> fields.Float:
    return fields.Float(required=True, allow_none=True, metadata=about(description))


class MainSubjectScoresSchema(Schema):
    """Shares of the books, null where there are none."""

    books = fields.Integer(required=True)
    right = _share("The main subject is a label, or lies above or below one.")
    exact = _share("It is a label.")
    accepted = _share("It needs no review.")
    precision = _share("The share of the accepted that are right.")


class SecondReadingScoresSchema(SecondReadingCountsSchema):
    before = fields.Nested(MainSubjectScoresSchema, required=True, metadata=about("The classifier alone."))
    after = fields.Nested(
        MainSubjectScoresSchema, required=True, metadata=about("The same books, with the model.")
    )
    when_agreeing = fields.Nested(MainSubjectScoresSchema, required=True)
    when_differing = fields.Nested(MainSubjectScoresSchema, required=True)
