"""Building a classifier's next version."""

from pressmark.lda.model import TopicModel
from pressmark.runtime.copies import fetch_artefact, fetch_vocabulary
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.kinds import Done, JobKind, Queue
from pressmark.runtime.snapshots import model_snapshot
from pressmark.runtime.versions import ARTEFACT
from pressmark.subjects.build import build_classifier
from pressmark_classification.store import classifiers, topic_subjects
from pressmark_classification.tasks.labels import labelled_books


def _build(attempt: Attempt) -> Done:
    params = attempt.params
    vocabulary, model = fetch_vocabulary(params["vocabulary"]), params.get("model")
    labelled = labelled_books(attempt, vocabulary)
    classifier, report = build_classifier(
        vocabulary,
        method=params["method"],
        model=TopicModel.from_artefact(fetch_artefact("models", "model", model)) if model else None,
        books=model_snapshot(attempt, model) if model and params["method"] == "blend" else None,
        labelled=labelled.books,
        scheme=labelled.scheme,
        language=params.get("language"),
        encoder=params.get("encoder"),
        progress=lambda done, total: attempt.progress(done, total, stage="building"),
    )
    topic_subjects.keep_own(attempt.folder, classifier)
    with attempt.keeping(ARTEFACT) as path:
        summary = classifiers.write(classifier, report, params, path)
        return classifiers.versions.built(attempt, {**summary, "feedback": labelled.feedback})


BUILDING = JobKind("classifier", Queue("classification.building"), _build)
