"""The operator's commands. They go to the suite's stores, by its own settings, and not to its API."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import click

from pressmark_cli.commands.hosting import data_dir, stores_reached


@click.command()
@data_dir
def migrate() -> None:
    """Create or upgrade the tables."""
    from pressmark_cli.hosting import records

    with stores_reached():
        upgraded = records.migrate()
    click.echo(f"Upgraded: {', '.join(upgraded)}." if upgraded else "The tables are up to date.")


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
@data_dir
def backup(folder: Path) -> None:
    """Copy all state into a new folder. The suite may be running."""
    from pressmark_cli.hosting import backups

    with stores_reached():
        backups.backup(folder)
    click.echo(f"The backup is in {folder}.")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path, resolve_path=True))
@click.option("--replace", is_flag=True, help="Lose whatever the suite holds now.")
@data_dir
def restore(folder: Path, replace: bool) -> None:
    """Fill a suite from a backup, or from a stopped suite's data folder.

    With PRESSMARK_DATABASE_URL and PRESSMARK_BLOB_URL set, this moves it to PostgreSQL and S3.
    """
    from pressmark.runtime import keys as store
    from pressmark_cli.hosting import backups

    with stores_reached():
        backups.restore(folder, replacing=replace)
        valid = [row.name for row in store.every() if row.revoked_at is None]
    click.echo(f"Restored from {folder}.")
    if valid:
        click.echo(f"These keys are valid: {', '.join(valid)}. Revoke any that should not be.")


@click.group()
def keys() -> None:
    """Make, list and revoke API keys. Once there is one, every call needs one."""


@contextmanager
def _keys(*, changing: bool) -> Iterator[ModuleType]:
    from pressmark.errors import InputError
    from pressmark.runtime import keys as store
    from pressmark.runtime.settings import settings
    from pressmark_cli.hosting import records

    # A key in a folder that no suite uses would guard nothing, and its maker would not know.
    place = settings()
    if not place.database_url and not place.data_dir.is_dir():
        raise InputError(
            f"There is no data folder {place.data_dir}. Give the suite's --data-dir, or make the folder."
        )
    with stores_reached():
        records.require_current([store.NAME])
        yield store
    if changing:
        time.sleep(store.FOLLOW_SECONDS)  # so that it is in force everywhere when the command ends


@keys.command()
@click.argument("name")
@click.option(
    "--scope",
    type=click.Choice(["classify", "write", "admin"]),
    default="classify",
    show_default=True,
    help="Each includes those before it.",
)
@click.option("--rate-limit", type=click.IntRange(0, 10**9), help="Requests a minute; 0 for no limit.")
@data_dir
def create(name: str, scope: str, rate_limit: int | None) -> None:
    """Make a key, and print it. It cannot be shown again."""
    if not name.strip() or not name.isprintable() or len(name) > 100:
        raise click.BadParameter("Must be one line of up to 100 characters.", param_hint="NAME")
    with _keys(changing=True) as store:
        key = store.create(name, scope, rate_limit)
    click.echo(key)


@keys.command("list")
@data_dir
def list_keys() -> None:
    """Show the keys' names and scopes."""
    from pressmark.runtime.clock import timestamp

    with _keys(changing=False) as store:
        rows = store.every()
    for row in rows:
        limit = {None: "default limit", 0: "no limit"}.get(row.rate_limit, f"{row.rate_limit}/min")
        state = (
            f"revoked {timestamp(row.revoked_at)}" if row.revoked_at else f"made {timestamp(row.created_at)}"
        )
        click.echo(f"{row.name}\t{row.scope}\t{limit}\t{state}")


@keys.command()
@click.argument("name")
@data_dir
def revoke(name: str) -> None:
    """Revoke a key."""
    with _keys(changing=True) as store:
        store.revoke(name)


@keys.command()
@click.confirmation_option(prompt="Remove every key, and let anyone on this machine call the suite?")
@data_dir
def clear() -> None:
    """Remove every key, so that calls on loopback need none."""
    with _keys(changing=True) as store:
        store.clear()
