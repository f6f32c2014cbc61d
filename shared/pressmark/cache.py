"""Artefacts that take long to make and are the same for every user, such as an encoder, kept between runs.

Nothing in the cache comes from a user's books, and all of it can be made again.
"""

import fcntl
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pressmark import artefact
from pressmark.artefact import Artefact

_UNUSED_SECONDS = 60 * 24 * 3600


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pressmark")


def find(kind: str, key: str) -> Artefact | None:
    """It looks in the installation too, which is where the container image has them."""
    for folder in (user_cache(), Path(sys.prefix, "share", "pressmark")):
        with suppress(OSError, artefact.ArtefactError):
            found = artefact.read(kind, path := folder / f"{kind}-{key}.safetensors")
            with suppress(OSError):
                path.touch()
            return found
    return None


def cached(kind: str, key: str, make: Callable[[], Artefact]) -> Artefact:
    """Of the processes that want it at once, one makes it. Where the cache cannot be written, each does."""
    if found := find(kind, key):
        return found
    path = user_cache() / f"{kind}-{key}.safetensors"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.with_suffix(".lock").open("w")
    except OSError:
        return make()
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if found := find(kind, key):
            return found
        keep(kind, key, made := make())
    return made


def keep(kind: str, key: str, made: Artefact) -> None:
    """Does nothing where the cache cannot be written."""
    with suppress(OSError), TemporaryDirectory(dir=user_cache()) as folder:
        _clear_unused(user_cache())
        artefact.write(made, kind, draft := Path(folder, "draft"))
        draft.chmod(0o644)
        draft.replace(user_cache() / f"{kind}-{key}.safetensors")


def _clear_unused(folder: Path) -> None:
    for path in (*folder.glob("*.safetensors"), *folder.glob("*.lock")):
        if path.stat().st_mtime < time.time() - _UNUSED_SECONDS:
            path.unlink(missing_ok=True)
