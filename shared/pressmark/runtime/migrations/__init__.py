"""Schema upgrades. A service has two Alembic histories: the runtime's tables, and any of its own."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from pressmark.errors import InputError
from pressmark.runtime import keys
from pressmark.runtime.storage.database import Database

_HERE = Path(__file__).parent


def upgrade(name: str, database: Database) -> bool:
    """`name` is a service's, or that of the keys. Says whether there was anything to do."""
    if is_current(name, database):
        return False
    with database.write() as db:
        for config in _behind(name, db):
            command.upgrade(config, "head")
    return True


def is_current(name: str, database: Database) -> bool:
    with database.read() as db:
        return not list(_behind(name, db))


def _behind(name: str, db: Connection) -> Iterator[Config]:
    for table, folder in _histories(name).items():
        config = Config(attributes={"connection": db, "service": name, "version_table": table})
        config.set_main_option("path_separator", "newline")
        config.set_main_option("script_location", str(_HERE).replace("%", "%%"))
        config.set_main_option("version_locations", str(folder).replace("%", "%%"))
        newest_first = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        stored = MigrationContext.configure(db, opts={"version_table": table}).get_current_revision()
        if stored is not None and stored not in newest_first:
            raise InputError(f"The {name} records were written by a later release. Upgrade Pressmark.")
        if stored != newest_first[0]:
            yield config


def _histories(name: str) -> dict[str, Path]:
    if name == keys.NAME:
        return {"keys_schema": _HERE / "keys"}
    own = Path(str(files(f"pressmark_{name}") / "migrations"))
    return {f"{name}_runtime_schema": _HERE / "versions", **({f"{name}_schema": own} if own.is_dir() else {})}
