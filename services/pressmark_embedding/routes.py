"""/v1/embeddings."""

from typing import Any

from flask import Response

from pressmark.runtime.http.access import needs
from pressmark.runtime.http.blueprint import Blueprint, books_request, quick_json
from pressmark.runtime.http.schemas import EXAMPLE_BOOK, JobSchema
from pressmark.runtime.http.submitting import Accepted, submit
from pressmark.runtime.jobs.snapshots import filled_corpus
from pressmark.runtime.monitoring.metrics import count_books
from pressmark_embedding import schemas, similar, store, tasks
from pressmark_embedding.tables import resources

blueprint = Blueprint("embeddings", __name__, url_prefix="/v1/embeddings", description="Books as topics.")

_JSON = schemas.EmbeddingRequestSchema()
_BODY = {"schema": _JSON, "example": {"model": "topics", "documents": [EXAMPLE_BOOK]}}


@blueprint.post("")
@blueprint.doc(requestBody={"required": True, "content": {"application/json": _BODY}})
@blueprint.response(200, schemas.EmbeddingsSchema)
@needs("classify")
def embed_documents() -> Response:
    """Embed books in a model's topics

    The same book and model always give the same numbers.
    """
    body = books_request(_JSON)
    schemas.check_work(body)
    pinned, model = store.models.get(body["model"])
    results = tasks.results(model, body["documents"], body.get("iterations"))
    count_books("embedding", (result["status"] for result in results))
    return quick_json({"model": pinned, "results": results})


@blueprint.post("/similar")
@blueprint.arguments(schemas.SimilarRequestSchema, example={"model": "topics", "document": EXAMPLE_BOOK})
@blueprint.response(200, schemas.SimilarBooksSchema)
def find_similar(body: dict[str, Any]) -> Response:
    """Find the model's books whose topics are most like a book's

    The book itself is left out, by its id, and so are books that have been deleted from the corpus.
    """
    pinned, books = store.books.get(body["model"])
    if "id" in body:
        found = similar.to_stored(books, body["id"], body["limit"])
    else:
        found = similar.to_new(store.models.get(pinned)[1], books, body["document"], body["limit"])
    return quick_json({"model": pinned, **found})


@blueprint.post("/bulk")
@blueprint.arguments(schemas.CorpusEmbeddingSchema, example={"model": "topics", "corpus": "backlist"})
@blueprint.response(202, JobSchema)
def embed_corpus(body: dict[str, Any]) -> Accepted:
    """Embed a whole corpus

    Page through the job's `results_url`, or download its `url`.
    """
    filled_corpus(body["corpus"], query=body.get("q"))
    model = store.pin(body.pop("model")).reference
    holds = [f"models/{model}", f"corpora/{body['corpus']}"]
    return submit(resources, tasks.BULK, {**body, "target": model}, holds=holds)
