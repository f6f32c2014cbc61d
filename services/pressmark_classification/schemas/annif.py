"""Annif's shapes. Fields that its clients send and Pressmark has no use for are ignored."""

from typing import Any

from marshmallow import EXCLUDE, Schema, fields, pre_load, validate

from pressmark.document import MAX_CHARACTERS
from pressmark.runtime.http.schemas import MAX_BATCH, about, check_batch, time_field
from pressmark_classification.schemas.webhooks import storable


class _Lenient(Schema):
    class Meta:
        unknown = EXCLUDE


class AnnifOptionsSchema(_Lenient):
    limit = fields.Integer(load_default=10, validate=validate.Range(min=0))
    threshold = fields.Float(
        load_default=0.0, validate=validate.Range(0, 1), metadata=about("The least score.")
    )
    language = fields.String(metadata=about("The language of the labels."))


class _TextSchema(_Lenient):
    text = fields.String(required=True, validate=validate.Length(max=MAX_CHARACTERS))


class AnnifSuggestSchema(AnnifOptionsSchema, _TextSchema):
    pass


class AnnifDocumentSchema(_TextSchema):
    document_id = fields.String(allow_none=True, load_default=None, validate=storable)


class AnnifBatchSchema(_Lenient):
    documents = fields.List(
        fields.Nested(AnnifDocumentSchema), required=True, validate=validate.Length(max=MAX_BATCH)
    )

    @pre_load
    def _is_small_enough(self, body: dict[str, Any], **_: Any) -> dict[str, Any]:
        check_batch(body.get("documents"))
        return body


class AnnifInfoSchema(Schema):
    title = fields.String(required=True)
    version = fields.String(required=True)


class AnnifBackendSchema(Schema):
    backend_id = fields.String(required=True)


class AnnifVocabularySchema(Schema):
    vocab_id = fields.String(required=True)
    languages = fields.List(fields.String(), required=True)
    size = fields.Integer(required=True)
    loaded = fields.Boolean(required=True)


class AnnifProjectSchema(Schema):
    project_id = fields.String(required=True)
    name = fields.String(required=True, metadata=about("The classifier's version."))
    language = fields.String(required=True)
    backend = fields.Nested(AnnifBackendSchema, required=True)
    vocab = fields.Nested(AnnifVocabularySchema, required=True)
    vocab_language = fields.String(required=True)
    is_trained = fields.Boolean(required=True)
    modification_time = time_field(required=True)


class AnnifProjectsSchema(Schema):
    projects = fields.List(fields.Nested(AnnifProjectSchema), required=True)


class AnnifSuggestionSchema(Schema):
    uri = fields.String(required=True, metadata=about("The subject's id."))
    label = fields.String(required=True)
    notation = fields.String(required=True, allow_none=True)
    score = fields.Float(required=True, metadata=about("The chance that the subject is right."))


class AnnifSuggestionsSchema(Schema):
    results = fields.List(fields.Nested(AnnifSuggestionSchema), required=True)


class AnnifDocumentSuggestionsSchema(AnnifSuggestionsSchema):
    document_id = fields.String(required=True, allow_none=True)
