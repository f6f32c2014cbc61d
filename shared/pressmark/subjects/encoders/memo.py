"""Encoding the many texts of a build: on every core, and no text twice."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from pressmark.artefact import Artefact
from pressmark.batches import batches
from pressmark.lda.machine import usable_cpus
from pressmark.subjects.encoders.encoder import Encoder

_TEXTS_AT_ONCE = 16


class VectorMemo:
    """An encoder with the vectors that it has made. It holds hashes of the texts, and no text."""

    def __init__(self, encoder: Encoder, earlier: Artefact | None = None) -> None:
        self.encoder = encoder
        self.tick: Callable[[], None] = lambda: None
        """Called between texts. It may raise, to cancel."""
        self.encoded = 0
        """How many texts the encoder had to read."""
        self._used: dict[int, NDArray[np.float32]] = {}
        self._earlier: dict[int, NDArray[np.float32]] = {}
        if earlier and earlier.meta["encoder"] == encoder.checksum:
            self._earlier = dict(zip(earlier.arrays["keys"].tolist(), earlier.arrays["vectors"], strict=True))

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        keys = [
            int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest()) for text in texts
        ]
        self._used |= {key: self._earlier[key] for key in keys if key in self._earlier}
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._used}
        with ThreadPoolExecutor(usable_cpus(), "encoder") as threads:
            for some in batches(new, _TEXTS_AT_ONCE * usable_cpus(), lambda _: 0, 1):
                vectors = threads.map(lambda key: self.encoder.encode([new[key]])[0], some)
                self._used.update(zip(some, vectors, strict=True))
                self.tick()
        self.encoded += len(new)
        return np.array([self._used[key] for key in keys], np.float32).reshape(-1, self.encoder.size)

    def to_artefact(self) -> Artefact:
        """The vectors that were asked for, and no others."""
        kept = self._used
        vectors = np.array(list(kept.values()), np.float32).reshape(-1, self.encoder.size)
        return Artefact(
            {"encoder": self.encoder.checksum}, {"keys": np.fromiter(kept, np.uint64), "vectors": vectors}
        )
