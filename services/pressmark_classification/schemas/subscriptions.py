"""Subscriptions, their results and exports."""

from typing import Any

from marshmallow import Schema, fields, validate

from pressmark.formats.document_schema import MAX_ID_LENGTH
from pressmark.formats.enrich.headings import FACETS
from pressmark.formats.results import MEDIA_TYPES
from pressmark.runtime.http.schemas import (
    FileField,
    PagingSchema,
    RejectionSchema,
    about,
    list_of,
    name_field,
    reference_field,
    time_field,
)
from pressmark_classification.schemas.answers import (
    AnswerSchema,
    ClassificationSchema,
    OptionsSchema,
    WarningSchema,
)
from pressmark_classification.schemas.llm import BacklogSchema, SecondReadingSchema, mode_field
from pressmark_classification.schemas.webhooks import SecretSchema, WebhookSchema, secret_field, storable
from pressmark_classification.store.feed import ORDERS
from pressmark_classification.store.subscriptions import STATES

SubscriptionOptionsSchema = Schema.from_dict(
    {
        name: field
        for name, field in OptionsSchema().fields.items()
        if name not in ("scheme", "accept_confidence")
    },
    name="SubscriptionOptions",
)
CountsSchema = Schema.from_dict(
    {state: fields.Integer(required=True) for state in STATES}, name="StateCounts"
)


def document_field(**options: Any) -> fields.String:
    rules: list[Any] = [validate.Length(1, MAX_ID_LENGTH), storable]
    return fields.String(validate=rules, metadata=about("The book's id in the corpus."), **options)


def _schemes_field(description: str, **options: Any) -> fields.List[str]:
    name = fields.String(validate=[validate.Length(max=200), storable])
    return fields.List(name, validate=validate.Length(max=10), metadata=about(description), **options)


class SubscriptionChangeSchema(Schema):
    classifier = reference_field("The classifier to move to.")
    accept_confidence = fields.Float(
        validate=validate.Range(0, 1), metadata=about("From this confidence a subject needs no review.")
    )
    accept_precision = fields.Float(
        validate=validate.Range(0.5, 0.99),
        metadata=about("In place of a confidence: the share of accepted books that should be right."),
    )
    accept_default = fields.Boolean(metadata=about("In place of either: the classifier's own confidence."))
    check_share = fields.Float(
        validate=validate.Range(0, 1), metadata=about("The share of accepted books offered for spot checks.")
    )
    schemes = _schemes_field("The schemes that ship. Empty for the vocabulary's own alone.")
    options = fields.Nested(SubscriptionOptionsSchema, metadata=about("As for classify."))
    llm = mode_field()
    webhook_url = fields.String(
        validate=validate.Length(max=2000), metadata=about("Where results are posted. Empty for nowhere.")
    )
    webhook_secret = secret_field()


class NewSubscriptionSchema(SubscriptionChangeSchema):
    id = name_field("The subscription's name.", required=True)
    corpus = name_field("The corpus to follow.", required=True)
    classifier = reference_field("The classifier. The subscription stays on this version.", required=True)


class CheckedPrecisionSchema(Schema):
    value = fields.Float(required=True, allow_none=True, metadata=about("Null before the first spot check."))
    checked = fields.Integer(required=True)
    right = fields.Integer(required=True)
    low = fields.Float(required=True, allow_none=True, metadata=about("Of the 95% interval."))
    high = fields.Float(required=True, allow_none=True)


class SubscriptionPrecisionSchema(CheckedPrecisionSchema):
    waiting = fields.Integer(required=True, metadata=about("The accepted books that wait for a spot check."))
    llm = fields.Nested(
        CheckedPrecisionSchema, required=True, metadata=about("Apart: the books that a language model read.")
    )


class SubscriptionSchema(Schema):
    id = fields.String(required=True)
    corpus = fields.String(required=True)
    classifier = fields.String(required=True)
    vocabulary = fields.String(required=True)
    schemes = fields.List(fields.String(), required=True)
    accept_confidence = fields.Float(
        required=True, allow_none=True, metadata=about("The one in use. Null for the classifier's own.")
    )
    accept_precision = fields.Float(required=True, allow_none=True)
    check_share = fields.Float(required=True)
    precision = fields.Nested(SubscriptionPrecisionSchema, required=True)
    options = fields.Nested(SubscriptionOptionsSchema, required=True)
    revision = fields.Integer(
        required=True, metadata=about("The corpus's revision that it has caught up to.")
    )
    counts = fields.Nested(CountsSchema, required=True)
    error = fields.String(required=True, allow_none=True, metadata=about("Why its last turn failed."))
    llm = mode_field()
    llm_backlog = fields.Nested(BacklogSchema, allow_none=True, metadata=about("Null while `llm` is off."))
    feedback_at = fields.String(
        required=True,
        allow_none=True,
        metadata=about("When a verdict was last given, withdrawn or carried here.", format="date-time"),
    )
    webhook_url = fields.String(required=True, allow_none=True)
    webhook = fields.Nested(WebhookSchema, required=True, allow_none=True)
    created_at = time_field(required=True)


class CreatedSubscriptionSchema(SubscriptionSchema, SecretSchema):
    pass


class SubscriptionDeletionSchema(Schema):
    discard_verdicts = fields.Boolean(
        load_default=False, metadata=about("Delete it although cataloguers' verdicts go with it.")
    )


class ResultSubjectSchema(AnswerSchema):
    accepted = fields.Boolean(required=True, metadata=about("Whether it may be written into the record."))
    mappings = fields.Dict(
        fields.String(), fields.List(fields.String()), required=True, metadata=about("Codes by scheme.")
    )


class ShippedSubjectSchema(ResultSubjectSchema):
    mappings = fields.Dict(fields.String(), fields.List(fields.String()))


_DetailsSchema: Any = Schema.from_dict(
    {
        name: field
        for name, field in ClassificationSchema._declared_fields.items()
        if name in ("qualifiers", "facets", "keywords")
    }
)


class ResultSchema(_DetailsSchema):  # type: ignore[misc]
    document = fields.String(required=True)
    revision = fields.Integer(required=True, metadata=about("The corpus's revision of the book."))
    sequence = fields.Integer(required=True, metadata=about("Of two results for a book, the higher stands."))
    state = fields.String(required=True, validate=validate.OneOf(STATES))
    title = fields.String(required=True, allow_none=True)
    subtitle = fields.String(required=True, allow_none=True)
    isbn = fields.String(required=True, allow_none=True)
    confidence = fields.Float(required=True, metadata=about("The least of a main subject that ships, or 0."))
    classifier = fields.String(required=True, allow_none=True)
    warnings = fields.List(fields.Nested(WarningSchema), required=True)
    subjects = fields.List(fields.Nested(ResultSubjectSchema), required=True, metadata=about("Main first."))
    schemes = fields.Dict(
        fields.String(),
        fields.List(fields.Nested(ShippedSubjectSchema)),
        required=True,
        metadata=about(
            "The subjects in each of the subscription's `schemes`, and in those of `confirmed_in`."
        ),
    )
    confirmed_in = fields.List(
        fields.String(), required=True, metadata=about("The other schemes in which a cataloguer gave codes.")
    )
    check = fields.String(
        required=True, allow_none=True, metadata=about("What a spot check found: right or wrong.")
    )
    llm = fields.Nested(SecondReadingSchema)
    confirmed_by = fields.String(
        required=True, allow_none=True, metadata=about("The name of the key that gave the verdict.")
    )
    suggested = fields.List(
        fields.Nested(ResultSubjectSchema),
        required=True,
        allow_none=True,
        metadata=about("For a confirmed result: the classifier's own subjects."),
    )
    changed_at = time_field(required=True)


class ResultChangedSchema(Schema):
    type = fields.String(required=True, validate=validate.OneOf(["result.changed"]))
    timestamp = time_field(required=True)
    subscription = fields.String(required=True)
    data = fields.Nested(ResultSchema, required=True)


ResultListSchema = list_of(
    ResultSchema,
    resume_cursor=fields.String(
        required=True,
        allow_none=True,
        metadata=about("In the order `change`: the cursor for all that follows, even after the last page."),
    ),
    counts=fields.Nested(CountsSchema, required=True, metadata=about("Of the whole subscription.")),
    total=fields.Integer(metadata=about("On all pages, with a filter by words, subject, warning or check.")),
)


class ResultFilterSchema(PagingSchema):
    cursor = fields.String(metadata=about("A `next_cursor` or `resume_cursor`."))  # type: ignore[assignment]
    document = document_field()
    isbn = fields.String(validate=storable, metadata=about("With ten or thirteen digits, hyphenated or not."))
    state = fields.List(
        fields.String(validate=validate.OneOf(STATES)), metadata=about("Repeat it for several.")
    )
    title = fields.String(
        validate=[validate.Length(max=200), storable],
        metadata=about("Words that the title or subtitle must all hold, in any case."),
    )
    subject = fields.String(validate=storable, metadata=about("The main subject, or one above it."))
    warning = fields.String(validate=storable, metadata=about("A warning's code."))
    spot_check = fields.Boolean(
        metadata=about("Only accepted books that wait for a spot check. The order is then `random`.")
    )
    order = fields.String(load_default="change", validate=validate.OneOf(ORDERS))


class ReclassificationSchema(Schema):
    subscription = fields.String(required=True)
    classifier = fields.String(required=True)
    documents = fields.Integer(required=True)
    changed = fields.Integer(required=True, metadata=about("Those that went to the feed and the webhook."))


class _ExportSchema(Schema):
    scheme = fields.String(validate=storable, metadata=about("A scheme that the vocabulary maps to."))
    schemes = _schemes_field("Several, or further ones. With neither field, those of the subscription.")
    unreviewed = fields.Boolean(
        load_default=False, metadata=about("Also write subjects that are neither accepted nor confirmed.")
    )


class TableExportSchema(_ExportSchema):
    format = fields.String(required=True, validate=validate.OneOf(list(MEDIA_TYPES)))


class FileExportSchema(_ExportSchema):
    file = FileField("Your own ONIX, MARC or MARCXML file.")
    always = fields.List(
        fields.String(validate=validate.OneOf(FACETS)),
        metadata=about("Written even if a record has its own."),
    )
    replace = fields.Boolean(metadata=about("Confirmed codes replace a record's own of the same scheme."))


class SubscriptionExportSchema(Schema):
    """A table's has `enriched`, and none of the other optional fields."""

    subscription = fields.String(required=True)
    scheme = fields.String(required=True, metadata=about("The first of `schemes`."))
    schemes = fields.List(fields.String())
    format = fields.String(required=True)
    url = fields.String(required=True)
    records = fields.Integer(required=True)
    subjects = fields.Integer(required=True)
    needs_review = fields.Integer(required=True, metadata=about("The books that are still to be reviewed."))
    unmapped = fields.Integer(required=True, metadata=about("The subjects left out for want of a code."))
    not_in_corpus = fields.Integer(metadata=about("The records that were classified for this export alone."))
    enriched = fields.Integer(metadata=about("The records that were given subjects."))
    unchanged = fields.Integer()
    damaged = fields.Integer(metadata=about("The records that were copied as they are."))
    rejected = fields.List(fields.Nested(RejectionSchema))
    warnings = fields.List(fields.Nested(RejectionSchema))
