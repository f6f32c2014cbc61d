"""The embedding service's contract."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from pressmark.errors import InputError
from pressmark.formats.document_schema import DocumentSchema
from pressmark.lda.fold_in import MAX_FOLD_IN_ITERATIONS
from pressmark.runtime.http.schemas import (
    MAX_PAGE,
    BookSchema,
    CorpusSelectionSchema,
    about,
    documents_field,
    reference_field,
    whole_number,
)

MAX_WORK = 10**10


class FoldInSchema(Schema):
    model = reference_field("The topic model.", required=True)
    iterations = whole_number("Gibbs sweeps for each book.", 1, MAX_FOLD_IN_ITERATIONS)


class EmbeddingRequestSchema(FoldInSchema):
    documents = documents_field(required=True)


def check_work(request: dict[str, Any]) -> None:
    if "iterations" in request:
        characters = sum(len(each.text) for book in request["documents"] for each in book.passages())
        if characters * request["iterations"] > MAX_WORK:
            message = f"Characters times iterations may be at most {MAX_WORK:,}. Send less, or use a job."
            raise InputError(message, field="iterations")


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


class SimilarRequestSchema(Schema):
    model = reference_field("The topic model, among whose books to look.", required=True)
    id = fields.String(metadata=about("One of the model's books."))
    document = fields.Nested(DocumentSchema, metadata=about("Or any book."))
    limit = whole_number("At most this many books.", 1, MAX_PAGE, load_default=10)

    @validates_schema
    def _one_book(self, values: dict[str, Any], **_: Any) -> None:
        if ("id" in values) == ("document" in values):
            raise ValidationError(
                "Give either the id of one of the model's books, or a document.", "document"
            )


class SimilarBookSchema(BookSchema):
    distance = fields.Float(
        required=True, metadata=about("Jensen-Shannon: 0 for the same topics, 1 for none in common.")
    )


class SimilarBooksSchema(Schema):
    model = fields.String(required=True, metadata=about("The version that answered."))
    status = fields.String(required=True, validate=validate.OneOf(["ok", "no_evidence"]))
    books = fields.List(fields.Nested(SimilarBookSchema), required=True, metadata=about("Nearest first."))
