"""Schema upgrades. A service has two Alembic histories: the runtime's tables, and any of its own."""

from importlib.resources import files
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from pressmark.errors import InputError
from pressmark.runtime.database import Database

_HERE = Path(__file__).parent


def upgrade(service: str, database: Database) -> None:
    histories = {
        f"{service}_runtime_schema": _HERE / "versions",
        f"{service}_schema": Path(str(files(f"pressmark_{service}") / "migrations")),
    }
    with database.write() as db:
        for table, folder in histories.items():
            if not folder.is_dir():
                continue
            config = Config(attributes={"connection": db, "service": service, "version_table": table})
            config.set_main_option("path_separator", "newline")
            config.set_main_option("script_location", str(_HERE).replace("%", "%%"))
            config.set_main_option("version_locations", str(folder).replace("%", "%%"))
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise InputError(
                    f"{database.path} was written by a later release ({error}). Upgrade Pressmark."
                ) from None
