"""Pr(subject | topic) for a classifier and a model: worked out once, and kept with the classifier."""

from typing import Any

import orjson

from pressmark.errors import InputError
from pressmark.lda.model import TopicModel
from pressmark.runtime import peers
from pressmark.runtime.copies import fetch_artefact
from pressmark.subjects.coverage import topic_subjects
from pressmark_classification.store.classifiers import loaded, versions
from pressmark_classification.tables import resources

MAX_SUBJECTS_OF_TOPIC = 10


def fetch_model(pinned: str) -> TopicModel:
    return TopicModel.from_artefact(fetch_artefact("models", "model", pinned))


def of(classifier: str, model: str | None, depth: int | None) -> dict[str, Any]:
    """Without `model`, the classifier's own, which needs no other service."""
    version = versions.get(classifier)
    if model:
        other = peers.get("models", model, field="model")
        model, identity = other["reference"], other["checksum"]
    elif not version.summary["model"]:
        raise InputError("The classifier has no topic model. Name one.", field="model")
    else:
        identity = "own"
    key = f"{version.folder}/topics-{identity}-{depth or 'default'}.json"
    if not resources.blobs.exists(key):
        topics = topic_subjects(
            loaded.get(version.reference)[1],
            fetch_model(model) if model else None,
            depth=depth,
            limit=MAX_SUBJECTS_OF_TOPIC,
        )
        with resources.blobs.writing(key) as path:
            path.write_bytes(orjson.dumps(topics))
    return {
        "classifier": version.reference,
        "model": model or version.summary["model"],
        "topics": orjson.loads(resources.blobs.path(key).read_bytes()),
    }
