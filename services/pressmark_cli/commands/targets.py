"""What --output is to hold, which its name says."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

if TYPE_CHECKING:
    from pressmark.formats.results import TableFormat

_TABLES: "dict[str, TableFormat]" = {".json": "json", ".csv": "csv", ".xlsx": "xlsx"}
_RECORDS = {".xml": ".xml", ".onix": ".xml", ".onx": ".xml", ".mrc": ".mrc", ".marc": ".mrc"}

unreviewed = click.option("--unreviewed", is_flag=True, help="Also write the subjects that need review.")


def output_format(output: Path, inputs: Sequence[Path]) -> "TableFormat | Literal['records']":
    """Refuses, before any work is done, what could not be written after it."""
    suffix = output.suffix.lower()
    if output.exists() and any(map(output.samefile, inputs)):
        raise _refusal("It is an input too, and would be lost. Choose another name.")
    if suffix in _TABLES:
        return _TABLES[suffix]
    if suffix not in _RECORDS:
        raise _refusal("End it in .json, .csv or .xlsx, or in .xml or .mrc to get your own records back.")
    if len(inputs) != 1:
        raise _refusal("Subjects are written into one ONIX or MARC file. Give that file.")
    from pressmark.formats.enrich import enriched_type

    if (fitting := enriched_type(inputs[0])[1]) != _RECORDS[suffix]:
        raise _refusal(f"Records come back in the form that they have. End it in {fitting}.")
    return "records"


def _refusal(message: str) -> click.BadParameter:
    return click.BadParameter(message, param_hint="--output")
