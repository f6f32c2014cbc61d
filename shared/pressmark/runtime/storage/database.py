"""A service's records, in SQLite or PostgreSQL: read from snapshots, and with one writer at a time."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, String, Table, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.schema import CreateColumn

from pressmark.errors import InputError
from pressmark.runtime.settings import Settings

_AFTER_COMMIT = "after_commit"
_BUSY_SECONDS = 30
_STALLED_SECONDS = 10
"""PostgreSQL ends a write that stands still for this long, so that a frozen process blocks no other."""


class Database:
    def __init__(self, engine: Engine, begin_read: str, begin_write: str) -> None:
        self.engine = engine
        self._begin_read = begin_read
        self._begin_write = begin_write

    @classmethod
    def named(cls, name: str, settings: Settings) -> Self:
        if settings.database_url:
            return cls.in_postgresql(settings.database_url, name)
        return cls.in_file(settings.data_dir / "records" / f"{name}.sqlite")

    @classmethod
    def in_file(cls, path: Path) -> Self:
        path.parent.mkdir(parents=True, exist_ok=True)
        engine = create_engine(
            URL.create("sqlite", database=str(path)),
            # The driver's own BEGIN comes too late and cannot be IMMEDIATE, so `read` and `write` send it.
            connect_args={"isolation_level": None, "timeout": _BUSY_SECONDS},
            max_overflow=-1,
            hide_parameters=True,
        )
        event.listen(engine, "connect", _configure_sqlite)
        # A transaction that reads first and writes later would fail at once, whatever the timeout.
        return cls(engine, "BEGIN", "BEGIN IMMEDIATE")

    @classmethod
    def in_postgresql(cls, url: str, name: str) -> Self:
        try:
            engine = create_engine(
                make_url(url).set(drivername="postgresql+psycopg"),
                connect_args={
                    "connect_timeout": 2,
                    "keepalives_idle": 10,
                    "tcp_user_timeout": 15_000,
                    # No prepared statements: behind PgBouncer each transaction may get another session.
                    "prepare_threshold": None,
                },
                pool_pre_ping=True,
                pool_size=2,
                max_overflow=-1,
                hide_parameters=True,
            )
        except (ArgumentError, ValueError):
            raise InputError("PRESSMARK_DATABASE_URL must be postgresql://user:password@host/name.") from None
        except ImportError:
            raise InputError("PostgreSQL needs Pressmark's extra `postgresql`.") from None
        event.listen(engine, "handle_error", _lost_connection)
        # One writer at a time, as in SQLite: that is what makes revisions and cursors follow commit order.
        begin_write = (
            f"SET LOCAL lock_timeout = '{_BUSY_SECONDS}s';"
            f"SET LOCAL idle_in_transaction_session_timeout = '{_STALLED_SECONDS}s';"
            f"SELECT pg_advisory_xact_lock({zlib.crc32(f'pressmark {name}'.encode())})"
        )
        return cls(engine, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY", begin_write)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """All queries inside see the records as they were at the first. Rows come as they are needed."""
        with self.engine.connect() as db:
            db.exec_driver_sql(self._begin_read)
            yield db.execution_options(stream_results=True, max_row_buffer=200)

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Keep it short: other writers wait. After an OperationalError it may yet have been committed."""
        actions: list[Callable[[], object]] = []
        with self.engine.begin() as db:
            db.exec_driver_sql(self._begin_write)
            db.info[_AFTER_COMMIT] = actions
            yield db
        for action in actions:
            action()


def after_commit(db: Connection, action: Callable[[], object]) -> None:
    """Runs the action once this write has been committed, and never if it is rolled back."""
    db.info[_AFTER_COMMIT].append(action)


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "journal_size_limit=67108864"):
        connection.execute(f"PRAGMA {pragma}")


def _lost_connection(context: ExceptionContext) -> Exception | None:
    """Turns every kind of lost connection into OperationalError, which callers take to mean "try again"."""
    if context.is_disconnect and not context.is_pre_ping:
        return OperationalError(None, None, context.original_exception, connection_invalidated=True)
    return None


@compiles(CreateColumn, "postgresql")
def _by_code_point(column: CreateColumn, compiler: Any, **options: Any) -> str:
    """Text sorts as it does in SQLite and Python, so that pages and snapshots have one order everywhere."""
    text: str = compiler.visit_create_column(column, **options)
    return f'{text} COLLATE "C"' if isinstance(column.element.type, String) else text


def insert_many(db: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    """Rows of plain values, in the order of the columns. They skip SQLAlchemy's handling of each value."""
    if not rows:
        return
    statement, names = table.insert().compile(db), table.c.keys()
    values = rows if statement.positional else [dict(zip(names, row, strict=True)) for row in rows]
    db.exec_driver_sql(str(statement), values)
