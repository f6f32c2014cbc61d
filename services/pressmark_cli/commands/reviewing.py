"""The commands for cataloguers' verdicts: giving, undoing, listing and carrying them."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pressmark_cli.commands import options
from pressmark_cli.commands.options import INPUT, OUTPUT, exit_if_rejected, with_client
from pressmark_cli.commands.subscribing import subject_ids
from pressmark_cli.terminal.text import counted, note_some, print_json, print_table, say

if TYPE_CHECKING:
    from pressmark.client import Client

_sequence = click.option(
    "--sequence",
    type=click.IntRange(min=0),
    help="The result's, as you saw it. Refuse if it has changed since.",
)
_FORMATS = ("jsonl", "csv", "xlsx")


@click.command()
@click.argument("subscription")
@click.argument("document")
@click.argument("subjects", nargs=-1)
@click.option("--none", is_flag=True, help="No subject fits the book.")
@click.option("--scheme", help="SUBJECTS are codes of this scheme, such as thema.")
@options.several("--qualifier", "CODE", "A Thema qualifier.")
@_sequence
@with_client
def confirm(
    client: "Client",
    subscription: str,
    document: str,
    subjects: tuple[str, ...],
    none: bool,
    qualifier: list[str] | None,
    json: bool,
    **fields: Any,
) -> None:
    """Confirm or correct a book's subjects, the main one first."""
    if bool(subjects) == none:
        raise click.UsageError("Give the subjects' ids, or --none.")
    result = client.confirm(subscription, document, subjects, qualifiers=qualifier, **fields)
    print_json(result) if json else say(f"Confirmed {result['document']}: {_listed(result)}.")


def _listed(result: dict[str, Any]) -> str:
    return ", ".join(subject_ids(result)) or "no subject"


@click.group()
def verdicts() -> None:
    """List, undo, export and import verdicts."""


@verdicts.command("list")
@click.argument("subscription")
@click.argument("document", required=False)
@with_client
def list_verdicts(client: "Client", subscription: str, document: str | None, json: bool) -> None:
    """List the history of verdicts, or one book's."""
    found = list(client.verdicts(subscription, document))
    if json:
        print_json(found)
        return
    header = ("document", "subjects", "given_by", "given_at", "withdrawn_at")
    print_table(header, ([{**each, "subjects": _listed(each)}[name] for name in header] for each in found))


@verdicts.command()
@click.argument("subscription")
@click.argument("document")
@click.option("--all", "every", is_flag=True, help="Withdraw the earlier verdicts too.")
@_sequence
@with_client
def undo(client: "Client", subscription: str, document: str, json: bool, **fields: Any) -> None:
    """Withdraw a book's latest verdict, so that the one before stands."""
    result = client.withdraw(subscription, document, **fields)
    print_json(result) if json else say(f"{result['document']} is now {result['state']}: {_listed(result)}.")


@verdicts.command("export")
@click.argument("subscription")
@click.option(
    "-o",
    "--output",
    type=OUTPUT,
    required=True,
    help="A .jsonl file, which can be imported; or .csv or .xlsx.",
)
@with_client
def export_verdicts(client: "Client", subscription: str, output: Path, json: bool) -> None:
    """Save the history of verdicts."""
    from pressmark_cli.terminal.progress import finished

    format = output.suffix.lower()[1:]
    if format not in _FORMATS:
        raise click.BadParameter("End it in .jsonl, .csv or .xlsx.", param_hint="--output")
    job = client.export_verdicts(subscription, format)
    report = finished(job, "Exporting")
    job.download(output)
    if json:
        print_json({**report, "output": str(output)})
    else:
        say(f"Wrote {output}, with {counted(report['verdicts'], 'verdict')}.")


@verdicts.command("import")
@click.argument("subscription")
@click.argument("file", type=INPUT, required=False)
@click.option("--from", "source", metavar="SUBSCRIPTION", help="Copy that subscription's, and no file.")
@with_client
def import_verdicts(
    client: "Client", subscription: str, file: Path | None, source: str | None, json: bool
) -> None:
    """Take over verdicts from an export, or from another subscription."""
    from pressmark_cli.terminal.progress import finished

    if file and not source:
        job = client.import_verdicts(subscription, file)
    elif source and not file:
        job = client.carry_verdicts(subscription, source)
    else:
        raise click.UsageError("Give a file, or --from.")
    report = finished(job, "Carrying")
    if json:
        print_json(report)
    else:
        names = ("carried", "unchanged", "overruled", "not_found", "outdated")
        say("Verdicts: " + ", ".join(f"{report[name]:,} {name.replace('_', ' ')}" for name in names) + ".")
        note_some("Left out", [f"{each['document']}: {each['reason']}" for each in report["left_out"]])
    exit_if_rejected(len(report["left_out"]))
