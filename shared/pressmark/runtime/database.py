"""A service's records: one SQLite file, read from snapshots and written one transaction at a time."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event

_AFTER_COMMIT = "after_commit"
_BUSY_SECONDS = 30


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)),
            # The driver's own BEGIN comes too late and cannot be IMMEDIATE, so `read` and `write` send it.
            connect_args={"isolation_level": None, "timeout": _BUSY_SECONDS},
            max_overflow=-1,
            hide_parameters=True,  # they hold books' text, and errors reach the log
        )
        event.listen(self.engine, "connect", _configure)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """All queries inside see the records as they were at the first one."""
        with self.engine.connect() as db:
            db.exec_driver_sql("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Keep it short: other writers wait."""
        actions: list[Callable[[], object]] = []
        with self.engine.begin() as db:
            # A transaction that reads first and writes later would fail at once, whatever the timeout.
            db.exec_driver_sql("BEGIN IMMEDIATE")
            db.info[_AFTER_COMMIT] = actions
            yield db
        for action in actions:
            action()


def after_commit(db: Connection, action: Callable[[], object]) -> None:
    """Runs the action once this write has been committed, and never if it is rolled back."""
    db.info[_AFTER_COMMIT].append(action)


def _configure(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "journal_size_limit=67108864"):
        connection.execute(f"PRAGMA {pragma}")
