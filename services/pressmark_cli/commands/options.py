"""What the commands that use a suite have in common."""

import functools
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pressmark.errors import InputError
from pressmark.llm import MODES
from pressmark_cli.folders import files_in, natural_order
from pressmark_cli.terminal.exits import Exit, StopError

if TYPE_CHECKING:
    from pressmark.client import Client

Command = Callable[..., None]
OUTPUT = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)
_STATUSES = {401: Exit.NOT_ALLOWED, 403: Exit.NOT_ALLOWED, 429: Exit.UNAVAILABLE}


class _Input(click.Path):
    """A file that can be read more than once. Standard input and pipes are copied to one first."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        path = Path(str(super().convert(value, param, ctx)))
        if ctx is None or ctx.resilient_parsing or (value != "-" and (path.is_file() or path.is_dir())):
            return path
        copy = Path(ctx.with_resource(tempfile.TemporaryDirectory(prefix="pressmark-")), "input")
        with click.open_file(value, "rb") as stream, copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        return copy


INPUT = _Input(exists=True, dir_okay=False, allow_dash=True)
INPUTS = _Input(exists=True, allow_dash=True)
"""A file or a folder. `expanded` gives the files."""


def expanded(paths: Sequence[Path]) -> list[Path]:
    """The files that were named, with each folder's files in its place, in the order of their names."""
    files: list[Path] = []
    for path in paths:
        found = sorted(files_in(path), key=natural_order) if path.is_dir() else [path]
        if not found:
            raise InputError(f"The folder {path} has no files.")
        files += found
    return list(dict.fromkeys(files))


def _columns(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("Give a column's name and a field, such as Blurb=description.")
    return {pair.rpartition("=")[0]: pair.rpartition("=")[2].strip() for pair in pairs}


def _several(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str] | None:
    return list(values) or None


def several(name: str, metavar: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, multiple=True, callback=_several, metavar=metavar, help=f"{help} Repeatable.")


columns = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_columns,
    metavar="NAME=FIELD",
    help="Read a table's column as this field. Repeatable.",
)
schemes = click.option(
    "--scheme",
    "schemes",
    multiple=True,
    help="A scheme that the vocabulary maps to, such as thema, bisac, lcc or ddc. Repeatable.",
)
classifier = click.option("-c", "--classifier", help="One of the suite's.  [default: the built-in general]")
accept_confidence = click.option(
    "--accept-confidence",
    type=click.FloatRange(0, 1),
    help="From here a subject needs no review.  [default: the classifier's]",
)
llm = click.option(
    "--llm",
    type=click.Choice(MODES),
    is_flag=False,
    flag_value="unsure",
    help="Send these books' text to your language model, for a second reading.  [default: off]",
)
json_output = click.option("--json", "json", is_flag=True, help="Print JSON.")
url = click.option("--url", help="The suite.  [default: PRESSMARK_URL, else http://127.0.0.1:8000]")
no_wait = click.option("--no-wait", is_flag=True, help="Print the job's id, and leave it running.")
promote = click.option(
    "--promote/--no-promote",
    default=None,
    help="Make the new version the current one, or not.  [default: unless it seems a mistake]",
)
replace = click.option(
    "--replace", is_flag=True, help="Let a record replace a different book that has its id."
)
query = click.option("--query", "q", help="Only the corpus's books that this search finds.")


def answering(command: Command) -> Command:
    """The options that choose among a classifier's answers."""
    for option in (
        several("--exclude", "ID", "Never this subject or those below it."),
        several("--within", "ID", "Only this subject and those below it."),
        click.option("--threshold", type=click.FloatRange(0, 1), help="The least share of the book."),
        click.option("--limit", type=click.IntRange(min=1), help="At most this many subjects a book."),
        click.option("--depth", type=click.IntRange(min=1), help="Only this level; roots are 1."),
    ):
        command = option(command)
    return command


def with_client(command: Command) -> Command:
    """Adds --url and --json, and passes a `Client` first."""

    @functools.wraps(command)
    def run(url: str | None, **arguments: Any) -> None:
        using_suite(url, lambda client: command(client, **arguments))

    return url(json_output(run))


def using_suite(url: str | None, work: Callable[["Client"], None]) -> None:
    from pressmark.client import ApiError, Client, JobError, UnreachableError

    try:
        with Client(url) as client:
            work(client)
    except ApiError as error:
        usual = Exit.REFUSED if error.problem and error.status < 500 else Exit.UNAVAILABLE
        code = _STATUSES.get(error.status, usual)
        cure = "The command takes its key from PRESSMARK_API_KEY." if code == Exit.NOT_ALLOWED else ""
        if str(error.problem.get("type")).endswith("would-lose-work"):
            cure = "On the command line, that is --discard."
        raise StopError(code, _told(error, cure)) from None
    except UnreachableError as error:
        cure = "`pressmark serve` starts a suite, and --url or PRESSMARK_URL names another."
        raise StopError(Exit.UNAVAILABLE, _told(error, cure)) from None
    except JobError as error:
        raise StopError(Exit.JOB_FAILED, _told(error, "")) from None


def _told(error: Exception, cure: str) -> str:
    return " ".join([str(error).removesuffix(".") + ".", *getattr(error, "__notes__", [cure])]).strip()


def exit_if_rejected(count: int) -> None:
    if count:
        sys.stdout.flush()
        sys.exit(Exit.SOME_REJECTED)
