"""The built-in classifier in this process, with no server."""

import os
from typing import TYPE_CHECKING

from pressmark.cache import cached, user_cache
from pressmark_cli.terminal.text import note

if TYPE_CHECKING:
    from pressmark.artefact import Artefact
    from pressmark.subjects.classifier import Classifier
    from pressmark.subjects.encoders.encoder import Encoder


def general_classifier() -> "Classifier":
    """Call it before numba is imported, which reads its cache folder once."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache() / "kernels"))
    from pressmark.subjects import builtin
    from pressmark.subjects.classifier import Classifier

    encoder = _encoder()

    def prepare() -> "Artefact":
        note(f"Preparing the built-in classifier. It is kept in {user_cache()}, so later runs start sooner.")
        return builtin.general_classifier(encoder)[0].to_artefact()

    return Classifier.from_artefact(cached("classifier", builtin.general_edition(encoder), prepare))


def _encoder() -> "Encoder | None":
    from pressmark.subjects.encoders import fetching

    name = fetching.default_encoder("en", os.environ.get("PRESSMARK_ENCODER", "").strip())
    try:
        return None if name == fetching.NONE else fetching.fetch_encoder(name)
    except fetching.UnreachableError:
        note(fetching.doing_without(name))
        return None
