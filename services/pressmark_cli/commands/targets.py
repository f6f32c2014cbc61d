"""The options that say what is written, and the format that --output's name asks for."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from pressmark_cli.folders import records_suffix

if TYPE_CHECKING:
    from pressmark.formats.results import TableFormat

_TABLES: "dict[str, TableFormat]" = {".json": "json", ".csv": "csv", ".xlsx": "xlsx"}
_RECORDS = {".xml": ".xml", ".onix": ".xml", ".onx": ".xml", ".mrc": ".mrc", ".marc": ".mrc"}

unreviewed = click.option("--unreviewed", is_flag=True, help="Also write the subjects that need review.")


always = click.option(
    "--always",
    multiple=True,
    type=click.Choice(["audience", "interest_age", "keywords"]),
    help="Write this into a record even if it has its own. Repeatable.",
)


def output_format(output: Path, inputs: Sequence[Path]) -> "TableFormat | Literal['records']":
    """The format that the name asks for. It refuses, before any work, what could not be written."""
    suffix = output.suffix.lower()
    if output.exists() and any(map(output.samefile, inputs)):
        raise _refusal("It is an input too, and would be lost. Choose another name.")
    if suffix in _TABLES:
        return _TABLES[suffix]
    if suffix not in _RECORDS:
        raise _refusal("End it in .json, .csv or .xlsx, or in .xml or .mrc to get your own records back.")
    from pressmark.formats.enrich import enriched_type

    if (fitting := enriched_type(inputs[feed_among(inputs)])[1]) != _RECORDS[suffix]:
        raise _refusal(f"Records come back in the form that they have. End it in {fitting}.")
    return "records"


def feed_among(inputs: Sequence[Path]) -> int:
    """Which input gets the subjects. The others, such as the books' EPUBs, only lend it their evidence."""
    feeds = [0] if len(inputs) == 1 else [n for n, path in enumerate(inputs) if records_suffix(path)]
    if len(feeds) != 1:
        raise _refusal(
            "Subjects are written into one ONIX or MARC file. Give that file, or for a folder of them use "
            "`pressmark watch FOLDER --once`."
        )
    return feeds[0]


def _refusal(message: str) -> click.BadParameter:
    return click.BadParameter(message, param_hint="--output")
