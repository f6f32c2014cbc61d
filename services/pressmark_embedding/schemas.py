"""The embedding service's contract."""

from marshmallow import Schema, fields, validate

from pressmark.lda.fold_in import MAX_FOLD_IN_ITERATIONS
from pressmark.runtime.http.schemas import (
    CorpusSelectionSchema,
    about,
    documents_field,
    reference_field,
    whole_number,
)


class FoldInSchema(Schema):
    model = reference_field("The topic model.", required=True)
    iterations = whole_number("Gibbs sweeps for each book.", 1, MAX_FOLD_IN_ITERATIONS)


class EmbeddingRequestSchema(FoldInSchema):
    documents = documents_field(required=True)


class CorpusEmbeddingSchema(FoldInSchema, CorpusSelectionSchema):
    pass


class EmbeddingSchema(Schema):
    id = fields.String(required=True, allow_none=True)
    status = fields.String(required=True, validate=validate.OneOf(["ok", "no_evidence"]))
    topics = fields.List(fields.Float(), required=True, metadata=about("Each topic's share. They sum to 1."))
    tokens = fields.Integer(required=True)
    known_tokens = fields.Integer(required=True, metadata=about("Those that are in the model's dictionary."))


class EmbeddingsSchema(Schema):
    model = fields.String(required=True, metadata=about("The version that answered."))
    results = fields.List(fields.Nested(EmbeddingSchema), required=True)
