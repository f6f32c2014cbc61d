"""Unpacking gzip and zip, within limits."""

import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import cast

from pressmark.errors import InputError
from pressmark.formats.books.source import CHUNK_BYTES, BrokenOffError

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


def gunzip(path: Path, allowance: Allowance, on_offset: Callable[[int], None]) -> Iterator[bytes]:
    with path.open("rb") as packed, gzip.GzipFile(fileobj=packed) as stream:
        for chunk in _unpacked(stream, allowance):
            on_offset(packed.tell())
            yield chunk


def open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except _DAMAGE:
        raise InputError(
            "The file is a zip archive (as EPUB and xlsx files are) that is cut short or damaged. Send it again."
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
