"""Measuring a classifier: against people's labels, and against another version."""

from marshmallow import Schema, fields, validate

from pressmark.runtime.http.schemas import BookSchema, about, list_of, reference_field, whole_number
from pressmark.subjects.answers.options import MAX_LIMIT
from pressmark.subjects.reports.evaluation import DEFAULT_K
from pressmark_classification.schemas.answers import OptionsSchema
from pressmark_classification.schemas.classifiers import scheme_field
from pressmark_classification.schemas.llm import SecondReadingScoresSchema, mode_field
from pressmark_classification.schemas.reports import (
    BookSelectionSchema,
    OriginSchema,
    count,
    many,
    number,
    origin_fields,
)


class NewEvaluationSchema(OptionsSchema, BookSelectionSchema):  # type: ignore[misc]
    scheme = scheme_field("The key in the books' `subjects` that holds the right answers.")
    k = whole_number("Score the best so many subjects of each book.", 1, MAX_LIMIT, load_default=DEFAULT_K)
    llm = mode_field()


class NewComparisonSchema(OptionsSchema, BookSelectionSchema):  # type: ignore[misc]
    baseline = reference_field("The classifier that this one would replace.", required=True)
    scheme = fields.String(
        validate=validate.Length(1, 200),
        metadata=about("The key of the books' labels, which say who is right."),
    )


class FScoreSchema(Schema):
    precision = number()
    recall = number()
    f1 = number()


class _RankedSchema(FScoreSchema):
    books = count("Those with a usable label.")
    precision_at_1 = number()
    ndcg = number()


class LevelScoreSchema(_RankedSchema):
    depth = count()


class LabelledSubjectSchema(Schema):
    id = fields.String(required=True)
    label = fields.String(required=True)


class SubjectScoreSchema(FScoreSchema, LabelledSubjectSchema):
    books = count("Those that have it as a label.")
    answered = count("Those that got it as an answer.")


class DefaultAnswersSchema(Schema):
    per_book = number()
    precision = number()
    main_precision = number("Of each book's first.")
    mean_depth = number()


class ConfidenceScoreSchema(Schema):
    auroc = number("Null unless some main subjects are right and some wrong.", allow_none=True)
    calibration_error = number("Over ten bins.")


class AcceptanceSchema(Schema):
    confidence = number()
    accepted = number("The share of the books that reach it with no warning.")
    precision = number("Of their main subjects.", allow_none=True)


class ConfusionSchema(Schema):
    expected = fields.Nested(LabelledSubjectSchema, required=True)
    answered = fields.Nested(LabelledSubjectSchema, required=True)
    books = count()


class UnknownLabelSchema(Schema):
    label = fields.String(required=True)
    books = count()


class LabelUseSchema(Schema):
    scheme = fields.String(required=True)
    books = count()
    used_books = count()
    unknown_labels = count()
    unknown = many(UnknownLabelSchema, "The commonest that the vocabulary lacks.")  # type: ignore[assignment]


class TrainedOnSchema(Schema):
    labelled = count("Books that the classifier learnt from with their labels.")
    unlabelled = count("And without.")


class EvaluationSchema(_RankedSchema, OriginSchema):  # type: ignore[misc]
    scheme = fields.String(required=True)
    k = count()
    no_evidence = count()
    flagged = count("Books with a warning.")
    hierarchical = fields.Nested(FScoreSchema, required=True, metadata=about("With ancestors counted."))
    answers = fields.Nested(DefaultAnswersSchema, required=True, metadata=about("As classify gives them."))
    confidence = fields.Nested(ConfidenceScoreSchema, required=True)
    acceptance = many(AcceptanceSchema)
    levels = many(LevelScoreSchema)
    subjects = many(SubjectScoreSchema, "The 1,000 commonest labels.")
    confusions = many(ConfusionSchema)
    labels = fields.Nested(LabelUseSchema, required=True)
    trained_on = fields.Nested(TrainedOnSchema, required=True)
    llm = fields.Nested(SecondReadingScoresSchema, metadata=about("The other figures are without the model."))
    warnings = fields.List(fields.String(), required=True)


class MainSubjectSchema(Schema):
    """All null where the book got no answer."""

    id = fields.String(required=True, allow_none=True)
    label = fields.String(required=True, allow_none=True)
    confidence = number(allow_none=True)
    right = fields.Boolean(required=True, allow_none=True, metadata=about("Null without a label."))


class ChangedBookSchema(BookSchema):
    old = fields.Nested(MainSubjectSchema, required=True)
    new = fields.Nested(MainSubjectSchema, required=True)


class MoveSchema(Schema):
    old = fields.String(required=True, allow_none=True)
    new = fields.String(required=True, allow_none=True)
    books = count()


class SideAccuracySchema(Schema):
    books = count()
    main_precision = number()
    trained_on = fields.Nested(TrainedOnSchema, required=True)
    warnings = fields.List(fields.String(), required=True)


class ComparedAccuracySchema(Schema):
    old = fields.Nested(SideAccuracySchema, required=True)
    new = fields.Nested(SideAccuracySchema, required=True)
    better = count("Books that only the new one gets right.")
    worse = count("Books that only the baseline gets right.")


class ComparisonSchema(OriginSchema):  # type: ignore[misc]
    baseline = fields.String(required=True)
    books = count()
    changed = count("Books whose main subject would change.")
    changed_share = number()
    changes = many(ChangedBookSchema, "The first 100.")
    moves = many(MoveSchema, "The commonest changes.")
    accuracy = fields.Nested(
        ComparedAccuracySchema, required=True, allow_none=True, metadata=about("Null without `scheme`.")
    )
    url = fields.String(required=True, metadata=about("Every change, as CSV."))


ChangedBookListSchema = list_of(ChangedBookSchema, baseline=fields.String(required=True), **origin_fields())
