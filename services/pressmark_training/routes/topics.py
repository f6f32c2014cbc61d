"""/v1/models/{id}/topics, the map and the terms: reading a model."""

from dataclasses import asdict
from typing import Any

import numpy as np
from flask import Response

from pressmark.lda import reading
from pressmark.runtime.errors import NotFoundError, StaleError
from pressmark.runtime.http.blueprint import Blueprint, quick_json
from pressmark.runtime.http.schemas import CountedPagingSchema, list_of, page_of_all
from pressmark.runtime.stored_books import best_stored
from pressmark_training import names
from pressmark_training.schemas import topics as schemas
from pressmark_training.store import loaded, overviews, versions
from pressmark_training.tables import resources

blueprint = Blueprint(
    "topics", __name__, url_prefix="/v1/models/<reference>", description="A model's topics."
)

_LISTED_TERMS = 10


@blueprint.get("/overview")
@blueprint.response(200, schemas.OverviewSchema)
def get_overview(reference: str) -> Response:
    """Get all that a topic explorer draws

    It holds each topic's 30 most relevant terms at every lambda, so a page can rank them by
    `lambda * log(probability) + (1 - lambda) * log(lift)` with no further request.
    """
    pinned, overview, topics = _named(reference)
    return quick_json({"model": pinned, **overview, "topics": topics})


@blueprint.get("/map")
@blueprint.response(200, schemas.MapSchema)
def get_map(reference: str) -> dict[str, Any]:
    """Get the topics' places on a plane, where like ones lie close"""
    pinned, _, topics = _named(reference)
    return {"model": pinned, "topics": topics}


@blueprint.get("/topics")
@blueprint.arguments(CountedPagingSchema, location="query")
@blueprint.response(200, list_of(schemas.TopicSchema, model=schemas.model_field()))
def list_topics(paging: dict[str, Any], reference: str) -> dict[str, Any]:
    """List the topics, in the order of their numbers"""
    pinned, overview, topics = _named(reference)
    return {"model": pinned, **page_of_all(topics, paging, lambda topic: _with_terms(overview, topic))}


@blueprint.get("/topics/<int:topic>")
@blueprint.response(200, schemas.OneTopicSchema)
def get_topic(reference: str, topic: int) -> dict[str, Any]:
    """Get a topic"""
    return _one(reference, topic)


@blueprint.put("/topics/<int:topic>/name")
@blueprint.arguments(schemas.TopicNameSchema, example={"name": "Volcanoes"})
@blueprint.response(200, schemas.OneTopicSchema)
def name_topic(body: dict[str, Any], reference: str, topic: int) -> dict[str, Any]:
    """Name a topic

    The name follows the topic into later versions. With `sequence`, a change that was made since gives 409.
    """
    return _rename(reference, topic, body["name"].strip(), body.get("sequence"))


@blueprint.delete("/topics/<int:topic>/name")
@blueprint.arguments(schemas.SeenSchema, location="query")
@blueprint.response(200, schemas.OneTopicSchema)
def unname_topic(query: dict[str, Any], reference: str, topic: int) -> dict[str, Any]:
    """Take a topic's name away"""
    return _rename(reference, topic, None, query.get("sequence"))


@blueprint.get("/topics/<int:topic>/terms")
@blueprint.arguments(schemas.TermFilterSchema, location="query")
@blueprint.response(200, list_of(schemas.TopicTermSchema, model=schemas.model_field()))
def list_terms(query: dict[str, Any], reference: str, topic: int) -> dict[str, Any]:
    """List a topic's terms by relevance, lift or FREX"""
    pinned, stored = loaded.get(reference)
    _check(stored.model.topics, topic)
    terms = reading.top_terms(
        stored.model, topic, relevance=query["relevance"], limit=_wanted(query), order=query["order"]
    )
    return {"model": pinned, **page_of_all(terms, query, asdict)}


@blueprint.get("/topics/<int:topic>/books")
@blueprint.arguments(schemas.RankingSchema, location="query")
@blueprint.response(200, schemas.TopicBookListSchema)
def list_books(query: dict[str, Any], reference: str, topic: int) -> dict[str, Any]:
    """List the model's books with the largest share of a topic

    Books that have since been deleted from the corpus are left out.
    """
    pinned, (model, documents) = loaded.get(reference)
    _check(model.topics, topic)
    corpus = versions.get(pinned).summary["corpus"]
    books = best_stored(
        corpus,
        lambda size: [asdict(book) for book in reading.top_books(documents, topic, size)],
        _wanted(query),
    )
    return {"model": pinned, "corpus": corpus, **page_of_all(books, query)}


@blueprint.get("/salient-terms")
@blueprint.arguments(schemas.RankingSchema, location="query")
@blueprint.response(200, list_of(schemas.TermSpreadSchema, model=schemas.model_field()))
def list_salient_terms(query: dict[str, Any], reference: str) -> dict[str, Any]:
    """List the terms that best tell the topics apart"""
    pinned, stored = loaded.get(reference)
    words = page_of_all(reading.most_salient(stored.model, _wanted(query)).tolist(), query)
    spreads = reading.spreads(stored.model, np.array(words["items"], np.intp))
    return {"model": pinned, **words, "items": [asdict(spread) for spread in spreads]}


@blueprint.get("/term-spread")
@blueprint.arguments(schemas.TermQuerySchema, location="query")
@blueprint.response(200, schemas.OneTermSpreadSchema)
def get_term_spread(query: dict[str, Any], reference: str) -> dict[str, Any]:
    """Get a term's spread over the topics"""
    pinned, stored = loaded.get(reference)
    spread = reading.term_spread(stored.model, query["term"])
    if spread is None:
        raise NotFoundError(
            f"The model has no term {query['term']!r}. A term is a word or two; rare ones are left out.",
            field="term",
        )
    return {"model": pinned, **asdict(spread)}


def _named(reference: str) -> tuple[str, dict[str, Any], list[dict[str, Any]]]:
    pinned, overview = overviews.get(reference)
    with resources.database.read() as db:
        given = names.of(db, pinned)
    return pinned, overview, [{**topic, **_naming(given, topic["topic"])} for topic in overview["topics"]]


def _naming(given: names.Names, topic: int) -> dict[str, Any]:
    return {"name": given.name(topic), "sequence": given.sequence(topic)}


def _with_terms(overview: dict[str, Any], topic: dict[str, Any]) -> dict[str, Any]:
    return {**topic, "terms": [overview["terms"][place]["term"] for place in topic["terms"][:_LISTED_TERMS]]}


def _one(reference: str, topic: int) -> dict[str, Any]:
    pinned, overview, topics = _named(reference)
    _check(len(topics), topic)
    return {"model": pinned, **_with_terms(overview, topics[topic])}


def _rename(reference: str, topic: int, name: str | None, sequence: int | None) -> dict[str, Any]:
    with resources.database.write() as db:
        version = versions.find(db, reference)
        _check(version.summary["topics"], topic)
        now = _naming(names.of(db, version.reference), topic)
        if sequence not in (None, now["sequence"]):
            state = f"is now named {now['name']!r}" if now["name"] else "now has no name"
            raise StaleError(
                f"The topic has changed since you read it: topic {topic} of {version.reference} {state}. "
                "Read it again, and send its new sequence.",
                {"model": version.reference, "topic": topic, **now},
            )
        names.give(db, version.reference, topic, name)
    return _one(version.reference, topic)


def _wanted(paging: dict[str, Any]) -> int:
    """One more than the page, which tells whether there is a next."""
    return int(paging["cursor"] + paging["limit"] + 1)


def _check(topics: int, topic: int) -> None:
    if topic >= topics:
        raise NotFoundError(f"There is no topic {topic}. The model has topics 0 to {topics - 1}.")
