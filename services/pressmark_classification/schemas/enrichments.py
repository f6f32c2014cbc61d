"""Terms that a subject's books use and the vocabulary lacks."""

from marshmallow import Schema, fields, validate

from pressmark.keywords.enrichment import MAX_PROPOSALS
from pressmark.runtime.http.schemas import BookSchema, CountedPagingSchema, about, list_of, whole_number
from pressmark_classification.schemas.reports import (
    BookSelectionSchema,
    OriginSchema,
    count,
    many,
    number,
    origin_fields,
    within_field,
)


class NewEnrichmentSchema(BookSelectionSchema):
    subject = fields.String(metadata=about("Propose for this subject. Without it: for the whole vocabulary."))
    limit = whole_number("At most this many terms a subject.", 1, MAX_PROPOSALS)
    min_books = whole_number("The fewest of a subject's books that must hold a term.", 1, 10**9)
    min_specificity = fields.Float(validate=validate.Range(0, 1))


class ProposalFilterSchema(CountedPagingSchema):
    within = within_field()


class ProposalSchema(Schema):
    subject = fields.String(required=True)
    label = fields.String(required=True, metadata=about("The subject's."))
    term = fields.String(required=True)
    score = number()
    books = count("The books of the subject's branch that hold the term.")
    other_books = count("The others that hold it.")
    subject_books = count("All the books of the branch.")
    specificity = number("0 if its books are in the branch no more often than any are, 1 if all of them are.")
    examples = many(BookSchema)


class EnrichmentSchema(OriginSchema):  # type: ignore[misc]
    books = count()
    proposed = count()
    proposals = many(ProposalSchema, "The best 100.")


ProposalListSchema = list_of(ProposalSchema, total=count("On all pages."), **origin_fields())
