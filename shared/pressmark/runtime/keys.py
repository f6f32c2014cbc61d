"""API keys: the one table that all services share. Only a key's hash is stored."""

import hashlib
import os
import secrets
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    Double,
    Integer,
    MetaData,
    Row,
    String,
    Table,
    delete,
    insert,
    select,
    update,
)
from sqlalchemy.exc import OperationalError

from pressmark.runtime.errors import NameTakenError, NotFoundError
from pressmark.runtime.settings import settings
from pressmark.runtime.storage.blobs import replacing
from pressmark.runtime.storage.database import Database

NAME = "keys"
SCOPES = ("classify", "write", "admin")
"""Each includes those before it."""
FOLLOW_SECONDS = 1.0
"""How long a server may take to notice that a key was made or revoked."""

metadata = MetaData()
table = Table(
    "api_keys",
    metadata,
    # A key is 256 random bits, so a slow hash would add nothing.
    Column("sha256", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("scope", String, nullable=False),
    Column("rate_limit", Integer),
    Column("created_at", Double, nullable=False),
    Column("revoked_at", Double),
    # A cleared row is a revoked key that is kept only so that no restore brings it back.
    Column("cleared_at", Double),
)


@dataclass(frozen=True)
class Caller:
    name: str
    scope: str
    rate_limit: int
    """Requests a minute; 0 for no limit."""

    def may(self, scope: str) -> bool:
        return SCOPES.index(self.scope) >= SCOPES.index(scope)


@cache
def database() -> Database:
    return Database.named(NAME, settings())


def digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def create(name: str, scope: str, rate_limit: int | None) -> str:
    key = f"pm_{secrets.token_urlsafe(32)}"
    with database().write() as db:
        if db.scalar(select(table.c.name).where(table.c.name == name, table.c.revoked_at.is_(None))):
            raise NameTakenError(f"There is a key named {name!r} already. Revoke it, or choose another name.")
        row = {"sha256": digest(key), "name": name, "scope": scope, "rate_limit": rate_limit}
        db.execute(insert(table).values(**row, created_at=time.time()))
    return key


def revoke(name: str) -> None:
    """Marks a key as revoked. Its row stays, so that revoking the last key does not open the suite."""
    live = update(table).where(table.c.name == name, table.c.revoked_at.is_(None))
    with database().write() as db:
        if not db.execute(live.values(revoked_at=time.time())).rowcount:
            raise NotFoundError(f"There is no key named {name!r}. `pressmark keys list` shows them.")


def clear() -> None:
    with database().write() as db:
        db.execute(delete(table).where(table.c.revoked_at.is_(None)))
        db.execute(update(table).values(cleared_at=time.time()))


def restore(backup: Connection) -> None:
    """Replaces the keys with a backup's. A key that either has revoked is revoked afterwards.

    A backup without keys leaves the suite's own in place, or a guarded suite would be opened.
    """
    saved = backup.execute(select(table)).all()
    has_keys = any(row.cleared_at is None for row in saved)
    with database().write() as db:
        present = db.execute(select(table)).all()
        rows = {row.sha256: row._asdict() for row in (saved if has_keys else present)}
        for row in (*saved, *present):
            if row.revoked_at is not None:
                rows.setdefault(row.sha256, row._asdict())["revoked_at"] = row.revoked_at
        db.execute(delete(table))
        if rows:
            db.execute(insert(table), list(rows.values()))


def every() -> Sequence[Row[Any]]:
    with database().read() as db:
        return db.execute(
            select(table).where(table.c.cleared_at.is_(None)).order_by(table.c.created_at)
        ).all()


@cache
def service_key() -> str:
    """The key of calls between services. Processes that share a data folder agree on one by themselves."""
    if given := settings().service_key:
        return given
    path = settings().data_dir / "service-key"
    if not path.exists():
        draft = path.with_name(f".service-key-{secrets.token_hex(8)}")
        with replacing(draft) as partial:
            partial.touch(0o600)
            partial.write_text(f"pm_{secrets.token_urlsafe(32)}")
        with suppress(FileExistsError):  # another process was first
            os.link(draft, path)
        draft.unlink()
    return path.read_text()


class KeyRing:
    """A server's copy of the keys. While the records are away, it goes by the last one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stale_at = 0.0
        self._state: tuple[bool, Mapping[str, Caller]] = True, {}

    def now(self) -> tuple[bool, Mapping[str, Caller]]:
        """Whether a key is required, and the callers by their keys' digests."""
        if time.monotonic() > self._stale_at and self._lock.acquire(timeout=0.25):
            try:
                if time.monotonic() > self._stale_at:
                    self._read()
            except OperationalError:
                if not self._stale_at:
                    raise
                self._stale_at = time.monotonic() + 5 * FOLLOW_SECONDS
            finally:
                self._lock.release()
        return self._state

    def _read(self) -> None:
        started, rows = time.monotonic(), every()
        callers = {
            row.sha256: Caller(
                row.name, row.scope, settings().rate_limit if row.rate_limit is None else row.rate_limit
            )
            for row in rows
            if row.revoked_at is None
        }
        callers[digest(service_key())] = Caller("the services", "write", 0)
        self._state = bool(rows or settings().service_key or not settings().is_local), callers
        self._stale_at = started + FOLLOW_SECONDS
