"""Getting an encoder from the Hugging Face hub or a folder, with its own pooling and prefix."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pressmark.artefact import Artefact
from pressmark.cache import cached
from pressmark.errors import InputError
from pressmark.subjects.encoders.encoder import (
    Card,
    Encoder,
    Pooling,
    checksum_of,
    shared_encoder,
    stored_encoder,
)

NONE = "none"
ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_BYTES = 1_000_000_000

_TOKENIZER, _CONFIG, _WEIGHTS = "tokenizer.json", "config.json", "model.safetensors"
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_POOLING = "1_Pooling/config.json"
_POOLINGS: dict[str, Pooling] = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}
_FOLLOWED_MODULES = {"Transformer", "Pooling", "Normalize"}
_PINNED = {
    ENGLISH: ("751bff37182d3f1213fa05d7196b954e230abad9", {_TOKENIZER, _NETWORKS[0]}),
    MULTILINGUAL: (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        {_TOKENIZER, _CONFIG, _WEIGHTS, _POOLING, "README.md"},
    ),
}
"""The defaults' revisions and files."""
_FAMILIES: dict[str, dict[str, Any]] = {r"\be5-": {"prefix": "query: "}, r"\bbge-": {"pooling": "cls"}}
"""What some families say only in their cards' prose, or leave out of their ONNX copies."""

_Find = Callable[[str], Path | None]


class UnreachableError(InputError):
    """The hub did not supply the encoder."""


def default_encoder(language: str, chosen: str | None = None) -> str:
    """The name of a classifier's encoder. `chosen` is the operator's, which holds for every language."""
    return chosen or (ENGLISH if language == "en" else MULTILINGUAL)


def pinned(name: str) -> str:
    """The name with its revision, if it is one of the defaults."""
    return f"{name}@{_PINNED[name][0]}" if name in _PINNED else name


def doing_without(name: str) -> str:
    return (
        f"The sentence encoder {name} could not be fetched from huggingface.co, so answers are less "
        "accurate. "
        "`general` takes it up once it can be; build other classifiers again then. Without a connection, "
        "download "
        "that model elsewhere and set PRESSMARK_ENCODER to its folder, or set it to none to do without."
    )


def fetch_encoder(name: str) -> Encoder:
    """`name` is a folder, or else a repository of the hub, whose download shows its progress."""
    if Path(name).expanduser().is_dir():
        stored = _assemble(name, _in_folder(name))
    elif name in _PINNED:
        stored = cached("encoder", _PINNED[name][0], lambda: _assemble(name, _on_hub(name)))
    else:
        stored = _assemble(name, _on_hub(name))
    return shared_encoder(checksum_of(stored), lambda _: stored)


def _assemble(name: str, find: _Find) -> Artefact:
    if not (tokenizer := find(_TOKENIZER)):
        raise _incomplete(name)
    config = _json(find(_CONFIG)) or {}
    card = _card(name, find, config)
    return stored_encoder(card, _network(name, find, config), tokenizer.read_bytes())


def _network(name: str, find: _Find, config: Mapping[str, Any]) -> bytes:
    from pressmark.subjects.encoders import bert

    if path := next(filter(None, map(find, _NETWORKS)), None):
        return _within_limit(name, path).read_bytes()
    if not bert.is_plain_bert(config):
        raise _incomplete(name)
    if not find(_POOLING):
        raise _refusal(name, f"is no sentence encoder: it has no {_POOLING} to say how to pool its tokens.")
    if not (path := find(_WEIGHTS)):
        raise _incomplete(name)
    return bert.bert_network(_within_limit(name, path), config)


def _card(name: str, find: _Find, config: Mapping[str, Any]) -> Card:
    if any("For" in each and "MaskedLM" not in each for each in config.get("architectures", ())):
        raise _refusal(name, f"is a {config['architectures'][0]}, which gives no vector for a text.")
    modules = {module["type"].rpartition(".")[2] for module in _json(find("modules.json")) or ()}
    if others := modules - _FOLLOWED_MODULES:
        raise _refusal(name, f"has a {min(others)} module, which Pressmark cannot run.")
    card = Card(name, languages=_languages(find("README.md")))
    for family, usage in _FAMILIES.items():
        if re.search(family, f"{Path(name).name} {config.get('_name_or_path', '')}".lower()):
            card = replace(card, **usage)
    if pooling := _json(find(_POOLING)):
        modes = [key for key, chosen in pooling.items() if key.startswith("pooling_mode_") and chosen]
        modes = modes or [f"pooling_mode_{pooling.get('pooling_mode')}"]
        ways = [way for key, way in _POOLINGS.items() if key.startswith(modes[0])]
        if len(modes) > 1 or not ways:
            raise _refusal(name, f"pools by {' and '.join(modes)}. Pressmark pools by the mean or by CLS.")
        card = replace(card, pooling=ways[0])
    usage = _json(find("config_sentence_transformers.json")) or {}
    prompts = usage.get("prompts") or {}
    named = (prompts.get(each) for each in ("classification", usage.get("default_prompt_name"), "query"))
    return replace(card, prefix=next(filter(None, named), card.prefix))


def _languages(readme: Path | None) -> list[str]:
    from huggingface_hub import metadata_load

    stated = ((readme and metadata_load(readme)) or {}).get("language") or []
    codes = {str(each).partition("-")[0] for each in ([stated] if isinstance(stated, str) else stated)}
    return sorted(codes - {"multilingual"} | ({"no"} if "nb" in codes else set()))


def _in_folder(folder: str) -> _Find:
    return lambda file: path if (path := Path(folder).expanduser() / file).is_file() else None


def _on_hub(repository: str) -> _Find:
    from huggingface_hub import errors, hf_hub_download

    revision, files = _PINNED.get(repository, (None, None))

    def find(file: str) -> Path | None:
        if files and file not in files:
            return None
        try:
            return Path(hf_hub_download(repository, file, revision=revision))
        except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
            # The tokenizer is asked for first, and shows whether the hub has the model at all.
            if isinstance(error, errors.EntryNotFoundError) and not files and file != _TOKENIZER:
                return None
            raise UnreachableError(
                f"The encoder {repository!r} is no folder here, and the Hugging Face hub did not supply it "
                f"({type(error).__name__}). Check the name and the connection, or give a folder.",
                field="encoder",
            ) from error

    return find


def _json(path: Path | None) -> Any:
    try:
        return path and json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"The encoder's file {path} is not JSON: {error}.", field="encoder") from error


def _within_limit(name: str, path: Path) -> Path:
    if path.stat().st_size > MAX_BYTES:
        raise _refusal(name, f"is over the limit of {MAX_BYTES:,} bytes.")
    return path


def _incomplete(name: str) -> InputError:
    return _refusal(
        name, f"must hold {_TOKENIZER}, and one of {', '.join(_NETWORKS)} or a BERT's {_WEIGHTS}."
    )


def _refusal(name: str, reason: str) -> InputError:
    return InputError(f"The encoder {name!r} {reason}", field="encoder")
