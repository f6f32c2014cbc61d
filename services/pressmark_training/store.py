"""Topic models. A version is the model, the topics of the books that it learnt from, and those books."""

import shutil
from typing import Any, NamedTuple

import orjson

from pressmark import artefact
from pressmark.lda.documents import TrainedDocuments
from pressmark.lda.inspection.overview import overview
from pressmark.lda.model import TopicModel
from pressmark.runtime.jobs.attempt import Attempt
from pressmark.runtime.jobs.snapshots import Snapshot
from pressmark.runtime.loaded import Loaded
from pressmark.runtime.versions import ARTEFACT, Version, Versions
from pressmark_training.tables import resources

DOCUMENTS = "documents"
OVERVIEW = "overview.json"
SNAPSHOT = "snapshot.jsonl.gz"

versions = Versions(resources, "models", "model")


class Stored(NamedTuple):
    model: TopicModel
    documents: TrainedDocuments


def load(reference: str) -> Stored:
    version = versions.get(reference)
    books = artefact.read("model documents", versions.file(version, DOCUMENTS))
    return Stored(load_model(version), TrainedDocuments.from_artefact(books))


def load_model(version: Version) -> TopicModel:
    return TopicModel.from_artefact(artefact.read("model", versions.file(version)))


def _load_overview(reference: str) -> dict[str, Any]:
    return dict(orjson.loads(versions.file(versions.get(reference), OVERVIEW).read_bytes()))


loaded = Loaded("models", versions.pin, load)
overviews = Loaded("models", versions.pin, _load_overview)


def keep(attempt: Attempt, model: TopicModel, documents: TrainedDocuments, books: Snapshot) -> dict[str, Any]:
    """Writes a version's blobs, and gives its summary."""
    with attempt.keeping(ARTEFACT) as path:
        artefact.write(model.to_artefact(), "model", path)
    with attempt.keeping(DOCUMENTS) as path:
        artefact.write(documents.to_artefact(), "model documents", path)
    with attempt.keeping(OVERVIEW) as path:
        path.write_bytes(orjson.dumps(overview(model, documents)))
    with attempt.keeping(SNAPSHOT) as path:
        shutil.copyfile(books.path, path)
    settings = model.settings
    return {
        "corpus": attempt.params["corpus"],
        "revision": books.revision,
        "updated_from": attempt.params.get("updated_from"),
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
