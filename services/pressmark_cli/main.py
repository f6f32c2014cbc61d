"""The `pressmark` command."""

import io
import os
import sys
from typing import Any, NoReturn

import click

from pressmark import __version__
from pressmark.errors import InputError
from pressmark_cli.commands import (
    auditing,
    building,
    classifying,
    hosting,
    managing,
    operating,
    reviewing,
    subscribing,
    watching,
)
from pressmark_cli.terminal.exits import Exit, StopError
from pressmark_cli.terminal.text import note

_SECTIONS: dict[str, list[click.Command]] = {
    "Start here": [classifying.classify, auditing.audit, hosting.serve, building.setup],
    "Step by step": [
        building.import_books,
        building.vocabulary,
        building.crosswalk,
        building.train,
        building.update,
        building.build,
        classifying.evaluate,
    ],
    "As books arrive": [
        watching.watch,
        subscribing.subscribe,
        subscribing.results,
        reviewing.confirm,
        reviewing.verdicts,
        subscribing.move,
        subscribing.export,
    ],
    "What a suite holds": [managing.list_things, managing.show, managing.delete, managing.jobs],
    "For operators": [
        operating.keys,
        operating.backup,
        operating.restore,
        operating.migrate,
        hosting.run,
        hosting.worker,
        hosting.broker,
        hosting.openapi,
    ],
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:10}", each.get_short_help_str(64)) for each in commands])

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that lacks a title's letters
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except StopError as error:
            _end(error.code, str(error))
        except InputError as error:
            _end(Exit.REFUSED, str(error))
        except KeyboardInterrupt:
            _end(Exit.INTERRUPTED, "Stopped.")
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush fails too
            sys.exit(Exit.PIPE_CLOSED)
        except OSError as error:
            _end(Exit.REFUSED, f"{error.filename}: {error.strerror}." if error.filename else str(error))
        return result


def _end(code: Exit, message: str) -> NoReturn:
    note(message if code == Exit.INTERRUPTED else f"Error: {message}")
    sys.exit(code)


@click.group(
    cls=_Commands,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def main() -> None:
    """Tells a catalogue system what each new e-book is about."""
