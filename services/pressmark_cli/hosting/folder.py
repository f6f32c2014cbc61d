"""The data folder, and the locks by which the processes that share it take turns."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pressmark.errors import InputError
from pressmark.runtime.settings import settings

_HANDOVER_SECONDS = 2.0
"""How long the last processes of a suite that was killed may take to go."""


def subfolder(name: str) -> Path:
    folder = settings().data_dir
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / name).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(f"The data folder {folder} cannot be used: {error.strerror}.") from None
    return folder / name


def claim() -> IO[str]:
    """The folder is this suite's for as long as any process keeps the returned file open."""
    lock = (subfolder("locks") / "serve").open("a+")
    deadline = time.monotonic() + _HANDOVER_SECONDS
    while True:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            if time.monotonic() > deadline:
                lock.seek(0)
                raise InputError(
                    f"The data folder {settings().data_dir} is in use by another `pressmark serve` "
                    f"({lock.read()}). Stop that one, or give this one a --data-dir of its own."
                ) from None
            time.sleep(0.05)
    lock.truncate(0)
    lock.write(f"process {os.getpid()}, at {settings().url}")
    lock.flush()
    return lock


def own_temporary_folder() -> str:
    """A folder for this process and its forks. Those that ended processes left behind are removed."""
    parent = subfolder("tmp")
    with (subfolder("locks") / "tmp").open("a") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        for place in filter(Path.is_dir, parent.iterdir()):
            with suppress(BlockingIOError), (place / ".lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(place, ignore_errors=True)
        own = tempfile.mkdtemp(dir=parent)
        fcntl.flock(os.open(Path(own, ".lock"), os.O_CREAT | os.O_WRONLY), fcntl.LOCK_EX)
    return own


@contextmanager
def worker_starting() -> Iterator[None]:
    with (subfolder("locks") / "starting").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield


def wait_for_workers() -> None:
    """Waits for the workers that are starting, so that a suite that answers is also ready for jobs."""
    with (subfolder("locks") / "starting").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)


@contextmanager
def first_alone(mark: Path) -> Iterator[None]:
    """The first process to get here runs the block alone. Once it has, the others run it side by side."""
    with mark.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if mark.stat().st_size:
            fcntl.flock(lock, fcntl.LOCK_UN)
            yield
        else:
            yield
            lock.write("done")
