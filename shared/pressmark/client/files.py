"""Sending a file without holding it in memory, and writing one without leaving half of it."""

import io
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pressmark.errors import InputError

StrPath = str | os.PathLike[str]
OnProgress = Callable[[int, int], None]
"""Takes the bytes sent, and the file's size."""


class Upload(io.FileIO):
    def __init__(self, path: Path, on_progress: OnProgress | None) -> None:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file.")
        super().__init__(path)
        self._size, self._on_progress = path.stat().st_size, on_progress

    def read(self, size: int | None = -1, /) -> bytes:
        block = super().read(size)
        if self._on_progress:
            self._on_progress(self.tell(), self._size)
        return block


@contextmanager
def replacing(target: StrPath) -> Iterator[Path]:
    """A path to write to, which takes the target's place only if all goes well."""
    target = Path(target).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not a regular file.")
    draft = target.with_name(f".pressmark-{uuid.uuid4().hex[:12]}")
    try:
        draft.touch()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
