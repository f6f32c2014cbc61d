"""Corpora and their documents."""

from typing import Any

from marshmallow import Schema, fields, validate

from pressmark.formats.document_schema import DocumentSchema
from pressmark.runtime.http.schemas import (
    MAX_BATCH,
    CountedPagingSchema,
    FileField,
    PagingSchema,
    QuerySchema,
    RejectionSchema,
    about,
    check_batch,
    columns_field,
    name_field,
    time_field,
)


class NewCorpusSchema(Schema):
    id = name_field("The corpus's name.", required=True)
    language = fields.String(
        load_default="en", metadata=about("The language that its books are analysed in.")
    )


class CorpusChangeSchema(Schema):
    language = fields.String(required=True, metadata=about("The language that its books are analysed in."))


class CorpusSchema(Schema):
    id = fields.String(required=True)
    language = fields.String(required=True)
    documents = fields.Integer(required=True)
    characters = fields.Integer(required=True, metadata=about("The length of all its text."))
    revision = fields.Integer(required=True, metadata=about("Raised by every change to a document."))
    created_at = time_field(required=True)
    changed_at = time_field(required=True)


class _Unchecked(fields.List[Any]):
    """Documents in the contract, but checked one by one later, so that a bad one does not stop the rest."""

    def _deserialize(self, value: Any, *_: Any, **__: Any) -> list[Any]:
        if not isinstance(value, list):
            raise self.make_error("invalid")
        check_batch(value)
        return value


class NewDocumentsSchema(Schema):
    documents = _Unchecked(
        fields.Nested(DocumentSchema), required=True, validate=validate.Length(max=MAX_BATCH)
    )


class DocumentsAddedSchema(Schema):
    added = fields.Integer(required=True)
    updated = fields.Integer(required=True, metadata=about("Those whose id was there already."))
    unchanged = fields.Integer(required=True, metadata=about("Those of `updated` that were the same."))
    replaced = fields.Integer(required=True, metadata=about("Those of `updated` that are another book now."))
    rejected = fields.List(fields.Nested(RejectionSchema), required=True)
    revision = fields.Integer(required=True)


class DocumentFilterSchema(PagingSchema, QuerySchema):
    id = fields.List(
        fields.String(), validate=validate.Length(max=MAX_BATCH), metadata=about("Only these; repeat it.")
    )


class ChangeFilterSchema(CountedPagingSchema):
    arrivals = fields.Boolean(metadata=about("Only the changes of calls and files with under 100 documents."))


class ChangeSchema(Schema):
    id = fields.String(required=True)
    revision = fields.Integer(required=True)
    document = fields.Nested(
        DocumentSchema, required=True, allow_none=True, metadata=about("Null if deleted.")
    )


class NewImportSchema(Schema):
    file = FileField("Books in any format that Pressmark reads.")
    columns = columns_field()
    replace = fields.Boolean(
        load_default=False,
        metadata=about("Let a record take the place of another book that has its id, and not be rejected."),
    )


class NewCorpusExportSchema(QuerySchema):
    format = fields.String(
        load_default="jsonl",
        validate=validate.OneOf(["jsonl", "csv", "xlsx"]),
        metadata=about("JSON Lines has everything. The tables leave out `metadata`."),
    )


class CorpusExportSchema(Schema):
    corpus = fields.String(required=True)
    revision = fields.Integer(required=True)
    documents = fields.Integer(required=True)
    url = fields.String(required=True)


class RepeatSchema(Schema):
    position = fields.Integer(required=True)
    id = fields.String(required=True)
    first_position = fields.Integer(required=True)


class ImportWarningSchema(Schema):
    position = fields.Integer(required=True)
    message = fields.String(required=True)


class ImportResultSchema(Schema):
    """Each list holds its first thousand entries. A job of release 0.2.0 lacks the optional fields."""

    corpus = fields.String(required=True)
    filename = fields.String()
    imported = fields.Integer(required=True, metadata=about("`added` and `updated`."))
    added = fields.Integer(required=True)
    updated = fields.Integer(required=True, metadata=about("`changed` and `unchanged`."))
    changed = fields.Integer()
    unchanged = fields.Integer(required=True)
    replaced = fields.Integer(metadata=about("Those of `changed` that are another book now."))
    deleted = fields.Integer(required=True)
    not_found = fields.Integer(metadata=about("Deletions and block updates that found no book."))
    conflicts = fields.Integer(metadata=about("Records rejected because another book has their id."))
    rejected_count = fields.Integer(required=True)
    repeats_count = fields.Integer(required=True)
    warnings_count = fields.Integer(required=True)
    rejected = fields.List(fields.Nested(RejectionSchema), required=True)
    repeats = fields.List(fields.Nested(RepeatSchema), required=True)
    warnings = fields.List(fields.Nested(ImportWarningSchema), required=True)
