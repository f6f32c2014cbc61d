"""Classifiers: each version is one artefact."""

import logging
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
from pressmark.subjects.answers.trade_codes import TRADE_SCHEMES
from pressmark.subjects.classifier import Classifier
from pressmark.subjects.general.data import NAME
from pressmark_classification.store import encoders
from pressmark_classification.tables import resources

log = logging.getLogger(__name__)
versions = Versions(resources, "classifiers", "classifier")


def load(reference: str) -> Classifier:
    """For one use. `loaded` keeps those that answer requests."""
    return Classifier.from_artefact(
        artefact.read("classifier", versions.file(versions.get(reference))), encoders.read
    )


loaded = Loaded("classifiers", versions.pin, load)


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
        "scheme": classifier.vocabulary.scheme
        or (classifier.scheme if classifier.scheme in TRADE_SCHEMES else None),
        "scheme_version": classifier.vocabulary.scheme_version,
        "label_languages": [language, *sorted(languages - {language})],
        "mappings": list(classifier.schemes),
        "depth": classifier.vocabulary.depth,
    }


def publish_general() -> None:
    encoder, warnings = encoders.default_for("en")

    def build(folder: str) -> dict[str, Any]:
        log.info("Preparing the built-in classifier. The first time on a machine, this takes about a minute.")
        classifier, report = builtin.general_classifier(encoder)
        with resources.blobs.writing(f"{folder}/{ARTEFACT}") as path:
            return write(classifier, {**report, "warnings": warnings}, {"vocabulary": NAME}, path)

    versions.publish_built_in(NAME, builtin.general_edition(encoder), build)


def general_lacks_encoder() -> bool:
    """Whether `general` was built without the encoder that it should have."""
    summary = versions.get(NAME).summary
    return bool(summary.get("built_in") and not summary["encoder"] and summary["warnings"])


def warm_general() -> None:
    """Leaves no loading for the first book to pay for."""
    with suppress(NotFoundError):
        loaded.get(NAME)[1].classify([Document(title="The volcanoes of Iceland")])
