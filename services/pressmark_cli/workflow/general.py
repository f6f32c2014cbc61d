"""The built-in classifier in this process, kept between runs in the user's cache folder."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pressmark.client.files import replacing
from pressmark.kernel_cache import kernel_cache_key
from pressmark_cli.terminal.text import note

if TYPE_CHECKING:
    from pressmark.subjects.classifier import Classifier


def general_classifier() -> "Classifier":
    """Call it before numba is imported, which reads its cache folder once."""
    cache = _cache_folder()
    kernels = os.environ.get("NUMBA_CACHE_DIR") or cache / "kernels"
    os.environ["NUMBA_CACHE_DIR"] = str(Path(kernels, kernel_cache_key()))

    from pressmark import artefact
    from pressmark.subjects import builtin

    stored = cache / f"{builtin.NAME}-{builtin.general_key()}.safetensors"
    if not stored.exists():
        note("Preparing the built-in classifier. Later runs start sooner.")

    from pressmark.subjects.classifier import Classifier

    with suppress(FileNotFoundError, artefact.ArtefactError):
        return Classifier.from_artefact(artefact.read("classifier", stored))
    classifier = builtin.general_classifier()
    try:
        for outdated in cache.glob(f"{builtin.NAME}-*.safetensors"):
            outdated.unlink(missing_ok=True)
        with replacing(stored) as draft:
            artefact.write(classifier.to_artefact(), "classifier", draft)
    except OSError as error:
        note(f"It cannot be kept in {cache}: {error.strerror}.")
    return classifier


def _cache_folder() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "pressmark")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if os.access(folder, os.W_OK):
        return folder
    note(f"{folder} cannot be written, so every run starts afresh. Set XDG_CACHE_HOME to another folder.")
    passing = tempfile.mkdtemp(prefix="pressmark-")
    atexit.register(shutil.rmtree, passing, ignore_errors=True)
    return Path(passing)
