"""A sentence encoder in ONNX form, of which a process keeps one copy however many classifiers use it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Protocol
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from pressmark import artefact
from pressmark.artefact import Artefact
from pressmark.errors import InputError
from pressmark.subjects.encoders.networks import quickest_network

Pooling = Literal["mean", "cls"]
MAX_TOKENS = 128
MAX_CHARACTERS = 12 * MAX_TOKENS


@dataclass(frozen=True)
class Card:
    """How a model's makers say that it is to be used."""

    name: str
    pooling: Pooling = "mean"
    prefix: str = ""
    languages: Sequence[str] = ()

    @property
    def is_multilingual(self) -> bool:
        return len(self.languages) > 1


class Encodes(Protocol):
    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """[text, dimension], each row of length 1."""


class Encoder:
    """Thread-safe. `shared_encoder` makes one."""

    def __init__(self, stored: Artefact, checksum: str) -> None:
        import tokenizers

        self.stored, self.checksum, self.card = stored, checksum, Card(**stored.meta)
        try:
            editable = tokenizers.Tokenizer.from_str(stored.arrays["tokenizer"].tobytes().decode())
            editable.truncation = tokenizers.Truncation(max_length=MAX_TOKENS)
            editable.padding = None
            self._tokenizer = editable.compile()
            self._network = quickest_network(stored.arrays["network"].tobytes(), checksum)
            self._marks = len(self.pieces(""))
            self.size = len(self._encode("book"))
        except Exception as error:  # onnxruntime's errors share no narrower class
            message = f"{self.card.name!r} is no usable sentence encoder: {error}"
            raise InputError(message, field="encoder") from error

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # One text at a time: a quantised network scales a whole batch together, so that a book's vector
        # would depend on its neighbours.
        return np.array([self._encode(text) for text in texts], np.float32).reshape(-1, self.size)

    def bytes_per_piece(self, text: str) -> float:
        """The mean length of the pieces that the text is cut into.

        Words that it never met fall to letters.
        """
        return len(text.encode(errors="replace")) / max(1, len(self.pieces(text)) - self._marks)

    def pieces(self, text: str) -> Sequence[int]:
        pieces: Sequence[int] = self._tokenizer.encode(
            text[:MAX_CHARACTERS].encode(errors="replace").decode()
        ).ids
        return pieces

    def _encode(self, text: str) -> NDArray[np.float32]:
        output = self._network(np.array(self.pieces(self.card.prefix + text), np.int64))
        if output.ndim == 2:
            output = output.sum(axis=0) if self.card.pooling == "mean" else output[0]
        return unit(output)


def unit(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """Scales each vector along the last axis to length 1."""
    lengths = np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True))
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def stored_encoder(card: Card, network: bytes, tokenizer: bytes) -> Artefact:
    files = {"network": np.frombuffer(network, np.uint8), "tokenizer": np.frombuffer(tokenizer, np.uint8)}
    return Artefact(asdict(card), files)


def checksum_of(stored: Artefact) -> str:
    """Covers all that decides a vector, and so not the model's name."""
    card = Card(**stored.meta)
    usage = np.frombuffer(f"{card.pooling} {card.prefix}".encode(), np.uint8)
    return artefact.checksum({**stored.arrays, "usage": usage})


_loaded: WeakValueDictionary[str, Encoder] = WeakValueDictionary()
_loading = threading.Lock()


def shared_encoder(checksum: str, read: Callable[[str], Artefact]) -> Encoder:
    """The process's one copy. `read` is given the checksum if there is none yet."""
    with _loading:
        if (encoder := _loaded.get(checksum)) is None:
            encoder = _loaded[checksum] = Encoder(read(checksum), checksum)
        return encoder
