"""/v1/models/{id}/topics: reading a model."""

from dataclasses import asdict
from typing import Any

from pressmark.lda.model import TopicModel
from pressmark.lda.reading import top_terms
from pressmark.runtime.errors import NotFoundError
from pressmark.runtime.http.blueprint import Blueprint
from pressmark.runtime.http.schemas import list_of, page_of_all
from pressmark_training import schemas
from pressmark_training.store import loaded

blueprint = Blueprint(
    "topics", __name__, url_prefix="/v1/models/<reference>", description="A model's topics."
)


@blueprint.get("/topics/<int:topic>/terms")
@blueprint.arguments(schemas.TermFilterSchema, location="query")
@blueprint.response(200, list_of(schemas.TopicTermSchema, model=schemas.model_field()))
def list_terms(query: dict[str, Any], reference: str, topic: int) -> dict[str, Any]:
    """List a topic's terms, the most relevant first"""
    pinned, stored = loaded.get(reference)
    _check(stored.model, topic)
    wanted = query["cursor"] + query["limit"] + 1
    terms = top_terms(stored.model, topic, relevance=query["relevance"], limit=wanted)
    return {"model": pinned, **page_of_all(terms, query, asdict)}


def _check(model: TopicModel, topic: int) -> None:
    if topic >= model.topics:
        raise NotFoundError(f"There is no topic {topic}. The model has topics 0 to {model.topics - 1}.")
