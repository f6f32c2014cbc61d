"""The data folder's local copies of remote files. The least recently used go when space is short."""

import fcntl
import os
import shutil
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from pressmark.runtime.settings import settings

_DISK_SHARE = 0.25
"""The most that copies take of the space that would be free without them."""
_GRACE_SECONDS = 5
"""How long a request has to open a copy that it has just been given."""
_PINNED_FILES = 16

_pinned: ContextVar[deque[IO[bytes]] | None] = ContextVar("pinned", default=None)


def folder() -> Path:
    return settings().data_dir / "copies"


@contextmanager
def pinning() -> Iterator[None]:
    """Keeps the copies that this block used last until it ends: a job may open its input many times."""
    files: deque[IO[bytes]] = deque()
    token = _pinned.set(files)
    try:
        yield
    finally:
        _pinned.reset(token)
        for file in files:
            file.close()


def use(path: Path) -> Path:
    """Marks a copy as just used. Raises FileNotFoundError if it is not there."""
    os.utime(path)
    files = _pinned.get()
    if files is not None and str(path) not in (file.name for file in files):
        files.append(path.open("rb"))
        fcntl.flock(files[-1], fcntl.LOCK_SH)
        if len(files) > _PINNED_FILES:
            files.popleft().close()
    return path


def make_room(size: int = 0) -> None:
    """Removes copies until they, with `size` bytes more, are within their share of the disk."""
    if folder().is_dir():
        copies = copies_in(folder())
        space = shutil.disk_usage(folder()).free + sum(length for _, length, _ in copies)
        _evict(copies, int(_DISK_SHARE * space) - size)


def trim(place: Path, most_bytes: int) -> None:
    """Removes copies under `place` until they are within a size."""
    _evict(copies_in(place), most_bytes)


def copies_in(place: Path) -> list[tuple[float, int, Path]]:
    """The time of last use, size and path of each, oldest first."""
    found = []
    for parent, _, names in os.walk(place):
        for path in (Path(parent, name) for name in names if name != ".lock"):
            with suppress(FileNotFoundError):
                status = path.stat()
                found.append((status.st_mtime, status.st_size, path))
    return sorted(found)


def _evict(copies: list[tuple[float, int, Path]], most_bytes: int) -> None:
    excess = sum(length for _, length, _ in copies) - most_bytes
    for _, length, path in copies:
        if excess <= 0:
            break
        # It may be pinned, mapped or gone, and its folder may hold other copies.
        with suppress(OSError), path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if path.stat().st_mtime < time.time() - _GRACE_SECONDS:
                path.unlink()
                excess -= length
                os.removedirs(path.parent)
