"""Keyword searches, and the rounds that they are saved as."""

from typing import Any

from marshmallow import Schema, fields, validate

from pressmark.keywords.query import MAX_WORDS
from pressmark.keywords.rounds import CLASSIFIERS, MAX_KEYWORDS, METRIC_NAMES
from pressmark.lda.settings import MAX_SEED
from pressmark.runtime.http.schemas import DeletedSchema, about, time_field, whole_number

_STATUSES = ("ok", "empty_reference", "empty_search", "empty_target", "empty_nontarget")


class KeywordOptionsSchema(Schema):
    metric = fields.String(validate=validate.OneOf(METRIC_NAMES), metadata=about("What ranks the keywords."))
    limit = whole_number("The length of each list.", 1, MAX_KEYWORDS)
    min_precision = fields.Float(
        validate=validate.Range(0, 1),
        metadata=about("The least share of a target keyword's documents in the search set that are targets."),
    )
    min_votes = whole_number("How many classifiers must take a document for a target.", 1, CLASSIFIERS)
    seed = whole_number("The same seed gives the same lists.", 0, MAX_SEED)


class NewKeywordSearchSchema(KeywordOptionsSchema):
    reference = fields.String(required=True, metadata=about("A query for books that are on the concept."))
    search = fields.String(metadata=about("A query for the books to look among. Without it: all the rest."))


class SeenSchema(Schema):
    sequence = fields.Integer(
        validate=validate.Range(min=0),
        metadata=about("The round's `sequence` as you last saw it. If it has changed, the answer is 409."),
    )


class NewPicksSchema(SeenSchema):
    include = fields.List(
        fields.String(),
        required=True,
        validate=validate.Length(max=MAX_WORDS),
        metadata=about("A document needs one of these terms or, with none, to be in the reference set."),
    )
    exclude = fields.List(  # type: ignore[assignment]
        fields.String(),
        load_default=list,
        validate=validate.Length(max=MAX_WORDS),
        metadata=about("And none of these."),
    )


class PicksSchema(NewPicksSchema):
    sequence = fields.Integer(required=True, metadata=about("The round's."))
    query = fields.String(required=True, metadata=about("The picks' documents, within the round's `search`."))
    next_reference = fields.String(required=True, metadata=about("Those and the round's reference set."))
    documents = fields.Integer(required=True, metadata=about("What `query` found when the picks were saved."))


class PicksClearedSchema(DeletedSchema):
    sequence = fields.Integer(required=True, metadata=about("The round's."))


class KeywordSchema(Schema):
    term = fields.String(required=True, metadata=about("In quotes, it finds the documents counted here."))
    score = fields.Float(required=True)
    documents = fields.Integer(required=True, metadata=about("Those in the corpus that hold it."))
    reference = fields.Integer(required=True, metadata=about("Those in the reference set."))
    target = fields.Integer(required=True, metadata=about("Those in the target set."))
    nontarget = fields.Integer(required=True, metadata=about("Those in the rest of the search set."))
    examples = fields.List(fields.String(), required=True, metadata=about("Ids. See the round's `titles`."))


def _keywords(description: str) -> fields.List[Any]:
    return fields.List(fields.Nested(KeywordSchema), required=True, metadata=about(description))


class VoterSchema(Schema):
    name = fields.String(required=True)
    auc = fields.Float(required=True, allow_none=True)
    votes = fields.Integer(required=True, metadata=about("The documents that it took for targets."))


class DriftSchema(Schema):
    entered = _keywords("Target keywords that the earlier round lacked, and that more targets now hold.")
    left = _keywords("The earlier round's that are no longer listed, and that fewer targets hold.")
    new_targets = fields.Integer(required=True)
    new_references = fields.Integer(
        allow_none=True, metadata=about("The added or changed books that the reference query finds.")
    )


class RoundSummarySchema(Schema):
    id = fields.String(required=True, metadata=about("That of the job which made it."))
    corpus = fields.String(required=True)
    revision = fields.Integer(required=True)
    sequence = fields.Integer(metadata=about("Raised by each change to the picks."))
    stale = fields.Boolean(metadata=about("The corpus has changed since. Not in a job's result."))
    created_at = time_field(required=True)
    reference = fields.String(required=True)
    search = fields.String(required=True, allow_none=True)
    parent = fields.String(required=True, allow_none=True, metadata=about("The round that it follows."))
    since = fields.Integer(
        required=True, allow_none=True, metadata=about("For a rerun: it searched after this revision.")
    )
    status = fields.String(required=True, validate=validate.OneOf(_STATUSES))
    explanation = fields.String(required=True, allow_none=True, metadata=about("Why a set is empty."))
    options = fields.Nested(KeywordOptionsSchema, required=True)
    reference_size = fields.Integer(required=True)
    search_size = fields.Integer(required=True)
    target_size = fields.Integer(required=True)
    picks = fields.Nested(PicksSchema, allow_none=True, metadata=about("Not in a job's result."))


class RoundSchema(RoundSummarySchema):
    classifiers = fields.List(fields.Nested(VoterSchema), required=True)
    reference_keywords = _keywords("The reference set's own, by the documents that hold them.")
    target_keywords = _keywords("Those of the documents that look like the reference set.")
    nontarget_keywords = _keywords("Those of the rest of the search set.")
    drift = fields.Nested(DriftSchema, required=True, allow_none=True, metadata=about("For a rerun."))
    titles = fields.Dict(
        fields.String(), fields.String(allow_none=True), required=True, metadata=about("Of all the examples.")
    )
