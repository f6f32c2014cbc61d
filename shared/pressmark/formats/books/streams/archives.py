"""Unpacking gzip and zip, within limits."""

import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedIOBase, BytesIO, RawIOBase
from pathlib import Path, PurePosixPath
from typing import cast

from pressmark.errors import InputError
from pressmark.formats.books.streams.source import CHUNK_BYTES, BrokenOffError

MAX_UNPACKED_BYTES = 50 << 30
MAX_RATIO = 500
"""Feeds shrink about twentyfold. Deflate's own ceiling, reached only by filler, is about 1,030."""
ALWAYS_UNPACKED_BYTES = 64 << 20
MAX_NESTING = 3
MAX_MEMBERS = 100_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, ValueError, NotImplementedError)


@dataclass
class Allowance:
    """How much one upload may unpack to, over all the archives in it."""

    limit: int
    used: int = 0

    @classmethod
    def for_size(cls, size: int) -> "Allowance":
        return cls(min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, size * MAX_RATIO)))

    def spend(self, size: int) -> None:
        self.check(size)
        self.used += size

    def check(self, size: int) -> None:
        if self.used + size > self.limit:
            raise LimitError(
                f"The file unpacks to more than the limit of {self.limit >> 20:,} MB ({MAX_RATIO} times its "
                f"size, and at most {MAX_UNPACKED_BYTES >> 30} GB). Send it in parts, or unpacked."
            )


class LimitError(InputError):
    """A limit on the upload as a whole, which no single member of an archive takes the blame for."""


def check_nesting(depth: int) -> None:
    if depth >= MAX_NESTING:
        raise LimitError(
            f"Archives lie within one another deeper than the limit of {MAX_NESTING}. Unpack them."
        )


def gunzip(chunks: Iterator[bytes], allowance: Allowance) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=_ChunkReader(chunks)) as stream:
        yield from _unpacked(stream, allowance)


class _ChunkReader(RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._chunk = BytesIO()

    def read(self, size: int = -1) -> bytes:
        data = self._chunk.read(size)
        while len(data) != size and (chunk := next(self._chunks, None)):
            self._chunk = BytesIO(chunk)
            data += self._chunk.read(size - len(data))
        return data


def open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except _DAMAGE:
        raise InputError(
            "The file (a zip archive, an EPUB or a workbook) is cut short or damaged. Send it again."
        ) from None


def members(archive: zipfile.ZipFile, allowance: Allowance) -> list[zipfile.ZipInfo]:
    """The archive's files, without the ones that macOS and Windows slip in."""
    found = [member for member in archive.infolist() if not _is_litter(member)]
    if len(found) > MAX_MEMBERS:
        raise LimitError(f"The archive holds more than the limit of {MAX_MEMBERS:,} files.")
    allowance.check(sum(member.file_size for member in found))
    if any(member.flag_bits & 1 for member in found):
        raise InputError("The zip archive is encrypted. Send it without a password.")
    return found


def unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: Allowance) -> Iterator[bytes]:
    try:
        stream = archive.open(member)
    except (*_DAMAGE, RuntimeError) as error:
        raise BrokenOffError(f"The packed data cannot be read ({error}).") from None
    with stream:
        yield from _unpacked(cast(BufferedIOBase, stream), allowance)


def _unpacked(stream: BufferedIOBase, allowance: Allowance) -> Iterator[bytes]:
    while True:
        try:
            chunk = stream.read1(CHUNK_BYTES)
        except InputError:
            raise
        except EOFError:
            raise BrokenOffError("The file is cut short: its packed data stops midway.") from None
        except _DAMAGE as error:
            raise BrokenOffError(f"The packed data is damaged ({error}). Send the file again.") from None
        if not chunk:
            return
        allowance.spend(len(chunk))
        yield chunk


def _is_litter(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename)
    hidden = path.name.startswith((".", "~$")) or path.name in {"Thumbs.db", "desktop.ini"}
    return hidden or "__MACOSX" in path.parts or member.filename.endswith("/") or not path.name
