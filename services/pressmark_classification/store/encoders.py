"""Sentence encoders. Each is one blob, under its checksum, however many classifiers use it."""

import hashlib
import logging
from pathlib import Path

from pressmark import artefact
from pressmark.artefact import Artefact
from pressmark.runtime.settings import settings
from pressmark.subjects.encoders import fetching
from pressmark.subjects.encoders.encoder import Encoder, shared_encoder
from pressmark_classification.tables import resources

log = logging.getLogger(__name__)


def read(checksum: str) -> Artefact:
    return artefact.read("encoder", resources.blobs.path(f"encoders/{checksum}"))


def named(name: str) -> Encoder | None:
    """Fetches and stores it, unless an earlier build has.

    A folder is read anew, since it may have changed.
    """
    if name == fetching.NONE:
        return None
    blobs, pointer = (
        resources.blobs,
        f"encoders/names/{hashlib.sha256(fetching.pinned(name).encode()).hexdigest()}",
    )
    if not Path(name).expanduser().is_dir() and blobs.exists(pointer):
        return shared_encoder(blobs.path(pointer).read_text(), read)
    encoder = fetching.fetch_encoder(name)
    if not blobs.exists(key := f"encoders/{encoder.checksum}"):
        with blobs.writing(key) as path:
            artefact.write(encoder.stored, "encoder", path)
    with blobs.writing(pointer) as path:
        path.write_text(encoder.checksum)
    return encoder


def default_for(language: str) -> tuple[Encoder | None, list[str]]:
    """With a warning in its place if the hub cannot be reached."""
    name = fetching.default_encoder(language, settings().encoder)
    try:
        return named(name), []
    except fetching.UnreachableError:
        log.warning(warning := fetching.doing_without(name))
        return None, [warning]
