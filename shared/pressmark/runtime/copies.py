"""Local copies of other services' artefacts. All processes of a machine map the same file."""

import fcntl
import hashlib
import os
from contextlib import suppress

from pressmark import artefact
from pressmark.runtime import peers
from pressmark.runtime.loaded import Pin
from pressmark.runtime.settings import settings
from pressmark.runtime.storage import cache
from pressmark.runtime.storage.blobs import replacing
from pressmark.subjects.vocabulary.model import Vocabulary


def pin(collection: str, reference: str, field: str | None = None) -> Pin:
    version = peers.get(collection, reference, field=field)
    return Pin(version["reference"], version["created_at"])


def fetch_artefact(collection: str, kind: str, reference: str, *part: str) -> artefact.Artefact:
    """`part` is the path, under the version's own, of an artefact that is not the thing itself."""
    version = peers.get(collection, reference)
    # With the time in its name, a copy cannot outlive a service whose records were started afresh.
    name = hashlib.sha256(f"{version['reference']} {version['created_at']}".encode()).hexdigest()
    folder = cache.folder() / "-".join([collection, *part])
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with suppress(FileNotFoundError, artefact.ArtefactError):
            os.utime(path)
            return artefact.read(kind, path)
        cache.make_room()
        with replacing(path) as partial:
            peers.download(partial, collection, version["reference"], *part, "artefact")
        # A process that has mapped a removed file keeps it for as long as it needs.
        by_age = [each for _, _, each in cache.copies_in(folder) if not each.name.startswith(".")]
        for stale in [*by_age[: -settings().loaded_artefacts], *folder.glob(".*-*")]:
            stale.unlink(missing_ok=True)
        return artefact.read(kind, path)


def fetch_vocabulary(reference: str) -> Vocabulary:
    return Vocabulary.from_json(fetch_artefact("vocabularies", "vocabulary", reference).meta)
