"""Building a classifier's next version, and making it current unless it is worse."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from pressmark import artefact
from pressmark.document import Document
from pressmark.lda.model import TopicModel
from pressmark.runtime import peers
from pressmark.runtime.copies import fetch_artefact, fetch_vocabulary
from pressmark.runtime.errors import NotFoundError
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Chore, Done, JobKind, Queue
from pressmark.runtime.jobs.snapshots import model_snapshot
from pressmark.runtime.versions import ARTEFACT, Version
from pressmark.subjects.build import analyser_for, build_classifier
from pressmark.subjects.encoders.encoder import Encoder
from pressmark.subjects.encoders.memo import VectorMemo
from pressmark_classification.schemas.classifiers import BuiltClassifierSchema
from pressmark_classification.store import classifiers, encoders, subscriptions, topic_subjects
from pressmark_classification.tables import resources
from pressmark_classification.tasks.labels import labelled_books

_QUEUE = Queue("classification.building")
_VECTORS = "vectors"
"""The blob with the vectors that a build made, for the next version's."""


def _build(attempt: Attempt) -> Done:
    try:
        return _build_version(attempt)
    finally:
        gc.collect()  # unmaps the version that was compared with, whose file would hold disk space


def _build_version(attempt: Attempt) -> Done:
    params = attempt.params
    vocabulary, is_blend = fetch_vocabulary(params["vocabulary"]), params["method"] == "blend"
    model = (
        TopicModel.from_artefact(fetch_artefact("models", "model", params["model"]))
        if "model" in params
        else None
    )
    labelled = labelled_books(attempt, vocabulary)
    with resources.database.read() as db:
        earlier = classifiers.versions.of(db, params["target"].partition("@")[0])
    attempt.progress(0, 1, stage="encoder")
    encoder, warnings = (
        _encoder(params, analyser_for(vocabulary, model, params.get("language")).language)
        if is_blend
        else (None, [])
    )
    memo = _memo(encoder, earlier) if encoder else None
    current = next((each.reference for each in earlier if each.is_current), None)
    classifier, report = build_classifier(
        vocabulary,
        method=params["method"],
        model=model,
        books=model_snapshot(attempt, params["model"]) if model and is_blend else None,
        labelled=labelled.books,
        scheme=labelled.scheme,
        catalogue=_reviewed_books(labelled.feedback["subscriptions"]) if labelled.feedback else None,
        language=params.get("language"),
        encoder=memo,
        current=classifiers.load(current) if current else None,
        progress=lambda done, total: attempt.progress(done, total, stage="building"),
    )
    comparison = report["comparison"] and {"version": current, **report["comparison"]}
    objections = comparison["objections"] if comparison else []
    promote = params["promote"] and (params.get("must_promote", False) or not objections)
    if params["promote"] and not promote:
        warnings.append(f"It was not made current. {' '.join(objections)} To use it anyway, make it current.")
    report |= {"comparison": comparison, "warnings": warnings + report["warnings"]}
    topic_subjects.keep_own(attempt.folder, classifier)
    if memo:
        with attempt.keeping(_VECTORS) as path:
            artefact.write(memo.to_artefact(), _VECTORS, path)
    with attempt.keeping(ARTEFACT) as path:
        summary = {**classifiers.write(classifier, report, params, path), "feedback": labelled.feedback}
    return Done(
        classifiers.versions.built(attempt, summary, promoted=promote).result,
        lambda db: classifiers.versions.publish(db, params["target"], attempt.folder, summary, promote),
    )


def _encoder(params: Mapping[str, Any], language: str) -> tuple[Encoder | None, list[str]]:
    return (encoders.named(params["encoder"]), []) if "encoder" in params else encoders.default_for(language)


def _memo(encoder: Encoder, earlier: list[Version]) -> VectorMemo:
    for version in reversed(earlier):
        if resources.blobs.exists(key := f"{version.folder}/{_VECTORS}"):
            return VectorMemo(encoder, artefact.read(_VECTORS, resources.blobs.path(key)))
    return VectorMemo(encoder)


def _reviewed_books(names: list[str]) -> Iterator[Document]:
    """All the books of the corpora that these subscriptions follow."""
    with resources.database.read() as db:
        corpora = sorted({each.corpus for each in subscriptions.after(db) if each.id in names})
    for corpus in corpora:
        yield from map(Document.from_json, peers.pages("corpora", corpus, "documents"))


def _supply_encoder() -> bool:
    """Gives `general` its encoder, if the hub could not be reached when the suite started."""
    with suppress(NotFoundError):
        if classifiers.general_lacks_encoder():
            classifiers.publish_general()
    return False


BUILDING = JobKind("classifier", _QUEUE, _build, result=BuiltClassifierSchema)
SUPPLYING = Chore(_QUEUE, _supply_encoder, poll_seconds=60)
