"""What one service owns. Nothing is opened until it is first used, so a process may fork before that."""

from contextlib import suppress
from functools import cached_property

from sqlalchemy import Connection, delete, insert, select
from sqlalchemy.exc import OperationalError

from pressmark.errors import InputError
from pressmark.runtime.errors import UnavailableError
from pressmark.runtime.holds import Holds
from pressmark.runtime.settings import Settings, settings
from pressmark.runtime.storage.blobs import Blobs, FolderBlobs
from pressmark.runtime.storage.counters import Counters
from pressmark.runtime.storage.database import Database, after_commit
from pressmark.runtime.storage.tables import RuntimeTables

ALL_BLOBS = "blobs"
"""The thing that a backup holds. While it is held, no blob is removed."""


class Resources:
    def __init__(self, name: str, place: Settings | None = None) -> None:
        """`place` is for the stores of another suite than this process's own, such as a backup's."""
        self.name = name
        self.tables = RuntimeTables(name)
        self.holds = Holds(self.tables.holds)
        self.counters = Counters(self.tables.gaps)
        self._place = place

    @cached_property
    def database(self) -> Database:
        return Database.named(self.name, self._place or settings())

    @cached_property
    def blobs(self) -> Blobs:
        place = self._place or settings()
        if not place.blob_url:
            return FolderBlobs(place.data_dir / "blobs" / self.name)
        try:
            from pressmark.runtime.storage.s3 import S3Blobs
        except ImportError:
            raise InputError("S3 needs Pressmark's extra `s3`.") from None
        url = f"{place.blob_url.rstrip('/')}/{self.name}"
        return S3Blobs(url, place.data_dir / "copies" / "s3" / self.name, place.blob_cache_bytes)

    def discard(self, db: Connection, *prefixes: str) -> None:
        """Frees blobs once this transaction is committed, however long their store is away."""
        if prefixes:
            db.execute(insert(self.tables.garbage), [{"prefix": prefix} for prefix in prefixes])
            after_commit(db, self.collect_garbage)

    def collect_garbage(self) -> None:
        garbage = self.tables.garbage
        with suppress(UnavailableError, OperationalError):  # the sweeper comes back to it
            with self.database.read() as db:
                rows = db.execute(select(garbage).limit(100)).all()
                if not rows or self.holds.holders(db, ALL_BLOBS):
                    return
            for row in rows:
                self.blobs.delete(row.prefix)
            with self.database.write() as db:
                db.execute(delete(garbage).where(garbage.c.number.in_([row.number for row in rows])))
