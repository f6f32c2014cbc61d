"""A collection's coverage, its subject profile and its books; and the subjects of topics."""

from marshmallow import Schema, fields, validate

from pressmark.runtime.http.schemas import BookSchema, CountedPagingSchema, about, list_of, reference_field
from pressmark.subjects.vocabulary.model import MAX_DEPTH, MAX_SUBJECTS
from pressmark_classification.schemas.answers import WarningSchema
from pressmark_classification.schemas.reports import (
    BookSelectionSchema,
    OriginSchema,
    PlacedSubjectSchema,
    count,
    many,
    number,
    origin_fields,
    within_field,
)
from pressmark_classification.store.topic_subjects import MAX_SUBJECTS_OF_TOPIC


def _depth(description: str) -> fields.Integer:
    return fields.Integer(validate=validate.Range(1, MAX_DEPTH), metadata=about(description))


class NewSurveySchema(BookSelectionSchema):
    model = reference_field("Whose unexplained topics to list, if not the classifier's own model's.")


class TopicSubjectFilterSchema(Schema):
    model = reference_field("Any model. The default is the classifier's own.")
    depth = _depth("The subjects' level. The default is the second, where there is one.")
    limit = fields.Integer(load_default=3, validate=validate.Range(1, MAX_SUBJECTS_OF_TOPIC))


class TopicSubjectSchema(PlacedSubjectSchema):
    probability = number("Pr(subject | topic).")


class ExplainedTopicSchema(Schema):
    topic = count()
    size = number("Its share of the model's tokens.")
    terms = fields.List(fields.String(), required=True)
    coverage = number("The share of its tokens that the vocabulary knows.")
    explained = number("The share that its best subject accounts for.")
    subjects = many(TopicSubjectSchema)
    is_named = fields.Boolean(metadata=about("Whether its first subject is a fair name for it."))


class ExplainedTopicsSchema(Schema):
    classifier = fields.String(required=True)
    model = fields.String(required=True)
    topics = many(ExplainedTopicSchema)
    roots = fields.Dict(
        fields.String(),
        fields.String(),
        required=True,
        metadata=about("The labels of the subjects' roots, by id."),
    )


class CoveredSubjectSchema(PlacedSubjectSchema):
    coverage = number("The share of its branch's tokens that occur in the books.")
    tokens = count("Of its branch's labels and terms.")
    books = count("Those that have an answer in the branch, or give it a tenth of their share.")
    labelled_books = fields.Integer(metadata=about("Those that their own labels put in the branch."))
    path_labels = fields.List(fields.String(), metadata=about("Those of `path`. Only in the paged list."))


class PoorBookSchema(BookSchema):
    coverage = number()
    tokens = count()
    unknown_terms = fields.List(fields.String(), required=True)


class CoverageSchema(OriginSchema):  # type: ignore[misc]
    model = fields.String(required=True, allow_none=True)
    books = count()
    no_evidence = count()
    tokens = count()
    known_tokens = count()
    corpus_coverage = number("The share of the books' tokens that the vocabulary knows.")
    vocabulary_coverage = number("The share of the vocabulary's tokens that occur in the books.")
    books_by_coverage = fields.List(fields.Integer(), required=True, metadata=about("In ten equal bins."))
    worst_books = many(PoorBookSchema, "The 100 worst covered.")
    untouched_count = count("The subjects that no book touches, by its answers or by its own labels.")
    untouched_subjects = many(CoveredSubjectSchema, "The tops of the first 1,000 untouched branches.")
    unexplained_topics = many(
        ExplainedTopicSchema, "Those that no subject names, and of which no root explains 12%."
    )
    url = fields.String(required=True, metadata=about("Every book's coverage and subjects, as JSON Lines."))


class ProfileFilterSchema(Schema):
    depth = _depth("Only this level; roots are 1. Without it: all levels.")
    within = within_field()
    limit = fields.Integer(load_default=5000, validate=validate.Range(1, MAX_SUBJECTS))


class ProfiledSubjectSchema(PlacedSubjectSchema):
    share = number("Of the collection: the mean of the books' shares, weighted by their known tokens.")
    books = count("Those whose main subject is in the branch.")
    coverage = number("The share of its branch's tokens that occur in the books.")


class ProfileSchema(OriginSchema):  # type: ignore[misc]
    books = count()
    classified = count()
    depth = fields.Integer(required=True, allow_none=True)
    total = count("The subjects with a share, before `limit`.")
    subjects = many(ProfiledSubjectSchema, "The greatest first.")


class ProfileComparisonFilterSchema(ProfileFilterSchema):
    other = fields.String(required=True, metadata=about("The job of another survey by the same version."))


class ComparedSubjectSchema(PlacedSubjectSchema):
    shares = fields.List(fields.Float(), required=True, metadata=about("In this survey, and in the other."))
    books = fields.List(fields.Integer(), required=True)
    difference = number("The other's share, less this one's.")
    children = count("How many it has.")


class OtherSurveySchema(Schema):
    job = fields.String(required=True)
    corpus = fields.String(required=True)
    revision = count()


class ProfileComparisonSchema(OriginSchema):  # type: ignore[misc]
    other = fields.Nested(OtherSurveySchema, required=True)
    books = fields.List(fields.Integer(), required=True)
    depth = fields.Integer(required=True, allow_none=True)
    total = count("The subjects with a share, before `limit`.")
    subjects = many(ComparedSubjectSchema, "The greatest difference first.")


class CoveredSubjectFilterSchema(CountedPagingSchema):
    depth = _depth("Only this level; roots are 1.")
    within = within_field()
    untouched = fields.Boolean(load_default=False, metadata=about("Only those that no book touches."))
    q = fields.String(metadata=about("Only those with this text in their id, or in a label of their path."))
    order = fields.String(
        load_default="vocabulary",
        validate=validate.OneOf(["vocabulary", "coverage"]),
        metadata=about("As the vocabulary has them, or the best covered first."),
    )


class SurveyedBookFilterSchema(CountedPagingSchema):
    subject = fields.String(metadata=about("Only the books whose main subject is this, or lies below it."))
    below = fields.Boolean(load_default=True, metadata=about("False leaves out those below `subject`."))
    order = fields.String(
        load_default="confidence",
        validate=validate.OneOf(["confidence", "coverage"]),
        metadata=about("The surest first, or the worst covered first."),
    )


class SurveyedAnswerSchema(Schema):
    id = fields.String(required=True)
    label = fields.String(required=True)
    path = fields.List(fields.String(), required=True)
    score = number()
    confidence = number()


class SurveyedBookSchema(BookSchema):
    status = fields.String(required=True, validate=validate.OneOf(["ok", "no_evidence"]))
    warnings = many(WarningSchema)
    coverage = number()
    subjects = many(SurveyedAnswerSchema, "The main one first.")


CoveredSubjectListSchema = list_of(CoveredSubjectSchema, total=count("On all pages."), **origin_fields())
SurveyedBookListSchema = list_of(SurveyedBookSchema, total=count("On all pages."), **origin_fields())
