"""What surveys, evaluations, comparisons, enrichments and audits have in common."""

from typing import Any

from marshmallow import Schema, fields, validate

from pressmark.runtime.http.reports import ReportFilterSchema
from pressmark.runtime.http.schemas import MAX_BATCH, CorpusSelectionSchema, about

KINDS = ("survey", "evaluation", "comparison", "enrichment", "audit")


def count(description: str = "") -> fields.Integer:
    return fields.Integer(required=True, metadata=about(description) if description else {})


def number(description: str = "", **options: Any) -> fields.Float:
    return fields.Float(required=True, metadata=about(description) if description else {}, **options)


def many(item: type[Schema], description: str = "") -> fields.List[Any]:
    return fields.List(fields.Nested(item), required=True, metadata=about(description) if description else {})


def origin_fields() -> dict[str, fields.Field[Any]]:
    return {
        "classifier": fields.String(required=True, metadata=about("The version that answered.")),
        "vocabulary": fields.String(required=True, metadata=about("The one that it was built from.")),
        "corpus": fields.String(required=True),
        "revision": count("The corpus's, when it was read."),
    }


OriginSchema: Any = Schema.from_dict(dict(origin_fields()))


class BookSelectionSchema(CorpusSelectionSchema):
    ids = fields.List(
        fields.String(), validate=validate.Length(1, MAX_BATCH), metadata=about("Only these books.")
    )


class ClassifierReportFilterSchema(ReportFilterSchema):
    """An empty value asks for the jobs that were posted without that input."""

    kind = fields.String(validate=validate.OneOf(KINDS))
    classifier = fields.String(metadata=about("A bare name means its current version."))
    baseline = fields.String(metadata=about("Likewise."))
    model = fields.String(metadata=about("Likewise."))
    q = fields.String(metadata=about("Empty, and without `id`: the whole corpus."))
    id = fields.List(fields.String(), metadata=about("The `ids` that were posted, in any order; repeat it."))
    scheme = fields.String(metadata=about("Empty: posted without one. So for the other inputs."))
    subject = fields.String()


class PlacedSubjectSchema(Schema):
    id = fields.String(required=True)
    label = fields.String(required=True)
    path = fields.List(fields.String(), required=True, metadata=about("Ids from the root."))
    depth = count()


def within_field() -> fields.String:
    return fields.String(metadata=about("Only this subject and those below it."))
