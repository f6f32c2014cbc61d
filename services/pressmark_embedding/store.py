"""The embedding service's copies of the training service's models."""

from pressmark.lda.model import TopicModel
from pressmark.runtime import peers
from pressmark.runtime.copies import fetch_artefact
from pressmark.runtime.loaded import Loaded


def pin(reference: str) -> str:
    return str(peers.get("models", reference, field="model")["reference"])


models = Loaded(
    "models", pin, lambda pinned: TopicModel.from_artefact(fetch_artefact("models", "model", pinned))
)
