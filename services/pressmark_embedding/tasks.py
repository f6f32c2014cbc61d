"""Embedding books, for a request or for a whole corpus."""

from collections.abc import Mapping, Sequence
from typing import Any

from pressmark.document import Document
from pressmark.lda.fold_in import embed
from pressmark.lda.model import TopicModel
from pressmark.runtime.jobs.bulk import bulk_kinds
from pressmark.runtime.jobs.kinds import Queue
from pressmark_embedding.store import models


def results(
    model: TopicModel, documents: Sequence[Document], iterations: int | None, threads: int | None = None
) -> list[dict[str, Any]]:
    embeddings = embed(model, documents, iterations=iterations, threads=threads)
    return [
        {
            "id": document.id,
            "status": "no_evidence" if embedding.topics is None else "ok",
            "topics": [] if embedding.topics is None else embedding.topics,
            "tokens": embedding.tokens,
            "known_tokens": embedding.known_tokens,
        }
        for document, embedding in zip(documents, embeddings, strict=True)
    ]


def _embed_chunk(params: Mapping[str, Any], documents: list[Document]) -> list[dict[str, Any]]:
    # One thread, because the other cores have chunks of their own.
    return results(models.get(params["target"])[1], documents, params.get("iterations"), threads=1)


BULK, BULK_CHUNK = bulk_kinds("embedding", Queue("embedding.bulk"), "model", _embed_chunk)
