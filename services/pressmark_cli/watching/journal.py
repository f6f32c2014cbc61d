"""What has been handled, kept in the output folder so that a restart handles nothing twice."""

import fcntl
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Literal

from pressmark.errors import InputError
from pressmark_cli.folders import JOURNAL
from pressmark_cli.watching.arrivals import Stamp

_TABLES = """
    CREATE TABLE IF NOT EXISTS files (
        name BLOB PRIMARY KEY, size INTEGER, modified INTEGER, changed INTEGER,
        digest TEXT, state TEXT, attempts INTEGER, job TEXT, has_left INTEGER
    );
    CREATE TABLE IF NOT EXISTS ebooks (key TEXT, name BLOB, PRIMARY KEY (key, name)) WITHOUT ROWID;
"""


@dataclass(frozen=True)
class Entry:
    stamp: Stamp
    digest: str
    state: Literal["started", "done", "refused"] = "started"
    attempts: int = 0
    """How often the process has died while it handled the file."""
    job: str | None = None
    """The suite's import of it."""
    has_left: bool = False
    """Whether it has since been missing from the folder."""


class Journal:
    """Files are recorded by their paths within the folder, so the two folders can be moved together."""

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db, self._folder = db, folder
        self.entries = {
            self._path(name): Entry(Stamp(size, modified, changed), *rest)
            for name, size, modified, changed, *rest in db.execute("SELECT * FROM files")
        }

    def record(self, path: Path, entry: Entry) -> None:
        with self._db:
            row = (self._name(path), *entry.stamp, *astuple(entry)[1:])
            self._db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        self.entries[path] = entry

    def record_ebook(self, path: Path, keys: Collection[str]) -> None:
        """Notes which works an e-book is a format of. Its text is not kept."""
        name = self._name(path)
        with self._db:
            self._db.executemany("INSERT OR IGNORE INTO ebooks VALUES (?, ?)", ((key, name) for key in keys))

    def ebooks_of(self, keys: Iterable[str]) -> list[Path]:
        query = "SELECT name FROM ebooks WHERE key = ?"
        return sorted({self._path(name) for key in keys for (name,) in self._db.execute(query, (key,))})

    def _name(self, path: Path) -> bytes:
        return os.fsencode(path.relative_to(self._folder))

    def _path(self, name: bytes) -> Path:
        return self._folder / os.fsdecode(name)


@contextmanager
def open_journal(output: Path, folder: Path) -> Iterator[Journal]:
    """Claims the output folder for this process, and clears the drafts that a killed one left there."""
    output.mkdir(parents=True, exist_ok=True)
    with (output / ".pressmark-watch.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"Another `pressmark watch` writes to {output}. Stop it, or give --output."
            ) from None
        for draft in output.rglob(".pressmark-" + "[0-9a-f]" * 12):
            draft.unlink()
        try:
            with closing(sqlite3.connect(output / JOURNAL)) as db:
                db.executescript(_TABLES)
                yield Journal(db, folder)
        except sqlite3.Error as error:
            raise InputError(f"The journal {output / JOURNAL} cannot be used: {error}.") from error
