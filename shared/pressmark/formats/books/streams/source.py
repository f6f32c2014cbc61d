"""A file's bytes as a stream of chunks, whether it lies on disk or inside an archive."""

import codecs
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from pressmark.errors import InputError

CHUNK_BYTES = 1 << 18
HEAD_BYTES = 1 << 16
MAX_RECORD_BYTES = 32 << 20
"""The longest line, ONIX product or MARCXML record."""


class BrokenOffError(InputError):
    """The rest of the file cannot be read. The records before the break stand."""


class DamagedRecordError(InputError):
    """One record cannot be read. Those around it can."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The record is damaged: {cause}.")


@dataclass(frozen=True)
class Source:
    name: str
    head: bytes
    """The first bytes, to tell the format by. `chunks` yields them too."""
    chunks: Iterator[bytes]
    path: Path | None = None

    @classmethod
    def of(cls, name: str, chunks: Iterator[bytes], path: Path | None = None) -> "Source":
        head = b""
        try:
            while len(head) < HEAD_BYTES and (chunk := next(chunks, None)) is not None:
                head += chunk
        except BrokenOffError as error:
            if not head:
                raise
            chunks = _raising(error)
        return cls(name, head[:HEAD_BYTES], chain([head], chunks), path)

    def narrowed(self) -> "Source":
        """UTF-16 and UTF-32 as UTF-8, so that markup and line ends can be found as bytes."""
        encoding = json.detect_encoding(self.head)
        # Fonts, audio and video start with a zero byte too.
        if encoding == "utf-8" or (encoding.endswith("e") and 4 * self.head.count(0) < len(self.head)):
            return self
        if encoding == "utf-8-sig":
            first = next(self.chunks).removeprefix(codecs.BOM_UTF8)
            return replace(self, head=first[:HEAD_BYTES], chunks=chain([first], self.chunks))
        texts = codecs.iterdecode(self.chunks, encoding, "replace")
        return Source.of(self.name, (text.encode() for text in texts), self.path)

    def read(self, limit: int, what: str) -> bytes:
        return b"".join(at_most(self.chunks, limit, what))

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For the formats that are not read from front to back."""
        if self.path:
            yield self.path
            return
        with TemporaryDirectory(prefix="pressmark-") as folder:
            path = Path(folder, "unpacked")
            with path.open("wb") as file:
                file.writelines(self.chunks)
            yield path


def file_chunks(file: BinaryIO, on_offset: Callable[[int], None]) -> Iterator[bytes]:
    while chunk := file.read(CHUNK_BYTES):
        yield chunk
        on_offset(file.tell())


def at_most(chunks: Iterable[bytes], limit: int, what: str) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise InputError(f"{what} is larger than the limit of {limit >> 20:,} MB.")
        yield chunk


def split_after(chunks: Iterable[bytes], end: bytes) -> Iterator[bytes]:
    """The pieces that end with the byte `end`, and whatever follows the last of them."""
    pending: list[bytes] = []
    for chunk in chunks:
        *pieces, rest = chunk.split(end)
        for piece in pieces:
            yield b"".join((*pending, piece, end))
            pending = []
        pending.append(rest)
        if sum(map(len, pending)) > MAX_RECORD_BYTES:
            raise record_too_long()
    if any(pending):
        yield b"".join(pending)


def record_too_long() -> InputError:
    return BrokenOffError(
        f"A record is longer than the limit of {MAX_RECORD_BYTES >> 20} MB. Nothing after it was read."
    )


def _raising(error: Exception) -> Iterator[bytes]:
    yield b""
    raise error
