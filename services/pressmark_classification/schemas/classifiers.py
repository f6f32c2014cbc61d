"""Building a classifier, and measuring one."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from pressmark.runtime.http.schemas import VersionSchema, about, built_schema, name_field, reference_field
from pressmark.subjects.answers.options import METHODS


def scheme_field(description: str) -> fields.String:
    return fields.String(required=True, validate=validate.Length(1, 200), metadata=about(description))


class LabelsSchema(Schema):
    corpus = name_field("A corpus of labelled books.", required=True)
    scheme = scheme_field("The key in their `subjects` whose codes are this vocabulary's.")


class NewClassifierSchema(Schema):
    id = name_field("The classifier's name. A name in use gets its next version.", required=True)
    vocabulary = reference_field("The subjects to choose from.", required=True)
    model = reference_field("A topic model of your own books.")
    method = fields.String(
        load_default="blend",
        validate=validate.OneOf(METHODS),
        metadata=about("`terms` and `topics` are the published method. `blend` is the most accurate."),
    )
    labels = fields.Nested(LabelsSchema)
    feedback = fields.List(
        name_field("A subscription."),
        validate=validate.Length(max=100),
        metadata=about("Whose confirmed results to learn from. Without it: all that use this classifier."),
    )
    llm_labels = fields.Boolean(
        metadata=about(
            "Also learn a language model's main subject for their books that people have not labelled."
        )
    )
    encoder = fields.String(
        validate=validate.Length(1, 1000),
        metadata=about(
            "A Hugging Face name, a folder on the worker, or `none`. Without it: the language's default."
        ),
    )
    language = fields.String(
        validate=validate.Length(2, 35),
        metadata=about("Of the books. Without it: that of the labelled corpus, the model or the vocabulary."),
    )
    promote = fields.Boolean(
        metadata=about(
            "Make the new version the current one. Without it: yes, unless it is worse than the current one."
        )
    )

    @validates_schema
    def _fits_method(self, values: dict[str, Any], **_: Any) -> None:
        if values["method"] == "topics" and "model" not in values:
            raise ValidationError("The method topics needs a model. POST /v1/models trains one.", "model")
        for name in ("labels", "feedback", "llm_labels", "encoder"):
            if values.get(name, "none") not in ("none", [], False) and values["method"] != "blend":
                raise ValidationError("Only the method blend uses this.", name)


class HeldOutAccuracySchema(Schema):
    books = fields.Integer(required=True)
    current = fields.Float(required=True)
    new = fields.Float(required=True)
    better = fields.Integer(required=True, metadata=about("The books that only the new version has right."))
    worse = fields.Integer(required=True)


class VersionComparisonSchema(Schema):
    version = fields.String(required=True, metadata=about("The version that was current at the build."))
    books = fields.Integer(required=True, metadata=about("The sample of the corpus that both classified."))
    changed_share = fields.Float(required=True)
    crowding = fields.Dict(
        fields.String(),
        fields.Float(),
        required=True,
        metadata=about(
            "For `current` and `new`: the share of the books that its three commonest subjects take."
        ),
    )
    accuracy = fields.Nested(HeldOutAccuracySchema, required=True, allow_none=True)
    objections = fields.List(
        fields.String(), required=True, metadata=about("Why it is not promoted unasked.")
    )


class ClassifierSchema(VersionSchema):
    method = fields.String(required=True)
    language = fields.String(required=True)
    vocabulary = fields.String(required=True)
    model = fields.String(required=True, allow_none=True)
    encoder = fields.String(required=True, allow_none=True)
    labels = fields.Dict(required=True, allow_none=True, metadata=about("What it made of the labels."))
    feedback = fields.Dict(allow_none=True, metadata=about("The confirmed results that it learnt from."))
    label_languages = fields.List(fields.String(), required=True, metadata=about("The main one first."))
    scheme = fields.String(required=True, allow_none=True, metadata=about("The scheme of its subjects' ids."))
    scheme_version = fields.String(required=True, allow_none=True)
    mappings = fields.List(fields.String(), required=True, metadata=about("Other schemes it answers in."))
    subjects = fields.Integer(required=True)
    depth = fields.Integer(required=True)
    terms = fields.Integer(required=True)
    books = fields.Integer(required=True, metadata=about("The unlabelled books that it learnt from."))
    warnings = fields.List(fields.String(), required=True)
    comparison = fields.Nested(VersionComparisonSchema, allow_none=True)
    built_in = fields.String(metadata=about("The edition, if it came with Pressmark."))


BuiltClassifierSchema = built_schema(
    ClassifierSchema,
    "BuiltClassifier",
    promoted=fields.Boolean(metadata=about("Whether it became the current version.")),
)
