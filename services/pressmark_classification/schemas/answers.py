"""Asking a classifier about books, and its answers."""

from collections.abc import Mapping
from dataclasses import fields as fields_of
from typing import Any

from marshmallow import Schema, fields, validate

from pressmark.formats.document_schema import DocumentSchema
from pressmark.runtime.http.schemas import (
    CorpusSelectionSchema,
    FileField,
    RejectionSchema,
    about,
    columns_field,
    documents_field,
)
from pressmark.subjects.answers.options import MAX_LIMIT, Options
from pressmark_classification.schemas.llm import mode_field

_OPTIONS = tuple(field.name for field in fields_of(Options))


def options_of(values: Mapping[str, Any]) -> Options:
    return Options(**{name: values[name] for name in _OPTIONS if name in values})


def _options_schema(strict: bool) -> type[Schema]:
    """A form's numbers arrive as text, and in JSON a number as text is a mistake."""

    def ids(description: str) -> fields.List[str]:
        return fields.List(fields.String(), validate=validate.Length(max=10_000), metadata=about(description))

    return Schema.from_dict(
        {
            "depth": fields.Integer(
                strict=strict,
                validate=validate.Range(1, 1000),
                metadata=about("Only this level; roots are 1. Without it: as deep as the evidence goes."),
            ),
            "limit": fields.Integer(
                strict=strict,
                validate=validate.Range(1, MAX_LIMIT),
                metadata=about("At most this many a book."),
            ),
            "threshold": fields.Float(
                validate=validate.Range(0, 1), metadata=about("The least `score`. 0 fills the `limit`.")
            ),
            "scheme": fields.String(metadata=about("Answer in a scheme that the vocabulary maps to.")),
            "within": ids("Only these subjects and those below them."),
            "exclude": ids("Never these subjects or those below them."),
            "accept_confidence": fields.Float(
                validate=validate.Range(0, 1),
                metadata=about(
                    "The confidence from which a subject is accepted. The default makes nine in ten right."
                ),
            ),
        }
    )


OptionsSchema: Any = _options_schema(strict=True)
FormOptionsSchema: Any = _options_schema(strict=False)


class ClassifyRequestSchema(OptionsSchema):  # type: ignore[misc]
    documents = documents_field(required=True)


class ClassifyFileSchema(FormOptionsSchema):  # type: ignore[misc]
    file = FileField("Books in any format that Pressmark reads.")
    columns = columns_field()
    with_documents = fields.Boolean(load_default=False, metadata=about("Also give each book as it was read."))


class ClassifyCorpusSchema(OptionsSchema, CorpusSelectionSchema):  # type: ignore[misc]
    llm = mode_field()


class TermEvidenceSchema(Schema):
    term = fields.String(required=True, metadata=about("As the book writes it."))
    weight = fields.Float(required=True)
    field = fields.String(required=True, metadata=about("The document's field that it first stands in."))
    entry = fields.Integer(required=True, metadata=about("Its place in that field, if a list; from 0."))
    text = fields.String(required=True, metadata=about("The entry, or the passage around the term."))


class TopicEvidenceSchema(Schema):
    topic = fields.Integer(required=True)
    weight = fields.Float(required=True)
    terms = fields.List(fields.String(), required=True)


class EvidenceSchema(Schema):
    terms = fields.List(fields.Nested(TermEvidenceSchema), required=True)
    topics = fields.List(fields.Nested(TopicEvidenceSchema), required=True)
    similarity = fields.Float(allow_none=True, metadata=about("The encoder's cosine, where there is one."))


class AnswerSchema(Schema):
    id = fields.String(required=True)
    label = fields.String(required=True)
    notation = fields.String(allow_none=True)
    path = fields.List(fields.String(), required=True, metadata=about("Ids from the root."))
    score = fields.Float(required=True, metadata=about("The subject's share of the book."))
    confidence = fields.Float(required=True, metadata=about("The chance that the subject is right."))
    accepted = fields.Boolean(metadata=about("Whether it may go into a record unreviewed."))
    evidence = fields.Nested(EvidenceSchema, required=True)


class FacetSchema(Schema):
    value = fields.String(required=True)
    confidence = fields.Float(required=True)
    source = fields.String(required=True, validate=validate.OneOf(["record", "text"]))


class FacetsSchema(Schema):
    form = fields.Nested(FacetSchema, metadata=about("fiction, non-fiction, verse, drama, comics or life."))
    audience = fields.Nested(FacetSchema, metadata=about("children, teen or adult."))
    interest_age = fields.Nested(
        FacetSchema, metadata=about("For children and teenagers: years, as 8-12 or 14+.")
    )


class QualifierSchema(Schema):
    id = fields.String(required=True, metadata=about("Thema's code."))
    label = fields.String(required=True)
    confidence = fields.Float(required=True, metadata=about("Ranks qualifiers. It is not calibrated."))
    evidence = fields.Nested(EvidenceSchema, required=True)


class WarningSchema(Schema):
    code = fields.String(required=True)
    message = fields.String(required=True)


class ClassificationSchema(Schema):
    id = fields.String(required=True, allow_none=True)
    status = fields.String(required=True, validate=validate.OneOf(["ok", "no_evidence"]))
    state = fields.String(required=True, validate=validate.OneOf(["accepted", "needs_review"]))
    warnings = fields.List(fields.Nested(WarningSchema), required=True)
    facets = fields.Nested(FacetsSchema, required=True)
    coverage = fields.Float(
        required=True, metadata=about("The share of its tokens that the vocabulary knows.")
    )
    subjects = fields.List(fields.Nested(AnswerSchema), required=True, metadata=about("Best first."))
    keywords = fields.List(
        fields.String(), required=True, metadata=about("Up to 20 phrases to search by, best first.")
    )
    qualifiers = fields.List(
        fields.Nested(QualifierSchema), metadata=about("In Thema: places, periods and the interest age.")
    )
    position = fields.Integer(metadata=about("For a file: the record's place in it, from 1."))
    title = fields.String(allow_none=True, metadata=about("For a file."))
    isbn = fields.String(allow_none=True, metadata=about("For a file."))
    document = fields.Nested(DocumentSchema, metadata=about("For a file, if asked for."))


class ClassificationsSchema(Schema):
    classifier = fields.String(required=True, metadata=about("The version that answered."))
    results = fields.List(fields.Nested(ClassificationSchema), required=True)
    rejected = fields.List(fields.Nested(RejectionSchema), metadata=about("For a file: unusable records."))
