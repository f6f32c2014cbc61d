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
    from pressmark.client import Client, Job


@click.command()
@click.argument("name")
@click.option("--corpus", required=True, help="The corpus to follow.")
@click.option("-c", "--classifier", default="general", show_default=True)
@click.option("--webhook", "webhook_url", metavar="URL", help="Post each result there.")
@options.accept_confidence
@options.answering
@with_client
def subscribe(
    client: "Client",
    name: str,
    corpus: str,
    classifier: str,
    webhook_url: str | None,
    accept_confidence: float | None,
    json: bool,
    **asked: Any,
) -> None:
    """Classify a corpus's books, now and as they arrive."""
    given = {option: value for option, value in asked.items() if value is not None}
    made = client.subscribe(
        name, corpus, classifier, webhook_url=webhook_url, accept_confidence=accept_confidence, options=given
    )
    if json:
        print_json(made)
        return
    say(f"Subscription {made['id']}: {made['classifier']} follows {made['corpus']}.")
    if webhook_url:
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
    "--order", type=click.Choice(["change", "newest", "least_sure"]), default="change", show_default=True
)
@with_client
def results(client: "Client", subscription: str, state: tuple[str, ...], order: str, json: bool) -> None:
    """List a subscription's results."""
    from itertools import chain, islice

    found = client.results(subscription, state=list(state) or None, order=order)
    found = chain(list(islice(found, 1)), found)  # a refusal comes before anything is printed
    if json:
        print_json_list(found)
        return
    rows = (
        (each["document"], each["title"], each["state"], f"{each['confidence']:.2f}", subject_ids(each))
        for each in found
    )
    print_table(("document", "title", "state", "confidence", "subjects"), rows, prose=("title",))


def subject_ids(result: dict[str, Any]) -> list[str]:
    return [subject["id"] for subject in result["subjects"]]


@click.command()
@click.argument("subscription")
@click.argument("file", type=INPUT, required=False)
@click.option(
    "-o", "--output", type=OUTPUT, required=True, help="A .json, .csv or .xlsx file; with FILE, .xml or .mrc."
)
@options.schemes
@targets.unreviewed
@with_client
def export(
    client: "Client",
    subscription: str,
    file: Path | None,
    output: Path,
    schemes: tuple[str, ...],
    json: bool,
    **fields: Any,
) -> None:
    """Export subjects as a table, or into your ONIX or MARC."""
    from pressmark.client.files import replacing
    from pressmark_cli.terminal.progress import finished, uploaded

    format = targets.output_format(output, [file] if file else [])
    if file and format != "records":
        raise click.UsageError("FILE comes back as .xml or .mrc. For a table, leave it out.")
    if len(schemes) > 1 and not file:
        raise click.UsageError("A subscription's table holds one scheme. Export one table for each.")

    def send(source: Path, scheme: str | None) -> "Job":
        return uploaded(
            source,
            lambda sent: client.export_records(
                subscription, source, on_progress=sent, scheme=scheme, **fields
            ),
        )

    reports = []
    with replacing(output) as draft:
        # Each pass keeps the other schemes' subjects, so the next one takes what the last wrote.
        for number, scheme in enumerate(schemes or [None]):
            if file:
                job = send(draft if number else file, scheme)
            else:
                job = client.export_table(subscription, format, scheme=scheme, **fields)
            reports.append(finished(job, "Exporting"))
            job.download(draft)
    first, *others = reports
    if json:
        more = {"schemes": {each["scheme"]: each for each in others}} if others else {}
        print_json({**first, **more, "output": str(output)})
    else:
        for report in reports:
            tell_written(output, report)
            if report["unmapped"]:
                unmapped = counted(report["unmapped"], "subject")
                note(f"Left out for want of a {report['scheme']} code: {unmapped}.")
        if first["needs_review"] and not fields["unreviewed"]:
            note(f"Left without subjects until reviewed: {counted(first['needs_review'], 'book')}.")
        note_some("Copied as it is", first.get("rejected", []), first.get("damaged", 0))
    exit_if_rejected(first.get("damaged", 0))
