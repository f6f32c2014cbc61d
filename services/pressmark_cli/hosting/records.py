"""The records of all services and the keys, as the commands that are not a service see them."""

from collections.abc import Sequence
from importlib import import_module

from sqlalchemy import Table

from pressmark import SERVICES
from pressmark.errors import InputError
from pressmark.runtime import keys, migrations
from pressmark.runtime.resources import Resources
from pressmark.runtime.settings import settings
from pressmark.runtime.storage.database import Database
from pressmark_cli.hosting import folder

EVERY = (keys.NAME, *SERVICES)


def resources_of(service: str) -> Resources:
    resources: Resources = import_module(f"pressmark_{service}.tables").resources
    return resources


def database_of(name: str) -> Database:
    return keys.database() if name == keys.NAME else resources_of(name).database


def tables_of(name: str) -> list[Table]:
    """Each after those that it refers to."""
    if name == keys.NAME:
        return keys.metadata.sorted_tables
    own = getattr(import_module(f"pressmark_{name}.tables"), "metadata", None)
    return [*resources_of(name).tables.metadata.sorted_tables, *(own.sorted_tables if own else ())]


def close() -> None:
    """Closes all connections, because none may cross a fork."""
    for name in EVERY:
        database_of(name).engine.dispose()


def migrate() -> list[str]:
    """Gives the names of the records that were behind."""
    if not settings().database_url:
        folder.subfolder("records")
    return [name for name in EVERY if migrations.upgrade(name, database_of(name))]


def require_current(names: Sequence[str]) -> None:
    """Upgrades a data folder's records. Refuses a shared database that needs `pressmark migrate`."""
    for name in names:
        if not settings().database_url:
            folder.subfolder("records")
            migrations.upgrade(name, database_of(name))
        elif not migrations.is_current(name, database_of(name)):
            raise InputError("The database is new, or behind this release. Run `pressmark migrate` first.")
