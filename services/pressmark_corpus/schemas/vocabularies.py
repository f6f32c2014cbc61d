"""Vocabularies and their subjects."""

from marshmallow import Schema, fields, validate

from pressmark.runtime.http.schemas import (
    CountedPagingSchema,
    FileField,
    VersionSchema,
    about,
    built_schema,
    name_field,
    promote_field,
)

_MAX_ACCEPTED = 100_000


class NewVocabularySchema(Schema):
    id = name_field("The vocabulary's name. A name in use gets its next version.", required=True)
    file = FileField("Subjects in any format that Pressmark reads.")
    language = fields.String(metadata=about("The labels' language, if the file does not say or has several."))
    scheme = name_field("The scheme that its ids are codes of, such as thema. None for a house scheme.")
    scheme_version = fields.String(validate=validate.Length(max=50))
    promote = fields.Boolean(
        metadata=about(
            "Make the new version current. Left out, it is, unless it has almost none of the current ids."
        )
    )


class NewCrosswalkSchema(Schema):
    file = FileField("A table with this vocabulary's codes in one column, and the other scheme's in another.")
    scheme = name_field("The other scheme, such as thema.", required=True)
    promote = promote_field()


class AcceptedTermSchema(Schema):
    subject = fields.String(required=True, metadata=about("A subject's id."))
    term = fields.String(required=True)


class NewTermsSchema(Schema):
    terms = fields.List(
        fields.Nested(AcceptedTermSchema), required=True, validate=validate.Length(1, _MAX_ACCEPTED)
    )
    corpus = name_field("Measure on this corpus what the terms do to coverage.")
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


_PROMOTED = fields.Boolean(metadata=about("Whether it was to become the current version."))
_SOURCE = fields.String(metadata=about("The version that it was built on."))

BuiltVocabularySchema = built_schema(
    VocabularySchema,
    "BuiltVocabulary",
    promoted=_PROMOTED,
    warnings=fields.List(fields.String(), required=True),
)
MappedVocabularySchema = built_schema(
    VocabularySchema,
    "MappedVocabulary",
    promoted=_PROMOTED,
    source=_SOURCE,
    crosswalk=fields.Dict(required=True, metadata=about("How many subjects it mapped, and which codes not.")),
)
EnrichedVocabularySchema = built_schema(
    VocabularySchema,
    "EnrichedVocabulary",
    promoted=_PROMOTED,
    source=_SOURCE,
    added=fields.Integer(required=True, metadata=about("The terms that were new.")),
    coverage=fields.Dict(
        required=True, allow_none=True, metadata=about("Of the `corpus`, before and after.")
    ),
)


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
