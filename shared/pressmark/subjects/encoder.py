"""A sentence encoder in ONNX form. It is fetched when a classifier is built and stored inside it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pressmark.artefact import Artefact
from pressmark.document import Document
from pressmark.errors import InputError
from pressmark.subjects.vocabulary.model import Vocabulary

MAX_TOKENS = 128
MAX_BYTES = 1_000_000_000
_MAX_CHARACTERS = 12 * MAX_TOKENS
_TERMS_PER_TEXT, _MAX_TEXTS = 20, 16
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_EXTRA = "A sentence encoder needs the extra: pip install 'pressmark[encoder]'."


class Encoder:
    """Turns a text into a unit vector: the mean of its tokens' vectors. Thread-safe."""

    def __init__(self, name: str, network: NDArray[np.uint8], tokenizer: NDArray[np.uint8]) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            import onnxruntime
            import tokenizers
        except ImportError as error:
            raise InputError(_EXTRA, field="encoder") from error
        self.name = name
        self._files = {"network": network, "tokenizer": tokenizer}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            editable = tokenizers.Tokenizer.from_str(tokenizer.tobytes().decode())
            editable.truncation = tokenizers.Truncation(max_length=MAX_TOKENS)
            editable.padding = None
            self._tokenizer = editable.compile()
            self._session = onnxruntime.InferenceSession(network.tobytes(), options, ["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.size = len(self.encode("book"))
        except Exception as error:  # onnxruntime's errors share no narrower class
            raise InputError(f"{name!r} is no usable sentence encoder: {error}", field="encoder") from error

    def encode(self, text: str) -> NDArray[np.float32]:
        # One text at a time: a quantised network scales a whole batch together, so that a book's vector
        # would depend on its neighbours.
        readable = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(readable).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return _unit(output.mean(axis=0) if output.ndim == 2 else output)

    def encode_book(self, book: Document) -> NDArray[np.float32]:
        """The title and the whole text weigh alike: a long text drowns its title, and a title may mislead."""
        title, whole = book_texts(book)
        if title in ("", whole):
            return self.encode(whole)
        return _unit(self.encode(title) + self.encode(whole))

    def encode_subject(self, vocabulary: Vocabulary, subject: int) -> NDArray[np.float32]:
        """From its label, two ancestors' labels and its terms. Many terms make several texts."""
        labels = [vocabulary.subjects[each].label for each in vocabulary.path(subject)[:-4:-1]]
        terms = vocabulary.subjects[subject].terms
        texts = min(_MAX_TEXTS, max(1, -(-len(terms) // _TERMS_PER_TEXT)))
        groups = (terms[first::texts][:_TERMS_PER_TEXT] for first in range(texts))
        return _unit(np.sum([self.encode(", ".join([*labels, *group])) for group in groups], axis=0))

    def to_artefact(self) -> Artefact:
        return Artefact({"name": self.name}, self._files)

    @classmethod
    def from_artefact(cls, artefact: Artefact) -> Self:
        return cls(artefact.meta["name"], artefact.arrays["network"], artefact.arrays["tokenizer"])


def book_texts(book: Document) -> tuple[str, str]:
    title = ": ".join(part for part in (book.title, book.subtitle) if part)
    rest = (passage.text for passage in book.passages() if passage.field not in ("title", "subtitle"))
    return title, ". ".join(_first([title, *rest] if title else rest))


def fetch_encoder(name: str) -> Encoder:
    """`name` is a folder, or else a repository of the Hugging Face hub."""
    folder = Path(name).expanduser()
    find = _in_folder if folder.is_dir() else _on_hub
    network = next((path for file in _NETWORKS if (path := find(name, file))), None)
    tokenizer = network and find(name, _TOKENIZER)
    if not network or not tokenizer:
        raise InputError(
            f"The encoder {name!r} must hold {_TOKENIZER} and one of {', '.join(_NETWORKS)}.", field="encoder"
        )
    if network.stat().st_size > MAX_BYTES:
        raise InputError(f"The encoder {name!r} is over the limit of {MAX_BYTES:,} bytes.", field="encoder")
    return Encoder(name, np.fromfile(network, np.uint8), np.fromfile(tokenizer, np.uint8))


def _in_folder(folder: str, file: str) -> Path | None:
    path = Path(folder).expanduser() / file
    return path if path.is_file() else None


def _on_hub(repository: str, file: str) -> Path | None:
    try:
        from huggingface_hub import errors, hf_hub_download
    except ImportError as error:
        raise InputError(_EXTRA, field="encoder") from error
    try:
        return Path(hf_hub_download(repository, file))
    except errors.RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise InputError(
            f"The encoder {repository!r} is no folder here, and the Hugging Face hub did not supply it "
            f"({type(error).__name__}). Check the name and the connection, or give a folder.",
            field="encoder",
        ) from error


def _first(texts: Iterable[str]) -> list[str]:
    taken, length = [], 0
    for text in texts:
        if length > _MAX_CHARACTERS:
            break
        taken.append(text[:_MAX_CHARACTERS])
        length += len(text)
    return taken


def _unit(vector: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-12), np.float32)
