"""Training, updating and choosing models."""

from typing import get_args

from marshmallow import Schema, fields, validate

from pressmark.lda import settings
from pressmark.runtime.http.schemas import (
    VersionSchema,
    about,
    built_schema,
    name_field,
    promote_field,
    reference_field,
    whole_number,
)
from pressmark.text.bags import MAX_TERMS

_MAX_CANDIDATES = 20


def _prior(description: str) -> fields.Float:
    rule = validate.Range(settings.MIN_PRIOR, settings.MAX_PRIOR)
    return fields.Float(validate=rule, metadata=about(description))


class AnalysisSchema(Schema):
    biwords = fields.Boolean(load_default=True, metadata=about("Count pairs of neighbouring words too."))
    min_documents = whole_number("Drop terms in fewer books. The default grows with the corpus.", 1, 10**9)
    max_terms = whole_number("Keep this many of the commonest terms.", 1, 10**7, load_default=MAX_TERMS)


class SamplingSchema(Schema):
    corpus = name_field("The corpus to learn from.", required=True)
    vocabulary = reference_field("Keep only this vocabulary's terms.")
    analysis = fields.Nested(AnalysisSchema, load_default=lambda: AnalysisSchema().load({}))
    iterations = whole_number("Gibbs sweeps. The default suits the corpus.", 1, settings.MAX_ITERATIONS)
    alpha = _prior("Each topic's prior in a book.")
    beta = _prior("Each term's prior in a topic.")
    optimize_priors = fields.Boolean(metadata=about("Learn the priors. The default, unless one is given."))
    threads = whole_number("At most this many. The model does not depend on it.", 1, 1024)


class NewModelSchema(SamplingSchema):
    id = name_field("The model's name. A name in use gets its next version.", required=True)
    topics = whole_number("The default suits the corpus.", settings.MIN_TOPICS, settings.MAX_TOPICS)
    seed = whole_number("Without it, one is drawn and recorded.", 0, settings.MAX_SEED)
    estimate = fields.String(
        validate=validate.OneOf(get_args(settings.Estimate)),
        metadata=about("phi and theta: the best sample's mean, a draw given it, or an average of late ones."),
    )
    promote = promote_field()


class UpdateSchema(Schema):
    corpus = name_field("All the books, old and new. The default is the model's own corpus.")
    iterations = whole_number("Gibbs sweeps. Far fewer are needed than at first.", 1, settings.MAX_ITERATIONS)
    seed = whole_number("The default is the model's.", 0, settings.MAX_SEED)
    threads = whole_number("At most this many. The model does not depend on it.", 1, 1024)
    promote = promote_field()


class NewModelSearchSchema(SamplingSchema):
    topics = fields.List(
        whole_number("A number of topics.", settings.MIN_TOPICS, settings.MAX_TOPICS),
        validate=validate.Length(1, _MAX_CANDIDATES),
        metadata=about("Without it: from a quarter of the corpus's default to twice that default."),
    )
    seeds = fields.List(
        whole_number("A seed.", 0, settings.MAX_SEED),
        load_default=[1, 2],
        validate=validate.Length(1, _MAX_CANDIDATES),
        metadata=about("Each number of topics is tried with each of these."),
    )


class TrialSchema(Schema):
    topics = fields.Integer(required=True)
    seed = fields.Integer(required=True)
    coherence = fields.Float(required=True, metadata=about("The topics' mean NPMI. Higher is better."))
    perplexity = fields.Float(required=True, metadata=about("On held-out books. Lower is better."))
    log_likelihood_per_token = fields.Float(required=True)


class RecommendationSchema(Schema):
    topics = fields.Integer(required=True)
    seed = fields.Integer(required=True)
    reason = fields.String(required=True)


class ModelSearchSchema(Schema):
    corpus = fields.String(required=True)
    revision = fields.Integer(required=True)
    vocabulary = fields.String(required=True, allow_none=True)
    trials = fields.List(fields.Nested(TrialSchema), required=True)
    recommendation = fields.Nested(RecommendationSchema, required=True)


class ModelSchema(VersionSchema):
    updated_from = fields.String(
        required=True, allow_none=True, metadata=about("The version whose topics it carries on.")
    )
    corpus = fields.String(required=True)
    revision = fields.Integer(required=True, metadata=about("The corpus's revision that it learnt from."))
    vocabulary = fields.String(required=True, allow_none=True)
    language = fields.String(required=True)
    analysis = fields.Nested(AnalysisSchema, required=True)
    documents = fields.Integer(required=True)
    terms = fields.Integer(required=True)
    tokens = fields.Integer(required=True)
    topics = fields.Integer(required=True)
    iterations = fields.Integer(required=True)
    seed = fields.Integer(required=True)
    optimize_priors = fields.Boolean(required=True)
    estimate = fields.String(required=True)
    alpha = fields.Float(required=True, metadata=about("The mean over the topics, as learnt."))
    beta = fields.Float(required=True)
    best_sweep = fields.Integer(required=True)
    log_likelihood_per_token = fields.Float(required=True, metadata=about("Of the best sample."))
    checksum = fields.String(required=True, metadata=about("Of the learnt arrays alone."))


class NameLeftBehindSchema(Schema):
    model = fields.String(required=True, metadata=about("The earlier version, which still has the name."))
    topic = fields.Integer(required=True)
    name = fields.String(required=True)


TrainedSchema = built_schema(
    ModelSchema,
    "TrainedModel",
    names_left_behind=fields.List(
        fields.Nested(NameLeftBehindSchema), metadata=about("The named topics that no new topic matches.")
    ),
)


class ModelDeletionSchema(Schema):
    discard_names = fields.Boolean(
        load_default=False, metadata=about("Delete it even if that loses names that people gave to topics.")
    )


class TracePointSchema(Schema):
    sweep = fields.Integer(required=True)
    log_likelihood_per_token = fields.Float(required=True)


class MatrixFormatSchema(Schema):
    format = fields.String(load_default="csv", validate=validate.OneOf(["csv", "npz"]))
