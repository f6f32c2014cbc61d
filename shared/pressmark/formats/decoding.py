"""Bytes to text, for files that do not declare their encoding."""

import codecs
from pathlib import Path
from typing import NoReturn, TextIO

from charset_normalizer import from_bytes

from pressmark.errors import InputError

# Left to choose among all code pages, the library takes short Western texts for Baltic or Central European.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp1253"]
_SAMPLE_BYTES = 1 << 20


def decode(data: bytes) -> str:
    """The text of a whole file, without its byte order mark."""
    return data.decode(_encoding(data), "pressmark.refuse")


def open_text(path: Path) -> TextIO:
    """A file of any size as text, with its line ends as they are."""
    return path.open(encoding=_encoding(_sample(path)), errors="pressmark.refuse", newline="")


def _encoding(data: bytes) -> str:
    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError("The file is not text in an encoding that Pressmark reads. Save it as UTF-8.")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _sample(path: Path) -> bytes:
    """The first block that tells encodings apart, which plain ASCII does not, ending on a whole character."""
    with path.open("rb") as file:
        block = file.read(_SAMPLE_BYTES)
        while block.isascii() and (following := file.read(_SAMPLE_BYTES)):
            block = following
        for _ in range(1000):
            if block[-1:].isascii():
                break
            block += file.read(4)
    return block


def _refuse(error: UnicodeError) -> NoReturn:
    assert isinstance(error, UnicodeDecodeError)
    before = error.object[max(0, error.start - 40) : error.start].decode(error.encoding, "ignore")
    raise InputError(f"The file changes its encoding, or is cut short, after {before!r}. Save it as UTF-8.")


codecs.register_error("pressmark.refuse", _refuse)
