"""Bytes to text, for every format."""

import codecs
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NoReturn, TextIO

import chardet

from pressmark.errors import InputError

# Left to choose among all code pages, the library takes short Western texts for Baltic or Central European.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["utf-32-le", "utf-32-be", "cp1252", "cp1251", "cp1253"]
_BLOCK_BYTES = 1 << 13


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of a whole file, without its byte order mark, or of a record that declares its encoding."""
    if declared:
        return data.decode(declared, "pressmark.pasted")
    return data.decode(_encoding(BytesIO(data)), "pressmark.refuse")


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, with its byte order, for a file that starts so. Markup and line ends in any other
    encoding can be found as ASCII bytes.
    """
    encoding = (_detected(head[:_BLOCK_BYTES]) or "").lower() if b"\0" in head else ""
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if head.startswith(codecs.BOM_UTF16_LE) else "-be")
    return encoding if encoding.startswith(("utf-16", "utf-32")) else None


def open_text(path: Path) -> TextIO:
    """A file of any size as text, with its line ends as they are."""
    with path.open("rb") as file:
        return path.open(encoding=_encoding(file), errors="pressmark.refuse", newline="")


def _encoding(file: BinaryIO) -> str:
    # Plain ASCII does not tell encodings apart, so the sample starts with the first block that has more.
    block = file.read(_BLOCK_BYTES)
    while block.isascii() and b"\0" not in block and (following := file.read(_BLOCK_BYTES)):
        block = following
    sample = block + file.read(_BLOCK_BYTES)
    encoding = _detected(sample)
    if encoding is None:
        raise InputError("The file is not text in an encoding that Pressmark reads. Save it as UTF-8.")
    return encoding


def _detected(sample: bytes) -> str | None:
    return chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None)["encoding"]


def _pasted(error: UnicodeError) -> tuple[str, int]:
    """Text pasted in from Windows leaves single bytes of its code page in records of any encoding."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


def _refuse(error: UnicodeError) -> NoReturn:
    assert isinstance(error, UnicodeDecodeError)
    before = error.object[max(0, error.start - 40) : error.start].decode(error.encoding, "ignore")
    raise InputError(f"The file changes its encoding, or is cut short, after {before!r}. Save it as UTF-8.")


codecs.register_error("pressmark.pasted", _pasted)
codecs.register_error("pressmark.refuse", _refuse)
