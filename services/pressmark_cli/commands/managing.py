"""The commands that list, show and delete what a suite holds, and follow its jobs."""

import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pressmark.errors import InputError
from pressmark_cli.commands.options import OUTPUT, exit_if_rejected, with_client
from pressmark_cli.terminal.text import plain, print_fields, print_json, print_table, say

if TYPE_CHECKING:
    from pressmark.client import Client, Job
    from pressmark.client.shapes import Collection, Status

_COLUMNS = {
    "corpora": ("id", "language", "documents", "revision", "changed_at"),
    "vocabularies": ("reference", "language", "scheme", "subjects", "terms", "mappings"),
    "models": ("reference", "corpus", "documents", "topics", "created_at"),
    "classifiers": ("reference", "method", "vocabulary", "model", "language", "created_at"),
    "subscriptions": ("id", "corpus", "classifier", "accepted", "needs_review", "confirmed"),
}
_ONE = dict(zip(("corpus", "vocabulary", "model", "classifier", "subscription"), _COLUMNS, strict=True))
_VERSIONED = ("vocabularies", "models", "classifiers")


class _Kind(click.Choice[str]):
    """Takes the singular and the plural, and gives the plural."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        plural = _ONE.get(value, value)
        return plural if plural in _COLUMNS else super().convert(value, param, ctx)


@click.command("list")
@click.argument("kind", type=_Kind(list(_COLUMNS)))
@click.argument("name", required=False)
@with_client
def list_things(client: "Client", kind: "Collection", name: str | None, json: bool) -> None:
    """List what the suite holds, or the versions of NAME."""
    if name and kind not in _VERSIONED:
        raise click.UsageError(f"{kind.capitalize()} have no versions.")
    found = list(client.versions(kind, name) if name else client.each(kind))
    if json:
        print_json(found)
        return
    header = [*_COLUMNS[kind], *(["current"] if name else [])]
    print_table(header, ([{**each, **each.get("counts", {})}[column] for column in header] for each in found))


@click.command()
@click.argument("kind", type=_Kind(list(_ONE)))
@click.argument("name")
@with_client
def show(client: "Client", kind: "Collection", name: str, json: bool) -> None:
    """Show one thing. NAME@3 is a version."""
    (print_json if json else print_fields)(client.get(kind, name))


@click.command()
@click.argument("kind", type=_Kind(list(_ONE)))
@click.argument("name")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@click.option(
    "--discard",
    "--discard-verdicts",
    is_flag=True,
    help="Even if that loses people's verdicts or topic names.",
)
@with_client
def delete(client: "Client", kind: "Collection", name: str, yes: bool, discard: bool, json: bool) -> None:
    """Delete one thing, or with NAME@3 one version."""
    if not yes:
        if not sys.stdin.isatty():
            raise click.UsageError("There is no terminal to ask in. Give --yes.")
        found = client.get(kind, name)
        lost = {
            "corpora": f", with its {found.get('documents', 0):,} books",
            "subscriptions": ", with its results",
        }.get(kind, "" if "@" in name else ", with all its versions")
        if not click.confirm(plain(f"Delete {name}{lost}?"), err=True):
            raise InputError("Nothing was deleted.")
    deleted = client.delete(kind, name, discard=discard)
    print_json({"deleted": deleted}) if json else say(f"Deleted {', '.join(deleted)}.")


@click.group()
def jobs() -> None:
    """List, show, wait for and cancel jobs."""


@jobs.command("list")
@click.option("--status", type=click.Choice(["queued", "running", "succeeded", "failed", "cancelled"]))
@click.option("--kind", help="Such as import or training.")
@click.option("--limit", type=click.IntRange(1, 10**9), default=20, show_default=True)
@with_client
def list_jobs(client: "Client", status: "Status | None", kind: str | None, limit: int, json: bool) -> None:
    """List jobs, newest first."""
    found = list(islice(client.jobs(status=status, kind=kind), limit))
    if json:
        print_json([job.json for job in found])
        return
    rows = (
        (job.id, job.json["kind"], job.json.get("target"), _state(job), job.json["created_at"])
        for job in found
    )
    print_table(("id", "kind", "target", "status", "created_at"), rows)


def _state(job: "Job") -> str:
    progress = job.json["progress"]
    if job.status == "running" and progress["total"]:
        return f"running, {progress['done'] / progress['total']:.0%}"
    return job.status


@jobs.command("show")
@click.argument("job")
@with_client
def show_job(client: "Client", job: str, json: bool) -> None:
    """Show a job as it is now."""
    (print_json if json else print_fields)(client.job(job).json)


@jobs.command("wait")
@click.argument("job")
@click.option(
    "--timeout", type=click.FloatRange(min=0), metavar="SECONDS", help="Stop waiting after this long."
)
@click.option("-o", "--output", type=OUTPUT, help="Save the file that the job makes.")
@with_client
def wait_for_job(client: "Client", job: str, timeout: float | None, output: Path | None, json: bool) -> None:
    """Wait for a job, and show its result."""
    from pressmark_cli.terminal.progress import finished

    found = client.job(job)
    result = finished(found, found.json["kind"].capitalize(), timeout)
    if output:
        found.download(output)
    (print_json if json else print_fields)(result)
    exit_if_rejected(len(result.get("rejected", [])))


@jobs.command("cancel")
@click.argument("job")
@with_client
def cancel_job(client: "Client", job: str, json: bool) -> None:
    """Cancel a job. An import keeps what it has stored."""
    found = client.job(job)
    found.cancel()
    outcomes = {
        "cancelled": "is cancelled",
        "running": "will stop within moments",
        "queued": "will not start",
    }
    outcome = outcomes.get(found.status, f"had already {found.status}")
    print_json(found.json) if json else say(f"Job {found.id} {outcome}.")
