"""Classifiers: each version is one artefact."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pressmark import artefact
from pressmark.document import Document
from pressmark.runtime.errors import NotFoundError
from pressmark.runtime.loaded import Loaded
from pressmark.runtime.versions import ARTEFACT, Versions
from pressmark.subjects import builtin
from pressmark.subjects.build import build_classifier
from pressmark.subjects.classifier import Classifier
from pressmark_classification.tables import resources

versions = Versions(resources, "classifiers", "classifier")


def _load(reference: str) -> Classifier:
    return Classifier.from_artefact(artefact.read("classifier", versions.file(versions.get(reference))))


loaded = Loaded("classifiers", versions.pin, _load)


def write(
    classifier: Classifier, report: Mapping[str, Any], inputs: Mapping[str, Any], path: Path
) -> dict[str, Any]:
    """Gives the version's summary."""
    artefact.write(classifier.to_artefact(), "classifier", path)
    labels = report["labels"] and {**inputs.get("labels", {}), **report["labels"]}
    languages = {language for subject in classifier.vocabulary.subjects for language in subject.labels}
    language = classifier.vocabulary.language
    return {
        **report,
        "vocabulary": inputs["vocabulary"],
        "model": inputs.get("model"),
        "labels": labels,
        "scheme": classifier.vocabulary.scheme,
        "scheme_version": classifier.vocabulary.scheme_version,
        "label_languages": [language, *sorted(languages - {language})],
        "mappings": list(classifier.schemes),
        "depth": classifier.vocabulary.depth,
    }


def publish_general() -> None:
    def build(folder: str) -> dict[str, Any]:
        with resources.blobs.writing(f"{folder}/{ARTEFACT}") as path:
            return write(*build_classifier(builtin.general_vocabulary()), {"vocabulary": builtin.NAME}, path)

    versions.publish_built_in(builtin.NAME, builtin.general_key(), build)


def warm_general() -> None:
    """Leaves no loading for the first book to pay for."""
    with suppress(NotFoundError):
        loaded.get(builtin.NAME)[1].classify([Document(title="The volcanoes of Iceland")])
