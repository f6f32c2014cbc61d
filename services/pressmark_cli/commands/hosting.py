"""The commands that run the suite, or a part of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from pressmark import SERVICES


def _export(_: click.Context, option: click.Parameter, value: object) -> None:
    """An option is its setting, so that every process started from here sees it too."""
    if value is not None:
        os.environ[f"PRESSMARK_{str(option.name).upper()}"] = str(value)


data_dir = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, resolve_path=True),
    callback=_export,
    expose_value=False,
    help="The folder for all state.  [default: ./pressmark-data]",
)
host = click.option(
    "--host",
    callback=_export,
    expose_value=False,
    help="Any but loopback needs an API key.  [default: 127.0.0.1]",
)
port = click.option(
    "--port", type=click.IntRange(1, 65535), callback=_export, expose_value=False, help="[default: 8000]"
)


@contextmanager
def stores_reached() -> Iterator[None]:
    """Ends the command with a plain message if a store is away."""
    try:
        yield
    except Exception as error:
        from pressmark.runtime.errors import outage

        if cause := outage(error):
            reason = str(getattr(error, "orig", "")).partition("\n")[0]
            raise click.ClickException(f"{cause} {reason}") from None
        raise


@click.command()
@data_dir
@host
@port
def serve() -> None:
    """Start everything: the API, the workers and their broker."""
    from pressmark_cli.hosting import supervisor

    os.environ.setdefault("PRESSMARK_LOG_FORMAT", "text")
    with stores_reached():
        supervisor.serve()


@click.command()
@click.argument("services", nargs=-1, required=True, type=click.Choice([*SERVICES, "console"]))
@data_dir
@host
@port
def run(services: tuple[str, ...]) -> None:
    """Start the HTTP server of one service, or of several."""
    from pressmark_cli.hosting import http_server

    with stores_reached():
        http_server.run(list(dict.fromkeys(services)))


@click.command()
@click.argument("queues", nargs=-1)
@data_dir
@click.option(
    "--nice", type=click.IntRange(0, 19), default=0, help="Give way to other processes by this much."
)
def worker(queues: tuple[str, ...], nice: int) -> None:
    """Start a worker for some queues, or for all.

    A service's name stands for all its queues.
    """
    from pressmark_cli.hosting import assembly

    with stores_reached():
        assembly.work(queues, nice)


@click.command()
@data_dir
def broker() -> None:
    """Start the private broker, for parts that are started alone."""
    from pressmark_cli.hosting import private_broker

    private_broker.run()


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def openapi(folder: Path) -> None:
    """Write each service's OpenAPI document into a folder."""
    from pressmark_cli.hosting import contracts

    folder.mkdir(parents=True, exist_ok=True)
    for name in SERVICES:
        (folder / f"{name}.json").write_text(contracts.text(name), encoding="utf-8")
