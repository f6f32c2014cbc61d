"""Files that outlive a process: uploads, snapshots, checkpoints, artefacts and downloads."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol


class Blobs(Protocol):
    """Keys are paths with `/`, made by Pressmark and never from users' text. A blob is whole or absent."""

    def writing(self, key: str) -> AbstractContextManager[Path]:
        """A path to write to. The blob appears when the block ends without an error."""

    def path(self, key: str) -> Path:
        """A local file with the blob's content, to be read only."""

    def exists(self, key: str) -> bool: ...

    def list(self, prefix: str) -> list[str]:
        """The names directly under a prefix."""

    def keys(self) -> Iterator[str]: ...

    def delete(self, prefix: str) -> None:
        """Removes every blob under a prefix."""


class FolderBlobs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def writing(self, key: str) -> AbstractContextManager[Path]:
        return replacing(self._folder / key)

    def path(self, key: str) -> Path:
        return self._folder / key

    def exists(self, key: str) -> bool:
        return (self._folder / key).exists()

    def list(self, prefix: str) -> list[str]:
        return sorted(path.name for path in (self._folder / prefix).glob("[!.]*"))

    def keys(self) -> Iterator[str]:
        for folder, _, names in os.walk(self._folder):
            place = Path(folder).relative_to(self._folder)
            yield from ((place / name).as_posix() for name in names if not name.startswith("."))

    def delete(self, prefix: str) -> None:
        shutil.rmtree(self._folder / prefix, ignore_errors=True)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}-{target.name}")
    try:
        yield partial
        _flush(partial)
        partial.replace(target)
        _flush(target.parent)
    finally:
        partial.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
