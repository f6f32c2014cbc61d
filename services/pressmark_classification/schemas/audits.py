"""An audit of a corpus's existing codes, its findings, and what can be done with them."""

from typing import Any

from marshmallow import Schema, fields, validate

from pressmark.runtime.http.schemas import (
    CountedPagingSchema,
    FileField,
    RejectionSchema,
    about,
    list_of,
    name_field,
)
from pressmark.subjects.reports.audit import VERDICTS
from pressmark_classification.schemas.answers import AnswerSchema
from pressmark_classification.schemas.classifiers import scheme_field
from pressmark_classification.schemas.llm import SecondReadingCountsSchema, SecondReadingSchema, mode_field
from pressmark_classification.schemas.reports import (
    BookSelectionSchema,
    OriginSchema,
    count,
    many,
    number,
    origin_fields,
)


def _verdict(**options: Any) -> fields.String:
    return fields.String(validate=validate.OneOf(VERDICTS), **options)


def _text(description: str = "", **options: Any) -> fields.String:
    return fields.String(required=True, metadata=about(description) if description else {}, **options)


def _texts(description: str) -> fields.List[str]:
    return fields.List(fields.String(), required=True, metadata=about(description))


class NewAuditSchema(BookSelectionSchema):
    scheme = scheme_field(
        "bisac, thema, bic, lcc, ddc, or the key of a house scheme in the books' `subjects`."
    )
    llm = mode_field()


_CountsSchema = Schema.from_dict({verdict: count() for verdict in VERDICTS}, name="AuditCounts")


class AuditSchema(OriginSchema):  # type: ignore[misc]
    scheme = _text()
    suggested_scheme = _text("That of the suggestions: the same, but Thema for BIC.")
    books = count()
    counts = fields.Nested(_CountsSchema, required=True, metadata=about("The books with each verdict."))
    warnings = _texts("About the audit as a whole.")
    llm = fields.Nested(SecondReadingCountsSchema)
    url = _text("A workbook with a summary and every finding.")
    results_url = _text("The findings, paged.")


class ExistingCodeSchema(Schema):
    id = _text("As the record has it.")
    label = _text("The classifier's name for it, which need not be the scheme's heading.", allow_none=True)
    verdict = _verdict(required=True)
    judged_as = _text("The code, or the nearest broader one that the classifier has.", allow_none=True)


class CorrectionSchema(Schema):
    add = _texts("In the scheme of the suggestions.")
    remove = _texts("Of the existing codes.")


class FindingSchema(Schema):
    document = _text()
    title = _text(allow_none=True)
    isbn = _text(allow_none=True)
    verdict = _verdict(required=True)
    confidence = number("In the verdict; for `missing`, in the first suggestion.", allow_none=True)
    reason = _text()
    existing = many(ExistingCodeSchema, "Main first.")
    suggested = many(AnswerSchema, "What the text says, whatever the existing codes are.")
    llm = fields.Nested(SecondReadingSchema)
    correction = fields.Nested(
        CorrectionSchema,
        required=True,
        allow_none=True,
        metadata=about("Null unless it is safe. That of a conflict is written only on request."),
    )


FindingListSchema = list_of(FindingSchema, total=count("On all pages."), **origin_fields())


class FindingFilterSchema(CountedPagingSchema):
    verdict = fields.List(_verdict(), metadata=about("Only these; repeat it."))


class NewAuditReviewSchema(Schema):
    subscription = name_field("One of the audited corpus.", required=True)
    verdicts = fields.List(
        _verdict(),
        load_default=lambda: ["conflicts", "invalid"],
        validate=validate.Length(1, len(VERDICTS)),
        metadata=about("The findings to send. The default is `conflicts` and `invalid`."),
    )


class AuditReviewSchema(Schema):
    subscription = _text()
    sent = count("The books that now wait for review.")
    confirmed = count("Those left alone, because a cataloguer has given a verdict.")
    changed = count("Those left alone, because they have changed or gone since the audit.")


class NewAuditCorrectionSchema(Schema):
    file = FileField("Your own ONIX or MARC file.")
    subscription = name_field("Its cataloguers' verdicts replace the codes that the audit faulted.")
    replace_conflicts = fields.Boolean(
        load_default=False, metadata=about("Also replace the surest conflicts, which nobody has looked at.")
    )


class AuditCorrectionSchema(Schema):
    format = _text()
    url = _text()
    records = count()
    enriched = count("The records that were corrected.")
    unchanged = count()
    damaged = count("The records that were copied as they are.")
    subjects = count("The codes that were written.")
    left = count("The records with a fault that had no safe correction.")
    not_audited = count()
    changed = count("The records whose codes are not those that were audited.")
    rejected = many(RejectionSchema)
    warnings = many(RejectionSchema)
