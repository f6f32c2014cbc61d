"""Vocabularies: each version is one artefact."""

from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from pressmark import artefact
from pressmark.runtime.loaded import Loaded
from pressmark.runtime.versions import ARTEFACT, Version, Versions
from pressmark.subjects.general import data as general
from pressmark.subjects.vocabulary.model import Vocabulary
from pressmark_corpus.tables import resources

versions = Versions(resources, "vocabularies", "vocabulary")


def _load(reference: str) -> Vocabulary:
    return Vocabulary.from_json(artefact.read("vocabulary", versions.file(versions.get(reference))).meta)


loaded = Loaded("vocabularies", versions.pin, _load)


def current(db: Connection, name: str) -> Version | None:
    return next((each for each in versions.of(db, name) if each.is_current), None)


def write(vocabulary: Vocabulary, path: Path) -> dict[str, Any]:
    """Gives the version's summary."""
    artefact.write(artefact.Artefact(vocabulary.to_json()), "vocabulary", path)
    subjects = vocabulary.subjects
    return {
        "language": vocabulary.language,
        "scheme": vocabulary.scheme,
        "scheme_version": vocabulary.scheme_version,
        "subjects": len(subjects),
        "roots": vocabulary.depths.count(1),
        "depth": vocabulary.depth,
        "terms": sum(len(subject.terms) for subject in subjects),
        "mappings": sorted({scheme for subject in subjects for scheme in subject.mappings}),
    }


def publish_general() -> None:
    def build(folder: str) -> dict[str, Any]:
        with resources.blobs.writing(f"{folder}/{ARTEFACT}") as path:
            return write(general.general_vocabulary(), path)

    versions.publish_built_in(general.NAME, general.data_checksum(general.SUBJECTS)[:16], build)
