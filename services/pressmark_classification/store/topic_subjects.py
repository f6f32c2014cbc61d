"""Pr(subject | topic) for a classifier and a model: worked out once, and kept with the classifier."""

from typing import Any

import orjson

from pressmark.errors import InputError
from pressmark.lda.model import TopicModel
from pressmark.runtime import peers
from pressmark.runtime.copies import fetch_artefact
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.reports.topic_subjects import topic_subjects
from pressmark_classification.store.classifiers import loaded, versions
from pressmark_classification.tables import resources

MAX_SUBJECTS_OF_TOPIC = 10
_OWN = "own"


def fetch_model(pinned: str) -> TopicModel:
    return TopicModel.from_artefact(fetch_artefact("models", "model", pinned))


def of(classifier: str, model: str | None, depth: int | None) -> dict[str, Any]:
    """Without `model`, the classifier's own, which needs no other service."""
    version = versions.get(classifier)
    pinned, identity = version.summary["model"], _OWN
    if model:
        other = peers.get("models", model, field="model")
        pinned, identity = other["reference"], other["checksum"]
    key = _key(version.folder, identity, depth)
    if not resources.blobs.exists(key):
        found = loaded.get(version.reference)[1]
        if (topic_model := fetch_model(pinned) if model else found.model) is None:
            raise InputError("The classifier has no topic model. Name one.", field="model")
        _keep(version.folder, [identity], found, topic_model, depth)
    kept = orjson.loads(resources.blobs.path(key).read_bytes())
    return {"classifier": version.reference, "model": pinned, **kept}


def keep_own(folder: str, classifier: Classifier) -> None:
    """So that the first look at a new classifier's topics need not wait."""
    if model := classifier.model:
        _keep(folder, [_OWN, model.checksum], classifier, model, None)


def _keep(
    folder: str, identities: list[str], classifier: Classifier, model: TopicModel, depth: int | None
) -> None:
    topics = topic_subjects(classifier, model, depth, MAX_SUBJECTS_OF_TOPIC)
    vocabulary = classifier.vocabulary
    ids = sorted({subject["path"][0] for topic in topics for subject in topic["subjects"]})
    roots = {root: vocabulary.subjects[vocabulary.index[root]].label for root in ids}
    for identity in identities:
        with resources.blobs.writing(_key(folder, identity, depth)) as path:
            path.write_bytes(orjson.dumps({"topics": topics, "roots": roots}))


def _key(folder: str, identity: str, depth: int | None) -> str:
    return f"{folder}/topic-subjects-{identity}-{depth or 'default'}.json"
