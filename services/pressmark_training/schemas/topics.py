"""Reading a model's topics."""

from typing import get_args

from marshmallow import Schema, fields, validate

from pressmark.lda.reading import Order
from pressmark.runtime.http.schemas import MAX_PAGE, BookSchema, about, list_of


def model_field() -> fields.String:
    return fields.String(required=True, metadata=about("The version that answered."))


class RankingSchema(Schema):
    limit = fields.Integer(load_default=30, validate=validate.Range(1, MAX_PAGE))
    cursor = fields.Integer(load_default=0, validate=validate.Range(0, 10**7))


class TermFilterSchema(RankingSchema):
    relevance = fields.Float(
        load_default=1.0,
        validate=validate.Range(0, 1),
        metadata=about("Lambda: 1 ranks by probability, and 0 by lift."),
    )
    order = fields.String(load_default="relevance", validate=validate.OneOf(get_args(Order)))


class TopicTermSchema(Schema):
    term = fields.String(required=True, metadata=about("As people most often write it."))
    probability = fields.Float(required=True)
    relevance = fields.Float(required=True)
    lift = fields.Float(required=True)
    frex = fields.Float(required=True, metadata=about("Frequent and exclusive at once, from 0 to 1."))
    saliency = fields.Float(required=True)
    frequency = fields.Float(required=True, metadata=about("Its expected tokens in this topic."))
    total_frequency = fields.Float(required=True, metadata=about("And in all topics."))


class TermQuerySchema(Schema):
    term = fields.String(required=True, validate=validate.Length(1, 200), metadata=about("A word, or two."))


class TermSpreadSchema(Schema):
    term = fields.String(required=True)
    total_frequency = fields.Float(required=True)
    saliency = fields.Float(required=True)
    topics = fields.List(fields.Integer(), required=True, metadata=about("The one with most of it first."))
    shares = fields.List(
        fields.Float(), required=True, metadata=about("Of its tokens, for each of `topics`.")
    )


class OneTermSpreadSchema(TermSpreadSchema):
    model = model_field()


class TopicPlaceSchema(Schema):
    topic = fields.Integer(required=True)
    name = fields.String(required=True, allow_none=True, metadata=about("Null until a person gives one."))
    sequence = fields.Integer(required=True, metadata=about("Changes with the name. Send it with a new one."))
    share = fields.Float(required=True, metadata=about("Of all tokens."))
    x = fields.Float(required=True)
    y = fields.Float(required=True)


class MapSchema(Schema):
    model = model_field()
    topics = fields.List(fields.Nested(TopicPlaceSchema), required=True)


class _MeasuredTopicSchema(TopicPlaceSchema):
    tokens = fields.Float(required=True)
    coherence = fields.Float(required=True, metadata=about("The mean NPMI of its top terms, from -1 to 1."))
    exclusivity = fields.Float(required=True, metadata=about("How much its top terms are its own."))


class TopicSchema(_MeasuredTopicSchema):
    terms = fields.List(fields.String(), required=True, metadata=about("The ten most probable."))


class OneTopicSchema(TopicSchema):
    model = model_field()


class OverviewTopicSchema(_MeasuredTopicSchema):
    terms = fields.List(fields.Integer(), required=True, metadata=about("Places in the overview's `terms`."))
    probabilities = fields.List(fields.Float(), required=True, metadata=about("For each of `terms`."))
    lifts = fields.List(fields.Float(), required=True, metadata=about("For each of `terms`."))


class OverviewSchema(Schema):
    model = model_field()
    topics = fields.List(fields.Nested(OverviewTopicSchema), required=True)
    terms = fields.List(fields.Nested(TermSpreadSchema), required=True)
    salient = fields.List(fields.Integer(), required=True, metadata=about("Places in `terms`, best first."))


class SeenSchema(Schema):
    sequence = fields.Integer(
        metadata=about("The topic's, as last seen. If it has changed, the answer is 409.")
    )


class TopicNameSchema(SeenSchema):
    name = fields.String(
        required=True,
        validate=[
            validate.Length(1, 200),
            validate.Predicate("strip", error="Must not be blank. DELETE takes a name away."),
            validate.Predicate("isprintable", error="Must be one line, without control characters."),
        ],
    )


class TopicBookSchema(BookSchema):
    share = fields.Float(required=True, metadata=about("The topic's share of the book."))


TopicBookListSchema = list_of(TopicBookSchema, model=model_field(), corpus=fields.String(required=True))
