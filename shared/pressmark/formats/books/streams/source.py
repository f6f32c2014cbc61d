"""A file's bytes as a stream of chunks, whether it lies on disk or inside an archive."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from pressmark.errors import InputError
from pressmark.formats.decoding import wide_encoding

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
    wide_encoding: str | None = None
    """UTF-16 or UTF-32, if the source was narrowed from it."""
    had_byte_order_mark: bool = False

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
        """Without a byte order mark, and UTF-16 and UTF-32 as UTF-8, so that markup can be found as bytes."""
        wide, source = wide_encoding(self.head), self
        if wide:
            texts = codecs.iterdecode(self.chunks, wide, "replace")
            source = Source.of(self.name, (text.encode() for text in texts), self.path)
        first = next(source.chunks)
        rest = first.removeprefix(codecs.BOM_UTF8)
        chunks = chain([rest], source.chunks)
        return Source(self.name, rest[:HEAD_BYTES], chunks, self.path, wide, len(rest) < len(first))

    def as_it_came(self, data: bytes) -> bytes:
        """Bytes of a narrowed source in the file's own encoding."""
        return data.decode().encode(self.wide_encoding) if self.wide_encoding else data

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
