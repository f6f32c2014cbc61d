"""The embedding service's copies of the training service's models."""

from typing import NamedTuple

from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.model import TopicModel
from pressmark.runtime import copies, peers
from pressmark.runtime.copies import fetch_artefact
from pressmark.runtime.loaded import Loaded, Pin


def pin(reference: str) -> Pin:
    return copies.pin("models", reference, field="model")


class Books(NamedTuple):
    """The books that a model learnt from, and the corpus that they came from."""

    documents: TrainedDocuments
    corpus: str


def _load_books(pinned: str) -> Books:
    found = fetch_artefact("models", "model documents", pinned, "documents")
    return Books(TrainedDocuments.from_artefact(found), peers.get("models", pinned)["corpus"])


books = Loaded("models", pin, _load_books)
models = Loaded(
    "models", pin, lambda pinned: TopicModel.from_artefact(fetch_artefact("models", "model", pinned))
)
