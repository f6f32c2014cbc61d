"""Several files classified in several schemes, and the preview of a table's columns."""

from marshmallow import Schema, fields, validate

from pressmark.runtime.http.schemas import FileField, RejectionSchema, about, columns_field
from pressmark_classification.schemas.answers import AnswerSchema, ClassificationSchema, FormOptionsSchema
from pressmark_classification.schemas.reports import count, many


class ClassifyFilesSchema(FormOptionsSchema):  # type: ignore[misc]
    file = fields.List(
        FileField("Books in any format that Pressmark reads."),
        required=True,
        metadata=about("Repeat it for several."),
    )
    scheme = fields.List(
        fields.String(),
        load_default=list,
        validate=validate.Length(max=20),
        metadata=about("The vocabulary's own, or one that it maps to. Repeat it for several."),
    )


class DownloadFilesSchema(ClassifyFilesSchema):
    format = fields.String(
        required=True,
        validate=validate.OneOf(["xlsx", "csv", "records"]),
        metadata=about("`records` gives the ONIX and MARC files back with subjects, several as a zip."),
    )
    unreviewed = fields.Boolean(
        load_default=False, metadata=about("Also write into records the subjects that need review.")
    )


class FileResultSchema(ClassificationSchema):
    file = count("Its file's place in `files`, from 0.")
    state = fields.String(required=True, metadata=about("`accepted` only if it is so in every scheme."))
    subjects = many(AnswerSchema, "In the first scheme.")
    schemes = fields.Dict(
        fields.String(), fields.List(fields.Nested(AnswerSchema)), metadata=about("In the others.")
    )


class ReadFileSchema(Schema):
    name = fields.String(required=True)
    refusal = fields.String(required=True, allow_none=True, metadata=about("Why it was not read at all."))
    rejected = many(RejectionSchema)
    takes_subjects = fields.Boolean(required=True, metadata=about("Whether it is ONIX or MARC."))


class FileResultsSchema(Schema):
    classifier = fields.String(required=True, metadata=about("The version that answered."))
    files = many(ReadFileSchema)
    results = many(FileResultSchema)


class NewPreviewSchema(Schema):
    file = FileField("A table of books. Of a CSV or TSV file, the start is enough.")
    columns = columns_field()


class ColumnSchema(Schema):
    name = fields.String(required=True)
    field = fields.String(required=True, allow_none=True, metadata=about("Null if it goes under metadata."))
    examples = fields.List(fields.String(), required=True)


class PreviewSchema(Schema):
    columns = many(ColumnSchema, "Empty for a file that is no table.")
    warnings = fields.List(fields.String(), required=True)
