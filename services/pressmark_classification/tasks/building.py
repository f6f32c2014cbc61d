"""Building a classifier's next version."""

from pressmark.lda.model import TopicModel
from pressmark.runtime.copies import fetch_artefact, fetch_vocabulary
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark.runtime.snapshots import model_snapshot, take_snapshot
from pressmark.runtime.versions import ARTEFACT
from pressmark.subjects.build import build_classifier
from pressmark_classification.store import classifiers


def _build(attempt: Attempt) -> Done:
    params = attempt.params
    labels, model = params.get("labels"), params.get("model")
    classifier, report = build_classifier(
        fetch_vocabulary(params["vocabulary"]),
        method=params["method"],
        model=TopicModel.from_artefact(fetch_artefact("models", "model", model)) if model else None,
        books=model_snapshot(attempt, model) if model and params["method"] == "blend" else None,
        labelled=take_snapshot(attempt, labels["corpus"]) if labels else None,
        scheme=labels["scheme"] if labels else None,
        language=params.get("language"),
        encoder=params.get("encoder"),
        progress=lambda done, total: attempt.progress(done, total, stage="building"),
    )
    with attempt.keeping(ARTEFACT) as path:
        return classifiers.versions.built(attempt, classifiers.write(classifier, report, params, path))


BUILDING = JobKind("classifier", Queue("classification.building"), _build)
