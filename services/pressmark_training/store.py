"""Topic models. A version is the model, the topics of the books that it learnt from, and those books."""

import shutil
from typing import Any, NamedTuple

from pressmark import artefact
from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.model import TopicModel
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.loaded import Loaded
from pressmark.runtime.snapshots import Snapshot
from pressmark.runtime.versions import ARTEFACT, Versions
from pressmark_training.tables import resources

DOCUMENTS = "documents"
SNAPSHOT = "snapshot.jsonl.gz"

versions = Versions(resources, "models", "model")


class Stored(NamedTuple):
    model: TopicModel
    documents: TrainedDocuments


def _load(reference: str) -> Stored:
    version = versions.get(reference)
    return Stored(
        TopicModel.from_artefact(artefact.read("model", versions.file(version))),
        TrainedDocuments.from_artefact(artefact.read("model documents", versions.file(version, DOCUMENTS))),
    )


loaded = Loaded("models", lambda reference: versions.get(reference).reference, _load)


def keep(attempt: Attempt, model: TopicModel, documents: TrainedDocuments, books: Snapshot) -> dict[str, Any]:
    """Writes a version's blobs, and gives its summary."""
    with attempt.keeping(ARTEFACT) as path:
        artefact.write(model.to_artefact(), "model", path)
    with attempt.keeping(DOCUMENTS) as path:
        artefact.write(documents.to_artefact(), "model documents", path)
    with attempt.keeping(SNAPSHOT) as path:
        shutil.copyfile(books.path, path)
    settings = model.settings
    return {
        "corpus": attempt.params["corpus"],
        "revision": books.revision,
        "vocabulary": attempt.params.get("vocabulary"),
        "language": model.analyser.language,
        "analysis": attempt.params["analysis"],
        "documents": len(documents.ids),
        "terms": len(model.dictionary),
        "tokens": model.tokens,
        "topics": model.topics,
        "iterations": settings.iterations,
        "seed": settings.seed,
        "optimize_priors": settings.optimize_priors,
        "estimate": settings.estimate,
        "alpha": float(model.alpha.mean()),
        "beta": model.beta,
        "best_sweep": model.best_sweep,
        "log_likelihood_per_token": model.log_likelihood_per_token,
        "checksum": model.checksum,
    }
