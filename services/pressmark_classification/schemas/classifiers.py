"""Building a classifier, and measuring one."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from pressmark.runtime.http.schemas import VersionSchema, about, name_field, promote_field, reference_field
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
    encoder = fields.String(
        validate=validate.Length(1, 1000),
        metadata=about("A sentence encoder in ONNX form: a Hugging Face name, or a folder on the worker."),
    )
    promote = promote_field()

    @validates_schema
    def _fits_method(self, values: dict[str, Any], **_: Any) -> None:
        if values["method"] == "topics" and "model" not in values:
            raise ValidationError("The method topics needs a model. POST /v1/models trains one.", "model")
        for name in ("labels", "feedback", "encoder"):
            if values.get(name) and values["method"] != "blend":
                raise ValidationError("Only the method blend uses this.", name)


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
    built_in = fields.String(metadata=about("The edition, if it came with Pressmark."))
