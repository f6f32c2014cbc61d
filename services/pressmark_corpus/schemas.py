"""The corpus service's contract."""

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
    VersionSchema,
    about,
    check_batch,
    columns_field,
    name_field,
    promote_field,
    time_field,
)


class NewCorpusSchema(Schema):
    id = name_field("The corpus's name.", required=True)
    language = fields.String(
        load_default="en", metadata=about("The language that its books are analysed in.")
    )


class CorpusSchema(Schema):
    id = fields.String(required=True)
    language = fields.String(required=True)
    documents = fields.Integer(required=True)
    characters = fields.Integer(required=True, metadata=about("The length of all its text."))
    revision = fields.Integer(required=True, metadata=about("Raised by every change to a document."))
    created_at = time_field(required=True)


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
    rejected = fields.List(fields.Nested(RejectionSchema), required=True)
    revision = fields.Integer(required=True)


class DocumentFilterSchema(PagingSchema, QuerySchema):
    id = fields.List(
        fields.String(), validate=validate.Length(max=MAX_BATCH), metadata=about("Only these; repeat it.")
    )


class ChangeSchema(Schema):
    id = fields.String(required=True)
    revision = fields.Integer(required=True)
    document = fields.Nested(
        DocumentSchema, required=True, allow_none=True, metadata=about("Null if deleted.")
    )


class NewImportSchema(Schema):
    file = FileField("Books in any format that Pressmark reads.")
    columns = columns_field()


class NewVocabularySchema(Schema):
    id = name_field("The vocabulary's name. A name in use gets its next version.", required=True)
    file = FileField("Subjects in any format that Pressmark reads.")
    language = fields.String(metadata=about("The labels' language, if the file does not say or has several."))
    scheme = name_field("The scheme that its ids are codes of, such as thema. None for a house scheme.")
    scheme_version = fields.String(validate=validate.Length(max=50))
    promote = promote_field()


class NewCrosswalkSchema(Schema):
    file = FileField("A table with this vocabulary's codes in one column, and the other scheme's in another.")
    scheme = name_field("The other scheme, such as thema.", required=True)
    promote = promote_field()


class VocabularySchema(VersionSchema):
    language = fields.String(required=True)
    scheme = fields.String(required=True, allow_none=True)
    scheme_version = fields.String(required=True, allow_none=True)
    subjects = fields.Integer(required=True)
    roots = fields.Integer(required=True)
    depth = fields.Integer(required=True)
    terms = fields.Integer(required=True)
    mappings = fields.List(fields.String(), required=True, metadata=about("The schemes that it maps to."))
    built_in = fields.String(metadata=about("The edition, if it came with Pressmark."))


class SubjectFilterSchema(CountedPagingSchema):
    parent = fields.String(metadata=about("Only this subject's children."))
    depth = fields.Integer(validate=validate.Range(min=1), metadata=about("Only this level; roots are 1."))
    q = fields.String(metadata=about("Words of a label or a term, or a code. The best matches come first."))


class SubjectSchema(Schema):
    id = fields.String(required=True)
    label = fields.String(required=True)
    parents = fields.List(fields.String(), required=True)
    path = fields.List(fields.String(), required=True, metadata=about("Ids from the root to this subject."))
    depth = fields.Integer(required=True)
    children = fields.Integer(required=True, metadata=about("How many it has."))
    terms = fields.List(fields.String(), required=True)
    assignable = fields.Boolean(required=True)
    notation = fields.String()
    note = fields.String()
    labels = fields.Dict(fields.String(), fields.String())
    mappings = fields.Dict(fields.String(), fields.List(fields.String()))
    form = fields.String()
    audience = fields.String()


class VocabularyFormatSchema(Schema):
    format = fields.String(load_default="csv", validate=validate.OneOf(["csv", "skos"]))
