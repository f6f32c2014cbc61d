"""The commands for subscriptions: subjects as books arrive, and their exports."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pressmark_cli.commands import options, targets
from pressmark_cli.commands.classifying import tell_written
from pressmark_cli.commands.options import INPUT, OUTPUT, exit_if_rejected, with_client
from pressmark_cli.terminal.text import (
    counted,
    note,
    note_some,
    print_json,
    print_json_list,
    print_table,
    say,
)

if TYPE_CHECKING:
    from pressmark.client import Client


_precision = click.option(
    "--accept-precision",
    type=click.FloatRange(0.5, 0.99),
    help="Hold this share of accepted books right, by the spot checks, in place of a confidence.",
)
_check_share = click.option(
    "--check-share",
    type=click.FloatRange(0, 1),
    help="The share of accepted books offered for spot checks.  [default: 0.02]",
)
_SETTINGS = ("webhook_url", "accept_confidence", "accept_precision", "check_share", "llm")


@click.command()
@click.argument("name")
@click.option("--corpus", required=True, help="The corpus to follow.")
@click.option("-c", "--classifier", default="general", show_default=True)
@click.option("--webhook", "webhook_url", metavar="URL", help="Post each result there.")
@options.schemes
@options.accept_confidence
@_precision
@_check_share
@options.llm
@options.answering
@with_client
def subscribe(
    client: "Client",
    name: str,
    corpus: str,
    classifier: str,
    schemes: tuple[str, ...],
    json: bool,
    **asked: Any,
) -> None:
    """Classify a corpus's books, now and as they arrive."""
    settings = {setting: asked.pop(setting) for setting in _SETTINGS}
    given = {option: value for option, value in asked.items() if value is not None}
    made = client.subscribe(name, corpus, classifier, schemes=schemes, options=given, **settings)
    if json:
        print_json(made)
        return
    shipping = f", in {' and '.join(made['schemes'])}" if made["schemes"] else ""
    say(f"Subscription {made['id']}: {made['classifier']} follows {made['corpus']}{shipping}.")
    if made["webhook_url"]:
        say(f"Its webhooks are signed with {made['webhook_secret']}")


@click.command()
@click.argument("subscription")
@click.argument("classifier", required=False)
@with_client
def move(client: "Client", subscription: str, classifier: str | None, json: bool) -> None:
    """Move a subscription to another classifier or version.

    By default it moves to the current version of the classifier that it has.
    """
    classifier = classifier or client.get("subscriptions", subscription)["classifier"].partition("@")[0]
    moved = client.change_subscription(subscription, classifier=classifier)
    print_json(moved) if json else say(f"Subscription {moved['id']} is now on {moved['classifier']}.")


@click.command()
@click.argument("subscription")
@click.option(
    "--state",
    multiple=True,
    type=click.Choice(["accepted", "needs_review", "confirmed", "deleted"]),
    help="Repeatable.",
)
@click.option(
    "--order", type=click.Choice(["change", "newest", "least_sure", "random"]), help="[default: change]"
)
@click.option("--spot-checks", is_flag=True, help="The accepted books to check, and the precision so far.")
@with_client
def results(
    client: "Client",
    subscription: str,
    state: tuple[str, ...],
    order: str | None,
    spot_checks: bool,
    json: bool,
) -> None:
    """List a subscription's results."""
    from itertools import chain, islice

    found = client.results(
        subscription, state=list(state) or None, order=order, spot_check=spot_checks or None
    )
    found = chain(list(islice(found, 1)), found)  # a refusal comes before anything is printed
    if json:
        print_json_list(found)
        return
    rows = (
        (each["document"], each["title"], each["state"], f"{each['confidence']:.2f}", subject_ids(each))
        for each in found
    )
    print_table(("document", "title", "state", "confidence", "subjects"), rows, prose=("title",))
    if spot_checks:
        note(_precision_so_far(client.get("subscriptions", subscription)["precision"]))


def _precision_so_far(precision: dict[str, Any]) -> str:
    if not precision["checked"]:
        return "No accepted book has been checked yet. A verdict on one of these is its check."
    interval = f"{precision['low']:.0%} to {precision['high']:.0%}"
    return f"Right: {precision['right']:,} of {counted(precision['checked'], 'checked book')} ({interval})."


def subject_ids(result: dict[str, Any]) -> list[str]:
    """A result's or a verdict's. Codes of other schemes stand after their scheme's name."""
    schemes = result.get("schemes") or {result.get("scheme"): result["subjects"]}
    return [f"{name or ''} {each['id']}".lstrip() for name, some in schemes.items() for each in some]


@click.command()
@click.argument("subscription")
@click.argument("file", type=INPUT, required=False)
@click.option(
    "-o", "--output", type=OUTPUT, required=True, help="A .json, .csv or .xlsx file; with FILE, .xml or .mrc."
)
@options.schemes
@targets.unreviewed
@targets.always
@click.option("--replace", is_flag=True, help="Confirmed codes replace a record's own of the same scheme.")
@with_client
def export(
    client: "Client",
    subscription: str,
    file: Path | None,
    output: Path,
    always: tuple[str, ...],
    replace: bool,
    json: bool,
    **fields: Any,
) -> None:
    """Export subjects as a table, or into your ONIX or MARC."""
    from pressmark_cli.terminal.progress import finished, uploaded

    format = targets.output_format(output, [file] if file else [])
    if file and format != "records":
        raise click.UsageError("FILE comes back as .xml or .mrc. For a table, leave it out.")
    if file:
        fields |= {"always": always, "replace": replace}
        job = uploaded(
            file, lambda sent: client.export_records(subscription, file, on_progress=sent, **fields)
        )
    elif always or replace:
        raise click.UsageError("--always and --replace are for your own records. Give their FILE.")
    else:
        job = client.export_table(subscription, format, **fields)
    report = finished(job, "Exporting")
    job.download(output)
    if json:
        print_json({**report, "output": str(output)})
    else:
        tell_written(output, {"warnings": [], **report})
        if report["unmapped"]:
            unmapped = counted(report["unmapped"], "subject")
            note(f"Left out for want of a {' or '.join(report['schemes'])} code: {unmapped}.")
        if report["needs_review"] and not fields["unreviewed"]:
            note(f"Left without subjects until reviewed: {counted(report['needs_review'], 'book')}.")
        note_some("Copied as it is", report.get("rejected", []), report.get("damaged", 0))
    exit_if_rejected(report.get("damaged", 0))
