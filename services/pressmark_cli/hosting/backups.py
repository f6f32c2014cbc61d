"""Backups. One is a data folder, whatever the suite's stores are, so it can be restored to any others."""

import fcntl
import shutil
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, insert, select, update

from pressmark import SERVICES
from pressmark.errors import InputError
from pressmark.runtime import keys, peers
from pressmark.runtime.broker import broker
from pressmark.runtime.migrations import upgrade
from pressmark.runtime.resources import ALL_BLOBS, Resources
from pressmark.runtime.settings import Settings, settings
from pressmark.runtime.storage.blobs import Blobs, FolderBlobs
from pressmark.runtime.storage.counters import counters_of
from pressmark.runtime.storage.database import Database
from pressmark.subjects.general.data import NAME as BUILT_IN
from pressmark_cli.hosting import records
from pressmark_cli.hosting.copying import advance_serial, replace_rows

_HOLD_SECONDS = 24 * 3600
"""Should the command be killed, deleted blobs are freed again after this long."""
_SHARED = "encoders/"
"""Blobs that are stored once under their checksum. Artefacts name them, and no record does."""
_SERIAL_EPOCH = 1_767_225_600
"""The start of 2026. The seconds since then fit a 32-bit row number until 2094."""


def backup(target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} is in use. Give a new or empty folder for the backup.")
    if not settings().database_url and not (settings().data_dir / "records").is_dir():
        raise InputError(f"There is no suite's data in {settings().data_dir}. Give its --data-dir.")
    records.require_current(records.EVERY)
    target.parent.mkdir(parents=True, exist_ok=True)
    # It gets its name when it is whole, so that a backup that was cut short is never taken for one.
    with TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as scratch, _blobs_held():
        place = _in_folder(Path(scratch, "backup"))
        place.data_dir.mkdir(0o700)
        with _one_moment() as moment:
            for name in records.EVERY:
                database = Database.named(name, place)
                upgrade(name, database)
                with database.write() as db:
                    replace_rows(records.tables_of(name), moment[name], db)
                database.engine.dispose()
        for name in SERVICES:
            copy = Resources(name, place)
            _copy_blobs(copy, records.resources_of(name).blobs, copy.blobs)
            with copy.database.write() as db:
                _settle(copy, db)
            copy.database.engine.dispose()
        place.data_dir.replace(target)


def restore(source: Path, *, replacing: bool) -> None:
    _check_source(source)
    records.migrate()
    if not replacing and not _is_unused():
        raise InputError(
            "The suite has data of its own, which would be lost. If that is meant, add --replace."
        )
    with TemporaryDirectory(prefix="pressmark-") as scratch, _blobs_held():
        # Upgraded in a copy, so that the backup stays as the release that made it wrote it.
        shutil.copytree(source / "records", Path(scratch, "records"))
        place = _in_folder(Path(scratch))
        for name in records.EVERY:
            upgrade(name, Database.named(name, place))
        for name in SERVICES:
            blobs = FolderBlobs(source / "blobs" / name)
            _copy_blobs(Resources(name, place), blobs, records.resources_of(name).blobs)
        # The records last, so that they never name a blob that is not there yet.
        for name in records.EVERY:
            with Database.named(name, place).read() as saved:
                if name == keys.NAME:
                    keys.restore(saved)
                else:
                    _replace_records(records.resources_of(name), saved)
    for collection in peers.OWNERS:
        broker().unstamp(collection)
        broker().restamp(collection)


def _in_folder(folder: Path) -> Settings:
    return replace(settings(), data_dir=folder, database_url=None, blob_url=None)


def _check_source(source: Path) -> None:
    if not all((source / "records" / f"{name}.sqlite").is_file() for name in records.EVERY):
        raise InputError(f"{source} is neither a backup nor a data folder.")
    if (source / "locks" / "serve").exists():
        with (source / "locks" / "serve").open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(
                    f"A suite is running in {source}. Stop it, or restore a backup of it."
                ) from None


def _is_unused() -> bool:
    for name in SERVICES:
        resources = records.resources_of(name)
        runtime = resources.tables
        with resources.database.read() as db:
            if any(
                not row.summary.get("built_in") or row.name != BUILT_IN
                for row in db.execute(select(runtime.versions))
            ):
                return False
            own = [table for table in records.tables_of(name) if table.metadata is not runtime.metadata]
            if any(db.execute(select(table).limit(1)).first() for table in (runtime.jobs, *own)):
                return False
    return True


@contextmanager
def _blobs_held() -> Iterator[None]:
    holder = f"backup-{uuid.uuid4().hex}"
    every = [records.resources_of(name) for name in SERVICES]
    try:
        for resources in every:
            with resources.database.write() as db:
                resources.holds.take(db, ALL_BLOBS, holder, _HOLD_SECONDS)
        yield
    finally:
        for resources in every:
            with resources.database.write() as db:
                resources.holds.release(db, ALL_BLOBS, holder)


@contextmanager
def _one_moment() -> Iterator[Mapping[str, Connection]]:
    """A view of every service's records at one moment. Writers wait only while the views are opened."""
    with ExitStack() as views:
        with ExitStack() as pause:
            for name in records.EVERY:
                pause.enter_context(records.database_of(name).write())
            moment = {name: views.enter_context(records.database_of(name).read()) for name in records.EVERY}
            for name, db in moment.items():
                db.execute(select(records.tables_of(name)[0]).limit(1)).all()
        yield moment


def _owned(resources: Resources, db: Connection) -> set[str]:
    """The prefixes, two levels deep, of the blobs that these records may name."""
    tables = resources.tables
    jobs = db.scalars(select(tables.jobs.c.id).where(tables.jobs.c.parent.is_(None)))
    prefixes = {f"{kind}/{job}" for job in jobs for kind in ("work", "kept")}
    return prefixes | set(map(_owner, db.scalars(select(tables.versions.c.folder))))


def _owner(key: str) -> str:
    return "/".join(key.split("/")[:2])


def _copy_blobs(named_by: Resources, source: Blobs, target: Blobs) -> None:
    with named_by.database.read() as db:
        owned = _owned(named_by, db)
        folders = set(db.scalars(select(named_by.tables.versions.c.folder)))
    for key in source.keys():  # noqa: SIM118 - not a mapping
        if _owner(key) in owned or key.startswith(_SHARED):
            with target.writing(key) as path:
                shutil.copyfile(source.path(key), path)
            folders.discard(key.rpartition("/")[0])
    if folders:
        raise InputError(
            f"The {named_by.name} records name artefacts that are missing, such as {min(folders)}."
        )


def _replace_records(resources: Resources, saved: Connection) -> None:
    """No version number, revision or sequence number that the suite has given out will be given again."""
    names = resources.tables.names
    with resources.database.write() as db:
        before = _owned(resources, db)
        last_versions = db.execute(select(names.c.name, names.c.last_version)).all()
        replace_rows(records.tables_of(resources.name), saved, db)
        for name, last in last_versions:
            restored = db.scalar(select(names.c.last_version).where(names.c.name == name))
            if restored is None:
                db.execute(insert(names).values(name=name, last_version=last))
            elif restored < last:
                db.execute(update(names).where(names.c.name == name).values(last_version=last))
        _settle(resources, db)
        resources.discard(db, *before - _owned(resources, db))


def _settle(resources: Resources, db: Connection) -> None:
    """Makes copied records ready to serve, as a backup too may be.

    It moves the counters on, queues the running jobs, which no worker has, and releases the backup's hold.
    """
    tables = records.tables_of(resources.name)
    resources.counters.record_restore(db, tables)
    # A row's number is part of its counters' names, so a new row must not get that of a lost one.
    for table in filter(counters_of, tables):
        advance_serial(db, table, int(time.time()) - _SERIAL_EPOCH)
    jobs = resources.tables.jobs
    db.execute(update(jobs).where(jobs.c.lease_until.is_not(None)).values(status="queued", lease_until=None))
    for holder in resources.holds.holders(db, ALL_BLOBS):
        resources.holds.release(db, ALL_BLOBS, holder)
