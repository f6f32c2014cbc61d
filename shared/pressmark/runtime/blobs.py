"""Files that outlive a process: uploads, snapshots, checkpoints, artefacts and downloads."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Blobs:
    """Keys are paths with `/`, made by Pressmark and never from users' text. A blob is whole or absent."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def writing(self, key: str) -> Iterator[Path]:
        """A path to write to. The blob appears when the block ends without an error."""
        with replacing(self._folder / key) as path:
            yield path

    def path(self, key: str) -> Path:
        """A local file with the blob's content, to be read only."""
        return self._folder / key

    def exists(self, key: str) -> bool:
        return (self._folder / key).exists()

    def list(self, prefix: str) -> list[str]:
        """The names directly under a prefix."""
        return sorted(path.name for path in (self._folder / prefix).glob("[!.]*"))

    def delete(self, prefix: str) -> None:
        """Removes every blob under a prefix."""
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
